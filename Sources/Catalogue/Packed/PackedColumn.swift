import Encodings
import MovieModel

/// A value that the store keeps a second time, side by side for a block of movies, to be filtered and sorted by.
///
/// Each value is packed as a whole number, its key, and keys are in the order of their values. The numbers of the cases
/// are stored.
package enum PackedColumn: Int, CaseIterable, Sendable {
    case kind, year, runtime, genreSet, rating, votes, popularity, released
    /// Only adult movies have a value.
    case adult
    /// The `FieldSet` of what the movie has.
    case fields

    package init?(_ field: Field) {
        switch field {
        case .kind: self = .kind
        case .year: self = .year
        case .runtimeMinutes: self = .runtime
        case .rating: self = .rating
        case .votes: self = .votes
        case .popularity: self = .popularity
        case .releaseDate: self = .released
        case .adult: self = .adult
        default: return nil
        }
    }

    package var isDecimal: Bool { self == .rating || self == .popularity }

    /// The keys of the numbers in this range. Nil if there is none.
    package func keys(of range: ClosedRange<Double>) -> ClosedRange<Int>? {
        if isDecimal { return Self.key(of: range.lowerBound)...Self.key(of: range.upperBound) }
        func key(_ whole: Double) -> Int { Int(exactly: whole) ?? (whole < 0 ? .min : .max) }
        let lowest = key(range.lowerBound.rounded(.up))
        let highest = key(range.upperBound.rounded(.down))
        return lowest <= highest ? lowest...highest : nil
    }

    package static func key(of decimal: Double) -> Int {
        // Adding zero makes one number of the two zeros.
        flipped(Int(truncatingIfNeeded: (decimal + 0).bitPattern))
    }

    package static func decimal(of key: Int) -> Double { Double(bitPattern: UInt64(truncatingIfNeeded: flipped(key))) }

    /// The digits of `YYYY-MM-DD`.
    package static func key(ofDay day: some Sequence<UInt8>) -> Int {
        day.reduce(0) { key, byte in byte.isDigit ? key &* 10 &+ Int(byte - 48) : key }
    }

    /// The bits of a negative number grow as it falls.
    private static func flipped(_ bits: Int) -> Int { bits < 0 ? bits ^ .max : bits }
}
