import Encodings
import MovieModel
import SQLite

extension StoreReader {
    /// One movie with its credits, other titles and listings, and the feed that gave each field.
    package func show(_ reference: String) throws -> JSON {
        try snapshot {
            guard let id = try movie(called: reference), let row = try row(id) else {
                throw Failure(.notFound, "there is no movie \(reference.quoted())", hint: Self.referenceHint)
            }
            return try card(id, row: row)
        }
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
        return confidence == .none ? [] : confidence.joins ? Array(movies.prefix(1)) : movies
    }

    private func movies(known reference: String) throws -> [Int] {
        if let id = Int(reference) { return [id] }
        let parts = reference.split(separator: ":", maxSplits: 2, omittingEmptySubsequences: false).map(String.init)
        if parts.count == 3, parts[0] == "feed" {
            return try connection.integers(
                "SELECT movie FROM listing WHERE feed = ? AND key = ?", id(ofFeed: parts[1]), parts[2])
        }
        let bare = String(reference.trimmingPrefix("imdb:").trimmingPrefix("wikidata:"))
        // A title may have a slash before two Ts, as an address does.
        guard !bare.contains(" ") else { return [] }
        let claimants = try connection.movies(
            claiming: bare.withBytes { text in
                ExternalIDs(
                    imdb: reference.hasPrefix("wikidata:") ? nil : IMDbID(text),
                    tmdb: bare == reference ? ExternalIDs.tmdb(text) : nil, wikidata: ExternalIDs.wikidata(text))
            })
        return Set(claimants).sorted()
    }

    private func card(_ id: Int, row: MovieRow) throws -> JSON {
        let credits = try connection.credits(of: row)
        let rules = try FeedRules(in: connection)
        let listings = try Listing.all(of: id, row: row, from: connection, into: arena).sorted {
            rules.precedes($0.reference, $1.reference)
        }
        let feeds = listings.map { feedNames[$0.reference.feed] ?? "" }
        let titles = row.facts.alternateTitles.flatMap { JSON(parsing: $0) }?.elements ?? []

        var card = try connection.movie(id, row: row, feedNames: feedNames).json
        card["credits"] = credits.json
        card["alternate_titles"] = titles.map { ["title": $0[0], "region": $0[1], "language": $0[2]] as JSON }.json
        card["episode"] = row.facts.hasEpisode ? try episode(row.facts) : .null
        card["seasons"] = try row.facts.ids.imdb.map(seasons(of:))?.json ?? .array([])
        card["listings"] = zip(feeds, listings).map { ["feed": $0, "key": $1.reference.key.string] as JSON }.json
        card["notices"] = try notices(for: listings).json
        let merge = Merge(
            listings.map(\.facts),
            priority: { rules.priority(of: listings[$0]) }, arena: arena, notingSources: true)
        card["sources"] = .object(merge.sources.map { .init($0.field, feeds[$0.listing].json) })
        return card
    }

    private func episode(_ facts: Facts) throws -> JSON {
        let series = try connection.one("SELECT id, title FROM movie WHERE imdb_id = ?", facts.series?.description) {
            (id: $0[0], title: $0.string(1))
        }
        return [
            "series_id": series?.id, "series_imdb_id": facts.series?.description, "series_title": series?.title,
            "season": facts[number: .season], "number": facts[number: .episodeNumber],
        ]
    }
}
