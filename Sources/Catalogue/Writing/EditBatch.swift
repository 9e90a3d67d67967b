import Encodings
import MovieModel
import SQLite

/// Applies a transaction's edits in rounds, so that the writes of each round can wait and go in the store's order.
///
/// Nothing that is read shows the waiting writes. So an edit that reaches a movie or an id that the round has touched
/// is put off to the next, together with all others that met the same one. That also makes many listings of one film
/// cost two merges, and not one each.
struct EditBatch {
    private let editor: CatalogueEditor
    private let owner: BulkOwner?
    /// The regrouping of this round that has touched each movie and id, by `Claim`.
    private var touched: [Claim: Int32] = [:]
    private var regroupings: Int32 = 0
    /// False until the first writes are made, after which a listing may be in another movie than its edit says.
    private var mayHaveMoved: Bool = false

    /// With an `owner`, the movies that are merged away may linger for its `BulkMerge` to delete.
    static func apply(_ edits: [Edit], with editor: CatalogueEditor, lettingLingerFor owner: BulkOwner?) throws {
        guard !edits.isEmpty else { return }
        try editor.flush()
        var batch = EditBatch(editor: editor, owner: owner)
        batch.touched.reserveCapacity(min(edits.count, 50_000) * 2)
        var postponed = try batch.round(edits.lazy.map { [$0] })
        while !postponed.isEmpty { postponed = try batch.round(postponed) }
    }

    private init(editor: CatalogueEditor, owner: BulkOwner?) {
        self.editor = editor
        self.owner = owner
    }

    /// Returns the groups of edits that have to wait for the next round.
    private mutating func round(_ groups: some Sequence<[Edit]>) throws -> [[Edit]] {
        var postponed: [Int32: [Edit]] = [:]
        for group in groups {
            defer { editor.arena.reset() }
            if regroupings.isMultiple(of: 16), editor.logs.isFull { try flush() }
            let claimants = try claimants(ofNew: group)
            if let claimants,
                let joining = try Joining(
                    group[0], claimants: claimants, editor: editor, isTouched: { touched[$0] != nil }),
                try joining.save(touching: { touched[$0] = regroupings + 1 })
            {
                regroupings += 1
                continue
            }
            var regrouping = Regrouping(mayHaveMoved ? try group.map(located) : group, editor: editor, owner: owner)
            if let rival = try regrouping.gather(knowing: claimants, unlessTouched: { touched[$0] }) {
                postponed[rival, default: []] += group
                continue
            }
            regroupings += 1
            try regrouping.save { touched[$0] = regroupings }
        }
        try flush()
        return postponed.sorted { $0.key < $1.key }.map(\.value)
    }

    /// The movies that have some id of a new listing; nil for any other edits.
    private func claimants(ofNew edits: [Edit]) throws -> [Int]? {
        guard edits.count == 1, edits[0].movie == nil, case .set(let encoded) = edits[0].action else { return nil }
        return try editor.connection.movies(claiming: Facts(encoded: encoded).ids)
    }

    private mutating func flush() throws {
        touched = [:]
        mayHaveMoved = true
        try editor.flush()
    }

    private func located(_ edit: Edit) throws -> Edit {
        var edit = edit
        if edit.movie != nil { edit.movie = try editor.connection.movie(of: edit.reference) }
        if case .tie(let target?, _) = edit.action {
            edit.action = .tie(to: target, movie: try editor.connection.movie(of: target))
        }
        return edit
    }
}

/// A movie, a sleeping listing or an id, as one number.
struct Claim: Hashable {
    private let number: Int

    init(movie: Int) { number = movie << 2 }

    /// Two sleeping listings can have the same, which only makes one of them wait.
    init(sleeper: Listing.Reference) {
        self.init(movie: -Int(sleeper.key.stableHash(after: UInt64(sleeper.feed)) >> 4) - 1)
    }

    private init(_ id: Int, provider: Int) { number = id << 2 | provider }

    static func forEach(of ids: ExternalIDs, _ body: (Claim) -> Void) {
        if let imdb = ids.imdb { body(Claim(imdb.number, provider: 1)) }
        if let tmdb = ids.tmdb { body(Claim(tmdb, provider: 2)) }
        if let wikidata = ids.wikidata { body(Claim(wikidata, provider: 3)) }
    }
}

extension Connection {
    package func movie(of listing: Listing.Reference) throws -> Int? {
        try integer("SELECT movie FROM listing WHERE feed = ? AND key = ?", listing.feed, listing.key)
    }
}
