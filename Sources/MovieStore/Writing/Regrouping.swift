import Encodings
import MovieModel

/// Works out afresh which listings are which movie, among all that an edit can reach through shared ids.
struct Regrouping {
    private let editor: CatalogueEditor
    private var rows: [Int: MovieRow] = [:]
    private var listings: [Listing] = []
    /// The feeds of each movie as it was.
    private var feeds: [Int: Set<Int>] = [:]
    private var followedIDs: Set<ExternalIDs> = []

    init(around movies: [Int], editor: CatalogueEditor) throws {
        self.editor = editor
        try gather(movies)
    }

    /// Adds a listing, or replaces its facts.
    mutating func set(_ facts: Facts, for reference: Listing.Reference) throws {
        try editor.tables.flush()
        try gather(editor.connection.movies(claiming: facts.ids))
        guard let index = listings.firstIndex(where: { $0.reference == reference }) else {
            listings.append(
                Listing(
                    reference: reference, facts: facts, movie: nil, isShared: false, age: editor.nextMovie,
                    isEdited: true))
            return
        }
        listings[index].facts = facts
        listings[index].isEdited = true
    }

    mutating func remove(_ reference: Listing.Reference) throws {
        listings.removeAll { $0.reference == reference }
        for table in ["listing", "shared_listing", "conflict"] { try delete(reference, from: table) }
    }

    mutating func tie(_ reference: Listing.Reference, to target: Listing.Reference?) {
        guard let index = listings.firstIndex(where: { $0.reference == reference }) else { return }
        listings[index].follows = target
        listings[index].isEdited = true
    }

    mutating func save() throws {
        listings.sort(by: precedes)
        let positions = Dictionary(zip(listings.map(\.reference), listings.indices)) { first, _ in first }
        for index in listings.indices {
            guard let target = listings[index].follows, positions[target] == nil || !listings[index].facts.ids.isEmpty
            else { continue }
            listings[index].follows = nil
            listings[index].isEdited = true
        }
        let identity = Identity(
            listings.map { Identity.Claim(ids: $0.facts.ids, follows: $0.follows.flatMap { positions[$0] }) })
        let groups = identity.movies.map { $0.map { listings[$0] } }

        var heirs: [Int: Int] = [:]
        let keptIDs = inheritedIDs(of: groups)
        for (group, kept) in zip(groups, keptIDs) {
            let movie = try save(group, as: kept)
            for former in group.compactMap(\.movie) where heirs[former] == nil { heirs[former] = movie }
        }
        for (movie, row) in rows.sorted(by: { $0.key < $1.key }) where !keptIDs.contains(movie) {
            try editor.remove(movie, row, mergedInto: heirs[movie])
        }
        for (index, listing) in listings.enumerated() {
            try editor.noteConflict(identity.conflicts[index], of: listing.reference, isMatch: false)
            guard listing.isEdited, listing.movie != nil, !listing.facts.ids.isEmpty else { continue }
            try editor.noteConflict(nil, of: listing.reference, isMatch: true)
        }
        try editor.endEdit()
    }

    private mutating func gather(_ movies: [Int]) throws {
        var waiting = movies
        while let movie = waiting.popLast() {
            guard rows[movie] == nil else { continue }
            let row = try editor.load(movie)
            let found = try Listing.all(of: movie, row: row, from: editor.connection, into: editor.arena)
            rows[movie] = row
            feeds[movie] = Set(found.map(\.reference.feed))
            listings += found
            // An IMDb id leads only to the movie that has it.
            for ids in found.map({ ExternalIDs(tmdb: $0.facts.ids.tmdb, wikidata: $0.facts.ids.wikidata) })
            where followedIDs.insert(ids).inserted {
                waiting += try editor.connection.movies(claiming: ids)
            }
        }
    }

    private func precedes(_ left: Listing, _ right: Listing) -> Bool {
        guard left.reference.feed != right.reference.feed, let first = editor.feeds[left.reference.feed],
            let second = editor.feeds[right.reference.feed]
        else { return left.reference.key.lexicographicallyPrecedes(right.reference.key) }
        return (second.priority, first.name) < (first.priority, second.name)
    }

    /// The id that each group keeps, if any: the side with the IMDb id has the first claim, then the older one.
    private func inheritedIDs(of groups: [[Listing]]) -> [Int?] {
        let anchors = groups.map { $0.lazy.compactMap(\.facts.ids.imdb).first }
        let byAnchor = Dictionary(
            rows.compactMap { id, row in row.facts.ids.imdb.map { ($0, id) } }, uniquingKeysWith: min)
        var kept = anchors.map { $0.flatMap { byAnchor[$0] } }
        var taken = Set(kept.compactMap(\.self))
        let order = groups.indices.map { index in
            (anchors[index] == nil ? 1 : 0, groups[index].map(\.age).min() ?? 0, index)
        }.sorted(by: <)
        for (_, _, index) in order where kept[index] == nil {
            kept[index] = groups[index].compactMap(\.movie).filter { !taken.contains($0) }.min()
            if let id = kept[index] { taken.insert(id) }
        }
        return kept
    }

    private func save(_ group: [Listing], as kept: Int?) throws -> Int {
        let arena = editor.arena
        var row = MovieRow(facts: group[0].facts)
        if group.count > 1 {
            let merge = Merge(group.map(\.facts), arena: arena)
            row = MovieRow(facts: merge.facts, losingTitles: merge.losingTitles(in: arena))
        } else {
            row.owner = (group[0].reference.feed, group[0].reference.key.withUnsafeBufferPointer(arena.copy))
        }
        if let kept, let old = rows[kept] {
            try editor.replace(kept, old, with: row, feedsChanged: feeds[kept] != Set(group.map(\.reference.feed)))
        }
        let movie = try kept ?? editor.add(row)
        for listing in group where listing.isEdited || listing.movie != movie || listing.isShared != (group.count > 1) {
            try save(listing, in: movie, isShared: group.count > 1)
        }
        return movie
    }

    private func save(_ listing: Listing, in movie: Int, isShared: Bool) throws {
        let reference = listing.reference
        let ids = listing.facts.ids
        let encoded = ByteBuffer()
        listing.facts.encode(to: encoded)
        try editor.connection.run(
            "INSERT OR REPLACE INTO listing VALUES (?, ?, ?, ?)", reference.feed, reference.text, movie,
            isShared ? nil : ListingBatch.hash(of: encoded.bytes))
        if isShared {
            try editor.connection.run(
                "INSERT OR REPLACE INTO shared_listing VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", reference.feed,
                reference.text,
                movie, listing.age, ids.tmdb, ids.wikidataText, listing.follows?.feed, listing.follows?.text,
                Value.blob(encoded.bytes))
        } else if listing.isShared {
            try delete(reference, from: "shared_listing")
        }
        extendLifetime(encoded)
    }

    private func delete(_ reference: Listing.Reference, from table: String) throws {
        try editor.connection.run("DELETE FROM \(table) WHERE feed = ? AND key = ?", reference.feed, reference.text)
    }
}

extension CatalogueEditor {
    /// Sets or clears what `problems` says of a listing's identity.
    func noteConflict(_ message: String?, of reference: Listing.Reference, isMatch: Bool) throws {
        guard let message else {
            return try connection.run(
                "DELETE FROM conflict WHERE feed = ? AND key = ? AND is_match = ?", reference.feed, reference.text,
                isMatch)
        }
        try connection.run(
            "INSERT INTO conflict VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET message = ?4 WHERE message != ?4",
            reference.feed, reference.text, isMatch, message)
    }
}
