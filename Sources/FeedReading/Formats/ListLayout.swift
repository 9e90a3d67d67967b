import Encodings
import MovieModel

/// How a plain list, with a film on each line, writes its lines. It is what most of the first ones have in common.
package struct ListLayout {
    /// Whether most lines have a number, a bullet or a tick.
    private(set) var isMarked: Bool = false
    private var hasLooseNumbers: Bool = false
    private var yearPlace: LineContent.YearPlace?
    private(set) var startsWithHeading: Bool = false
    private let firstLines: [String]
    private var films: [LineContent] = []

    init(head: Bytes, isChosen: Bool) {
        let all = head.string.split(whereSeparator: \.isNewline).prefix(200).map { ListLine(String($0.prefix(1000))) }
        let lines = all.filter { !$0.isDecoration }
        firstLines = all.prefix(2).map(\.whole)
        hasLooseNumbers = Self.areCounted(lines)
        let marked = lines.filter(hasMark)
        let areMostMarked = marked.count * 2 >= lines.count && marked.count >= min(2, max(1, lines.count))
        // Each film may have lines of remarks under it.
        let dated = lines.filter { LineContent($0.unmarked, yearPlace: nil).isDated }
        isMarked = areMostMarked || (dated.count >= 3 && dated.allSatisfy(hasMark))
        let texts = (isMarked ? marked : lines).map(text)
        yearPlace = LineContent.YearPlace.allCases.first { place in
            let dated = texts.count { LineContent($0, yearPlace: place).year != nil }
            return place == .afterSeparator ? dated * 2 >= texts.count : dated >= 2 && dated * 5 >= texts.count * 4
        }
        films = texts.map { LineContent($0, yearPlace: yearPlace) }
        let others = films.dropFirst()
        let areOthersDated = others.count >= 2 && others.count(where: \.isPlainlyAFilm) * 10 >= others.count * 9
        startsWithHeading = !isChosen && !isMarked && areOthersDated && films.first?.isPlainlyAFilm == false
    }

    /// False where the marks are bare numbers, which may as well be a table's first column.
    var hasFirmMarks: Bool { !hasLooseNumbers }

    /// Nil for a line that is no item of a marked list.
    func content(of line: ListLine) -> LineContent? {
        let content = LineContent(text(of: line), yearPlace: yearPlace)
        let isRemark = !content.isDated || ListLine.isProse(content.title)
        return isMarked && !hasMark(line) && isRemark ? nil : content
    }

    /// Throws for a message, for prose and for bare numbers. `wasList` is whether the last import was a plain list.
    func requireFilms(opening: String, wasList: Bool) throws {
        guard films.count(where: \.isPlainlyAFilm) * 2 <= films.count else { return }
        let titles = films.map(\.title)
        let isMessage = !isMarked && titles.count <= 20 && firstLines.contains(where: Self.readsAsError)
        let isProse = titles.count(where: ListLine.isProse) * 3 > titles.count
        let isOneLine = titles.count <= 1 && !isMarked && !wasList
        if isMessage || isProse || isOneLine || titles.isEmpty {
            throw Failure(
                .notAFeed, "this text does not look like a list of films; it says: \(opening)",
                hint:
                    "If that is the server's error, check the url and the key. If each line is a film, set format = text."
            )
        }
        if titles.allSatisfy({ ValueShape.number.fits($0) || $0.isEmpty }) {
            throw Failure(
                .unmapped, "the lines have only numbers or addresses, and no title: \(opening)",
                hint: "Say what they are with columns = tmdb_id, columns = imdb_id or columns = title.")
        }
    }

    private func hasMark(_ line: ListLine) -> Bool {
        switch line.mark {
        case .none: false
        case .bullet, .number: true
        case .looseNumber: hasLooseNumbers
        }
    }

    private func text(of line: ListLine) -> Substring {
        // Outside a marked list, "2. Weltkrieg" keeps its number, while a tick on some of the lines still goes.
        if case .bullet = line.mark { return line.unmarked }
        return isMarked && hasMark(line) ? line.unmarked : line.whole[...]
    }

    /// Whether the numbers at the start of the lines count up or down, and are no years.
    private static func areCounted(_ lines: [ListLine]) -> Bool {
        let numbers = lines.compactMap { line -> Int? in
            if case .looseNumber(let number) = line.mark { number } else { nil }
        }
        let steps = zip(numbers, numbers.dropFirst()).count { abs($0 - $1) == 1 }
        return steps > 0 && steps * 3 >= (numbers.count - 1) * 2
            && numbers.first.map(PartialDate.years.contains) == false
    }

    static func readsAsError(_ text: String) -> Bool {
        let plain = text.plain
        let status = Int(text.prefix(3)).map((400...599).contains) == true && text.dropFirst(3).hasPrefix(":")
        return status || plain.hasPrefix("error") || errorPhrases.words.contains { plain.contains($0) }
    }

    private static let errorPhrases: Vocabulary = """
        not found, unauthorized, 403 forbidden, access denied, too many requests, rate limit, unavailable, bad gateway, \
        bad request, gateway timeout, timed out, server error, error code, an error, exception, traceback, invalid key, \
        invalid token, API key, try again, maintenance, no healthy upstream, upstream connect, please log in, \
        please sign in, git-lfs
        """
}
