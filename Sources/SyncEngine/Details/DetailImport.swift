import Configuration
import Encodings
import FeedFetching
import FeedRecords
import FeedSources
import FoundationEssentials
import MovieModel

/// Asks for the films that are due, and saves them as they come.
///
/// The store knows of each film when it was asked for, so a run that is cut off needs nothing else to go on.
actor DetailImport {
    /// Enough for the usual rate over a slow network.
    private static let connectionCount: Int = 4
    /// So many unusable answers in a row are the server's fault, and not the films'.
    private static let longestBadStreak: Int = 10
    /// The key in the feed's memo of the last day whose changes were read, which counts from 1970.
    private static let changesKey: String = "changes"

    /// These hold after a failure too, since saved batches stay.
    private(set) var counts: Counts = Counts()
    private(set) var problems: [Problem] = []

    private let settings: FeedSettings
    private let query: MovieQuery
    private let services: Services
    private let recorder: any RunRecorder
    private let monitor: WorkMonitor
    private let connections: Pool<TMDBConnection>
    private var waiting: [AnsweredFilm] = []
    /// They are kept back until a good answer shows that the server works.
    private var badStreak: [AnsweredFilm] = []
    /// An ordinary run refreshes film by film, and leaves the catalogue whole at every moment.
    private var nextSaveLeavesPartWay: Bool = false
    /// Nil when the feed is read in a new way, since another region has other values.
    private var detailGuard: DetailGuard?

    init(
        settings: FeedSettings, query: MovieQuery, secrets: Secrets, services: Services, recorder: any RunRecorder,
        monitor: WorkMonitor
    ) {
        self.settings = settings
        self.query = query
        self.services = services
        self.recorder = recorder
        self.monitor = monitor
        let pace = RequestPace(requestsPerSecond: settings.details.maxRequests)
        connections = Pool(
            (0..<Self.connectionCount).map { _ in
                TMDBConnection(settings: settings, secrets: secrets, pace: pace, embargoes: services.embargoes)
            })
    }

    var hold: Hold? { detailGuard?.hold }

    private var rules: DetailRules { DetailRules(settings, at: services.clock.now) }

    /// Returns the memo for the next run.
    func perform(memo: [String: String], approval: Approval) async throws -> [String: String] {
        let feed = settings.name
        let day = try await readChanges(since: memo[Self.changesKey].flatMap { Int($0) })
        let plan = try await services.eventReader.read { [query, rules] in
            try $0.planDetails(of: query, feed: feed, rules: rules)
        }
        // The memo is forgotten when the feed is read in another way.
        nextSaveLeavesPartWay = plan.isFilling || memo.isEmpty
        if !memo.isEmpty { detailGuard = DetailGuard(maxRemoval: settings.maxRemoval, approval: approval) }
        if !plan.wanted.isEmpty {
            monitor.enter(.importing)
            try await fetch(plan.wanted)
        }
        for start in stride(from: 0, to: plan.obsolete.count, by: 5000) {
            let keys = Array(plan.obsolete[start...].prefix(5000))
            counts.removed += try await services.importer.take(.catalogue, for: monitor) {
                try $0.removeDetails(keys, feed: feed)
            }
        }
        return [Self.changesKey: String(day)]
    }

    /// Returns the day from which the next run has to read them. That is never later than today, which is not over.
    private func readChanges(since lastDay: Int?) async throws -> Int {
        let feed = settings.name
        let now = rules.now
        let today = now / 86400
        guard try await services.eventReader.read({ try $0.hasDetails(feed: feed) }), let lastDay else { return today }
        // TMDB has the changes of two weeks. What is older is left to max-age.
        for day in max(min(lastDay, today), today - 13)...today {
            let date = String(Date(timeIntervalSince1970: Double(day * 86400)).formatted(.iso8601).prefix(10))
            guard let ids = try await connections.borrow({ try await $0.changes(on: date) }) else {
                note(
                    "TMDB's changes of \(date) could not be read, so until they can, films are fetched again only by their age"
                )
                return day
            }
            try await services.importer.take(.metadata, for: monitor) {
                try $0.noteChanges(to: ids, on: day, feed: feed, now: now)
            }
        }
        return today
    }

    private func fetch(_ films: [WantedFilm]) async throws {
        // About twenty saves a second, so that a kill costs next to no request.
        let batchSize = min(settings.batchSize, max(1, settings.details.maxRequests / 20), 500)
        do {
            try await withThrowingTaskGroup(of: AnsweredFilm.self) { group in
                var queue = films[...]
                for film in queue.prefix(Self.connectionCount) { group.addTask { try await self.ask(for: film) } }
                queue = queue.dropFirst(Self.connectionCount)
                while let answered = try await group.next() {
                    try take(answered)
                    if waiting.count >= batchSize { try await saveWaiting(as: .catalogue) }
                    monitor.report(done: counts.read, of: films.count)
                    if let film = queue.popFirst() { group.addTask { try await self.ask(for: film) } }
                }
            }
        } catch {
            // No pause or stop holds this turn up, so what has been fetched need not be asked for again.
            await monitor.log.attempt("save the last films") { try await saveWaiting(as: .metadata) }
            services.importer.didSave.post()
            throw error
        }
        waiting += badStreak
        try await saveWaiting(as: .catalogue)
        try await save(detailGuard?.release() ?? [], as: .catalogue)
    }

    private nonisolated func ask(for film: WantedFilm) async throws -> AnsweredFilm {
        (film, try await connections.borrow { try await $0.details(of: film, at: services.clock.now) })
    }

    private func take(_ answered: AnsweredFilm) throws {
        counts.read += 1
        switch answered.answer {
        case .found: break
        case .missing: counts.filtered += 1
        case .otherFilm(let cause): reject(answered.film, because: cause)
        case .unusable(let cause):
            reject(answered.film, because: cause)
            badStreak.append(answered)
            guard badStreak.count >= Self.longestBadStreak else { return }
            throw Failure(
                .notAFeed, "for \(badStreak.count) films in a row, \(cause)",
                hint: "Check the url, which ends in /3/. Nothing was changed for them.")
        }
        waiting += exchange(&badStreak, with: []) + [answered]
    }

    private func saveWaiting(as turn: BackgroundImporter.Turn) async throws {
        if let tally = detailGuard?.tally, !waiting.isEmpty {
            let blanking = try await services.importer.take(.metadata, for: monitor) {
                [waiting, feed = settings.name] in
                try $0.blanking(by: waiting, feed: feed, addedTo: tally)
            }
            waiting = detailGuard?.admit(waiting, blanking: blanking) ?? []
        }
        try await save(waiting, as: turn)
        waiting = []
    }

    private func save(_ answers: [AnsweredFilm], as turn: BackgroundImporter.Turn) async throws {
        guard !answers.isEmpty else { return }
        if nextSaveLeavesPartWay { try await recorder.recordFirstWrite(of: settings.name, monitor: monitor) }
        nextSaveLeavesPartWay = false
        counts += try await services.importer.take(turn, for: monitor) { [rules, feed = settings.name] in
            try $0.save(answers, feed: feed, rules: rules)
        }
    }

    private func reject(_ film: WantedFilm, because cause: String) {
        counts.rejected += 1
        if problems.count < 1000 { problems.append(Problem(message: "\(film.key): \(cause), so nothing was changed")) }
    }

    private func note(_ warning: String) {
        counts.warnings += 1
        problems.append(Problem(message: warning))
    }
}

extension DetailRules {
    init(_ settings: FeedSettings, at now: Date) {
        let details = settings.details
        self.init(
            basis: "\(details.region) \(details.language)", maxAge: Int(details.maxAge.seconds),
            now: Int(now.timeIntervalSince1970))
    }
}
