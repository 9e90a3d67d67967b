import Encodings
import MovieModel

/// What a value looks like, whatever its column is called.
enum ValueShape {
    /// `tt0133093`, or a link to that title.
    case imdbID
    case tmdbLink, wikidataID, address
    case year
    /// A day, with no time but midnight.
    case date
    case number
    /// `7.5`, `4/5`, `85%` or stars.
    case rating
    case runtime
    /// `Pier (2003)`
    case titleWithYear
    case kind, genres, certification
    /// One or more names of two to four words with capitals.
    case people
    /// Anything with letters that is no id, address or date.
    case words
    case prose

    /// The shapes that a header's names do not have, the narrowest first.
    static let tellingRowsApart: [ValueShape] = [.imdbID, .address, .number, .date, .titleWithYear, .genres, .people]

    /// False for a shape that many titles have too, and that many good values lack.
    var isTelling: Bool { self != .people && self != .genres }

    /// Whether a cell is empty, or says that its value is not known.
    static func isPlaceholder(_ text: String) -> Bool {
        text.withBytes(\.meansNoValue) || (text.utf8.count <= 7 && placeholders.contains(text.lowercased()))
    }

    func fits(_ text: String) -> Bool { text.withBytes { fits($0, text: text) } }

    /// Whether at least this share of the values fit, and at least one.
    func fits(_ values: [String], share: Double) -> Bool { values.mostly(share, fits) }

    /// Whether a value could stand among others of this shape, though it lacks the shape itself.
    func isAlike(_ text: String) -> Bool { fits(text) || (self == .number && text.first?.isNumber == true) }

    private func fits(_ bytes: Bytes, text: String) -> Bool {
        switch self {
        case .imdbID: Self.isIMDbID(bytes)
        case .tmdbLink:
            bytes.wholeNumber == nil && bytes.find(UInt8(ascii: ":")) != nil && ExternalIDs.tmdb(bytes) != nil
        case .wikidataID: bytes.count > 3 && ExternalIDs.wikidata(bytes) != nil
        case .address: (bytes.find("://") != nil || bytes.hasPrefix("www.")) && bytes.find(.space) == nil
        case .year: Self.isYear(bytes)
        case .date: Self.isDate(bytes)
        case .number: bytes.count < 30 && (try? Numbers.decimal(bytes, .small)) != nil
        case .rating: bytes.count < 30 && (try? Numbers.rating(bytes, scale: 100)) != nil
        case .runtime: bytes.count < 30 && (try? Numbers.minutes(bytes, isJSON: false, perMinute: 1_000_000)) != nil
        case .titleWithYear: BracketedTitle(bytes)?.year != nil
        case .kind: Subject(word: text).map { $0 != .unknown } ?? false
        case .genres: bytes.count < 300 && NameList.hasGenres(text)
        case .certification: Self.certifications.contains(text.plain) || Self.hasRatingBoard(text)
        case .people: Self.arePeople(bytes)
        case .words: text.contains(where: \.isLetter) && !Self.notWords.contains { $0.fits(bytes, text: text) }
        case .prose: bytes.count >= 60 && ValueShape.words.fits(bytes, text: text)
        }
    }

    private static let placeholders: Set<String> = ["-", "–", "—", "?", "??", "na", "none", "tba", "tbd", "unknown"]
    private static let notWords: [ValueShape] = [.imdbID, .address, .wikidataID, .date]
    private static let certifications: Vocabulary = """
        G, PG, PG-13, R, NC-17, X, NR, UR, M, GP, U, UA, A, 12A, 15A, R18, MA15+, TV-Y, TV-Y7, TV-Y7-FV, TV-G, TV-PG, \
        TV-14, TV-MA, not rated, unrated, approved, passed
        """

    private static func hasRatingBoard(_ text: String) -> Bool {
        ["FSK", "Rated ", "PG-13 ", "PG ", "R - "].contains(where: text.hasPrefix)
    }

    private static func isIMDbID(_ text: Bytes) -> Bool {
        let isBare = text.count >= 9 && text.hasPrefix("tt") && IMDbID(text) != nil
        let isLink = text.hasPrefix("/title/tt") || IMDbID(link: text) != nil
        return text.find(.space) == nil && (isBare || isLink)
    }

    /// Narrower than the years that are read, since a title such as "Station 2049" must not pass.
    private static func isYear(_ text: Bytes) -> Bool {
        let digits = text.count == 6 && text[0] == "(" ? text.slice(1, 5) : text
        let isWhole = digits.count == 4 || (digits.count == 6 && digits.slice(from: 4).equals(".0"))
        return isWhole && digits.slice(0, 4).wholeNumber.map((1874...2040).contains) == true
    }

    private static func isDate(_ text: Bytes) -> Bool {
        guard (6...60).contains(text.count), text.wholeNumber == nil, text.count(where: \.isDigit) >= 3 else {
            return false
        }
        // A place may follow in brackets, where a title has its year.
        let date = text.slice(0, text.find(UInt8(ascii: "(")) ?? text.count)
        guard date.count <= 35, date.count(where: \.isLetter) <= 12 else { return false }
        return (try? PartialDate(date, order: .dmy))?.text != nil
    }

    private static func arePeople(_ text: Bytes) -> Bool {
        var verdicts: [Bool] = []
        NameList.forEachName(in: text) { name in
            let people = NameList.people(joinedIn: name.trimmed, mayShareSurname: true) ?? [name.string]
            verdicts += people.map(isPersonsName)
        }
        return verdicts.count { $0 } * 4 >= max(1, verdicts.count * 3)
    }

    private static func isPersonsName(_ name: String) -> Bool {
        let words = name.split(separator: " ").filter { !particles.contains($0) }
        let areCapitalised = words.allSatisfy { word in
            word.first?.isUppercase == true && word.allSatisfy { $0.isLetter || ".-'’,".contains($0) }
        }
        return (2...4).contains(words.count) && areCapitalised && !articles.contains(words[0])
    }

    private static let particles: Set<Substring> = ["de", "del", "da", "di", "du", "van", "von", "der", "den", "bin"]
    private static let articles: Set<Substring> = [
        "The", "A", "An", "Der", "Die", "Das", "Le", "La", "Les", "El", "Il",
    ]
}

extension [String] {
    /// Whether at least this share pass, and at least one. It stops once that is out of reach.
    func mostly(_ share: Double, _ passes: (String) -> Bool) -> Bool {
        var missesLeft = Swift.min(count - 1, Int(Double(count) * (1 - share) + 1e-6))
        for value in self where !passes(value) {
            missesLeft -= 1
            if missesLeft < 0 { return false }
        }
        return !isEmpty
    }
}
