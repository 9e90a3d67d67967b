import Configuration
import Encodings
import FeedRecords
import FoundationEssentials
import LinuxSystem
import MovieModel
import SyncAPI

/// What people ask of the scheduler.
extension Scheduler {
    /// Asks for a run now or, during one, right after it.
    package func sync(_ name: String, options: SyncOptions) throws -> Promise<Run> {
        let feed = try configured(name)
        guard !feed.state.isPaused else { throw Self.paused(name) }
        let promise = feed.request?.promise ?? Promise()
        feeds[name]?.request = (options.union(feed.request?.options), promise)
        changed()
        return promise
    }

    /// Returns once the pause is stored, which is after the batch that was being saved.
    package func setPaused(_ isPaused: Bool, feed name: String) async throws {
        let feed = try configured(name)
        guard feed.state.isPaused != isPaused else { return }
        feeds[name]?.state.isPaused = isPaused
        feed.current?.monitor.setPaused(isPaused)
        if isPaused, feed.current == nil { feeds[name]?.refuseRequest(Self.paused(name)) }
        Log(feed: name).info(isPaused ? "paused" : "resumed")
        changed()
        try await store(name)
        await judgeSavedQueries()
    }

    /// Takes away a feed that has left the configuration, and returns how many listings it had.
    package func remove(_ name: String, isForced: Bool = false) async throws -> Int {
        guard let feed = feeds[name] else { throw Failure.noSuchFeed(name, among: feeds.keys) }
        if let settings = feed.settings { throw Failure.stillDefined(name, in: settings.definedIn) }
        if !isForced, feed.state.stage != .beingRemoved {
            try SavedQuery.requireNone(naming: name, among: savedQueries)
        }
        guard feed.removal.promise == nil else { throw Failure(.conflict, "the feed \(name) is being removed already") }
        let promise = Promise<Int>()
        feeds[name]?.removal.promise = promise
        feeds[name]?.state.stage = .beingRemoved
        if feed.state.stage != .beingRemoved { feeds[name]?.state.deaths = 0 }
        // The feed's last run may take a while to stop, and a restart in that time must not forget the removal.
        if feed.current != nil { await Log(feed: name).attempt("record the removal") { try await store(name) } }
        changed()
        return try await promise.value
    }

    func performRemoval(of name: String, monitor: WorkMonitor) async {
        defer { changed() }
        do {
            feeds[name]?.state.deaths += 1
            try await store(name, monitor: monitor)
            let removed = try await FeedRemoval(feed: name, services: services, monitor: monitor).perform()
            monitor.log.info("removed, with its \(removed.counting("listing"))")
            let promise = feeds[name]?.removal.promise
            feeds[name]?.finishRemoval(now: clock.now)
            if feeds[name]?.settings == nil { feeds[name] = nil } else { areFeedsRegistered = false }
            await monitor.log.attempt("register the feed again") { try await registerFeedsIfOwed() }
            await judgeSavedQueries(afterWorkOn: name)
            await lookForNewcomers()
            promise?.fulfil(.success(removed))
        } catch {
            let failure = Failure(error)
            if failure.code != .interrupted {
                monitor.log.error("its removal failed, and will be tried again: \(failure)")
            }
            feeds[name]?.removal.promise?.fulfil(.failure(failure))
            feeds[name]?.removal = ScheduledFeed.Removal(setback: (failure, clock.uptime + Self.retryInterval))
            feeds[name]?.state.deaths = 0
            await monitor.log.attempt("record the removal") { try await store(name) }
            await judgeSavedQueries(afterWorkOn: name)
        }
    }

    /// Stored runs as they really stand: without those under way, and with any that could not be stored.
    func correcting(_ stored: [Run], feed name: String?) -> [Run] {
        let known = feeds.filter { name == nil || $0.key == name }.values
        let latest = known.compactMap(\.lastRun)
        let hidden = Set(latest.map(\.id) + known.compactMap(\.current?.id))
        return (stored.filter { !hidden.contains($0.id) } + latest).sorted { $0.id > $1.id }
    }

    private func configured(_ name: String) throws -> ScheduledFeed {
        guard let feed = feeds[name], feed.settings != nil else {
            throw Failure.noSuchFeed(name, among: feeds.filter { $1.settings != nil }.keys)
        }
        return feed
    }

    static func paused(_ name: String) -> Failure {
        Failure(.paused, "the feed \(name) is paused", hint: "Run: syncctl resume \(name)")
    }
}
