import Catalogue
import Encodings
import MovieModel
import SQLite

extension StoreWriter {
    /// Saves the films that were found, and remembers of every one that it was asked for.
    package func save(_ answers: [(film: WantedFilm, answer: DetailAnswer)], feed name: String, rules: DetailRules)
        throws -> Counts
    {
        let feed = try id(ofFeed: name)
        let texts = Arena()
        defer { extendLifetime(texts) }
        return try editor.transaction {
            var counts = Counts()
            var edits: [Edit] = []
            for (film, answer) in answers {
                try remember(answer, for: film, feed: feed, rules: rules)
                guard case .found(let bytes, _, _, _) = answer else { continue }
                defer { editor.arena.reset() }
                let reference = Listing.Reference(feed: feed, key: texts.copy(film.key))
                let facts = bytes.withUnsafeBufferPointer { texts.copy($0) }
                let stored = try Listing.find(reference, in: connection, into: editor.arena)
                guard stored?.facts.encoded(in: editor.arena).equals(facts) != true else {
                    counts.unchanged += 1
                    continue
                }
                if stored == nil { counts.added += 1 } else { counts.updated += 1 }
                edits.append(Edit(reference: reference, movie: stored?.movie, action: .set(facts)))
            }
            try editor.apply(edits)
            return counts
        }
    }

    /// Counts what the answers would blank, and gives the keys of those that would blank something. It writes nothing.
    package func blanking(
        by answers: [(film: WantedFilm, answer: DetailAnswer)], feed name: String, addedTo tally: [String: Blanking]
    )
        throws -> (tally: [String: Blanking], keys: Set<String>)
    {
        let feed = try id(ofFeed: name)
        var tally = tally
        var keys: Set<String> = []
        for (film, answer) in answers {
            guard case .found(let bytes, _, _, _) = answer else { continue }
            defer { editor.arena.reset() }
            let reference = Listing.Reference(feed: feed, key: editor.arena.copy(film.key))
            guard let stored = try Listing.find(reference, in: connection, into: editor.arena) else { continue }
            let facts = Facts(encoded: bytes.withUnsafeBufferPointer { editor.arena.copy($0) })
            if tally.count(replacing: stored.facts, with: facts) { keys.insert(film.key) }
        }
        return (tally, keys)
    }

    /// Makes due the films that changed on a day, which counts from 1970.
    ///
    /// While the day lasts, each is made due once. Once it is over, so is each that was asked for before its end.
    package func noteChanges(to ids: [Int], on day: Int, feed name: String, now: Int) throws {
        let end = (day + 1) * 86400
        try connection.run(
            """
            UPDATE fetched SET basis = '', changed_on = ?1 WHERE tmdb_id IN (SELECT value FROM json_each(?2)) AND +feed = ?3
            AND asked_at < ?4 AND (changed_on IS NOT ?1 OR ?5)
            """, day, ids.json, id(ofFeed: name), end, now >= end)
    }

    /// Returns how many of them had a listing.
    package func removeDetails(_ keys: [String], feed name: String) throws -> Int {
        let feed = try id(ofFeed: name)
        let texts = Arena()
        defer { extendLifetime(texts) }
        return try editor.transaction {
            var edits: [Edit] = []
            for key in keys {
                try connection.run("DELETE FROM fetched WHERE feed = ? AND key = ?", feed, key)
                let reference = Listing.Reference(feed: feed, key: texts.copy(key))
                if let movie = try connection.movie(of: reference) {
                    edits.append(Edit(reference: reference, movie: movie, action: .remove))
                }
            }
            try editor.apply(edits)
            return edits.count
        }
    }

    /// Some of the details that may be kept no longer, by their feed, whether or not that is still configured.
    package func expiredDetails(at now: Int) throws -> [String: [String]] {
        let query = "SELECT f.name, key FROM fetched JOIN feed f ON f.id = feed WHERE found_at < ? LIMIT 5000"
        let rows = try connection.all(query, now - DetailAges.longest) { ($0.string(0) ?? "", [$0.string(1) ?? ""]) }
        return Dictionary(rows, uniquingKeysWith: +)
    }

    /// An event's movies may have such details too. Their ids stay.
    package func emptyOldEvents(at now: Int) throws {
        try connection.run(
            """
            UPDATE event SET data = json_set(data, '$.movies', json('[]'))
            WHERE time < ? AND json_array_length(data, '$.movies') > 0
            """, now - DetailAges.longest)
    }

    private func remember(_ answer: DetailAnswer, for film: WantedFilm, feed: Int, rules: DetailRules) throws {
        var kind = DetailRules.Answer.none
        var found: (time: Int, id: Int)?
        switch answer {
        case .found(_, let id, let agesFast, _):
            kind = agesFast ? .filmThatAgesFast : .film
            found = (rules.now, id)
        case .unusable: kind = .unusable
        case .missing, .otherFilm: break
        }
        try connection.run(
            """
            INSERT INTO fetched VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, NULL) ON CONFLICT DO UPDATE
            SET asked_at = ?3, answer = ?4, basis = ?5, found_at = ifnull(?6, found_at), tmdb_id = ifnull(?7, tmdb_id)
            """, feed, film.key, rules.now, kind.rawValue, rules.basis, found?.time, found?.id ?? film.ids.tmdb)
    }
}
