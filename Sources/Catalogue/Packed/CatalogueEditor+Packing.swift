import SQLite

extension CatalogueEditor {
    /// A migration leaves the packed columns empty, since their form is not its to know.
    func packIfOwed() throws {
        guard try connection.hasAny("movie"), try !connection.hasAny("mark") else { return }
        let progress = MigrationProgress(purpose: "packing the columns that lists are filtered by")
        let lastMovie = try Token.head(in: connection).movie
        progress.tellSystemd()
        try transaction {
            try connection.statement("SELECT id, genre_set FROM movie").forEachRow([]) { found in
                defer { arena.reset() }
                let movie = found[0]
                let row = try load(movie)
                packer.add(row.facts, genreSet: found.integer(1), as: movie)
                for feed in try connection.feeds(of: movie, row: row) { packer.mark(movie, for: feed, true) }
                try packer.flushIfManyAreNew()
                progress.advance(to: Double(movie) / Double(lastMovie))
            }
        }
    }
}
