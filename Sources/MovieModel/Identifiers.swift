import Encodings

/// The number in an IMDb title id, such as 133093 in `tt0133093`.
package struct IMDbID: Hashable, Sendable, CustomStringConvertible {
    package let number: Int

    package init(number: Int) { self.number = number }

    /// Reads `tt0133093`, `133093`, or a link to the title.
    package init?(_ text: Bytes) {
        let hasPrefix = text.count > 2 && text[0].lowercased == "t" && text[1].lowercased == "t"
        guard let number = text.slice(from: hasPrefix ? 2 : 0).idNumber ?? text.idNumber(after: "/tt")
        else { return nil }
        self.number = number
    }

    /// Reads a link to a title on imdb.com, or a media server's `imdb://tt0133093`, and nothing else.
    package init?(link: Bytes) {
        let onSite = link.find("imdb.com/").flatMap { link.slice(from: $0).idNumber(after: "title/tt") }
        guard let number = onSite ?? link.idNumber(after: "imdb://tt") else { return nil }
        self.number = number
    }

    package var description: String { "tt" + number.padded(to: 7) }

    package func write(to buffer: ByteBuffer) {
        buffer.append("tt")
        buffer.append(decimal: number, width: 7)
    }

    /// Whether `text` is exactly what `write(to:)` gives.
    package func isWritten(as text: Bytes) -> Bool {
        (text.count == 9 || text.count > 9 && text[2] != "0") && text[0] == "t" && text[1] == "t"
            && text.slice(from: 2).wholeNumber == number
    }

    /// Sorts as the ids' text does, which puts `tt10000000` between `tt1000000` and `tt1000001`.
    package var textOrder: Int {
        switch number {
        case ..<10_000_000: number * 4000
        case ..<100_000_000: number * 400 + 1
        case ..<1_000_000_000: number * 40 + 2
        default: number * 4 + 3
        }
    }
}

/// The ids by which listings of different feeds become one movie.
package struct ExternalIDs: Hashable, Sendable {
    package var imdb: IMDbID?
    package var tmdb: Int?
    package var wikidata: Int?

    package init(imdb: IMDbID? = nil, tmdb: Int? = nil, wikidata: Int? = nil) {
        self.imdb = imdb
        self.tmdb = tmdb
        self.wikidata = wikidata
    }

    package var isEmpty: Bool { imdb == nil && tmdb == nil && wikidata == nil }

    package var wikidataText: String? { wikidata.map { "Q\($0)" } }

    /// The ids other than IMDb's, as people write them.
    package var secondary: [String] { [tmdb.map { "tmdb:\($0)" }, wikidataText].compactMap(\.self) }

    /// The one that is known most widely, as people write it.
    package var foremost: String? { imdb?.description ?? secondary.first }

    /// Reads one id of any provider: `tt0133093`, `tmdb:603`, `Q83495`, or a link. Bare numbers are no provider's.
    package init?(parsing text: String) {
        self = text.withBytes { whole in
            let rest = whole.slice(from: whole.hasPrefix("imdb:") ? 5 : 0)
            let id = rest.slice(from: rest.hasPrefix("wikidata:") ? 9 : 0)
            guard id.wholeNumber == nil, id.find(.space) == nil else { return ExternalIDs() }
            return ExternalIDs(imdb: IMDbID(id), tmdb: Self.tmdb(id), wikidata: Self.wikidata(id))
        }
        if isEmpty { return nil }
    }

    /// Reads `603`, `tmdb:603`, or a link to the film.
    package static func tmdb(_ text: Bytes) -> Int? {
        text.slice(from: text.hasPrefix("tmdb:") ? 5 : 0).idNumber ?? tmdb(link: text)
    }

    package static func tmdb(link: Bytes) -> Int? {
        link.idNumber(after: "themoviedb.org/movie/") ?? link.idNumber(after: "tmdb://")
            ?? link.idNumber(after: "themoviedb://")
    }

    /// Reads `Q83495`, or a link to the item.
    package static func wikidata(_ text: Bytes) -> Int? {
        if text.first?.lowercased == UInt8(ascii: "q") { return text.slice(from: 1).idNumber }
        return text.find("wikidata.org/") == nil ? nil : text.idNumber(after: "/Q")
    }

    /// Reads `nm0000206`.
    package static func person(_ text: Bytes) -> Int? { text.hasPrefix("nm") ? text.slice(from: 2).idNumber : nil }
}

extension Bytes {
    /// One to ten digits after any zeros. Tables of numbers write `862.0` once a column has a gap.
    package var idNumber: Int? {
        let endsInPointZero = count > 2 && self[count - 2] == "." && self[count - 1] == "0"
        guard let number = slice(0, endsInPointZero ? count - 2 : count).wholeNumber,
            number > 0, number < 10_000_000_000
        else { return nil }
        return number
    }

    fileprivate func idNumber(after marker: StaticString) -> Int? {
        guard let start = find(marker) else { return nil }
        let rest = slice(from: start + marker.utf8CodeUnitCount)
        return rest.slice(0, rest.firstIndex { !$0.isDigit } ?? rest.count).idNumber
    }
}
