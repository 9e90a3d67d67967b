import Encodings
import MovieModel

/// How a plain list, with a film on each line, writes its lines. It is what most of the first ones have in common.
package struct ListLayout {
    /// What the lines could as well be read without, and so is kept from one run to the next.
    struct Habits: Sendable, Codable {
        /// Whether a bare number at the start of a line is its rank.
        var countsLines: Bool = false
        /// Whether a number with a dot or a bracket is.
        var hasRanks: Bool = false
        var yearPlace: LineContent.YearPlace?
        /// A first line that is no film.
        var heading: String?
        /// Nil unless most lines have a day.
        var days: Days?
    }

    enum Days: String, Sendable, Codable {
        /// They come long after the films' years.
        case viewings
        case unexplained
    }

    private(set) var habits: Habits = Habits()
    /// Whether most lines have a number, a bullet or a tick.
    private var isMarked: Bool = false
    /// In a list with several levels, those of its films.
    private var filmIndents: Set<Int>?
    /// Whether the lines have numbers that differ. Markdown lets a list write 1 on every line.
    private(set) var isNumbered: Bool = false
    /// Whether its lines are the paths of files, and of the folders that those are in.
    private let isOfPaths: Bool
    private let firstLines: [String]
    private var films: [LineContent] = []
    /// The first lines that are read as films.
    private(set) var filmLines: [ListLine] = []

    init(head: Bytes, after earlier: Habits?, mayHaveHeading: Bool) {
        let all = head.string.split(whereSeparator: \.isNewline).prefix(200).map { ListLine(String($0.prefix(1000))) }
        let lines = all.filter { !$0.isDecoration }
        let dated = lines.filter { LineContent($0.unmarked, yearPlace: nil).isDated }
        firstLines = all.prefix(2).map(\.whole)
        isOfPaths =
            lines.count { $0.whole.contains("/") } * 10 >= lines.count * 8
            && lines.contains { FilmName.isVideo($0.whole) }

        habits.countsLines = earlier?.countsLines ?? Self.areCounted(lines)

        let marked = lines.filter(hasMark)
        let areMostMarked = marked.count * 2 >= lines.count && marked.count >= min(2, max(1, lines.count))
        // Each film may have lines of remarks under it.
        isMarked = areMostMarked || (dated.count >= 3 && dated.allSatisfy(hasMark))
        habits.hasRanks = isMarked || earlier?.hasRanks == true
        isNumbered = habits.hasRanks && Set(marked.compactMap(\.rank)).count * 2 > marked.count
        if isMarked, dated.count >= 2 { filmIndents = Set(dated.map(\.indent)) }

        let items = (isMarked ? marked : lines).filter { !isOtherFile($0) }
        habits.days = earlier?.days ?? Self.days(in: items.map { DiaryNotes(text(of: $0), hasDays: true) })
        let texts = items.map { notes(of: $0).rest }
        habits.yearPlace = earlier?.yearPlace ?? Self.yearPlace(in: texts)
        films = texts.map { LineContent($0, yearPlace: habits.yearPlace) }
        filmLines = lines.filter { content(of: $0) != nil }

        habits.heading = earlier?.heading
        if earlier == nil, let first = lines.first,
            isMarked ? content(of: first) == nil : mayHaveHeading && startsWithHeading
        {
            habits.heading = first.whole
        }
    }

    /// False where the marks are bare numbers, which may as well be a table's first column.
    var isPlainlyMarked: Bool { isMarked && !habits.countsLines }

    /// Nil for a line that is no item of a marked list.
    func content(of line: ListLine) -> LineContent? {
        let content = LineContent(notes(of: line).rest, yearPlace: habits.yearPlace)
        let isItem = hasMark(line) && filmIndents?.contains(line.indent) != false
        let isFilmAnyway = content.isDated && !ListLine.isProse(content.title)
        return !isMarked || isItem || isFilmAnyway ? content : nil
    }

    func notes(of line: ListLine) -> DiaryNotes { DiaryNotes(text(of: line), hasDays: habits.days != nil) }

    /// Whether most lines have a year or an id.
    var isPlainlyOfFilms: Bool { films.count(where: \.isPlainlyAFilm) * 2 > films.count }

    func isOtherFile(_ line: ListLine) -> Bool {
        FilmName.isCompanion(line.whole) && !line.whole.contains("://") || (isOfPaths && !FilmName.isVideo(line.whole))
    }

    func position(of line: ListLine) -> Int? { isNumbered && hasMark(line) ? line.rank : nil }

    /// Throws for a message, for prose and for bare numbers. After a first import, that is the guard's to judge.
    func requireFilms(opening: String) throws {
        guard !isPlainlyOfFilms else { return }
        let titles = films.map(\.title)
        let isMessage = !isMarked && titles.count <= 20 && firstLines.contains(where: Self.readsAsError)
        let isProse = titles.count(where: ListLine.isProse) * 3 > titles.count
        if isMessage || isProse || titles.count < (isMarked ? 1 : 2) {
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

    private var startsWithHeading: Bool {
        let others = films.dropFirst()
        let areOthersDated = others.count >= 2 && others.count(where: \.isPlainlyAFilm) * 10 >= others.count * 9
        return areOthersDated && films.first?.isPlainlyAFilm == false
    }

    private func hasMark(_ line: ListLine) -> Bool {
        switch line.mark {
        case .none: false
        case .bullet, .number: true
        case .looseNumber: habits.countsLines
        }
    }

    private func text(of line: ListLine) -> Substring {
        // Outside a marked list, "2. Weltkrieg" keeps its number, while a tick on some of the lines still goes.
        if case .bullet = line.mark { return line.unmarked }
        return habits.hasRanks && hasMark(line) ? line.unmarked : line.whole[...]
    }

    private static func yearPlace(in texts: [Substring]) -> LineContent.YearPlace? {
        LineContent.YearPlace.allCases.first { place in
            let dated = texts.count { LineContent($0, yearPlace: place).year != nil }
            return place == .afterSeparator
                ? dated > 0 && dated * 2 >= texts.count : dated >= 2 && dated * 5 >= texts.count * 4
        }
    }

    private static func days(in lines: [DiaryNotes]) -> Days? {
        guard lines.count(where: { $0.day != nil }) * 2 > lines.count else { return nil }
        let place = yearPlace(in: lines.map(\.rest))
        let gaps = lines.compactMap { line -> Int? in
            let film = LineContent(line.rest, yearPlace: place)
            guard let year = film.year ?? film.title.withBytes({ BracketedTitle($0)?.year }),
                let day = line.day?.withBytes({ try? PartialDate($0, order: .dmy) })
            else { return nil }
            return day.year - year
        }
        return PartialDate.areLongAfterFilms(gaps) == true ? .viewings : .unexplained
    }

    /// Whether most lines start with numbers that count up or down, and are no years.
    private static func areCounted(_ lines: [ListLine]) -> Bool {
        let numbers = lines.compactMap { line -> Int? in
            if case .looseNumber(let number) = line.mark { number } else { nil }
        }
        guard numbers.count >= 2, numbers.count * 3 >= lines.count * 2, !PartialDate.years.contains(numbers[0]) else {
            return false
        }
        return zip(numbers, numbers.dropFirst()).count { abs($0 - $1) == 1 } * 3 >= (numbers.count - 1) * 2
    }

    static func readsAsError(_ text: String) -> Bool {
        let plain = text.plain
        let status = Int(text.prefix(3)).map((400...599).contains) == true && text.dropFirst(3).hasPrefix(":")
        return status || plain.hasPrefix("error") || errorPhrases.words.contains { plain.contains($0) }
    }

    private static let errorPhrases: Vocabulary = """
        not found, unauthorized, 403 forbidden, access denied, too many requests, rate limit, unavailable, bad gateway, \
        bad request, gateway timeout, timed out, server error, error code, an error, exception in, unhandled exception, traceback, invalid key, \
        invalid token, API key, try again, maintenance, no healthy upstream, upstream connect, please log in, \
        please sign in, git-lfs
        """
}
