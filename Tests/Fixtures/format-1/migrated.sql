-- All that the second migration makes. The file migrated has what this gave after the migration of commit 516042d.
SELECT type, name, sql FROM sqlite_schema WHERE name NOT GLOB '*_search_*' ORDER BY name;
SELECT * FROM feed ORDER BY id;
SELECT * FROM totals;
SELECT * FROM change ORDER BY movie;
SELECT * FROM run ORDER BY id;
SELECT * FROM run_count;
SELECT * FROM problem;
SELECT * FROM listing;
SELECT movie, feed, key, age, shared, rating, votes, popularity, tmdb_id, wikidata_id, year, follows_feed, follows_key,
    hex(rest) FROM member;
SELECT * FROM known_title;
CREATE VIRTUAL TABLE temp.terms USING fts5vocab (main, name_search, instance);
SELECT doc, term FROM terms ORDER BY 1, 2;
