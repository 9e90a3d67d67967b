import Encodings
import MovieModel
import SQLite

extension StoreWriter {
    /// Whether another feed has ratings of this one's profile.
    package func hasRatings(beside name: String) throws -> Bool {
        try connection.hasAny("entry WHERE is_latest_rating AND +feed IN (\(try fellows(of: name)))")
    }

    /// Adds to `tally` how a batch's own ratings compare with those. It writes nothing.
    package func dissent(in batch: PreparedBatch, feed name: String, addedTo tally: Dissent) throws -> Dissent {
        let fellows = try fellows(of: name)
        var tally = tally
        try connection.transaction(writing: false) {
            for facts in batch.listings.entries.compactMap(\.encoded).map(Facts.init(encoded:)) {
                let new = Entry.list(facts.entries).compactMap(\.rating)
                guard !new.isEmpty, let movie = try likelyMovie(of: facts) else { continue }
                let known: SQL = "SELECT rating FROM entry WHERE movie = \(movie) AND +feed IN (\(fellows))"
                let title = facts.title?.string ?? facts.ids.foremost ?? ""
                tally.compare(new, with: try connection.rows(of: known) { $0.real(0) }.compactMap(\.self), of: title)
            }
        }
        extendLifetime(batch)
        return tally
    }

    private func fellows(of name: String) throws -> SQL {
        let directory = try FeedDirectory(in: connection)
        let feed = try directory.id(of: name)
        return SQL(numbers: directory.feeds(of: directory.ownership(of: feed).profile).filter { $0 != feed })
    }

    /// Letterboxd's exports have no ids.
    private func likelyMovie(of facts: Facts) throws -> Int? {
        if let movie = try connection.movies(claiming: facts.ids).first { return movie }
        let search = CandidateSearch(connection, arena: Arena(), takesMoviesWhole: true)
        return try search.judge(facts, ids: facts.ids, by: .titleYear) { _ in true }.winner?.movie
    }
}
