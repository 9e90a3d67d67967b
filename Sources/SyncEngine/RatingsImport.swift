import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedSources
import LinuxSystem
import MovieModel
import Recommending

/// The middle of a run of a feed of ratings. It reads and learns on a thread of its own, and saves once, at the end.
actor RatingsImport {
    /// They hold after a failure too.
    private(set) var counts: Counts = Counts()

    private let executor: ThreadExecutor = ThreadExecutor(name: "learner", priority: .background)
    private let settings: FeedSettings
    private let services: Services
    private let monitor: WorkMonitor
    private let context: ReadContext

    init(settings: FeedSettings, services: Services, monitor: WorkMonitor) {
        self.settings = settings
        self.services = services
        self.monitor = monitor
        context = ReadContext(settings: settings, scratchFolder: services.spool(of: settings.name).folder) {
            monitor.report(fraction: $0)
        }
    }

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    var problems: [Problem] { context.problems }

    func perform(_ snapshot: Snapshot, baseline: ImportGuard.Baseline?, approval: Approval) async throws
        -> FeedImport.Outcome
    {
        defer { ThisProcess.releaseFreedMemory() }
        let files = try RatingsFiles(snapshot.feedFiles(context), context: context)
        let learner = Learner(try await likes(in: files))
        ThisProcess.releaseFreedMemory()
        // To the guard, the model is one listing, which rests on the rows of a file.
        var shape = ImportShape()
        shape.records = 1
        shape.goodRows["ratings.csv"] = counts.read - counts.rejected - counts.filtered
        if case .holdEverything(let hold) = ImportGuard(maxRemoval: settings.maxRemoval).decide(
            on: shape, after: baseline, approval: approval)
        {
            return .held(hold)
        }
        guard learner.films.count >= 2, counts.rejected * 4 <= counts.read else {
            throw Failure(
                .notAFeed, "ratings.csv has too little that can be learnt from",
                hint:
                    "See syncctl problems \(settings.name). It takes films that several people have given four stars or more."
            )
        }
        try await learn(with: learner)
        let films = learner.films.map { files.films[$0] }
        try await services.importer.take(.catalogue, for: monitor) {
            [lessons = learner.lessons.map(\.bytes), feed = settings.name] in
            try $0.save(films: films, lessons: lessons, feed: feed)
        }
        counts.added = learner.likeCount
        counts.filtered = counts.read - counts.rejected - counts.added
        return .accepted(ImportGuard.Baseline(shape: shape, listings: 1), gap: nil, precedent: nil)
    }

    private func likes(in files: RatingsFiles) async throws -> Likes {
        var likes = Likes(films: files.films.count)
        var throttle = Throttle(rate: settings.maxRate, now: services.clock.uptime)
        let limit = min(100_000, settings.maxRate ?? .max)
        while case let count = try files.readLikes(limit: limit, { likes.add(person: $0, film: $1) }), count > 0 {
            counts = files.counts
            if let due = throttle.admit(count, now: services.clock.uptime) {
                try await services.clock.sleep(untilUptime: due)
            }
            try await giveWay()
        }
        return likes
    }

    private func learn(with learner: Learner) async throws {
        monitor.enter(.learning)
        while !learner.isDone {
            let end = ContinuousClock.now + .milliseconds(100)
            while !learner.isDone, .now < end { learner.advance() }
            monitor.report(fraction: learner.progress)
            try await giveWay()
        }
    }

    private func giveWay() async throws {
        try Task.checkCancellation()
        if monitor.isPaused { try await monitor.waitWhilePaused() }
    }
}
