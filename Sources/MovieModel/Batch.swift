import Encodings

/// Listings in ascending order of key, to be saved in one transaction.
///
/// Sendable because one reader fills it, hands it over and never touches it again.
package final class ListingBatch: @unchecked Sendable {
    package struct Entry {
        /// The key and then the facts.
        fileprivate let bytes: Bytes
        fileprivate let keyEnd: Int
        /// Of the content, and not of the values of the scores.
        package let hash: Int

        package var key: Bytes { bytes.slice(0, keyEnd) }
        /// Encoded facts. Nil for a rejected record, whose stored listing stays as it is.
        package var encoded: Bytes? { keyEnd < bytes.count ? bytes.slice(from: keyEnd) : nil }

        package var hasScores: Bool { hash & 1 == 1 }
        package var scores: Scores { encoded.map { Scores.decode($0).scores } ?? Scores() }
    }

    /// Listings that the reader knows to be stored as they are, with no other stored key among them.
    package struct UnchangedStretch {
        /// The index of the entry that comes after it.
        package let place: Int
        package let count: Int
        package let lastKey: String
    }

    package static var byteBudget: Int { 3 << 20 }

    private let arena: Arena = Arena(blockSize: 64 << 10)
    private let limit: Int
    package private(set) var entries: [Entry] = []
    package private(set) var stretches: [UnchangedStretch] = []

    package init(limit: Int) {
        self.limit = limit
        entries.reserveCapacity(min(limit, 50_000))
    }

    package var isFull: Bool { entries.count >= limit || arena.byteCount >= Self.byteBudget }

    /// The listings in the stretches.
    package var unchangedCount: Int { stretches.reduce(0) { $0 + $1.count } }

    package func append(unchanged count: Int, through lastKey: String) {
        stretches.append(UnchangedStretch(place: entries.count, count: count, lastKey: lastKey))
    }

    package func append(key: Bytes, encoded: Bytes?) {
        let hash = encoded.map(Self.hash) ?? 0
        entries.append(Entry(bytes: arena.copy(key, and: encoded ?? .empty), keyEnd: key.count, hash: hash))
    }

    /// Forty-seven bits, which SQLite stores in six bytes. The lowest says whether there are scores.
    package static func hash(of encoded: Bytes) -> Int {
        let (scores, content) = Scores.decode(encoded)
        return Int(content.stableHash >> 18) << 1 | (scores.isEmpty ? 0 : 1)
    }
}

/// People from IMDb's `name.basics`, to be saved in one transaction.
///
/// Sendable because one reader fills it, hands it over and never touches it again.
package final class PeopleBatch: @unchecked Sendable {
    package struct Entry {
        package let id: Int
        package let name: Bytes
        /// `TitleWords.nameHash` of the name.
        package let nameHash: Int
        package let birthYear: Int?
        package let deathYear: Int?
    }

    private let arena: Arena = Arena(blockSize: 64 << 10)
    private let words: TitleWords = TitleWords()
    private let limit: Int
    package private(set) var entries: [Entry] = []

    package init(limit: Int) { self.limit = limit }

    package var isFull: Bool { entries.count >= limit || arena.byteCount >= ListingBatch.byteBudget }

    package func append(id: Int, name: Bytes, birthYear: Int?, deathYear: Int?) {
        let hash = words.nameHash(name)
        entries.append(
            Entry(id: id, name: arena.copy(name), nameHash: hash, birthYear: birthYear, deathYear: deathYear))
    }
}
