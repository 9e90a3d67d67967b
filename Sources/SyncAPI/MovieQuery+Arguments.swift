import Encodings
import FoundationEssentials
import MovieModel

extension MovieQuery {
    package static let parameters: [Parameter] = savedParameters + [Parameter("count", nil, "Only the number of them")]

    /// Those that a saved query can have.
    package static let savedParameters: [Parameter] =
        [Parameter("query", "NAME", "Only what passes this saved query's filters too"), Parameter.profile]
        + Filter.all.map(\.parameter)
        + [
            Parameter(
                "sort", "ORDER", Sort.allCases.map(\.rawValue).joined(separator: ", "),
                choices: Sort.allCases.map(\.rawValue)),
            Parameter("reverse", nil, "Sort the other way round"),
        ] + Parameter.limits

    /// The filters of the arguments and of the saved queries all hold. The first to give an order or a limit decides it.
    package init(
        _ arguments: Arguments, saved: [SavedQuery] = [], today: String = Date.now.localDay, defaultLimit: Int = 20
    ) throws {
        self.init()
        let named = try SavedQuery.named(in: arguments, among: saved)
        // Filters that are added to a query of somebody's are about that person too.
        let layers = try ([arguments] + named.map(\.arguments)).map { layer in
            try SavedQuery.named(in: layer, among: saved).reduce(layer) { $0.inheritingProfiles(from: $1.arguments) }
        }
        profile = layers[0].profiles[0]
        condition = .all(try layers.flatMap { try Filter.conditions(in: $0, today: today) }.distinct(by: \.meaning))
        savedQueries = named.map(\.name)
        feedsOfSavedQueries = named.flatMap(\.namedFeeds)
        sort = try layers.first { $0["sort"] != nil }?.choice("sort")
        isReversed = try layers.first { $0["reverse"] != nil || $0["sort"] != nil }?.isOn("reverse") ?? false
        isCounting = try arguments.isOn("count")
        let usualLimit = isCounting ? Int.max : defaultLimit
        let limitingLayer = layers.firstIndex { $0["limit"] != nil || $0["all"] != nil }
        limit = try limitingLayer.map { try layers[$0].limit(default: usualLimit) } ?? usualLimit
        hasSavedLimit = (limitingLayer ?? 0) > 0
        if sort == .random { seed = .random(in: 0..<1 << 48) }

        guard (sort != .position && sort != .listed) || onlyFeed != nil else {
            throw Failure(
                .usage,
                sort == .position ? "a position is a place in one list" : "a movie is listed by one feed at a time",
                hint: "Name exactly one with \(arguments.spelled("feed"))."
            )
        }
    }
}

extension Condition {
    /// The same for a genre under any of its names.
    fileprivate var meaning: Condition {
        guard case .meets(.genre(let genre)) = self else { return self }
        return .meets(.genre(Genres.synonyms(of: genre).joined(separator: ",")))
    }
}
