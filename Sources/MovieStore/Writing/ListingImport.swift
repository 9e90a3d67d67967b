import Encodings
import MovieModel

/// How far a snapshot's lack of a listing can be believed.
package enum Completeness: Sendable {
    case whole
    /// `answer` is a digest of the snapshot, so that the same one never counts twice.
    case partial(Gap, answer: String)
}

/// Writes what one run's pass over a feed finds: its new and changed listings, and the removal of the absent ones.
final class ListingImport {
    private let editor: CatalogueEditor
    private let feed: Int
    private let scan: ListingScan
    private var connection: Connection { editor.connection }

    init(feed: Int, editor: CatalogueEditor) throws {
        self.feed = feed
        self.editor = editor
        scan = try ListingScan(feed: feed, connection: editor.connection)
        try forgetAbsent()
    }

    func save(_ prepared: PreparedBatch) throws -> Counts {
        let batch = prepared.listings
        defer { extendLifetime(prepared) }
        return try editor.transaction {
            var counts = Counts()
            let differences = try scan.differences(in: batch)
            // Scores first: the other edits may give these movies further listings.
            for case (let index, .scores(let movie, let changesTier)) in differences {
                try editor.replaceScores(of: movie, with: batch.entries[index].scores, changingTier: changesTier)
            }
            let probe = IMDbProbe(editor: editor)
            for (index, difference) in differences {
                let entry = batch.entries[index]
                guard let encoded = entry.encoded else { continue }
                switch difference {
                case .added:
                    try add(Facts(encoded: encoded), entry: entry, terms: prepared.terms(at: index), probe: probe)
                case .content: try update(Facts(encoded: encoded), entry: entry, probe: probe)
                case .scores: break
                }
                if case .added = difference { counts.added += 1 } else { counts.updated += 1 }
            }
            counts.unchanged = batch.unchangedCount + batch.entries.count { $0.encoded != nil } - differences.count
            try adjustListingCount(by: counts.added)
            return counts
        }
    }

    /// After the last batch: how many stored listings count as gone.
    func countAbsent(from snapshot: Completeness) throws -> Int {
        try connection.transaction(writing: true) {
            try scan.finish()
            switch snapshot {
            case .whole: try connection.run("DELETE FROM missed WHERE feed = ?", feed)
            case .partial(let gap, let answer): try spareAbsent(for: gap, answer: answer)
            }
            return try connection.integer("SELECT count(*) FROM temp.absent WHERE feed = ?", feed) ?? 0
        }
    }

    /// Leaves in `temp.absent` only the listings that enough answers in a row have lacked.
    private func spareAbsent(for gap: Gap, answer: String) throws {
        try connection.run(
            "DELETE FROM missed WHERE feed = ?1 AND key NOT IN (SELECT key FROM temp.absent WHERE feed = ?1)", feed)
        guard !gap.isLasting else { return try forgetAbsent() }
        try connection.run(
            """
            INSERT INTO missed SELECT feed, key, 1, ?2 FROM temp.absent WHERE feed = ?1
            ON CONFLICT DO UPDATE SET answers = answers + 1, last_answer = ?2 WHERE last_answer != ?2
            """, feed, answer)
        try connection.run(
            "DELETE FROM temp.absent WHERE feed = ?1 AND key IN (SELECT key FROM missed WHERE feed = ?1 AND answers < ?2)",
            feed, Gap.answersBeforeRemoval)
    }

    /// Removes some of the absent listings, and returns how many.
    func removeAbsent(limit: Int) throws -> Int {
        try editor.transaction {
            let absent = try connection.all(
                "SELECT key FROM temp.absent WHERE feed = ? ORDER BY key LIMIT ?", feed, limit
            ) {
                Listing.Reference(feed: feed, key: $0.bytes(0) ?? .empty)
            }
            guard let last = absent.last else { return 0 }
            for reference in absent {
                guard let movie = try movie(of: reference.text) else { continue }
                var regrouping = try Regrouping(around: [movie], editor: editor)
                try regrouping.remove(reference)
                try regrouping.save()
            }
            editor.needsMatching = true
            try connection.run("DELETE FROM temp.absent WHERE feed = ? AND key <= ?", feed, last.text)
            try adjustListingCount(by: -absent.count)
            return absent.count
        }
    }

    func forgetAbsent() throws { try connection.run("DELETE FROM temp.absent WHERE feed = ?", feed) }

    private func add(_ facts: Facts, entry: ListingBatch.Entry, terms: SearchDocument.Terms?, probe: IMDbProbe) throws {
        editor.needsMatching = true
        let isAlone: Bool
        if facts.ids.tmdb == nil, facts.ids.wikidata == nil,
            facts.ids.imdb?.isWritten(as: entry.key) ?? true
        {
            isAlone = try facts.ids.imdb == nil || !probe.isTaken(entry.key)
        } else {
            probe.forget()
            try editor.tables.flush()
            isAlone = try connection.movies(claiming: facts.ids).isEmpty
        }
        guard isAlone else { return try regroup(facts, key: entry.key, movie: nil) }
        let movie = try editor.add(MovieRow(facts: facts, owner: (feed, entry.key)), terms: terms)
        try editor.tables.listings.insert(.integer(feed), .text(entry.key), .integer(movie), .integer(entry.hash))
    }

    private func update(_ facts: Facts, entry: ListingBatch.Entry, probe: IMDbProbe) throws {
        editor.needsMatching = true
        guard let movie = try movie(of: entry.key) else { throw Failure.corruptStore("a listing is missing") }
        let old = try editor.load(movie)
        guard old.owner != nil, old.facts.ids == facts.ids else {
            probe.forget()
            return try regroup(facts, key: entry.key, movie: movie)
        }
        try editor.replace(movie, old, with: MovieRow(facts: facts, owner: old.owner))
        try connection.run("UPDATE listing SET hash = ? WHERE feed = ? AND key = ?", entry.hash, feed, entry.key)
        try editor.endEdit()
    }

    private func regroup(_ facts: Facts, key: Bytes, movie: Int?) throws {
        var regrouping = try Regrouping(around: movie.map { [$0] } ?? [], editor: editor)
        try regrouping.set(facts, for: Listing.Reference(feed: feed, key: key))
        try regrouping.save()
    }

    private func movie(of key: some Bindable) throws -> Int? {
        try connection.integer("SELECT movie FROM listing WHERE feed = ? AND key = ?", feed, key)
    }

    private func adjustListingCount(by change: Int) throws {
        if change != 0 { try connection.run("UPDATE feed SET listings = listings + ? WHERE id = ?", change, feed) }
    }
}
