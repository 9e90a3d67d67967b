import Encodings
import SQLite

/// When the listings of one feed came. Those of its first import were always there.
package struct Arrivals {
    private let feed: Int
    private let connection: Connection

    package init(feed: Int, connection: Connection) {
        self.feed = feed
        self.connection = connection
    }

    /// When the movie in `movie m` joined the feed, in seconds since 1970.
    package var time: SQL {
        let ownKey: SQL = "ifnull((SELECT key FROM detail WHERE movie = m.id), m.imdb_id)"
        return
            "iif(m.feed = \(feed), (SELECT time FROM arrival WHERE feed = \(feed) AND key = \(ownKey)), \(earliest(of: "m.id")))"
    }

    /// A query for some movies, among which are all that have a time.
    package var movies: SQL {
        "SELECT DISTINCT movie FROM arrival CROSS JOIN listing USING (feed, key) WHERE feed = \(feed)"
    }

    func note(_ key: Bytes, at time: Int) throws {
        try connection.run("INSERT OR REPLACE INTO arrival VALUES (?, ?, ?)", feed, key, time)
    }

    func forget(_ key: Bytes) throws { try connection.run("DELETE FROM arrival WHERE feed = ? AND key = ?", feed, key) }

    /// Before the absent listings up to `lastKey` go. A film that stays under another key keeps its time.
    func forgetAbsent(through lastKey: Bytes) throws {
        guard try connection.hasAny("arrival WHERE feed = \(feed)") else { return }
        let absent: SQL = "SELECT key FROM temp.absent WHERE feed = \(feed) AND key <= \(lastKey)"
        let handing: SQL = """
            UPDATE arrival SET time = heir.time FROM (
                SELECT other.key, \(earliest(of: "l.movie")) AS time
                FROM listing l CROSS JOIN member other ON other.movie = l.movie AND other.feed = l.feed
                WHERE l.feed = \(feed) AND l.key IN (\(absent))) heir
            WHERE feed = \(feed) AND arrival.key = heir.key
            """
        try connection.perform(handing)
        try connection.perform("DELETE FROM arrival WHERE feed = \(feed) AND key IN (\(absent))")
    }

    /// Of a movie with several listings.
    private func earliest(of movie: SQL) -> SQL {
        """
        (SELECT iif(count(a.time) = count(*), min(a.time), NULL) FROM member o LEFT JOIN arrival a USING (feed, key)
            WHERE o.movie = \(movie) AND o.feed = \(feed))
        """
    }
}
