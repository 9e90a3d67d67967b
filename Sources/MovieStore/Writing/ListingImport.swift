import Encodings
import MovieModel

/// One run's pass over a feed's stored listings.
///
/// Batches arrive in order of key, so one forward scan finds what is new, what has changed and what is absent.
final class ListingImport {
    private enum Difference {
        case added
        case content
        case scores(movie: Int, old: Scores)
    }

    private let editor: CatalogueEditor
    private let feed: Int
    private let scores: Statement
    private var lastKey: [UInt8] = []
    private var connection: Connection { editor.connection }

    init(feed: Int, editor: CatalogueEditor) throws {
        self.feed = feed
        self.editor = editor
        scores = try editor.connection.statement("SELECT rating, votes, popularity FROM score WHERE movie = ?")
        try forgetAbsent()
    }

    func save(_ prepared: PreparedBatch) throws -> Counts {
        let batch = prepared.listings
        let counts = try editor.transaction {
            var counts = Counts()
            let differences = try compare(batch)
            // Scores first: the other edits may give these movies further listings.
            for case (let index, .scores(let movie, let old)) in differences {
                try editor.replaceScores(of: movie, old, with: batch.entries[index].scores)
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
            counts.unchanged = batch.entries.count { $0.encoded != nil } - differences.count
            try adjustListingCount(by: counts.added)
            return counts
        }
        if let last = batch.entries.last { lastKey = Array(last.key) }
        extendLifetime(prepared)
        return counts
    }

    /// After the last batch: how many stored listings no batch had.
    func countAbsent() throws -> Int {
        try connection.run(
            "INSERT OR IGNORE INTO temp.absent SELECT feed, key FROM listing WHERE feed = ? AND key > ?", feed,
            String(decoding: lastKey, as: UTF8.self))
        return try connection.integer("SELECT count(*) FROM temp.absent WHERE feed = ?", feed) ?? 0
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

    private func compare(_ batch: ListingBatch) throws -> [(index: Int, difference: Difference)] {
        // Scores are looked up only for the few listings that have some.
        let stored = try connection.statement(
            "SELECT key, hash, movie FROM listing WHERE feed = ? AND key > ? ORDER BY key")
        defer { stored.reset() }
        feed.bind(to: stored, at: 1)
        String(decoding: lastKey, as: UTF8.self).bind(to: stored, at: 2)
        func nextKey() throws -> Bytes? { try stored.step() ? stored.bytes(0) : nil }

        var differences: [(index: Int, difference: Difference)] = []
        var storedKey = try nextKey()
        for (index, entry) in batch.entries.enumerated() {
            var order = storedKey?.compare(entry.key) ?? 1
            while order < 0 {
                try connection.run("INSERT OR IGNORE INTO temp.absent VALUES (?, ?)", feed, storedKey)
                storedKey = try nextKey()
                order = storedKey?.compare(entry.key) ?? 1
            }
            if entry.encoded != nil, let difference = order == 0 ? try difference(between: stored, and: entry) : .added
            {
                differences.append((index, difference))
            }
            if order == 0 { storedKey = try nextKey() }
        }
        return differences
    }

    private func difference(between stored: Statement, and entry: ListingBatch.Entry) throws -> Difference? {
        guard let hash = stored.integer(1) else {
            let query = "SELECT facts = ? FROM shared_listing WHERE feed = ? AND key = ?"
            return try connection.integer(query, Value.blob(entry.encoded ?? .empty), feed, entry.key) == 1
                ? nil : .content
        }
        guard hash == entry.hash else { return .content }
        guard entry.hasScores else { return nil }
        defer { scores.reset() }
        scores.bind(.integer(stored[2]), at: 1)
        let old =
            try scores.step()
            ? Scores(rating: scores.real(0), votes: scores.integer(1), popularity: scores.real(2)) : Scores()
        return old == entry.scores ? nil : .scores(movie: stored[2], old: old)
    }

    private func add(_ facts: Facts, entry: ListingBatch.Entry, terms: SearchDocument.Terms?, probe: IMDbProbe) throws {
        editor.needsMatching = true
        let isAlone: Bool
        if facts.ids.tmdb == nil, facts.ids.wikidata == nil,
            facts.ids.imdb == nil || probe.covers(facts.ids.imdb, key: entry.key)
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
