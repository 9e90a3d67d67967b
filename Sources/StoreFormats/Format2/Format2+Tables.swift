extension Format2 {
    static let tables: String =
        runs + problems + history + gaps + settling + fields + people + events + details + search + views

    private static let runs: String = """
        ALTER TABLE run RENAME TO old_run;
        DROP INDEX run_by_feed;

        -- outcome is 0 imported, 1 not modified, 2 held, 3 failed or 4 interrupted. started is in seconds since 1970.
        CREATE TABLE run (
            id INTEGER PRIMARY KEY AUTOINCREMENT, feed INTEGER NOT NULL, started REAL NOT NULL, seconds REAL NOT NULL,
            outcome INTEGER NOT NULL, changed INTEGER NOT NULL,
            error_code TEXT, error_message TEXT, error_hint TEXT, gap TEXT);
        CREATE INDEX run_by_feed ON run (feed);

        -- Position 0 has the run's own counts, and the others those of its files.
        CREATE TABLE run_count (
            run INTEGER NOT NULL, position INTEGER NOT NULL, file TEXT, is_modified INTEGER,
            read INTEGER, added INTEGER, updated INTEGER, unchanged INTEGER, duplicates INTEGER, filtered INTEGER,
            rejected INTEGER, removed INTEGER, held INTEGER, warnings INTEGER,
            PRIMARY KEY (run, position)) WITHOUT ROWID;

        INSERT INTO sqlite_sequence SELECT 'run', seq FROM sqlite_sequence WHERE name = 'old_run';
        INSERT INTO run
        SELECT id, feed, ifnull(unixepoch(report ->> 'started'), 0), ifnull(report ->> 'seconds', 0),
            CASE report ->> 'outcome'
                WHEN 'imported' THEN 0 WHEN 'not-modified' THEN 1 WHEN 'held' THEN 2 WHEN 'interrupted' THEN 4 ELSE 3
            END,
            ifnull(report ->> 'changed', 0),
            report ->> '$.error.code', report ->> '$.error.message', report ->> '$.error.hint', NULL
        FROM old_run;
        INSERT INTO run_count
        SELECT id, position, counts ->> 'file', counts ->> 'outcome' = 'imported',
            counts ->> 'read', counts ->> 'added', counts ->> 'updated', counts ->> 'unchanged',
            counts ->> 'duplicates', counts ->> 'filtered', counts ->> 'rejected', counts ->> 'removed',
            counts ->> 'held', counts ->> 'warnings'
        FROM (
            SELECT id, 0 AS position, report AS counts FROM old_run
            UNION ALL SELECT r.id, p.key + 1, p.value FROM old_run r, json_each(r.report, '$.parts') p);
        DROP TABLE old_run;

        """

    private static let problems: String = """
        -- lines is a JSON array.
        CREATE TABLE problem (
            feed INTEGER NOT NULL, position INTEGER NOT NULL, file TEXT, lines TEXT NOT NULL, field TEXT,
            message TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (feed, position)) WITHOUT ROWID;
        INSERT INTO problem
        SELECT l.feed, p.key, p.value ->> 'file', '[' || ifnull(p.value ->> 'line', '') || ']', p.value ->> 'field',
            p.value ->> 'message', 1
        FROM problem_list l, json_each(l.list) p;
        DROP TABLE problem_list;

        """

    private static let history: String = """
        -- age is the seconds for which a daemon has had the store open, and removed_at is now such an age.
        -- The old times came from a clock that may have been wrong, so those removals start again from zero.
        ALTER TABLE totals ADD COLUMN age INTEGER NOT NULL DEFAULT 0;
        UPDATE change SET removed_at = 0 WHERE removed_at IS NOT NULL;
        CREATE INDEX change_by_heir ON change (merged_into) WHERE merged_into IS NOT NULL;

        """

    private static let gaps: String = """
        -- The listings that the latest answers with a gap have lacked: how many in a row, and the last one's digest.
        CREATE TABLE missed (
            feed INTEGER NOT NULL, key TEXT NOT NULL, answers INTEGER NOT NULL, last_answer TEXT NOT NULL,
            PRIMARY KEY (feed, key)) WITHOUT ROWID;

        """

    private static let settling: String = """
        -- A listing of a movie that has several. shared has a bit for each value that is the movie's own, and the
        -- other values are in rest and the three scores. Of those, ids and the year have a column to be found by.
        CREATE TABLE member (
            movie INTEGER NOT NULL, feed INTEGER NOT NULL, key TEXT NOT NULL, age INTEGER NOT NULL,
            shared INTEGER NOT NULL, rating REAL, votes INTEGER, popularity REAL,
            tmdb_id INTEGER, wikidata_id TEXT, year INTEGER, follows_feed INTEGER, follows_key TEXT, rest BLOB NOT NULL,
            PRIMARY KEY (movie, feed, key)) WITHOUT ROWID;
        CREATE INDEX member_by_tmdb_id ON member (tmdb_id) WHERE tmdb_id IS NOT NULL;
        CREATE INDEX member_by_wikidata_id ON member (wikidata_id) WHERE wikidata_id IS NOT NULL;

        -- A listing that belongs to no movie, because its feed adds none. Its row in listing has the movie 0.
        -- The ids are numbers, and place is its title and year if it has no IMDb id.
        CREATE TABLE sleeper (
            feed INTEGER NOT NULL, key TEXT NOT NULL, imdb_id INTEGER, tmdb_id INTEGER, wikidata_id INTEGER,
            place INTEGER, facts BLOB, PRIMARY KEY (feed, key)) WITHOUT ROWID;
        CREATE INDEX sleeper_by_imdb_id ON sleeper (imdb_id) WHERE imdb_id IS NOT NULL;
        CREATE INDEX sleeper_by_tmdb_id ON sleeper (tmdb_id) WHERE tmdb_id IS NOT NULL;
        CREATE INDEX sleeper_by_wikidata_id ON sleeper (wikidata_id) WHERE wikidata_id IS NOT NULL;
        CREATE INDEX sleeper_by_place ON sleeper (place) WHERE place IS NOT NULL;

        -- The listings that have the title and year in place seek a match, and a film that has the form and year in
        -- clue could be it.
        CREATE TABLE sought (
            clue INTEGER NOT NULL, place INTEGER NOT NULL, is_owed INTEGER NOT NULL, PRIMARY KEY (clue, place)) WITHOUT ROWID;
        CREATE INDEX sought_and_owed ON sought (place) WHERE is_owed;

        -- matches is now 0, 1 for title-year or 2 for best. links is a JSON object of ids, or of nulls, by key.
        ALTER TABLE feed ADD COLUMN adds_movies INTEGER NOT NULL DEFAULT 1;
        ALTER TABLE feed ADD COLUMN links TEXT;

        -- owes is 1 if the feed's movies are to be merged again, 2 if its listings are to be matched again too, and 3
        -- if each of them may have to wake or sleep.
        ALTER TABLE feed ADD COLUMN owes INTEGER NOT NULL DEFAULT 0;
        UPDATE feed SET owes = iif(matches OR has_matched, 2, (SELECT needs_merging FROM totals));
        ALTER TABLE feed DROP COLUMN has_matched;
        ALTER TABLE totals DROP COLUMN needs_merging;
        ALTER TABLE totals DROP COLUMN needs_matching;

        """

    private static let fields: String = """
        ALTER TABLE detail ADD COLUMN certification TEXT;
        -- countries and services are JSON arrays.
        ALTER TABLE detail ADD COLUMN original_language TEXT;
        ALTER TABLE detail ADD COLUMN countries TEXT;
        ALTER TABLE detail ADD COLUMN digital_date TEXT;
        ALTER TABLE detail ADD COLUMN collection TEXT;
        ALTER TABLE detail ADD COLUMN services TEXT;
        CREATE INDEX detail_with_services ON detail (movie) WHERE services IS NOT NULL;
        CREATE VIEW services AS
        SELECT d.movie AS movie_id, s.value AS service FROM detail d CROSS JOIN json_each(d.services) s WHERE d.services IS NOT NULL;
        -- A JSON array with the entries of all the movie's listings.
        ALTER TABLE detail ADD COLUMN entries TEXT;
        -- The same entries, to be found and sorted by. Number 0 has the movie's latest rating, if any has one.
        CREATE TABLE entry (
            movie INTEGER NOT NULL, number INTEGER NOT NULL, feed INTEGER, position INTEGER, rating REAL, watched TEXT,
            PRIMARY KEY (movie, number)) WITHOUT ROWID;
        CREATE INDEX entry_by_position ON entry (feed, position) WHERE position IS NOT NULL;
        CREATE INDEX entry_by_rating ON entry (rating DESC) WHERE number = 0 AND rating IS NOT NULL;
        CREATE INDEX entry_by_watched ON entry (watched DESC) WHERE watched IS NOT NULL;
        CREATE VIEW entries AS
        SELECT e.movie AS movie_id, f.name AS feed, e.position, e.rating, e.watched
        FROM entry e JOIN feed f ON f.id = e.feed;
        ALTER TABLE feed ADD COLUMN is_watched INTEGER NOT NULL DEFAULT 0;
        DROP VIEW movies;
        CREATE VIEW movies AS
        SELECT m.id, m.imdb_id, d.tmdb_id, d.wikidata_id, k.name AS kind, m.title,
            CASE m.original_title WHEN '' THEN m.title ELSE m.original_title END AS original_title,
            m.year, d.release_date, m.runtime AS runtime_minutes, d.overview, d.poster_url,
            s.rating, s.votes, s.popularity, ifnull(m.adult, 0) AS adult, ifnull(d.extra, '{}') AS extra,
            d.certification,
            (SELECT rating FROM entry WHERE movie = m.id AND number = 0) AS my_rating,
            (SELECT max(watched) FROM entry WHERE movie = m.id) AS last_watched,
            d.original_language, d.digital_date, d.collection
        FROM movie m
        LEFT JOIN score s ON s.movie = m.id
        LEFT JOIN detail d ON d.movie = m.id
        LEFT JOIN kind k ON k.id = ifnull(m.kind, 0);

        """

    private static let people: String = """
        -- The credits of the movie's other listings, which lost to those in list.
        ALTER TABLE credit_list ADD COLUMN losing TEXT;
        UPDATE feed SET owes = max(owes, 1) WHERE id IN (SELECT feed FROM shared_listing JOIN credit_list USING (movie));
        CREATE VIRTUAL TABLE name_search USING fts5 (
            words, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '='");
        INSERT INTO name_search (name_search, rank) VALUES ('hashsize', 3000000), ('automerge', 8);
        """

    private static let events: String = """
        -- subject is the name of a query or a feed, time is in seconds since 1970, and data is JSON.
        CREATE TABLE event (
            id INTEGER PRIMARY KEY AUTOINCREMENT, type TEXT NOT NULL, subject TEXT NOT NULL, time REAL NOT NULL,
            bytes INTEGER NOT NULL, data TEXT NOT NULL);
        -- A bit for each trouble that an event has told of since the feed last worked: 1 failed, 2 held.
        ALTER TABLE feed ADD COLUMN troubles_told INTEGER NOT NULL DEFAULT 0;
        -- basis is a digest of the query and of the feeds. With another, its members are taken as they are, untold.
        CREATE TABLE saved_query (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, basis TEXT NOT NULL);
        -- What the events have told of a movie. The rest of the row says which film it was, should the movie go.
        CREATE TABLE standing (
            query INTEGER NOT NULL, movie INTEGER NOT NULL, is_member INTEGER NOT NULL, entered_at INTEGER, left_at INTEGER,
            imdb_id TEXT, tmdb_id INTEGER, title TEXT, year INTEGER, PRIMARY KEY (query, movie)) WITHOUT ROWID;
        -- The events up to last_event have been sent to it, or are not for it.
        CREATE TABLE receiver (name TEXT PRIMARY KEY, last_event INTEGER NOT NULL) WITHOUT ROWID;
        """

    private static let details: String = """
        -- A film that a feed of details has asked for, under its listing's key. The times are in seconds since 1970.
        -- answer is 0 a film, 1 a film whose offers age fast, 2 none or 3 unusable. found_at is null without a listing.
        -- basis is the region and language, and is empty once a change is known. changed_on is the last day of one.
        CREATE TABLE fetched (
            feed INTEGER NOT NULL, key TEXT NOT NULL, asked_at INTEGER NOT NULL, answer INTEGER NOT NULL, basis TEXT NOT NULL,
            found_at INTEGER, tmdb_id INTEGER, changed_on INTEGER, PRIMARY KEY (feed, key)) WITHOUT ROWID;
        CREATE INDEX fetched_by_tmdb_id ON fetched (tmdb_id) WHERE tmdb_id IS NOT NULL;
        """

    private static let search: String = """
        -- Null while title_search is up to date. Else it has only the movies up to this id, or with -1 nothing to go by.
        ALTER TABLE totals ADD COLUMN indexed_through INTEGER;
        -- The titles of the well-known movies. direction is 1 for one that is written backwards.
        CREATE TABLE known_title (
            direction INTEGER, title TEXT, movie INTEGER, tier INTEGER, PRIMARY KEY (direction, title, movie)) WITHOUT ROWID;
        """

    /// Each join is written so that SQLite can start from either of its sides.
    private static let views: String = """
        CREATE INDEX episode_by_series ON episode (series);
        DROP VIEW episodes;
        CREATE VIEW episodes AS
        SELECT e.movie AS movie_id, s.id AS series_id, e.season, e.number
        FROM episode e
        LEFT JOIN movie s ON s.imdb_id = printf('tt%07d', e.series) AND e.series = CAST(substr(s.imdb_id, 3) AS INTEGER);

        CREATE INDEX person_by_imdb_id ON person (printf('nm%07d', id));

        DROP VIEW listings;
        CREATE VIEW listings AS
        SELECT f.name AS feed, l.key, l.movie AS movie_id
        FROM movie m LEFT JOIN member o ON o.movie = m.id
        JOIN listing l ON l.movie = m.id AND l.feed = ifnull(o.feed, m.feed)
            AND l.key = coalesce(o.key, (SELECT key FROM detail WHERE movie = m.id), m.imdb_id)
        JOIN feed f ON f.id = l.feed;

        """
}
