import Encodings
import MovieModel
import SQLite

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
    private let owner: BulkOwner?
    /// Whether an answer may lack entries that still exist, as a window does and pages with a gap.
    private let keepsEntries: Bool
    /// The time that new listings get. Nil in a first import.
    private let now: Int?
    private var shown: ShownEntries = ShownEntries()
    private let scan: ListingScan
    let scores: ScoreImport
    private var connection: Connection { editor.connection }
    private var arrivals: Arrivals { Arrivals(feed: feed, connection: connection) }

    /// With more than one batch, `isBulk` has its merges wait for the last.
    init(feed: Int, keepsEntries: Bool, isBulk: Bool, now: Int?, editor: CatalogueEditor) throws {
        self.now = now
        owner = isBulk ? BulkOwner(number: feed) : nil
        self.feed = feed
        self.keepsEntries = keepsEntries
        self.editor = editor
        scan = try ListingScan(feed: feed, connection: editor.connection)
        scores = ScoreImport(feed: feed, editor: editor)
        try arrivals.forgetDeparted()
        try forgetAbsent()
    }

    /// The counts leave out the listings that it hands to `scores`.
    func save(_ prepared: PreparedBatch) throws -> Counts {
        let batch = prepared.listings
        let amended = Arena()
        defer { extendLifetime((prepared, amended)) }
        if keepsEntries {
            for encoded in batch.entries.compactMap(\.encoded) { shown.add(Facts(encoded: encoded)) }
        }
        return try editor.transaction {
            let findings = try scan.findings(in: batch)
            var counts = Counts()
            var edits: [Edit] = []
            edits.reserveCapacity(findings.count)
            for (index, finding) in findings {
                let entry = batch.entries[index]
                let reference = Listing.Reference(feed: feed, key: entry.key)
                guard let encoded = entry.encoded else { continue }
                switch finding {
                case .added:
                    counts.added += 1
                    if let now { try arrivals.note(entry.key, at: now) }
                    var addition = Edit(reference: reference, movie: nil, action: .set(encoded))
                    addition.prepared = (entry.hash, prepared.terms(at: index))
                    edits.append(addition)
                case .changed(let movie):
                    guard
                        let facts = keepsEntries
                            ? try keepingEntries(of: reference, in: encoded, arena: amended) : encoded
                    else {
                        counts.unchanged += 1
                        continue
                    }
                    counts.updated += 1
                    edits.append(Edit(reference: reference, movie: movie, action: .set(facts)))
                case .scored(let movie):
                    scores.add(entry.scores, key: entry.key, movie: movie)
                }
            }
            try editor.apply(edits, in: owner)
            counts.unchanged += batch.unchangedCount + batch.entries.count { $0.encoded != nil } - findings.count
            return counts
        }
    }

    /// A record with the stored entries that are out of the answer's sight; nil if that is the listing as it is.
    private func keepingEntries(of reference: Listing.Reference, in encoded: Bytes, arena: Arena) throws -> Bytes? {
        defer { editor.arena.reset() }
        guard let stored = try Listing.find(reference, in: connection, into: editor.arena)?.facts, stored.entries != nil
        else { return encoded }
        var facts = Facts(encoded: encoded)
        facts.entries = Entry.list(facts.entries).keepingWhatScrolledOut(of: Entry.list(stored.entries)).encoded(
            in: arena)
        let amended = facts.encoded(in: arena)
        return amended.equals(stored.encoded(in: editor.arena)) ? nil : amended
    }

    /// After a window's last batch: takes from its absent listings the entries that others show now.
    func dropRepeatedEntries() throws -> Counts {
        guard !shown.isEmpty else { return Counts() }
        let texts = Arena()
        defer { extendLifetime(texts) }
        return try editor.transaction {
            try scan.finish()
            var counts = Counts()
            var edits: [Edit] = []
            let keys = try connection.all("SELECT key FROM temp.absent WHERE feed = ?", feed) {
                texts.copy($0.bytes(0) ?? .empty)
            }
            for key in keys {
                defer { editor.arena.reset() }
                let reference = Listing.Reference(feed: feed, key: key)
                guard var listing = try Listing.find(reference, in: connection, into: editor.arena),
                    let remainder = shown.remainder(of: listing.facts)
                else { continue }
                listing.facts.entries = remainder.encoded(in: texts)
                if remainder.isEmpty {
                    counts.removed += 1
                    try arrivals.forget(key)
                }
                let action: Edit.Action = remainder.isEmpty ? .remove : .set(listing.facts.encoded(in: texts))
                edits.append(Edit(reference: reference, movie: listing.movie, action: action))
            }
            try editor.apply(edits)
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
            let keys = Arena()
            let query = """
                SELECT key, l.movie FROM temp.absent a CROSS JOIN listing l USING (feed, key)
                WHERE a.feed = ? ORDER BY a.key LIMIT ?
                """
            let edits = try connection.all(query, feed, limit) { row in
                let reference = Listing.Reference(feed: feed, key: keys.copy(row.bytes(0) ?? .empty))
                return Edit(reference: reference, movie: row[1], action: .remove)
            }
            guard let last = edits.last else { return 0 }
            try arrivals.forgetAbsent(through: last.reference.key)
            try editor.apply(edits)
            try connection.run("DELETE FROM temp.absent WHERE feed = ? AND key <= ?", feed, last.reference.key)
            extendLifetime(keys)
            return edits.count
        }
    }

    func forgetAbsent() throws { try connection.run("DELETE FROM temp.absent WHERE feed = ?", feed) }

}
