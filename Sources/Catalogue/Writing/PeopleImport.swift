import Encodings
import MovieModel
import SQLite

/// One run's pass over a feed's people. A movie shows its people's names, so a changed name is a change to it.
final class PeopleImport {
    private let editor: CatalogueEditor
    private let feed: Int
    private let inserter: RowInserter
    private let hadPeople: Bool
    private var seen: IntegerSet = IntegerSet()
    private var lastChecked: Int = 0
    private var connection: Connection { editor.connection }

    init(feed: Int, editor: CatalogueEditor) throws {
        self.feed = feed
        self.editor = editor
        let columns = ["id", "feed", "name", "name_hash", "birth_year", "death_year"]
        inserter = try RowInserter(into: "person", columns: columns, connection: editor.connection)
        hadPeople = try editor.connection.integer("SELECT has_people FROM feed WHERE id = ?", feed) == 1
    }

    /// No id may come twice in one pass.
    func save(_ batch: PeopleBatch) throws -> Counts {
        defer {
            inserter.discard()
            extendLifetime(batch)
        }
        return try editor.transaction {
            var counts = Counts()
            let anyCredits = try connection.hasAny("credit_list")
            let lookup = try connection.statement(
                "SELECT name, birth_year, death_year FROM person WHERE id = ? AND feed = ?")
            lookup.bind(.integer(feed), at: 2)
            for person in batch.entries {
                seen.insert(person.id)
                let stored = hadPeople ? try compare(person, using: lookup) : nil
                if stored == nil {
                    counts.added += 1
                } else if stored?.isSame == true {
                    counts.unchanged += 1
                    continue
                } else {
                    counts.updated += 1
                    try delete(person.id)
                }
                try inserter.insert(
                    .integer(person.id), .integer(feed), .text(person.name), .integer(person.nameHash),
                    Value(person.birthYear), Value(person.deathYear))
                editor.reindex(person: person.id, of: feed, named: nil, as: person.name)
                if anyCredits, stored?.hasSameName != true { try noteChangeToMovies(of: person.id) }
            }
            try inserter.flush()
            try connection.run("UPDATE feed SET has_people = 1 WHERE id = ? AND NOT has_people", feed)
            return counts
        }
    }

    /// Goes through some of the stored people, and removes those that no batch had; nil after the last.
    func removeAbsent() throws -> Int? {
        guard hadPeople else { return nil }
        return try editor.transaction {
            let ids = try connection.integers(
                "SELECT id FROM person WHERE id > ? AND feed = ? ORDER BY id LIMIT 50000", lastChecked, feed)
            guard let last = ids.last else { return nil }
            let absent = ids.filter { !seen.contains($0) }
            for id in absent {
                try delete(id)
                try noteChangeToMovies(of: id)
            }
            lastChecked = last
            return absent.count
        }
    }

    private func compare(_ person: PeopleBatch.Entry, using lookup: Statement) throws -> (
        hasSameName: Bool, isSame: Bool
    )? {
        defer { lookup.reset() }
        lookup.bind(.integer(person.id), at: 1)
        guard try lookup.step() else { return nil }
        let hasSameName = person.name.equals(lookup.bytes(0) ?? .empty)
        return (
            hasSameName, hasSameName && lookup.integer(1) == person.birthYear && lookup.integer(2) == person.deathYear
        )
    }

    private func delete(_ person: Int) throws {
        try connection.statement("SELECT name FROM person WHERE id = ? AND feed = ?").forEachRow([person, feed]) {
            editor.reindex(person: person, of: feed, named: $0.bytes(0), as: nil)
        }
        try connection.run("DELETE FROM person WHERE id = ? AND feed = ?", person, feed)
    }

    private func noteChangeToMovies(of person: Int) throws {
        for movie in try connection.integers(
            "SELECT rowid FROM person_search WHERE person_search MATCH ?", String(person))
        {
            editor.history.noteChange(to: movie, scoresOnly: false)
        }
    }
}
