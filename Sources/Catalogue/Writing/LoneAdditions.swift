import Encodings
import MovieModel
import SQLite

/// The quick way for new listings whose ids no movie has, which is nearly all of a first import.
final class LoneAdditions {
    private let editor: CatalogueEditor
    private let probe: IMDbProbe
    /// The ids, but for IMDb's in keys, of the movies whose rows may still be waiting.
    private var added: Set<Claim> = []

    init(editor: CatalogueEditor) {
        self.editor = editor
        probe = IMDbProbe(editor: editor)
    }

    /// Returns whether the edit was such a listing, and is now made. They have to come in order of key.
    func take(_ edit: Edit) throws -> Bool {
        guard let (hash, terms) = edit.prepared, case .set(let encoded) = edit.action else { return false }
        let reference = edit.reference
        let facts = Facts(encoded: encoded)
        guard try isAlone(reference, ids: facts.ids) else { return false }
        let entries = facts.entries.map { [ListingEntries(listing: reference, encoded: $0)] } ?? []
        let movie = try editor.add(MovieRow(only: reference, facts: facts), entries: entries, terms: terms)
        try editor.listingTables.append(reference, in: movie, hash: hash)
        editor.packer.mark(movie, for: reference.feed, true)
        editor.soughtTitles.note(facts, as: reference, years: [facts.year])
        return true
    }

    private func isAlone(_ listing: Listing.Reference, ids: ExternalIDs) throws -> Bool {
        guard editor.feeds.addsMovies(listing.feed) else { return false }
        if editor.hasSleepers {
            defer { editor.arena.reset() }
            guard try editor.sleepers.claiming(ids).isEmpty else { return false }
        }
        var unchecked = ids
        if unchecked.imdb?.isWritten(as: listing.key) == true {
            if try probe.isTaken(listing.key) { return false }
            unchecked.imdb = nil
        }
        guard !unchecked.isEmpty else { return true }
        var mayBeWaiting = unchecked.imdb != nil
        Claim.forEach(of: unchecked) { if !added.insert($0).inserted { mayBeWaiting = true } }
        if mayBeWaiting { try editor.flushAdditions() }
        guard try editor.connection.movies(claiming: unchecked).isEmpty else { return false }
        if unchecked.imdb != nil { probe.forget() }
        return true
    }
}
