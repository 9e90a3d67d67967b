import Encodings
import MovieModel
import SQLite
import SyncAPI

extension StoreReader {
    private static var longestFilmography: Int { 2000 }

    /// Those whose names fit, the best-known first, each with the titles that they are known for.
    package func people(named text: String, limit: Int) throws -> [PersonSummary] {
        try snapshot { try findPeople(text).prefix(limit).map(summary) }
    }

    /// One person with their movies, the newest first, and the others whom a name may have meant.
    package func person(_ nameOrID: String) throws -> PersonCard {
        try snapshot {
            let found = try findPeople(nameOrID)
            guard let person = found.first else {
                throw Failure(
                    .notFound, "there is nobody called \(nameOrID.quoted())",
                    hint: try lackOfPeople() ?? "Try only the surname, or an id such as nm0634240.")
            }
            let filmography = try filmography(of: person)
            let ids = try filmography.bestKnownMovies(limit: Self.longestFilmography + 1)
            let movies = try movies(ids.prefix(Self.longestFilmography), budget: 4 << 20)
            var card = PersonCard()
            card.person = person
            card.filmography = try movies.sorted { $0.yearOrFuture > $1.yearOrFuture }.map { movie in
                var work = PersonCard.Work()
                work.movie = movie
                work.roles = try filmography.roles(in: movie.id ?? 0)
                return work
            }
            card.isTruncated = movies.count < ids.count
            card.others = try found.dropFirst().prefix(5).map(summary)
            return card
        }
    }

    func findPeople(_ nameOrID: String) throws -> [Person] {
        guard let id = nameOrID.trimmed.withBytes(ExternalIDs.person) else {
            return try PersonSearch(nameOrID, connection: connection)?.run() ?? []
        }
        if let person = try connection.person(id) { return [person] }
        return try Filmography(id: id, connection: connection).isEmpty ? [] : [Person(id: id, name: nil)]
    }

    /// What to do about a catalogue in which nobody can be found by name; nil if somebody can.
    func lackOfPeople() throws -> String? {
        let hasNames = try connection.hasAny("person") || connection.hasAny("credit_list")
        return hasNames ? nil : "No feed names any people. \(try remedy(for: .people))"
    }

    private func filmography(of person: Person) throws -> Filmography {
        try person.id.map { try Filmography(id: $0, connection: connection) }
            ?? Filmography(ids: [], nameHash: person.name?.withBytes(TitleWords().nameHash), connection: connection)
    }

    private func summary(of person: Person) throws -> PersonSummary {
        var summary = PersonSummary()
        summary.person = person
        summary.knownFor = try filmography(of: person).bestKnownMovies(limit: 3).compactMap { movie in
            try connection.one("SELECT title FROM movie WHERE id = ?", movie) { $0.string(0) ?? "" }
        }
        return summary
    }
}

extension Movie {
    /// A film without a year is mostly one that is only announced.
    fileprivate var yearOrFuture: Int { year ?? .max }
}
