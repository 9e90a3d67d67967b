import MovieModel

/// What the store's code has to know of its tables, which the migrations make.
enum Schema {
    /// "MvSy", in the file's header.
    static let applicationID: Int = 0x4D76_5379

    /// The indexes whose entries arrive in no order. A large first import drops them and builds them afterwards.
    static let deferrableIndexes: [(name: String, definition: String)] = [

        ("person_by_name", "person (name_hash)"),
        ("episode_by_series", "episode (series)"), ("person_by_imdb_id", "person (printf('nm%07d', id))"),
    ]

    /// As the migrations make it.
    static let titleSearch: String = """
        CREATE VIRTUAL TABLE title_search USING fts5 (
            words, content = '', columnsize = 0, detail = none, tokenize = "ascii tokenchars '='");
        INSERT INTO title_search (title_search, rank) VALUES ('hashsize', 3000000), ('automerge', 8);
        """

}
