import Encodings
import MovieModel
import SQLite

/// Writes a `MovieRow` into the tables that it is spread over.
final class MovieTables {
    /// A table that has a row for only some movies.
    private struct SideTable {
        let inserter: RowInserter
        let put: WriteLog.Write
        let delete: WriteLog.Write

        init(_ name: String, columns: [String], connection: Connection, logs: WriteLogs) throws {
            let log = logs.newLog()
            let slots = columns.map { _ in ", ?" }.joined()
            inserter = try RowInserter(into: name, columns: ["movie"] + columns, connection: connection)
            put = try log.prepare(
                "INSERT OR REPLACE INTO \(name) (movie, \(columns.joined(separator: ", "))) VALUES (?\(slots))")
            delete = try log.prepare("DELETE FROM \(name) WHERE movie = ?")
        }
    }

    private let movies: RowInserter
    private let putMovie: WriteLog.Write
    private let updateMovie: WriteLog.Write
    private let updateOwner: WriteLog.Write
    private let deleteMovie: WriteLog.Write
    private let details: SideTable
    private let scores: SideTable
    private let updatePopularity: WriteLog.Write
    private let credits: SideTable
    private let titles: SideTable
    private let episodes: SideTable
    private let entries: EntryTable
    private let inserters: [RowInserter]
    private let genreSets: GenreSets
    /// Holds text that waiting rows borrow.
    private let arena: Arena = Arena()

    init(_ connection: Connection, logs: WriteLogs) throws {
        func side(_ name: String, _ columns: String...) throws -> SideTable {
            try SideTable(name, columns: columns, connection: connection, logs: logs)
        }
        let columns = [
            "id", "imdb_id", "year", "kind", "title", "original_title", "runtime", "genre_set", "adult", "feed",
        ]
        let log = logs.newLog()
        movies = try RowInserter(into: "movie", columns: columns, connection: connection)
        putMovie = try log.prepare(
            "INSERT OR REPLACE INTO movie (\(columns.joined(separator: ", "))) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
        updateMovie = try log.prepare(
            """
            UPDATE movie SET (kind, title, original_title, runtime, genre_set, adult, feed) = (?2, ?3, ?4, ?5, ?6, ?7, ?8)
            WHERE id = ?1
            """)
        updateOwner = try log.prepare("UPDATE movie SET feed = ?2 WHERE id = ?1")
        deleteMovie = try log.prepare("DELETE FROM movie WHERE id = ?")
        details = try side(
            "detail", "key", "tmdb_id", "wikidata_id", "release_date", "losing_titles", "poster_url", "extra",
            "overview", "certification", "entries", "original_language", "countries", "digital_date", "collection",
            "services")
        scores = try side("score", "rating", "votes", "popularity")
        updatePopularity = try scores.put.log.prepare("UPDATE score SET popularity = ?2 WHERE movie = ?1")
        credits = try side("credit_list", "list", "losing")
        titles = try side("title_list", "list")
        episodes = try side("episode", "series", "season", "number")
        entries = try EntryTable(logs: logs)
        inserters = [movies] + [details, scores, credits, titles, episodes].map(\.inserter)
        genreSets = GenreSets(connection)
    }

    /// For a new movie, whose id is the highest and so needs no sorting. Its text must last until `flush()`.
    func append(_ row: MovieRow, as movie: Int) throws {
        let facts = row.facts
        let id = Value.integer(movie)
        let ownKey = row.ownKey
        let imdb =
            ownKey == nil && row.owner != nil ? row.owner?.key : facts.ids.imdb.map { arena.copy($0.description) }
        try movies.insert(
            id, Value(imdb), Value(facts.year), Value(facts.kind?.rawValue), Value(facts.title),
            Value(facts.storedOriginalTitle), Value(facts.runtimeMinutes), Value(try facts.genres.map(genreSets.id)),
            Value(facts.adult), Value(row.owner?.feed))
        if ownKey != nil || row.hasDetailsBesideKey {
            try details.inserter.insert(
                id, Value(ownKey), Value(facts.ids.tmdb), Value(facts.ids.wikidataText.map(arena.copy)),
                Value(facts.releaseDate), Value(row.losingTitles), Value(facts.posterURL), Value(facts.extra),
                Value(facts.overview), Value(facts.certification), Value(facts.entries), Value(facts.originalLanguage),
                Value(facts.countries), Value(facts.digitalDate), Value(facts.collection), Value(facts.services))
        }
        if !facts.scores.isEmpty {
            try scores.inserter.insert(
                id, Value(facts.scores.rating), Value(facts.scores.votes), Value(facts.scores.popularity))
        }
        entries.add(row, as: movie)
        if let list = facts.credits { try credits.inserter.insert(id, .text(list), Value(row.losingCredits)) }
        if let list = facts.alternateTitles { try titles.inserter.insert(id, .text(list)) }
        if facts.hasEpisode {
            try episodes.inserter.insert(
                id, Value(facts.series?.number), Value(facts.season), Value(facts.episodeNumber))
        }
    }

    /// Logs writes to only those tables whose rows differ. `new` is nil for a movie that goes.
    func replace(_ movie: Int, _ old: MovieRow, with new: MovieRow?) throws {
        if let new { try replaceMainRow(of: movie, old, with: new) } else { deleteMovie(row: movie) }
        let row = new ?? MovieRow(facts: Facts())
        let facts = row.facts
        replaceDetails(of: movie, old, with: row)
        replaceScores(of: movie, old.facts.scores, with: facts.scores)
        entries.replace(movie, old, with: row)
        replaceLists(of: movie, old, with: row)
        replaceEpisode(of: movie, old.facts, with: facts)
    }

    /// Makes the rows of `append` visible.
    func flush() throws {
        for inserter in inserters { try inserter.flush() }
        arena.reset()
    }

    /// Forgets the waiting rows and what is cached of the tables, as after a rollback.
    func discard() {
        for inserter in inserters { inserter.discard() }
        arena.reset()
        genreSets.forget()
    }

    /// Leaves the indexed columns alone where it can, since each touched entry is another page to write.
    private func replaceMainRow(of movie: Int, _ old: MovieRow, with new: MovieRow) throws {
        let before = old.facts
        let facts = new.facts
        let hasSameIndexed = before.ids.imdb == facts.ids.imdb && before.year == facts.year
        let hasSameText =
            before.title.equals(facts.title) && before.originalTitle.equals(facts.originalTitle)
            && before.genres.equals(facts.genres)
        let hasSameNumbers =
            before.kind == facts.kind && before.runtimeMinutes == facts.runtimeMinutes && before.adult == facts.adult
        let feed = Value(new.owner?.feed)
        if hasSameIndexed && hasSameText && hasSameNumbers {
            if old.owner?.feed != new.owner?.feed { updateOwner(row: movie, feed) }
            return
        }

        let kind = Value(facts.kind?.rawValue)
        let original = Value(facts.storedOriginalTitle)
        let runtime = Value(facts.runtimeMinutes)
        let genres = Value(try facts.genres.map(genreSets.id))
        if hasSameIndexed {
            updateMovie(
                row: movie, kind, Value(facts.title), original, runtime, genres, Value(facts.adult), feed)
        } else {
            (facts.ids.imdb?.description).withValue { imdb in
                putMovie(
                    row: movie, imdb, Value(facts.year), kind, Value(facts.title), original, runtime,
                    genres, Value(facts.adult), feed)
            }
        }
    }

    private func replaceDetails(of movie: Int, _ old: MovieRow, with new: MovieRow) {
        let before = old.facts
        let facts = new.facts
        let hasSameIDs =
            before.ids.tmdb == facts.ids.tmdb && before.ids.wikidata == facts.ids.wikidata
            && old.ownKey.equals(new.ownKey)
        let hasSameText =
            before.releaseDate.equals(facts.releaseDate) && old.losingTitles.equals(new.losingTitles)
            && before.posterURL.equals(facts.posterURL) && before.extra.equals(facts.extra)
            && before.overview.equals(facts.overview) && before.certification.equals(facts.certification)
        let hasSameOrigin =
            before.originalLanguage.equals(facts.originalLanguage) && before.countries.equals(facts.countries)
            && before.collection.equals(facts.collection)
        let hasSameOffers = before.digitalDate.equals(facts.digitalDate) && before.services.equals(facts.services)
        if hasSameIDs && hasSameText && hasSameOrigin && hasSameOffers && before.entries.equals(facts.entries) {
            return
        }
        guard new.ownKey != nil || new.hasDetailsBesideKey else { return details.delete(row: movie) }
        facts.ids.wikidataText.withValue { wikidata in
            details.put(
                row: movie, Value(new.ownKey), Value(facts.ids.tmdb), wikidata,
                Value(facts.releaseDate),
                Value(new.losingTitles), Value(facts.posterURL), Value(facts.extra), Value(facts.overview),
                Value(facts.certification), Value(facts.entries), Value(facts.originalLanguage), Value(facts.countries),
                Value(facts.digitalDate), Value(facts.collection), Value(facts.services))
        }
    }

    private func replaceLists(of movie: Int, _ old: MovieRow, with new: MovieRow) {
        if !old.facts.credits.equals(new.facts.credits) || !old.losingCredits.equals(new.losingCredits) {
            if let list = new.facts.credits {
                credits.put(row: movie, .text(list), Value(new.losingCredits))
            } else {
                credits.delete(row: movie)
            }
        }
        guard !old.facts.alternateTitles.equals(new.facts.alternateTitles) else { return }
        if let list = new.facts.alternateTitles {
            titles.put(row: movie, .text(list))
        } else {
            titles.delete(row: movie)
        }
    }

    private func replaceEpisode(of movie: Int, _ old: Facts, with new: Facts) {
        let isSame = old.series == new.series && old.season == new.season && old.episodeNumber == new.episodeNumber
        guard !isSame else { return }
        guard new.hasEpisode else { return episodes.delete(row: movie) }
        episodes.put(row: movie, Value(new.series?.number), Value(new.season), Value(new.episodeNumber))
    }

    private func replaceScores(of movie: Int, _ old: Scores, with new: Scores) {
        guard old != new else { return }
        guard !new.isEmpty else { return scores.delete(row: movie) }
        if !old.isEmpty, old.differences(from: new) == .popularity {
            updatePopularity(row: movie, Value(new.popularity))
        } else {
            scores.put(row: movie, Value(new.rating), Value(new.votes), Value(new.popularity))
        }
    }
}

extension MovieRow {
    /// The key of the only listing, where it is not the IMDb id.
    fileprivate var ownKey: Bytes? {
        guard let key = owner?.key, facts.ids.imdb?.isWritten(as: key) != true else { return nil }
        return key
    }

    fileprivate var hasDetailsBesideKey: Bool {
        let hasText = losingTitles != nil || facts.releaseDate != nil || facts.overview != nil || facts.extra != nil
        let hasOtherIDs = facts.ids.tmdb != nil || facts.ids.wikidata != nil
        let hasOrigin = facts.originalLanguage != nil || facts.countries != nil || facts.collection != nil
        let hasOffers = facts.digitalDate != nil || facts.services != nil
        let hasOthers = facts.posterURL != nil || facts.certification != nil || facts.entries != nil
        return hasText || hasOtherIDs || hasOrigin || hasOffers || hasOthers
    }
}

extension Facts {
    fileprivate var storedOriginalTitle: Bytes? { originalTitle.map { $0.equals(title ?? .empty) ? .empty : $0 } }
}
