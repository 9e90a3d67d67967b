import Encodings
import MovieModel
import SQLite

// What a profile has written is a feed of its own. So it follows its films through merges and splits, keeps them
// when no other feed does, and reaches the history, all as any listing does.
extension StoreWriter {
    /// A line that does not read is left out. The file has the note too.
    package func notes() throws -> [Note] {
        try connection.all("SELECT line FROM note") { $0.bytes(0).flatMap { Note(storedText: $0) } }.compactMap(\.self)
    }

    /// `pages` are those that the notes have changed.
    package func save(_ notes: [Note], changing pages: [Notebook.Page]) throws {
        try connection.transaction(writing: true) {
            for profile in notes.map(\.profile).distinct() {
                // No feed's name has this sign, and no feed's priority is this low.
                let owner = Ownership(profile: profile, isWritten: true)
                let rules = MergeRules(
                    priority: -2_000_000, match: .titleYear, addsMovies: true, links: [:], ownership: owner)
                _ = try register("@\(profile)", rules: rules)
            }
        }
        let directory = try FeedDirectory(in: connection)
        let texts = Arena()
        defer { extendLifetime(texts) }
        try editor.transaction {
            for note in notes {
                try connection.run("INSERT OR REPLACE INTO note VALUES (?, ?)", note.id, note.storedText)
            }
            let listings = pages.compactMap { page in
                directory.writtenFeed(of: page.profile).map {
                    (Listing.Reference(feed: $0, key: texts.copy(page.film.key)), page)
                }
            }
            try editor.apply(listings.compactMap { try edit(of: $0, toShow: $1, in: texts) })
            try editor.apply(listings.compactMap { reference, _ in try tie(of: reference) })
        }
    }

    private func edit(of reference: Listing.Reference, toShow page: Notebook.Page, in texts: Arena) throws -> Edit? {
        let movie = try connection.movie(of: reference)
        guard !page.entries.isEmpty else { return movie.map { Edit(reference: reference, movie: $0, action: .remove) } }
        var facts = page.film.facts(in: texts)
        facts.entries = page.entries.encoded(in: texts)
        return Edit(reference: reference, movie: movie, action: .set(facts.encoded(in: texts)))
    }

    /// Matching would make the same tie, but only after a client had seen the film twice.
    private func tie(of reference: Listing.Reference) throws -> Edit? {
        guard let anchor = editor.feeds.anchor(of: reference), let movie = try connection.movie(of: reference),
            let target = try connection.movie(of: anchor), target != Listing.noMovie
        else { return nil }
        return Edit(reference: reference, movie: movie, action: .tie(to: anchor, movie: target))
    }
}
