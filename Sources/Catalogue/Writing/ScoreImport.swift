import Encodings
import MovieModel
import SQLite

/// The scores of one run's listings whose other facts are as stored.
///
/// A feed's keys can be in any order beside its movies' ids. So the scores wait here across batches, and are then
/// compared and written in one sweep by movie. A new score is one narrow write, whether or not its movie is merged.
final class ScoreImport {
    private static var mostWaitingBytes: Int { 12 << 20 }

    private let editor: CatalogueEditor
    private let feed: Int
    private var records: ByteBuffer = ByteBuffer()
    private var entries: [(movie: Int, offset: Int)] = []
    /// How often a movie's id was lower than the one before.
    private var descents: Int = 0
    /// How many of the entries the sweep has been through.
    private var swept: Int = 0
    private var isAnyLingering: Bool = false

    private var connection: Connection { editor.connection }

    init(feed: Int, editor: CatalogueEditor) {
        self.feed = feed
        self.editor = editor
    }

    var waiting: Int { entries.count - swept }

    /// Whether waiting longer gains nothing, or costs too much memory. It stays so until the sweep has ended.
    ///
    /// Scores that come nearly in order are best written at once, while the next batch is being read.
    var isDue: Bool { descents * 4 < entries.count || records.count + entries.count * 16 >= Self.mostWaitingBytes }

    func add(_ scores: Scores, key: Bytes, movie: Int) {
        if let last = entries.last, movie < last.movie { descents += 1 }
        entries.append((movie, records.count))
        records.append(counted: key)
        scores.encode(to: records)
    }

    /// Takes the sweep `limit` listings further.
    func saveMore(limit: Int) throws -> Counts {
        if swept == 0 { entries.sort { $0.movie < $1.movie } }
        let step = entries[swept...].prefix(limit)

        var counts = Counts()
        try editor.transaction {
            isAnyLingering = try connection.hasAny("lingering")
            var edits: [Edit] = []
            for entry in step {
                var record = ByteReader(records.bytes.slice(from: entry.offset))
                let reference = Listing.Reference(feed: feed, key: record.counted())
                if try save(Scores.decode(record.rest).scores, of: reference, in: entry.movie, edits: &edits) {
                    counts.updated += 1
                }
            }
            try editor.apply(edits)
        }
        counts.unchanged = step.count - counts.updated
        swept += step.count
        if waiting == 0 {
            entries = []
            records = ByteBuffer()
            swept = 0
            descents = 0
        }
        return counts
    }

    /// Where a listing's scores are: those in `shared` are the movie's, and the others are in its row of `member`.
    private struct Stored {
        let movie: Int
        let shown: Scores
        let hidden: Scores
        /// Nil for a movie's only listing.
        let shared: SharedValues?
    }

    /// Returns whether they are new.
    private func save(_ new: Scores, of reference: Listing.Reference, in likelyMovie: Int, edits: inout [Edit]) throws
        -> Bool
    {
        // Another feed's batch may have moved the listing since it was scanned.
        guard
            let stored = try stored(reference, in: heir(of: likelyMovie))
                ?? connection.movie(of: reference).flatMap({ try stored(reference, in: heir(of: $0)) })
        else { return try saveAsleep(new, of: reference, edits: &edits) }
        let shared = stored.shared ?? [.rating, .votes, .popularity]
        let old = stored.hidden.replacing(shared, from: stored.shown)
        guard old != new else { return false }
        let mayChangeMatch = old.fame != new.fame && editor.feeds.isAnyWeighing && editor.soughtTitles.isAnySought
        if try mayChangeMatch || mayChangeSource(from: old, to: new, in: stored) {
            edits.append(Edit(reference: reference, movie: stored.movie, action: .setScores(new)))
            return true
        }
        let hidden = new.replacing(shared, from: Scores())
        if hidden != stored.hidden {
            try connection.run(
                "UPDATE member SET rating = ?, votes = ?, popularity = ? WHERE movie = ? AND feed = ? AND key = ?",
                hidden.rating, hidden.votes, hidden.popularity, stored.movie, feed, reference.key)
        }
        try show(stored.shown.replacing(shared, from: new), for: stored)
        return true
    }

    private func heir(of movie: Int) throws -> Int {
        try (isAnyLingering ? connection.integer("SELECT heir FROM lingering WHERE movie = ?", movie) : nil) ?? movie
    }

    private func saveAsleep(_ new: Scores, of reference: Listing.Reference, edits: inout [Edit]) throws -> Bool {
        defer { editor.arena.reset() }
        guard let listing = try editor.sleepers.listing(reference) else {
            throw Failure.corruptStore("a listing is missing")
        }
        guard listing.facts.scores != new else { return false }
        edits.append(Edit(reference: reference, movie: listing.movie, action: .setScores(new)))
        return true
    }

    /// Whether another listing may now be the one that gives a score of the movie.
    private func mayChangeSource(from old: Scores, to new: Scores, in stored: Stored) throws -> Bool {
        guard let shared = stored.shared else { return false }
        guard old.present == new.present else { return true }
        guard new.rating != nil, let before = old.votes, let votes = new.votes else { return false }
        guard shared.contains(.rating) else {
            return votes > before && votes >= stored.shown.votes ?? 0
        }
        guard votes < before else { return false }
        let rivals = "SELECT 1 FROM member WHERE movie = ? AND rating IS NOT NULL AND ifnull(votes, 0) >= ?"
        return try connection.integer(rivals, stored.movie, votes) != nil
    }

    /// Nil if the listing is not in this movie.
    private func stored(_ reference: Listing.Reference, in movie: Int) throws -> Stored? {
        let statement = try connection.statement(
            """
            SELECT s.rating, s.votes, s.popularity, l.rating, l.votes, l.popularity, l.shared
            FROM score s LEFT JOIN member l ON l.movie = ?1 AND l.feed = ?2 AND l.key = ?3
            WHERE s.movie = ?1 AND (l.shared IS NOT NULL OR EXISTS (
                SELECT 1 FROM movie m LEFT JOIN detail d ON d.movie = m.id
                WHERE m.id = ?1 AND m.feed = ?2 AND ifnull(d.key, m.imdb_id) = ?3))
            """)
        defer { statement.reset() }
        statement.bind(.integer(movie), at: 1)
        statement.bind(.integer(feed), at: 2)
        statement.bind(.text(reference.key), at: 3)
        guard try statement.step() else { return nil }
        return Stored(
            movie: movie, shown: statement.scores(from: 0), hidden: statement.scores(from: 3),
            shared: statement.integer(6).map(SharedValues.init))
    }

    private func show(_ scores: Scores, for stored: Stored) throws {
        guard scores != stored.shown else { return }
        // The movie is loaded only if its place in the search index moves.
        if SearchDocument.tier(scores: scores, kind: nil) != SearchDocument.tier(scores: stored.shown, kind: nil) {
            defer { editor.arena.reset() }
            let old = try editor.load(stored.movie)
            var new = old
            new.facts.scores = scores
            editor.reindex(stored.movie, old, as: new)
        }
        let update = try connection.statement(
            "UPDATE score SET (rating, votes, popularity) = (?, ?, ?) WHERE movie = ?")
        update.bind(Value(scores.rating), at: 1)
        update.bind(Value(scores.votes), at: 2)
        update.bind(Value(scores.popularity), at: 3)
        update.bind(.integer(stored.movie), at: 4)
        try update.run()
        editor.packer.replace(stored.movie, stored.shown, with: scores)
        editor.history.noteChange(to: stored.movie, scoresOnly: true)
    }
}
