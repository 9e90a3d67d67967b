import FoundationEssentials
import MovieModel
import MovieStore
import SyncAPI

/// Why a saved query has no answer.
struct QueryTrouble {
    /// Nil for one that had begun before the daemon started, until the query is judged.
    var failure: Failure?
    /// The uptime at which it was first seen.
    let since: Duration
    var isLasting: Bool
}

/// A query may wait for work that is under way. One that waits for nothing, or for long, needs a person.
extension Scheduler {
    private static var longestPatience: Duration { .seconds(3600) }

    package var queryStatuses: [QueryStatus] {
        savedQueries.map { query in
            var status = QueryStatus()
            status.name = query.name
            status.error = queryTroubles[query.name].flatMap { $0.isLasting ? $0.failure : nil }
            return status
        }
    }

    func noteHealth(ofQuery name: String, failure: Failure?, restingOn grounds: [String]) async throws {
        let earlier = queryTroubles[name]
        let since = earlier?.since ?? clock.uptime
        let isLasting =
            earlier?.isLasting == true || clock.uptime - since >= Self.longestPatience
            || !grounds.contains(where: isAboutToWork)
        queryTroubles[name] = failure.map { QueryTrouble(failure: $0, since: since, isLasting: isLasting) }
        let told = isLasting ? failure : nil
        if told != nil || earlier?.isLasting == true { activity.post() }
        try await importer.take(.metadata) { [now = clock.now] in try $0.note(told, ofQuery: name, at: now) }
    }

    private func isAboutToWork(_ name: String) -> Bool {
        guard let feed = feeds[name], !feed.state.isPaused else { return false }
        if feed.state.stage == .beingRemoved { return feed.removal.setback == nil && !feed.keepsDying }
        // Whoever has added a manual feed is about to sync it.
        let isUntried = feed.settings != nil && feed.lastRun == nil
        return isUntried || feed.merging != nil || feed.state.unfinished != nil || feed.request != nil
            || due(feed).map { $0 <= clock.now } == true
    }
}
