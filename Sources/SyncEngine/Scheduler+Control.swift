import Configuration
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI

/// What people ask of the scheduler.
extension Scheduler {
    /// Asks for a run now or, during one, right after it.
    package func sync(_ name: String, options: SyncOptions) throws -> RunPromise {
        let feed = try configured(name)
        guard !feed.state.isPaused else { throw Self.paused(name) }
        let promise = feed.request?.promise ?? RunPromise()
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
    }

    /// Takes away a feed that has left the configuration, and returns how many listings it had.
    package func remove(_ name: String) async throws -> Int {
        guard let feed = feeds[name] else { throw Failure.noSuchFeed(name, among: feeds.keys) }
        if let settings = feed.settings {
            throw Failure(
                .conflict, "the feed \(name) is defined in \(settings.definedIn)",
                hint: "Delete its section there, run syncctl reload, and remove it again.")
        }
        guard !feed.isBeingRemoved else { throw Failure(.conflict, "the feed \(name) is being removed already") }
        feeds[name]?.isBeingRemoved = true
        defer {
            feeds[name]?.isBeingRemoved = false
            changed()
        }
        try await wake.wait { feeds[name]?.current == nil }
        // First, so that a feed that is added again after a crash here imports afresh.
        feeds[name]?.state = FeedState()
        feeds[name]?.lastRun = nil
        try await store(name)
        try FileSystem.remove(spool(of: name).folder)

        // A removal is an import of nothing.
        let tally = Tally()
        _ = try await importer.write(nil) { writer in
            _ = try writer.beginImport(of: name, expecting: 0)
            return try writer.countAbsentListings(of: name)
        }
        try await importer.removeAbsent(of: name, limit: .max, monitor: nil, tally: tally)
        try await importer.write(nil) { writer in
            try writer.endImport(of: name)
            try writer.forget(feed: name)
        }
        try await importer.settle()
        try await importer.tidy()
        if feeds[name]?.settings == nil { feeds[name] = nil }
        Log(feed: name).info("removed, with its \(tally.listings.removed.counting("listing"))")
        return tally.listings.removed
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
