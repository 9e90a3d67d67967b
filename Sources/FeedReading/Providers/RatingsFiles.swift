import Configuration
import Encodings
import LinuxSystem
import MovieModel

/// MovieLens's `ratings.csv`, read a stretch at a time, with the IMDb ids that its `links.csv` gives the films.
package final class RatingsFiles {
    package static let names: [String] = ["links.csv", "ratings.csv"]

    private static var mostRatings: Int { 40_000_000 }
    private static var mostFilms: Int { 400_000 }

    /// Each once.
    package private(set) var films: [IMDbID] = []
    /// Of the ratings so far. One of a film without an IMDb id is filtered.
    package private(set) var counts: Counts = Counts()
    /// By `movieId`, the place in `films`.
    private var places: [Int: Int] = [:]
    private let ratings: NumberTable
    private let scale: Double

    /// `files` are the two, or a zip that has them.
    package init(_ files: [FeedFile], context: ReadContext) throws {
        let all = try files + files.flatMap { try $0.members() }
        let found = try Self.names.map { name in
            guard let file = all.first(where: { $0.name == name }) else {
                throw Failure(
                    .notAFeed, "there is no \(name)",
                    hint: "Give MovieLens's zip, or a folder with ratings.csv and links.csv.")
            }
            return file
        }
        let links = try NumberTable(found[0], columns: ["movieId", "imdbId"], context: context)
        ratings = try NumberTable(found[1], columns: ["userId", "movieId", "rating"], context: context)
        scale = Double(context.settings.ratingScale ?? 5)
        var placeOfFilm: [Int: Int] = [:]
        while try links.advance() {
            guard let id = links[0].wholeNumber,
                let number = "tt\(links[1].string.trimmingPrefix("tt"))".withBytes({ IMDbID($0) })?.number
            else {
                links.reject("the row lacks its movieId or its imdbId")
                continue
            }
            guard places.count < Self.mostFilms else {
                throw Failure(.tooLarge, "links.csv has more than \(Self.mostFilms.grouped) rows")
            }
            if placeOfFilm[number] == nil {
                placeOfFilm[number] = films.count
                films.append(IMDbID(number: number))
            }
            places[id] = placeOfFilm[number]
        }
    }

    /// Reads up to `limit` more, and calls `body` for each of four fifths of the scale or more. Returns how many it has read.
    package func readLikes(limit: Int, _ body: (_ person: Int, _ film: Int) -> Void) throws -> Int {
        let before = counts.read
        while counts.read - before < limit, try ratings.advance() {
            counts.read += 1
            guard let person = ratings[0].wholeNumber, let id = ratings[1].wholeNumber,
                let rating = Self.decimal(ratings[2]), rating <= scale
            else {
                counts.rejected += 1
                ratings.reject(
                    "the row lacks a userId, a movieId, or a rating of at most \(Int(scale)); rating-scale sets that")
                continue
            }
            guard let film = places[id] else {
                counts.filtered += 1
                continue
            }
            if rating * 5 >= scale * 4 { body(person, film) }
        }
        guard counts.read <= Self.mostRatings else {
            throw Failure(
                .tooLarge, "ratings.csv has more than \(Self.mostRatings.grouped) rows",
                hint: "Give a part of its people.")
        }
        return counts.read - before
    }

    /// Its first decimal is enough.
    private static func decimal(_ text: Bytes) -> Double? {
        guard let point = text.find(UInt8(ascii: ".")) else { return text.wholeNumber.map(Double.init) }
        guard let whole = text.slice(0, point).wholeNumber,
            let tenths = text.slice(point + 1, min(text.count, point + 2)).wholeNumber
        else { return nil }
        return Double(whole) + Double(tenths) / 10
    }
}

/// A CSV file whose cells have no commas.
private final class NumberTable {
    private let name: String
    private let window: InputWindow
    private let context: ReadContext
    /// For each of the file's columns up to the last that is wanted, its place in `cells`.
    private var places: [Int?] = []
    private var cells: [Bytes]
    private var line: Int = 1

    init(_ file: FeedFile, columns: [String], context: ReadContext) throws {
        name = file.name
        self.context = context
        cells = columns.map { _ in .empty }
        window = try file.open(context.settings, onProgress: context.onProgress)
        let (header, length) = try window.peekLine() ?? (.empty, 0)
        window.consume(length)
        places = header.string.split(separator: ",", omittingEmptySubsequences: false).map {
            columns.map(\.plain).firstIndex(of: $0.plain)
        }
        if let missing = columns.indices.first(where: { !places.contains($0) }) {
            throw Failure(
                .notAFeed, "\(name) has no column \(columns[missing])",
                hint: "Its first line has to name \(columns.joined(separator: ", ")).")
        }
        while places.last == .some(nil) { places.removeLast() }
    }

    /// Valid until the next row.
    subscript(column: Int) -> Bytes { cells[column] }

    /// Moves to the next row that is not empty.
    func advance() throws -> Bool {
        while let (text, length) = try window.peekLine() {
            window.consume(length)
            line += 1
            guard !text.isEmpty else { continue }
            var start = 0
            for place in places {
                var end = start
                while end < text.count, text[end] != .comma { end += 1 }
                let isQuoted = end - start >= 2 && text[start] == .quote
                if let place {
                    cells[place] = isQuoted ? text.slice(start + 1, end - 1) : text.slice(start, end).trimmed
                }
                start = min(text.count, end + 1)
            }
            return true
        }
        return false
    }

    func reject(_ cause: @autoclosure () -> String) {
        context.note(ReadContext.Cause(part: name, field: nil, text: ""), in: name, line: { line }, message: cause)
    }
}
