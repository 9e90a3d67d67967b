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
        """
        CASE WHEN EXISTS (SELECT 1 FROM tenure WHERE feed = \(feed) AND movie = m.id)
            THEN (SELECT time FROM tenure WHERE feed = \(feed) AND movie = m.id)
        WHEN m.feed = \(feed) THEN (SELECT time FROM arrival
            WHERE feed = \(feed) AND key = ifnull((SELECT key FROM detail WHERE movie = m.id), m.imdb_id))
        ELSE (SELECT iif(count(a.time) = count(*), min(a.time), NULL) FROM member o LEFT JOIN arrival a USING (feed, key)
            WHERE o.movie = m.id AND o.feed = \(feed)) END
        """
    }

    /// A query for some movies, among which are all that have a time.
    package var movies: SQL {
        """
        SELECT movie FROM arrival CROSS JOIN listing USING (feed, key) WHERE feed = \(feed)
        UNION SELECT movie FROM tenure WHERE feed = \(feed) AND time IS NOT NULL
        """
    }

    func note(_ key: Bytes, at time: Int) throws {
        try connection.run("INSERT OR REPLACE INTO arrival VALUES (?, ?, ?)", feed, key, time)
    }

    func forget(_ key: Bytes) throws { try connection.run("DELETE FROM arrival WHERE feed = ? AND key = ?", feed, key) }

    /// Before the absent listings up to `lastKey` go. Their movies keep their times, in case another key is matched to them.
    func forgetAbsent(through lastKey: Bytes) throws {
        guard try connection.hasAny("arrival WHERE feed = \(feed)") else { return }
        let absent: SQL = "SELECT key FROM temp.absent WHERE feed = \(feed) AND key <= \(lastKey)"
        try connection.perform(
            """
            INSERT OR IGNORE INTO tenure SELECT l.feed, m.id, \(time) FROM listing l CROSS JOIN movie m ON m.id = l.movie
            WHERE l.feed = \(feed) AND l.key IN (\(absent))
            """)
        try connection.perform("DELETE FROM arrival WHERE feed = \(feed) AND key IN (\(absent))")
    }

    /// Before an import, so that a movie which has really left is new when it returns.
    package func forgetDeparted() throws {
        try connection.run(
            """
            DELETE FROM tenure WHERE feed = ?1 AND NOT EXISTS (SELECT 1 FROM movie WHERE id = tenure.movie AND feed = ?1)
                AND NOT EXISTS (SELECT 1 FROM member WHERE movie = tenure.movie AND feed = ?1)
            """, feed)
    }
}
