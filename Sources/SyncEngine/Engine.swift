import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI
import Synchronization

/// One state folder's store, with the importer that writes it and the main context that reads it.
package final class Engine: Sendable {
    package let scheduler: Scheduler
    package let mainContext: MainContext

    private let importer: BackgroundImporter
    private let lock: File
    private let storePath: String
    private let configurationPath: String
    private let configurationError: Mutex<Failure?> = Mutex(nil)
    /// One reload at a time, so that the last to read the files is the last to apply them.
    private let reloadTurn: Pool<Void> = Pool([()])
    private let started: ContinuousClock.Instant = .now

    package init(configuration: Configuration, stateFolder: String, clock: any WallClock = SystemClock()) async throws {
        try FileSystem.makeFolder(stateFolder)
        lock = try File(appending: "\(stateFolder)/lock", mode: 0o600)
        guard lock.lock() else {
            throw Failure(
                .busy, "another moviesyncd is using \(stateFolder)", hint: "Stop it, or choose another --state-dir.")
        }
        let (scratch, spool, didSave) = ("\(stateFolder)/scratch", "\(stateFolder)/spool", Broadcast())
        try MainContext.removeBackupCopy(in: scratch)
        for folder in [scratch, spool] { try FileSystem.makeFolder(folder, mode: 0o700) }
        (storePath, configurationPath) = ("\(stateFolder)/movies.db", configuration.path)
        importer = try BackgroundImporter(path: storePath, scratchFolder: scratch, clock: clock, didSave: didSave)
        mainContext = try MainContext(path: storePath, scratchFolder: scratch, didSave: didSave)
        scheduler = try await Scheduler(importer: importer, spoolFolder: spool, clock: clock)
        await adopt(configuration)
    }

    /// Runs the feeds until it is cancelled.
    package func run() async {
        await scheduler.run()
        do {
            _ = try await importer.keepBooks { try $0.truncateWAL() }
        } catch {
            Log().warning("cannot empty the WAL: \(Failure(error))")
        }
    }

    /// Whether the writer has shown life within `limit`, and the main context can read.
    package func isAlive(within limit: Duration) async -> Bool {
        guard importer.isAlive(within: limit) else { return false }
        return (try? await mainContext.overview()) != nil
    }

    /// Reads the configuration again. If it is bad, the one that is running stays.
    package func reload() async throws {
        try await reloadTurn.borrow {
            do {
                let configuration = try Configuration(loading: configurationPath)
                configurationError.withLock { $0 = nil }
                await adopt(configuration)
                Log().info("reloaded \(configurationPath): \(configuration.feeds.count.counting("feed"))")
            } catch {
                configurationError.withLock { $0 = Failure(error) }
                scheduler.activity.post()
                Log().error("the configuration was not reloaded: \(Failure(error))")
                throw error
            }
        }
        try await importer.settle()
    }

    package func status() async throws -> Status {
        var status = Status()
        // The feeds first, so that a run is never shown as ended beside the counts from before its end.
        let feeds = await scheduler.statuses
        let (movies, token, listings) = try await mainContext.overview()
        status.feeds = feeds.map { feed in
            var feed = feed
            feed.listings = listings[feed.name] ?? 0
            return feed
        }
        status.unconfiguredFeeds = listings.filter { name, count in count > 0 && !feeds.contains { $0.name == name } }
            .sorted(by: <).map { ($0.key, $0.value) }
        (status.movies, status.token) = (movies, token.description)
        (status.uptimeSeconds, status.user) = (Int((.now - started).seconds), Int(geteuid()))
        (status.databasePath, status.databaseBytes) = (
            storePath, FileSystem.size(storePath) + FileSystem.size("\(storePath)-wal")
        )
        (status.configurationPath, status.configurationError) = (configurationPath, configurationError.withLock { $0 })
        return status
    }

    /// Runs that have ended, newest first.
    package func runs(feed: String?, limit: Int) async throws -> [Run] {
        let stored = try await mainContext.read { try $0.runs(feed: feed, limit: min(limit, 1 << 20) + 100) }
        return Array(await scheduler.correcting(stored, feed: feed).prefix(limit))
    }

    private func adopt(_ configuration: Configuration) async {
        await importer.adopt(configuration.daemon)
        await scheduler.adopt(configuration.feeds)
    }
}
