import Encodings
import SQLite

/// Format 2 had a listing's entries in its movie's `detail`, in `entry` and, if the movie had several, in `member`.
extension Format3 {
    /// In the encoding of facts: the place of the entries, and the places before it that have a text.
    private static let entriesPlace: UInt64 = 20
    private static let textPlaces: Set<UInt64> = [2, 3, 7, 8, 9, 15, 16, 17, 18, 19]

    static func moveEntries(in connection: Connection) throws {
        try connection.execute(
            """
            CREATE TABLE listed (movie INTEGER, feed INTEGER, key TEXT, entries TEXT);
            INSERT INTO listed SELECT m.id, m.feed, ifnull(d.key, m.imdb_id), d.entries
            FROM detail d JOIN movie m ON m.id = d.movie WHERE d.entries IS NOT NULL AND m.feed IS NOT NULL;
            """)
        for movie in try connection.integers("SELECT DISTINCT movie FROM entry") {
            try takeEntries(fromMembersOf: movie, in: connection)
        }
        try connection.execute(entryTable)
    }

    private static func takeEntries(fromMembersOf movie: Int, in connection: Connection) throws {
        let members = try connection.all("SELECT feed, key, rest FROM member WHERE movie = ?", movie) { row in
            (feed: row[0], key: row.string(1), parts: row.bytes(2).flatMap(split))
        }
        for case (let feed, let key, (let entries, let rest)?) in members {
            try connection.run("INSERT INTO listed VALUES (?, ?, ?, ?)", movie, feed, key, entries)
            try rest.withUnsafeBufferPointer {
                try connection.run(
                    "UPDATE member SET rest = ? WHERE movie = ? AND feed = ? AND key = ?", Value.blob($0), movie, feed,
                    key)
            }
        }
    }

    /// Nil for facts that have no entries.
    private static func split(_ content: Bytes) -> (entries: String, rest: [UInt8])? {
        var reader = ByteReader(content)
        let mask = reader.varint()
        guard mask >> entriesPlace & 1 == 1 else { return nil }
        let values = reader.rest
        for place in 0..<entriesPlace where mask >> place & 1 == 1 {
            if textPlaces.contains(place) { _ = reader.counted() } else { _ = reader.varint() }
        }
        let before = values.dropLast(reader.rest.count)
        let entries = reader.counted().string
        let newMask = ByteBuffer()
        newMask.append(varint: mask & ~(1 << entriesPlace))
        return withExtendedLifetime(newMask) { (entries, Array(newMask.bytes) + before + reader.rest) }
    }

    private static let entryTable: String = """
        DROP VIEW entries;
        DROP TABLE entry;
        -- The entries of the listing that has this feed and key, numbered through the movie in order of precedence.
        -- is_seen marks a viewing whose day is not known, and is_latest_rating the one that has its profile's my_rating.
        -- Only a written entry has a note's id. Its mark is 0 wanted, 1 unwanted or 2 unrated.
        CREATE TABLE entry (
            movie INTEGER NOT NULL, number INTEGER NOT NULL, feed INTEGER NOT NULL, key TEXT NOT NULL,
            position INTEGER, rating REAL, watched TEXT, rated_on TEXT, row_id TEXT,
            is_seen INTEGER NOT NULL, is_latest_rating INTEGER NOT NULL, mark INTEGER, note INTEGER,
            PRIMARY KEY (movie, number)) WITHOUT ROWID;
        INSERT INTO entry
        SELECT *, 0, rating IS NOT NULL AND 1 = row_number() OVER (PARTITION BY movie
            ORDER BY rating IS NULL, coalesce(watched, rated_on, '') DESC, watched IS NULL DESC, number), NULL, NULL
        FROM (
            SELECT l.movie, row_number() OVER (PARTITION BY l.movie ORDER BY f.priority DESC, f.name, l.key, e.key) - 1
                AS number, l.feed, l.key, e.value ->> 2, e.value ->> 0 AS rating, e.value ->> 1 AS watched,
                e.value ->> 3 AS rated_on, e.value ->> 4
            FROM listed l JOIN feed f ON f.id = l.feed, json_each(l.entries) e);
        DROP TABLE listed;
        CREATE INDEX entry_by_position ON entry (feed, position) WHERE position IS NOT NULL;
        -- With the feed and the mark among their columns, a walk through these needs no row of the table.
        CREATE INDEX entry_by_rating ON entry (rating DESC, movie, feed, is_latest_rating) WHERE is_latest_rating;
        CREATE INDEX entry_by_watched ON entry (watched DESC, movie, feed) WHERE watched IS NOT NULL;
        CREATE VIEW entries AS
        SELECT e.movie AS movie_id, iif(f.is_written, NULL, f.name) AS feed, e.position, e.rating, e.watched, f.profile,
            iif(e.is_seen OR e.watched IS NOT NULL, e.note, NULL) AS id
        FROM entry e JOIN feed f ON f.id = e.feed WHERE e.mark IS NULL OR e.is_seen OR e.watched IS NOT NULL;

        DELETE FROM detail WHERE coalesce(
            key, tmdb_id, wikidata_id, release_date, losing_titles, poster_url, extra, overview, certification,
            original_language, countries, digital_date, collection, services) IS NULL;
        ALTER TABLE detail DROP COLUMN entries;
        """
}
