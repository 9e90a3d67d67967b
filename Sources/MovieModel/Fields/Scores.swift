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

// The encoding is stored: a mask of the scores that are present, and then those.
extension Scores {
    package func encode(to buffer: ByteBuffer) {
        buffer.append(UInt8(truncatingIfNeeded: present.rawValue))
        if let rating { buffer.append(varint: rating.bitPattern) }
        if let votes { buffer.append(varint: UInt64(truncatingIfNeeded: votes)) }
        if let popularity { buffer.append(varint: popularity.bitPattern) }
    }

    package static func decode(_ bytes: Bytes) -> (scores: Scores, rest: Bytes) {
        var reader = ByteReader(bytes)
        let present = SharedValues(rawValue: reader.integer())
        var scores = Scores()
        if present.contains(.rating) { scores.rating = Double(bitPattern: reader.varint()) }
        if present.contains(.votes) { scores.votes = reader.integer() }
        if present.contains(.popularity) { scores.popularity = Double(bitPattern: reader.varint()) }
        return (scores, reader.rest)
    }
}

extension Scores {
    /// The scores that have a value.
    package var present: SharedValues {
        var present: SharedValues = []
        if rating != nil { present.insert(.rating) }
        if votes != nil { present.insert(.votes) }
        if popularity != nil { present.insert(.popularity) }
        return present
    }

    package func replacing(_ which: SharedValues, from other: Scores) -> Scores {
        Scores(
            rating: which.contains(.rating) ? other.rating : rating,
            votes: which.contains(.votes) ? other.votes : votes,
            popularity: which.contains(.popularity) ? other.popularity : popularity)
    }

}
