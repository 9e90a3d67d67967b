import Catalogue
import Configuration
import LinuxSystem
import MovieModel

/// Bringing the feeds, and then the store, in line with the configuration.
extension Scheduler {
    /// The daemon starts even if the store cannot take the feeds yet, since it can still answer.
    func adoptAtStart(_ configuration: Configuration) async {
        savedQueries = configuration.queries
        receiverNames = configuration.receivers.map(\.name)
        await schedule(configuration.feeds)
        await storeClockCorrections()
        do {
            try await registerFeedsIfOwed()
        } catch {
            noteUpkeepFailure(error)
        }
    }

    /// Changes nothing if it throws. Returns the feeds whose rules for merging have changed.
    func adopt(_ configuration: Configuration) async throws -> [String] {
        let settings = configuration.feeds
        // This comes first, so that no feed runs without its row.
        let receivers = configuration.receivers.map(\.name)
        let changed = try await register(settings, receivers: receivers)
        receiverNames = receivers
        let added = settings.map(\.name).filter { feeds[$0]?.settings == nil }
        for name in added { feeds[name, default: ScheduledFeed()].isJustAdded = true }
        savedQueries = configuration.queries
        await schedule(settings)
        return changed
    }

    /// Does what merging and indexing is owed, which shows as the state of `names`.
    func settle(shownFor names: [String]) async throws {
        let monitor = WorkMonitor(phase: .idle, log: Log(), activity: activity)
        for name in names { feeds[name]?.merging = monitor }
        defer {
            for name in names where feeds[name]?.merging === monitor { feeds[name]?.merging = nil }
            changed()
        }
        do {
            try await registerFeedsIfOwed()
            try await Aftercare(importer: importer, monitor: monitor).settle()
            upkeepSetback = nil
            await judgeSavedQueries()
            await lookForNewcomers()
        } catch {
            noteUpkeepFailure(error)
            throw error
        }
    }

    /// For what a stop or a failure has left undone. A failure here is logged, shown and tried again.
    func catchUp(shownFor names: [String]? = nil) async { try? await settle(shownFor: names ?? Array(feeds.keys)) }

    func registerFeedsIfOwed() async throws {
        guard !areFeedsRegistered else { return }
        _ = try await register(feeds.sorted { $0.key < $1.key }.compactMap(\.value.settings), receivers: receiverNames)
    }

    private func register(_ settings: [FeedSettings], receivers: [String]) async throws -> [String] {
        let rules = settings.map {
            (
                name: $0.name,
                rules: MergeRules(
                    priority: $0.priority, match: $0.match, addsMovies: $0.addsMovies, links: $0.links,
                    ownership: $0.ownership)
            )
        }
        let fromTMDB = settings.filter(\.describesFilmsAsTMDBDoes).map(\.name)
        let changed = try await importer.take(.metadata) {
            try $0.register(rules, receivers: receivers, fromTMDB: fromTMDB)
        }
        areFeedsRegistered = true
        return changed
    }

    private func schedule(_ settings: [FeedSettings]) async {
        var abandoned: [Run] = []
        for name in Set(feeds.keys).union(settings.map(\.name)) {
            let gaveUp = feeds[name, default: ScheduledFeed()].adopt(settings.first { $0.name == name }, now: clock.now)
            if gaveUp, let run = feeds[name]?.lastRun { abandoned.append(run) }
        }
        changed()
        for run in abandoned {
            let log = Log(feed: run.feed, run: run.id)
            log.error("run \(run.id) is not resumed: \(run.error?.description ?? "")")
            await log.attempt("record the run") { try await store(run.feed, run: run) }
        }
    }

    private func noteUpkeepFailure(_ error: any Error) {
        guard !(error is CancellationError) else { return }
        let failure = Failure(error).located(at: "the catalogue does not yet follow the configuration")
        if upkeepSetback?.failure != failure { Log().error(failure.description) }
        upkeepSetback = (failure, clock.uptime + Self.retryInterval)
    }
}

extension FeedSettings {
    /// TMDB's daily export has only ids, titles and popularity.
    fileprivate var describesFilmsAsTMDBDoes: Bool {
        reader == .tmdbDetails || (reader == .tmdb && !url.contains("movie_ids_"))
    }
}
