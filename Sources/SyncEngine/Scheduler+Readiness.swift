import MovieModel
import MovieStore

/// Whether a list can be relied on. Programs delete what a list lacks and fetch what it has, so a wrong one must be an error.
extension Scheduler {
    /// Throws unless the feeds on which the filters rest have their films.
    func requireFeeds(of query: MovieQuery) throws {
        let named = query.filters.flatMap { $0.feeds + $0.excludedFeeds }
        // A name that the caller has just typed is more likely a slip, for which the store has a better error.
        let saved = query.savedQueries.isEmpty ? [] : query.filters.dropFirst().flatMap { $0.feeds + $0.excludedFeeds }
        if let gone = saved.first(where: { feeds[$0]?.settings == nil }) {
            throw Failure(
                .notReady, "the list would be wrong: the feed \(gone) is not configured",
                hint: "Add that feed again, or save the query without it.")
        }
        let ofSeen = feeds.filter { $1.settings?.isWatched == true }.keys.sorted()
        let ofDetails = feeds.filter { $1.settings?.reader == .tmdbDetails }.keys.sorted()
        let needsSeen = query.filters.contains(where: \.isUnwatched)
        let needsDetails = query.filters.contains { $0 != $0.withoutDetails }
        for name in named + (needsSeen ? ofSeen : []) + (needsDetails ? ofDetails : []) {
            guard let stage = feeds[name]?.state.stage, stage != .imported else { continue }
            throw incomplete(
                stage == .beingRemoved ? "\(name) is being removed" : "\(name) has never finished an import")
        }
    }

    /// Throws while movies are missing because the catalogue is still being made.
    func requireCompleteCatalogue() throws {
        for (name, feed) in feeds.sorted(by: { $0.key < $1.key }) where feed.settings?.addsMovies == true {
            let isRunning = feed.current != nil || due(feed).map { $0 <= clock.now } == true
            let isPartWay = feed.state.stage == .partlyImported || (feed.state.stage != .imported && isRunning)
            if isPartWay { throw incomplete("\(name) is part-way through its first import") }
        }
        guard feeds.values.contains(where: { $0.state.stage == .imported && $0.settings?.addsMovies != false }) else {
            throw incomplete("no feed has finished an import")
        }
    }

    private func incomplete(_ cause: String) -> Failure {
        Failure(
            .notReady, "the list would be incomplete: \(cause)",
            hint: "Ask again later; syncctl status shows how far the feeds are.")
    }
}

extension StoreReader {
    func requireHistory(for query: MovieQuery) throws {
        guard query.filters.contains(where: \.isUnwatched), try !knowsWhatWasSeen else { return }
        throw Failure(
            .notReady, "the list would be wrong: no feed says what you have seen",
            hint: "Add an export of yours, or set watched = yes on a feed.")
    }
}

extension Engine {
    /// A saved query, and a list for a program, must be right or else fail. Anything else is answered as it stands.
    package func requireReady(_ query: MovieQuery, isForProgram: Bool, reading context: MainContext) async throws {
        guard isForProgram || !query.savedQueries.isEmpty else { return }
        try await scheduler.requireFeeds(of: query)
        if isForProgram { try await scheduler.requireCompleteCatalogue() }
        try await context.read(in: .lookup) { try $0.requireHistory(for: query) }
    }
}
