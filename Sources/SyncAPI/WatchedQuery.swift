import MovieModel

/// A query that is asked again and again, and moves on when the day does.
package struct WatchedQuery: Sendable, Hashable {
    /// As it was on the first day.
    package let first: MovieQuery
    private let firstDay: String
    private let arguments: Arguments
    private let saved: [SavedQuery]

    package init(_ arguments: Arguments, saved: [SavedQuery], today: String) throws {
        first = try MovieQuery(arguments, saved: saved, today: today)
        firstDay = today
        self.arguments = arguments
        self.saved = saved.filter { [first] in first.savedQueries.contains($0.name) }
    }

    /// A random order stays as it was.
    package func asOf(_ today: String) throws -> MovieQuery {
        guard today != firstDay else { return first }
        var query = first
        query.condition = try MovieQuery(arguments, saved: saved, today: today).condition
        return query
    }

    /// Two that are the same today part tomorrow if only one of them says `today`.
    package static func == (left: WatchedQuery, right: WatchedQuery) -> Bool {
        left.first == right.first && left.wording == right.wording
    }

    package func hash(into hasher: inout Hasher) { hasher.combine(first) }

    private var wording: [String] {
        ([arguments] + saved.map(\.arguments)).flatMap(\.pairs).flatMap { [$0.name, $0.value] }
    }
}
