import Encodings
import MovieModel
import SQLite

/// All the movies and sleeping listings that some edits can reach through shared ids, as they are stored.
struct Reach {
    /// Each with the place of its listings in `listings`.
    private(set) var movies: [(id: Int, row: MovieRow, listings: Range<Int>)] = []
    private(set) var moviePlaces: SmallIndex<Int> = SmallIndex()
    private(set) var listings: [Listing] = []

    private let editor: CatalogueEditor
    private var followedIDs: SmallIndex<Claim> = SmallIndex()
    private var sleepers: SmallIndex<Listing.Reference> = SmallIndex()
    private var targets: [Int] = []
    private var waitingMovies: [Int] = []
    private var waitingSleepers: [Listing] = []

    init(editor: CatalogueEditor) { self.editor = editor }

    /// Loads them. It stops at anything for which `rival` has an answer, and returns that.
    ///
    /// `claimants` are the movies that have the ids of the only edit, if those have been looked up.
    mutating func gather(from edits: [Edit], knowing claimants: [Int]?, unlessTouched rival: (Claim) -> Int32?) throws
        -> Int32?
    {
        for edit in edits {
            try visit(edit.reference, in: edit.movie)
            if case .tie(let target?, let movie?) = edit.action {
                targets.append(movie)
                try visit(target, in: movie)
            }
            guard case .set(let encoded) = edit.action else { continue }
            let ids = Facts(encoded: encoded).ids
            var found: Int32?
            Claim.forEach(of: ids) { found = found ?? rival($0) }
            if let found { return found }
            try follow(ids, to: claimants)
        }
        while true {
            if let movie = waitingMovies.popLast() {
                guard moviePlaces[movie] == nil else { continue }
                if let found = rival(Claim(movie: movie)) { return found }
                try add(movie)
            } else if let sleeper = waitingSleepers.popLast() {
                guard sleepers[sleeper.reference] == nil else { continue }
                if let found = rival(Claim(sleeper: sleeper.reference)) { return found }
                sleepers.append(sleeper.reference)
                listings.append(sleeper)
                try follow(sleeper.facts.ids)
            } else {
                return nil
            }
        }
    }

    private mutating func visit(_ reference: Listing.Reference, in movie: Int?) throws {
        if movie == Listing.noMovie {
            if let sleeper = try editor.sleepers.listing(reference) { waitingSleepers.append(sleeper) }
        } else if let movie {
            waitingMovies.append(movie)
        }
    }

    private mutating func add(_ movie: Int) throws {
        guard let row = try editor.loadIfAny(movie) else {
            // The row of a postponed listing may name a movie that has gone.
            if targets.contains(movie) { return }
            throw Failure.corruptStore("movie \(movie) is missing")
        }
        if let heir = row.heir {
            // The heir may be gone, and then this listing has gone or moved with it.
            if try editor.loadIfAny(heir) != nil { waitingMovies.append(heir) }
            return
        }
        let first = listings.count
        listings += try Listing.all(of: movie, row: row, from: editor.connection, into: editor.arena)
        moviePlaces.append(movie)
        movies.append((movie, row, first..<listings.count))
        // An IMDb id leads only to the movie that has it.
        for index in first..<listings.count {
            let ids = listings[index].facts.ids
            try follow(ExternalIDs(tmdb: ids.tmdb, wikidata: ids.wikidata))
        }
    }

    private mutating func follow(_ ids: ExternalIDs, to claimants: [Int]? = nil) throws {
        func isNew(_ id: ExternalIDs) -> Bool {
            var isNew = false
            Claim.forEach(of: id) { claim in
                isNew = followedIDs[claim] == nil
                if isNew { followedIDs.append(claim) }
            }
            return isNew
        }
        let new = ExternalIDs(
            imdb: isNew(ExternalIDs(imdb: ids.imdb)) ? ids.imdb : nil,
            tmdb: isNew(ExternalIDs(tmdb: ids.tmdb)) ? ids.tmdb : nil,
            wikidata: isNew(ExternalIDs(wikidata: ids.wikidata)) ? ids.wikidata : nil)
        guard !new.isEmpty else { return }
        waitingMovies += try claimants ?? editor.connection.movies(claiming: new)
        if editor.hasSleepers { waitingSleepers += try editor.sleepers.claiming(new) }
    }
}
