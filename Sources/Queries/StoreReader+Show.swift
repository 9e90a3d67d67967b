import Catalogue
import Encodings
import MovieModel
import SQLite
import SyncAPI

extension StoreReader {
    /// One movie with its credits, other titles and listings, and the feed that gave each field.
    package func show(_ reference: String) throws -> MovieCard {
        try snapshot {
            let (id, row) = try requireMovie(called: reference)
            return try card(id, row: row)
        }
    }

    func requireMovie(called reference: String) throws -> (id: Int, row: MovieRow) {
        guard let id = try movie(called: reference), let row = try row(id) else {
            throw Failure(.notFound, "there is no movie \(reference.quoted())", hint: Self.referenceHint)
        }
        return (id, row)
    }

    /// In order of precedence, without those that hold what was written.
    func listings(of movie: Int, row: MovieRow, by rules: FeedRules) throws -> [Listing] {
        try Listing.all(of: movie, row: row, from: connection, into: arena)
            .filter { directory.names[$0.reference.feed] != nil }.sorted { rules.precedes($0.reference, $1.reference) }
    }

    /// The one movie that an id or a title means. A title is taken to be of `kind`, or of one like it.
    func movie(called reference: String, kind: Kind? = nil) throws -> Int? {
        let words = reference.split { $0 == "," || $0 == ";" || $0 == "+" || $0.isWhitespace }
        guard reference.hasPrefix("feed:") || words.count(where: { ExternalIDs(parsing: String($0)) != nil }) < 2 else {
            throw Failure(.usage, "\(reference.quoted()) has several ids", hint: "Ask for one at a time.")
        }
        let known = try movies(known: reference)
        let isID = reference.hasPrefix("feed:") || Int(reference) != nil || ExternalIDs(parsing: reference) != nil
        let isTitle = known.isEmpty && !isID
        let ids = isTitle ? try movies(titled: reference, kind: kind) : known
        guard ids.count > 1 else { return ids.first }
        let names = try movies(ids.prefix(10)).map { movie in
            let parts = [movie.ids.imdb?.description, movie.title?.quoted(), movie.year.map(String.init)]
            return "\(movie.id ?? 0) (\(parts.compactMap(\.self).joined(separator: " ")))"
        }
        throw Failure(
            .ambiguousID,
            "\(ids.count) movies \(isTitle ? "could be" : "claim") \(reference.printable): \(names.joined(separator: ", "))",
            hint: "Name one of them by its id.")
    }

    private static let referenceHint: String =
        "Give tt0133093, tmdb:603, wikidata:Q83495, feed:NAME:KEY, an id or a whole title; syncctl search finds more."

    private func movies(titled text: String, kind: Kind?) throws -> [Int] {
        let (confidence, movies) = try identify(FilmName(text), kind: kind)
        if confidence.joins { return Array(movies.prefix(1)) }
        return confidence == .none ? [] : movies
    }

    private func movies(known reference: String) throws -> [Int] {
        if let id = Int(reference) {
            guard let row = try row(id), row.heir != nil, let (feed, key) = row.owner else { return [id] }
            return try movies(holding: key.string, of: feed)
        }
        let parts = reference.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false).map(String.init)
        if parts.count == 3, parts[0] == "feed" {
            return try movies(holding: parts[2], of: id(ofFeed: parts[1]))
        }
        let bare = String(reference.trimmingPrefix("imdb:").trimmingPrefix("wikidata:"))
        // A title may have a slash before two Ts, as an address does.
        guard !bare.contains(" ") else { return [] }
        let claimants = try connection.movies(
            knownBy: bare.withBytes { text in
                ExternalIDs(
                    imdb: reference.hasPrefix("wikidata:") ? nil : IMDbID(text),
                    tmdb: bare == reference ? ExternalIDs.tmdb(text) : nil, wikidata: ExternalIDs.wikidata(text))
            })
        return claimants.sorted()
    }

    /// During a bulk merge, a listing's row can be ahead of its movie or behind it.
    func movies(holding key: String, of feed: Int) throws -> [Int] {
        let listing = try key.withBytes {
            try Listing.find(Listing.Reference(feed: feed, key: $0), in: connection, into: arena)
        }
        return listing?.movie.map { [$0] } ?? []
    }

    private func card(_ id: Int, row: MovieRow) throws -> MovieCard {
        let rules = try FeedRules(in: connection)
        let listings = try listings(of: id, row: row, by: rules)
        var card = MovieCard()
        card.movie = try connection.movie(id, row: row, for: profile, in: directory)
        card.credits = try connection.credits(of: row)
        card.alternateTitles = (row.facts.alternateTitles.flatMap { JSON(parsing: $0) }?.elements ?? []).map { values in
            var other = MovieCard.AlternateTitle()
            other.title = values[0].string ?? ""
            other.region = values[1].string
            other.language = values[2].string
            return other
        }
        card.episode = row.facts.hasEpisode ? try place(of: row.facts) : nil
        card.seasons = try row.facts.ids.imdb.map(seasons(of:)) ?? []
        card.listings = listings.map { listing in
            var shown = MovieCard.Listing()
            shown.feed = directory.names[listing.reference.feed] ?? ""
            shown.key = listing.reference.key.string
            return shown
        }
        let merge = Merge(
            listings.map(\.facts), priority: { rules.priority(of: listings[$0]) }, arena: arena, notingSources: true)
        card.sources.pairs = merge.sources.map { ($0.field, card.listings[$0.listing].feed) }
        let fetched = try listings.filter {
            try connection.hasAny("fetched WHERE feed = \($0.reference.feed) AND key = \($0.reference.key)")
        }
        if !fetched.isEmpty { card.creditDetails(withServices: fetched.contains { $0.facts.present.has(.services) }) }
        return card
    }

    private func place(of episode: Facts) throws -> MovieCard.Place {
        var place = MovieCard.Place()
        place.seriesIMDbID = episode.series?.description
        place.season = episode[number: .season]
        place.number = episode[number: .episodeNumber]
        try connection.statement("SELECT id, title FROM movie WHERE imdb_id = ?").forEachRow([place.seriesIMDbID]) {
            place.seriesID = $0[0]
            place.seriesTitle = $0.string(1)
        }
        return place
    }
}
