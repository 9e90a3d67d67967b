import MovieModel

/// What the store's code has to know of its tables, which the migrations make.
enum Schema {
    /// "MvSy", in the file's header.
    static let applicationID: Int = 0x4D76_5379

    /// The indexes whose entries arrive in no order. A large first import drops them and builds them afterwards.
    static let deferrableIndexes: [(name: String, definition: String)] = [
        ("movie_by_year", "movie (year) WHERE year IS NOT NULL"),
        ("score_by_votes", "score (votes DESC) WHERE votes IS NOT NULL"),
        ("score_by_rating", "score (rating DESC) WHERE rating IS NOT NULL"),
        ("score_by_popularity", "score (popularity DESC) WHERE popularity IS NOT NULL"),
        ("person_by_name", "person (name_hash)"),
        ("episode_by_series", "episode (series)"), ("person_by_imdb_id", "person (printf('nm%07d', id))"),
    ]

    /// As the migrations make it.
    static let titleSearch: String = """
        CREATE VIRTUAL TABLE title_search USING fts5 (
            words, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '='");
        INSERT INTO title_search (title_search, rank) VALUES ('hashsize', 3000000), ('automerge', 8);
        """

    /// A run that brings or changes most values of one score drops its index too, which is `score_by_COLUMN`.
    static let scoreColumns: [(score: SharedValues, name: String)] = [
        (.rating, "rating"), (.votes, "votes"), (.popularity, "popularity"),
    ]
}
