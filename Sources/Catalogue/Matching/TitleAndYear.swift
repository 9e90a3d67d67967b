import Encodings
import MovieModel

/// The hash of a title and a year, as one number. It is stored. Different titles can have the same, so it only says
/// where to look.
struct TitleAndYear: Comparable {
    static var yearMask: Int { 1 << yearBits - 1 }
    private static var yearBits: Int { 12 }

    let number: Int

    init(number: Int) { self.number = number }

    init(hash: UInt64, year: Int?) { number = Int(hash >> 34) << Self.yearBits | (year ?? 0) & Self.yearMask }

    /// For a link to the movie with this id.
    init(id: String) { self.init(hash: id.withBytes(\.stableHash), year: nil) }

    /// Where a listing is found by its own title, whose hash is that of its term in the search index.
    init?(of facts: Facts, words: TitleWords) {
        guard let title = facts.title else { return nil }
        words.split(title)
        guard !words.squashed.isEmpty else { return nil }
        self.init(hash: words.squashed.stableHash, year: facts.year)
    }

    var titleHash: Int { number >> Self.yearBits }
    var year: Int? { number & Self.yearMask == 0 ? nil : number & Self.yearMask }

    static func < (left: TitleAndYear, right: TitleAndYear) -> Bool { left.number < right.number }
}
