import SQLite

/// The first store. It is released, so nothing here may ever change.
enum Format1 {
    static let migration: Migration = Migration(name: "first catalogue") { connection, _ in
        try connection.execute(catalogue + listings + history + feeds + views)
    }

    private static let catalogue: String = """
        -- Most movies have only these. An empty original_title repeats the title.
        -- feed is that of the movie's only listing, whose values these rows then are; null if it has several.
        CREATE TABLE movie (
            id INTEGER PRIMARY KEY, imdb_id TEXT, kind INTEGER, title TEXT, original_title TEXT, year INTEGER,
            runtime INTEGER, genre_set INTEGER, adult INTEGER, feed INTEGER);
        CREATE INDEX movie_by_imdb_id ON movie (imdb_id) WHERE imdb_id IS NOT NULL;
        CREATE INDEX movie_by_year ON movie (year) WHERE year IS NOT NULL;

        -- key is that of the only listing, where it is not the IMDb id.
        CREATE TABLE detail (
            movie INTEGER PRIMARY KEY, key TEXT, tmdb_id INTEGER, wikidata_id TEXT, release_date TEXT,
            losing_titles TEXT, poster_url TEXT, extra TEXT, overview TEXT);
        CREATE INDEX detail_by_tmdb_id ON detail (tmdb_id) WHERE tmdb_id IS NOT NULL;
        CREATE INDEX detail_by_wikidata_id ON detail (wikidata_id) WHERE wikidata_id IS NOT NULL;

        CREATE TABLE score (movie INTEGER PRIMARY KEY, rating REAL, votes INTEGER, popularity REAL);
        CREATE INDEX score_by_rating ON score (rating DESC) WHERE rating IS NOT NULL;
        CREATE INDEX score_by_votes ON score (votes DESC) WHERE votes IS NOT NULL;
        CREATE INDEX score_by_popularity ON score (popularity DESC) WHERE popularity IS NOT NULL;

        CREATE TABLE credit_list (movie INTEGER PRIMARY KEY, list TEXT NOT NULL);
        CREATE TABLE title_list (movie INTEGER PRIMARY KEY, list TEXT NOT NULL);
        CREATE TABLE episode (movie INTEGER PRIMARY KEY, series INTEGER, season INTEGER, number INTEGER);

        CREATE TABLE genre_set (id INTEGER PRIMARY KEY, list TEXT NOT NULL UNIQUE);
        CREATE TABLE genre_member (
            genre_set INTEGER NOT NULL, genre TEXT NOT NULL, hash INTEGER NOT NULL,
            PRIMARY KEY (genre_set, genre)) WITHOUT ROWID;
        CREATE INDEX genre_member_by_hash ON genre_member (hash);

        -- id is the number in the person's IMDb id.
        CREATE TABLE person (
            id INTEGER NOT NULL, feed INTEGER NOT NULL, name TEXT NOT NULL, name_hash INTEGER NOT NULL,
            birth_year INTEGER, death_year INTEGER, PRIMARY KEY (id, feed)) WITHOUT ROWID;
        CREATE INDEX person_by_name ON person (name_hash);

        CREATE VIRTUAL TABLE title_search USING fts5 (
            words, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '='");
        CREATE VIRTUAL TABLE person_search USING fts5 (
            words, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '='");
        INSERT INTO title_search (title_search, rank) VALUES ('hashsize', 3000000), ('automerge', 8);
        INSERT INTO person_search (person_search, rank) VALUES ('hashsize', 3000000), ('automerge', 8);

        CREATE TABLE kind (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
        INSERT INTO kind VALUES
            (0, 'movie'), (1, 'tvEpisode'), (2, 'short'), (3, 'video'), (4, 'tvSeries'), (5, 'tvMovie'),
            (6, 'tvMiniSeries'), (7, 'tvSpecial'), (8, 'videoGame'), (9, 'tvShort'), (10, 'tvPilot'),
            (11, 'podcastSeries'), (12, 'podcastEpisode'), (13, 'radioSeries'), (14, 'radioEpisode');

        """

    private static let listings: String = """
        -- hash is of the content and of whether there are scores; null where shared_listing has the listing's values.
        CREATE TABLE listing (
            feed INTEGER NOT NULL, key TEXT NOT NULL, movie INTEGER NOT NULL, hash INTEGER,
            PRIMARY KEY (feed, key)) WITHOUT ROWID;

        CREATE TABLE shared_listing (
            feed INTEGER NOT NULL, key TEXT NOT NULL, movie INTEGER NOT NULL, age INTEGER NOT NULL,
            tmdb_id INTEGER, wikidata_id TEXT, follows_feed INTEGER, follows_key TEXT, facts BLOB NOT NULL,
            UNIQUE (feed, key));
        CREATE INDEX shared_listing_by_movie ON shared_listing (movie, feed);
        CREATE INDEX shared_listing_by_tmdb_id ON shared_listing (tmdb_id) WHERE tmdb_id IS NOT NULL;
        CREATE INDEX shared_listing_by_wikidata_id ON shared_listing (wikidata_id) WHERE wikidata_id IS NOT NULL;

        CREATE TABLE conflict (
            feed INTEGER NOT NULL, key TEXT NOT NULL, is_match INTEGER NOT NULL, message TEXT NOT NULL,
            PRIMARY KEY (feed, key, is_match)) WITHOUT ROWID;

        """

    private static let history: String = """
        CREATE TABLE totals (
            movies INTEGER NOT NULL, last_movie INTEGER NOT NULL, last_change INTEGER NOT NULL,
            pruned_change INTEGER NOT NULL, needs_merging INTEGER NOT NULL, needs_matching INTEGER NOT NULL);
        INSERT INTO totals VALUES (0, 0, 0, 0, 0, 0);

        -- One row for each movie that has changed since it was added. content_number skips changes to scores alone.
        CREATE TABLE change (
            movie INTEGER PRIMARY KEY, number INTEGER NOT NULL, content_number INTEGER,
            removed_at INTEGER, merged_into INTEGER);
        CREATE INDEX change_by_number ON change (number);
        CREATE INDEX change_by_content_number ON change (content_number) WHERE content_number IS NOT NULL;
        CREATE INDEX change_by_removed_at ON change (removed_at) WHERE removed_at IS NOT NULL;

        -- One row for each life of the daemon that changed the catalogue, with where the history stood before it.
        CREATE TABLE epoch (
            number INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE,
            last_movie INTEGER NOT NULL, last_change INTEGER NOT NULL);
        INSERT INTO epoch VALUES (1, random() & 0xFFFFFFFFFFFF, 0, 0);

        """

    private static let feeds: String = """
        CREATE TABLE feed (
            id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, priority INTEGER NOT NULL, matches INTEGER NOT NULL,
            listings INTEGER NOT NULL DEFAULT 0, has_people INTEGER NOT NULL DEFAULT 0,
            has_matched INTEGER NOT NULL DEFAULT 0,
            state TEXT NOT NULL DEFAULT '{}');
        CREATE TABLE run (id INTEGER PRIMARY KEY AUTOINCREMENT, feed INTEGER NOT NULL, report TEXT NOT NULL);
        CREATE INDEX run_by_feed ON run (feed);
        CREATE TABLE problem_list (feed INTEGER PRIMARY KEY, list TEXT NOT NULL);

        """

    private static let views: String = """
        CREATE VIEW movies AS
        SELECT m.id, m.imdb_id, d.tmdb_id, d.wikidata_id, k.name AS kind, m.title,
            CASE m.original_title WHEN '' THEN m.title ELSE m.original_title END AS original_title,
            m.year, d.release_date, m.runtime AS runtime_minutes, d.overview, d.poster_url,
            s.rating, s.votes, s.popularity, ifnull(m.adult, 0) AS adult, ifnull(d.extra, '{}') AS extra
        FROM movie m
        LEFT JOIN score s ON s.movie = m.id
        LEFT JOIN detail d ON d.movie = m.id
        LEFT JOIN kind k ON k.id = ifnull(m.kind, 0);

        CREATE VIEW genres AS
        SELECT m.id AS movie_id, g.genre FROM movie m CROSS JOIN genre_member g ON g.genre_set = m.genre_set;

        CREATE VIEW people AS
        SELECT id, printf('nm%07d', id) AS imdb_id, name, birth_year, death_year FROM person p
        WHERE NOT EXISTS (SELECT 1 FROM person WHERE id = p.id AND feed < p.feed);

        CREATE VIEW credits AS
        SELECT c.movie AS movie_id, e.key + 1 AS position, p.id AS person_id,
            CASE json_type(e.value, '$[0]') WHEN 'text' THEN json_extract(e.value, '$[0]') ELSE p.name END AS name,
            json_extract(e.value, '$[1]') AS role, json_extract(e.value, '$[2]') AS character
        FROM credit_list c CROSS JOIN json_each(c.list) e
        LEFT JOIN person p ON p.id = json_extract(e.value, '$[0]')
            AND NOT EXISTS (SELECT 1 FROM person WHERE id = p.id AND feed < p.feed);

        CREATE VIEW alternate_titles AS
        SELECT t.movie AS movie_id, json_extract(e.value, '$[0]') AS title, json_extract(e.value, '$[1]') AS region,
            json_extract(e.value, '$[2]') AS language
        FROM title_list t CROSS JOIN json_each(t.list) e;

        CREATE VIEW episodes AS
        SELECT e.movie AS movie_id, s.id AS series_id, e.season, e.number
        FROM episode e LEFT JOIN movie s ON s.imdb_id = printf('tt%07d', e.series);

        CREATE VIEW listings AS
        SELECT f.name AS feed, l.key, l.movie AS movie_id FROM listing l JOIN feed f ON f.id = l.feed;

        """
}
