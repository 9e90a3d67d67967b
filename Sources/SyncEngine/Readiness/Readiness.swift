import Configuration
import MovieModel
import Queries

/// Whether one snapshot of the store gives a list as a settled catalogue would, with all the feeds that it rests on.
struct Readiness {
    enum Obstacle {
        /// The catalogue has only a part of some work.
        case unsettled(Failure)
        /// The catalogue is settled, and lacks something that the list needs.
        case lacking(Failure)

        var failure: Failure {
            switch self {
            case .unsettled(let failure), .lacking(let failure): failure
            }
        }
    }

    let feeds: [FeedProspect]
    let grounds: [FeedProspect]
    /// Nil if the list can be relied on.
    private(set) var obstacle: Obstacle?

    init(of request: ListRequest, feeds configured: [FeedSettings], in store: StoreReader) throws {
        feeds = FeedProspect.all(configured: configured, stored: try store.feeds())
        grounds = request.grounds(among: feeds)
        obstacle =
            try unfinishedWork(for: request, in: store).map(Obstacle.unsettled)
            ?? lack(for: request, in: store).map(Obstacle.lacking)
    }

    private func unfinishedWork(for request: ListRequest, in store: StoreReader) throws -> Failure? {
        for feed in grounds {
            if feed.state.stage == .beingRemoved { return Self.incomplete("\(feed.name) is being removed") }
            if feed.state.imported.isPartWay || feed.state.stage == .partlyImported {
                let hint = feed.settings == nil ? "Configure it again, or run: syncctl remove \(feed.name)" : nil
                return Self.incomplete("\(feed.name) is part-way through an import", hint: hint)
            }
            if feed.stored?.owesMerging == true { return Self.incomplete("\(feed.name) is being merged again") }
        }
        guard request.isSearch || grounds.contains(where: \.seeksMatches), try store.owesMatching() else { return nil }
        return Self.incomplete("titles are still being matched")
    }

    private func lack(for request: ListRequest, in store: StoreReader) throws -> Failure? {
        // A name that the caller has just typed is more likely a slip, for which the store has a better error.
        let saved = request.query.feedsOfSavedQueries
        if let gone = saved.first(where: { name in !feeds.contains { $0.name == name && $0.settings != nil } }) {
            return Self.wrong(
                "the feed \(gone) is not configured", hint: "Add that feed again, or save the query without it.")
        }
        if let new = grounds.first(where: { $0.state.stage != .imported }) {
            return Self.incomplete("\(new.name) has never finished an import")
        }
        guard feeds.contains(where: { $0.addsMovies && $0.state.stage == .imported }) else {
            return Self.incomplete("no feed that adds movies has finished an import")
        }
        for aspect in Aspect.allCases where request.requiredAspects.contains(aspect) {
            for profile in request.query.profiles(askedFor: aspect) where try !store.knows(aspect, of: profile) {
                return Self.wrong(aspect.lack(for: profile), hint: try store.remedy(for: aspect))
            }
        }
        for case .extra(let name, _) in request.query.condition.criteria where try !store.knows(extra: name) {
            return Self.wrong("no movie has \(name.quoted()) in its extra", hint: Aspect.extra.remedy())
        }
        return nil
    }

    static func incomplete(_ cause: String, hint: String? = nil) -> Failure {
        Failure(
            .notReady, "the list would be incomplete: \(cause)",
            hint: hint ?? "Ask again later; syncctl status shows how far the feeds are.")
    }

    private static func wrong(_ cause: String, hint: String) -> Failure {
        Failure(.notReady, "the list would be wrong: \(cause)", hint: hint)
    }
}
