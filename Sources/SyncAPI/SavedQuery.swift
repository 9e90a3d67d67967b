import Encodings
import FoundationEssentials
import MovieModel

/// Filters and an order under a name.
package struct SavedQuery: Sendable, Shape {
    package struct Pair: Shape, Sendable {
        var name: String
        var value: String

        package static let members: [WireMember<Pair>] = [.key("name", \.name), .key("value", \.value)]
    }

    /// One with more movies has no events.
    package static var mostFollowed: Int { 100_000 }

    package var name: String
    package var arguments: Arguments
    /// The file that has its section.
    package var definedIn: String

    package init(name: String, arguments: Arguments, definedIn: String) {
        self.name = name
        self.arguments = arguments
        self.definedIn = definedIn
    }

    package init() { self.init(name: "", arguments: Arguments([], areFlags: true), definedIn: "") }

    package static let members: [WireMember<SavedQuery>] = [
        .key("name", \.name), .key("filters", \.filters), .key("defined_in", \.definedIn),
    ]

    package var filters: [Pair] {
        get { arguments.pairs.map { Pair(name: $0.name, value: $0.value) } }
        set { arguments.pairs = newValue.map { ($0.name, $0.value) } }
    }

    /// The query for all its movies.
    package func resolved(among saved: [SavedQuery], today: String) throws -> MovieQuery {
        try MovieQuery(Arguments([("query", name)], areFlags: false), saved: saved, today: today, defaultLimit: .max)
    }

    /// Those that the arguments name, and those that these name in turn, each once.
    ///
    /// One that names no profile is for that of whoever names it.
    static func named(in arguments: Arguments, among saved: [SavedQuery]) throws -> [SavedQuery] {
        var found: [SavedQuery] = []
        var waiting = [arguments][...]
        while let outer = waiting.popFirst() {
            for name in outer.all("query") {
                guard var query = saved.first(where: { $0.name == name }) else { throw missing(name, among: saved) }
                query.arguments = query.arguments.inheritingProfiles(from: outer)
                let isKnown = found.contains { $0.name == name && $0.arguments.profiles == query.arguments.profiles }
                if isKnown { continue }
                found.append(query)
                waiting.append(query.arguments)
            }
        }
        return found
    }

    /// The feeds that it cannot answer without.
    package func namedFeeds(among saved: [SavedQuery]) -> Set<String> {
        (try? resolved(among: saved, today: Date.now.localDay))?.namedFeeds ?? []
    }

    /// Throws if a query would be left unable to answer without the feed.
    package static func requireNone(naming feed: String, among saved: [SavedQuery]) throws {
        guard let query = saved.first(where: { $0.namedFeeds(among: saved).contains(feed) }) else { return }
        throw Failure(
            .conflict, "the saved query \(query.name) names the feed \(feed), and could not answer without it",
            hint: "Change or unsave that query first, or run: syncctl remove \(feed) --force")
    }

    package static func missing(_ name: String, among saved: [SavedQuery]) -> Failure {
        Failure(
            .notFound, "there is no saved query \(name.quoted())",
            hint: name.suggestion(from: saved.map(\.name)) ?? "syncctl queries lists them.")
    }
}

extension SavedQuery.Pair {
    package init() { self.init(name: "", value: "") }
}
