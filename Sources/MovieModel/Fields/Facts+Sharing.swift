/// Which of a listing's values are its movie's own, and so need no copy. The bits are stored.
package struct SharedValues: OptionSet, Sendable {
    package let rawValue: Int

    package init(rawValue: Int) { self.rawValue = rawValue }

    // A score is shared only by the listing that gave it, so that a new one can be written without merging again.
    package static let rating: SharedValues = SharedValues(rawValue: 1)
    package static let votes: SharedValues = SharedValues(rawValue: 2)
    package static let popularity: SharedValues = SharedValues(rawValue: 4)

    /// The other fields have the bits above those of the scores.
    package init(_ fields: FieldSet) { rawValue = Int(fields.rawValue) << 3 }
    fileprivate var fields: FieldSet { FieldSet(rawValue: UInt64(rawValue >> 3)) }
}

extension Facts {
    /// Takes out the values that `movie` has too, and of the scores those in `sources`. Returns which they were.
    package mutating func removeValues(sharedWith movie: Facts, scores sources: SharedValues) -> SharedValues {
        let same = present.subtracting(differences(from: movie))
        let sharedScores = sources.intersection(scores.present)
        remove(same)
        scores = scores.replacing(sharedScores, from: Scores())
        return SharedValues(same).union(sharedScores)
    }

    /// Undoes `removeValues`.
    package mutating func restore(_ shared: SharedValues, from movie: Facts) {
        copy(shared.fields, from: movie)
        scores = scores.replacing(shared, from: movie.scores)
    }
}
