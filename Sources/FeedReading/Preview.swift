import Configuration
import Encodings
import MovieModel

/// How a feed would be read, without a store.
package struct Preview: JSONRepresentable {
    package let summary: FeedSummary
    package let listings: Int
    /// The first movies, in the order of the file.
    package let movies: [Movie]
    package let problems: [Problem]
    /// Whether the feed has further pages, which were not fetched.
    package let isTruncated: Bool

    package init(
        _ contents: FeedContents, limit: Int, of owner: Ownership = Ownership(), gap: Gap? = nil,
        isTruncated: Bool = false
    ) throws {
        self.isTruncated = isTruncated
        var kept: [(ordinal: Int, encoded: [UInt8])] = []
        func trim() { kept = Array(kept.sorted { $0.ordinal < $1.ordinal }.prefix(limit)) }
        var count = 0
        while let listing = try contents.listings.next() {
            guard let encoded = listing.encoded else { continue }
            count += 1
            kept.append((listing.ordinal, Array(encoded)))
            if kept.count / 2 > max(limit, 500) { trim() }
        }
        trim()

        func movies(name: (Int) -> String?) -> [Movie] {
            kept.map { entry in
                entry.encoded.withUnsafeBufferPointer { bytes in
                    let facts = Facts(encoded: bytes)
                    let entries = Entry.list(facts.entries).map { ListedEntry($0, feed: nil, profile: owner.profile) }
                    var movie = Movie(
                        id: nil, facts: facts, credits: Credit.list(facts.credits, name: name),
                        opinion: Opinion(entries: entries, lists: [owner]))
                    movie[.position] = entries.compactMap(\.entry.position).min().json
                    return movie
                }
            }
        }
        var wanted = IntegerSet()
        var names = [Int: String]()
        _ = movies { person in
            wanted.insert(person)
            return nil
        }
        while let batch = try contents.nextPeople(limit: 10_000) {
            for person in batch.entries where wanted.contains(person.id) { names[person.id] = person.name.string }
            extendLifetime(batch)
        }
        summary = contents.summary
        listings = count
        self.movies = movies { names[$0] }
        // Without the file's name, equal content prints the same.
        let hasParts = !summary.parts.isEmpty
        let general = gap.map { [Problem(message: $0.message)] } ?? []
        problems =
            general
            + contents.problems.map { found in
                var problem = found
                if !hasParts { problem.file = nil }
                return problem
            }
    }

    package var json: JSON {
        let counts = summary.counts
        return [
            "format": summary.format.rawValue,
            "mapping": JSON.object(summary.mapping.map { .init($0.field, $0.column.json) }),
            "read": counts.read, "duplicates": counts.duplicates, "filtered": counts.filtered,
            "rejected": counts.rejected,
            "warnings": counts.warnings, "movies": movies, "problems": problems,
            "unused": summary.unusedColumns, "truncated": isTruncated,
        ]
    }
}
