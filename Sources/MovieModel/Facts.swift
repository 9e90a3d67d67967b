import Encodings

/// The numbers that change daily. They are kept apart so that changing them touches little.
package struct Scores: Equatable, Sendable {
    package var rating: Double?
    package var votes: Int?
    package var popularity: Double?

    package init(rating: Double? = nil, votes: Int? = nil, popularity: Double? = nil) {
        self.rating = rating
        self.votes = votes
        self.popularity = popularity
    }

    package var isEmpty: Bool { rating == nil && votes == nil && popularity == nil }
}

/// What a listing says of a movie, or what several say once merged.
///
/// Text is borrowed, so that millions of these pass from a file to the store without an allocation.
package struct Facts {
    package var ids: ExternalIDs = ExternalIDs()
    package var kind: Kind?
    package var title: Bytes?
    package var originalTitle: Bytes?
    package var year: Int?
    package var runtimeMinutes: Int?
    package var adult: Bool?
    /// A JSON array of names.
    package var genres: Bytes?
    /// A JSON array of `[person, role, character]`; a person is a name, or the number of an IMDb id.
    package var credits: Bytes?
    /// A JSON array of `[title, region, language]`.
    package var alternateTitles: Bytes?
    package var series: IMDbID?
    package var season: Int?
    package var episodeNumber: Int?
    /// As `YYYY-MM-DD`.
    package var releaseDate: Bytes?
    package var overview: Bytes?
    package var posterURL: Bytes?
    /// A JSON object.
    package var extra: Bytes?
    /// An age rating, such as `PG-13`.
    package var certification: Bytes?
    /// A JSON array with each `Entry`.
    package var entries: Bytes?
    /// A code such as `ko`, where the feed's word is known.
    package var originalLanguage: Bytes?
    /// A JSON array of codes such as `KR`, where the feed's words are known.
    package var countries: Bytes?
    /// As `YYYY-MM-DD`.
    package var digitalDate: Bytes?
    package var collection: Bytes?
    /// A JSON array of the services that have it by subscription or for free.
    package var services: Bytes?
    package var scores: Scores = Scores()

    package init() {}

    package var hasEpisode: Bool { series != nil || season != nil || episodeNumber != nil }
}

// The encoding is stored and hashed: a mask of the values present, then those values. Only add to its end.

extension Facts {
    /// Appends everything but the scores.
    package func encodeContent(to buffer: ByteBuffer) {
        var mask: UInt64 = 0
        var bit: UInt64 = 1
        func note(_ isPresent: Bool) {
            if isPresent { mask |= bit }
            bit &<<= 1
        }
        forEachValue(number: { note($0 != nil) }, text: { note($0 != nil) })
        buffer.append(varint: mask)
        forEachValue(
            number: { if let value = $0 { buffer.append(varint: UInt64(truncatingIfNeeded: value)) } },
            text: { if let value = $0 { buffer.append(counted: value) } })
    }

    @inline(__always)
    private func forEachValue(number: (Int?) -> Void, text: (Bytes?) -> Void) {
        number(ids.imdb?.number)
        number(kind?.rawValue)
        text(title)
        text(originalTitle)
        number(year)
        number(runtimeMinutes)
        number(adult.map { $0 ? 1 : 0 })
        text(genres)
        text(credits)
        text(alternateTitles)
        number(series?.number)
        number(season)
        number(episodeNumber)
        number(ids.tmdb)
        number(ids.wikidata)
        text(releaseDate)
        text(overview)
        text(posterURL)
        text(extra)
        text(certification)
        text(entries)
        text(originalLanguage)
        text(countries)
        text(digitalDate)
        text(collection)
        text(services)
    }

    /// Borrows its text from `content`.
    package init(content: Bytes, scores: Scores) {
        var values = MaskedValues(ByteReader(content))
        ids.imdb = values.number().map(IMDbID.init)
        kind = values.number().flatMap(Kind.init)
        title = values.text()
        originalTitle = values.text()
        year = values.number()
        runtimeMinutes = values.number()
        adult = values.number().map { $0 == 1 }
        genres = values.text()
        credits = values.text()
        alternateTitles = values.text()
        series = values.number().map(IMDbID.init)
        season = values.number()
        episodeNumber = values.number()
        ids.tmdb = values.number()
        ids.wikidata = values.number()
        releaseDate = values.text()
        overview = values.text()
        posterURL = values.text()
        extra = values.text()
        certification = values.text()
        entries = values.text()
        originalLanguage = values.text()
        countries = values.text()
        digitalDate = values.text()
        collection = values.text()
        services = values.text()
        self.scores = scores
    }

    /// Appends the scores and then the content.
    package func encode(to buffer: ByteBuffer) {
        scores.encode(to: buffer)
        encodeContent(to: buffer)
    }

    package func encoded(in arena: Arena) -> Bytes {
        let buffer = ByteBuffer()
        encode(to: buffer)
        return withExtendedLifetime(buffer) { arena.copy(buffer.bytes) }
    }

    /// Borrows its text from what `encode(to:)` wrote.
    package init(encoded: Bytes) {
        let (scores, content) = Scores.decode(encoded)
        self.init(content: content, scores: scores)
    }
}

extension Scores {
    package func encode(to buffer: ByteBuffer) {
        buffer.append((rating == nil ? 0 : 1) | (votes == nil ? 0 : 2) | (popularity == nil ? 0 : 4) as UInt8)
        if let rating { buffer.append(varint: rating.bitPattern) }
        if let votes { buffer.append(varint: UInt64(truncatingIfNeeded: votes)) }
        if let popularity { buffer.append(varint: popularity.bitPattern) }
    }

    package static func decode(_ bytes: Bytes) -> (scores: Scores, rest: Bytes) {
        var values = MaskedValues(ByteReader(bytes))
        let scores = Scores(rating: values.real(), votes: values.number(), popularity: values.real())
        return (scores, values.reader.rest)
    }
}

private struct MaskedValues {
    var reader: ByteReader
    private var mask: UInt64

    init(_ reader: ByteReader) {
        self.reader = reader
        mask = self.reader.varint()
    }

    mutating func number() -> Int? { isPresent() ? reader.integer() : nil }
    mutating func real() -> Double? { isPresent() ? Double(bitPattern: reader.varint()) : nil }
    mutating func text() -> Bytes? { isPresent() ? reader.counted() : nil }

    private mutating func isPresent() -> Bool {
        defer { mask >>= 1 }
        return mask & 1 == 1
    }
}
