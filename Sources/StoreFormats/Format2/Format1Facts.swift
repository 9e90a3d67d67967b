import Encodings
import SQLite

/// A listing or a movie as format 1 has it, and what format 2 makes of that.
struct Format1Facts {
    /// In the order of the encoding.
    enum Slot: Int, CaseIterable {
        case imdbID, kind, title, originalTitle, year, runtime, adult, genres, credits, alternateTitles
        case series, season, episode, tmdbID, wikidataID, releaseDate, overview, posterURL, extra

        var isText: Bool {
            switch self {
            case .title, .originalTitle, .genres, .credits, .alternateTitles, .releaseDate, .overview, .posterURL,
                .extra:
                true
            default: false
            }
        }
    }

    private enum Stored: Equatable {
        case number(Int)
        case text([UInt8])
    }

    /// The end of a SELECT, with a column for each slot and then the scores.
    static let ofMovies: String = """
        CAST(substr(m.imdb_id, 3) AS INTEGER), m.kind, m.title, iif(m.original_title = '', m.title, m.original_title),
            m.year, m.runtime, m.adult, g.list, c.list, t.list, e.series, e.season, e.number, d.tmdb_id,
            CAST(substr(d.wikidata_id, 2) AS INTEGER), d.release_date, d.overview, d.poster_url, d.extra,
            s.rating, s.votes, s.popularity
        FROM movie m LEFT JOIN genre_set g ON g.id = m.genre_set LEFT JOIN detail d ON d.movie = m.id
        LEFT JOIN score s ON s.movie = m.id LEFT JOIN credit_list c ON c.movie = m.id
        LEFT JOIN title_list t ON t.movie = m.id LEFT JOIN episode e ON e.movie = m.id
        """

    /// In the order of their bits in `member.shared`, which follow those of the three scores.
    private static let sharedSlots: [Slot] = [
        .imdbID, .tmdbID, .wikidataID, .kind, .title, .originalTitle, .year, .runtime, .adult, .genres, .credits,
        .alternateTitles, .series, .season, .episode, .releaseDate, .overview, .posterURL, .extra,
    ]

    private static let countedSlots: [(slot: Slot, name: String)] = [
        (.imdbID, "imdb_id"), (.tmdbID, "tmdb_id"), (.wikidataID, "wikidata_id"), (.kind, "kind"), (.title, "title"),
        (.originalTitle, "original_title"), (.year, "year"), (.releaseDate, "release_date"),
        (.runtime, "runtime_minutes"), (.genres, "genres"), (.overview, "overview"), (.posterURL, "poster_url"),
        (.adult, "adult"),
    ]

    private var values: [Stored?]
    private(set) var rating: Double?
    private(set) var votes: Int?
    private(set) var popularity: Double?

    /// Reads the columns of `ofMovies`.
    init(_ row: Statement, from first: Int32) {
        values = Slot.allCases.map { slot in
            let column = first + Int32(slot.rawValue)
            return slot.isText ? row.bytes(column).map { .text(Array($0)) } : row.integer(column).map(Stored.number)
        }
        let scores = first + Int32(values.count)
        rating = row.real(scores)
        votes = row.integer(scores + 1)
        popularity = row.real(scores + 2)
    }

    /// Reads a mask of the scores that are present, those scores, and then the same for the slots.
    init(encoded: Bytes) {
        var reader = ByteReader(encoded)
        let scores = reader.varint()
        if scores & 1 != 0 { rating = Double(bitPattern: reader.varint()) }
        if scores & 2 != 0 { votes = reader.integer() }
        if scores & 4 != 0 { popularity = Double(bitPattern: reader.varint()) }
        let mask = reader.varint()
        values = Slot.allCases.map { slot in
            guard mask & 1 << slot.rawValue != 0 else { return nil }
            return slot.isText ? .text(Array(reader.counted())) : .number(reader.integer())
        }
    }

    subscript(slot: Slot) -> Int? { if case .number(let number) = values[slot.rawValue] { number } else { nil } }

    /// The encoding of all but the scores.
    var content: [UInt8] {
        let buffer = ByteBuffer()
        buffer.append(varint: values.indices.reduce(0) { values[$1] == nil ? $0 : $0 | 1 << $1 })
        for case let value? in values {
            switch value {
            case .number(let number): buffer.append(varint: UInt64(truncatingIfNeeded: number))
            case .text(let text): text.withUnsafeBufferPointer(buffer.append(counted:))
            }
        }
        return withExtendedLifetime(buffer) { Array(buffer.bytes) }
    }

    /// For `listing.hash`.
    var hash: Int {
        let hasScores = rating != nil || votes != nil || popularity != nil
        return Int(content.withUnsafeBufferPointer(\.stableHash) >> 18) << 1 | (hasScores ? 1 : 0)
    }

    /// The fields that have a value, as a baseline names them.
    var fieldNames: [String] {
        var names = Self.countedSlots.filter { values[$0.slot.rawValue] != nil }.map(\.name)
        if rating != nil { names.append("rating") }
        if votes != nil { names.append("votes") }
        if popularity != nil { names.append("popularity") }
        if case .text(let credits) = values[Slot.credits.rawValue] {
            credits.withUnsafeBufferPointer { text in
                if text.find(",\"actor\"") != nil { names.append("cast") }
                if text.find(",\"director\"") != nil { names.append("directors") }
            }
        }
        if case .text(let extra) = values[Slot.extra.rawValue] {
            names += (JSON(parsing: extra)?.members ?? []).map { "extra.\($0.key)" }
        }
        return names
    }

    /// Takes out the values that `movie` has too, and returns their bits. A score is shared only by its giver.
    mutating func removeValues(sharedWith movie: Format1Facts, givesRating: Bool, givesPopularity: Bool) -> Int {
        var shared = 0
        func share<Value: Equatable>(_ own: inout Value?, _ movies: Value?, bit: Int) {
            guard own != nil, own == movies else { return }
            own = nil
            shared |= 1 << bit
        }
        if givesRating {
            share(&rating, movie.rating, bit: 0)
            share(&votes, movie.votes, bit: 1)
        }
        if givesPopularity { share(&popularity, movie.popularity, bit: 2) }
        for (place, slot) in Self.sharedSlots.enumerated() {
            share(&values[slot.rawValue], movie.values[slot.rawValue], bit: 3 + place)
        }
        return shared
    }
}
