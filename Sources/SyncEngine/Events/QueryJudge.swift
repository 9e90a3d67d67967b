import Catalogue
import Configuration
import Encodings
import FeedRecords
import LinuxSystem
import MovieModel
import Queries
import SyncAPI

/// Turns changes in the saved queries' members into events, and only ever from a catalogue that has settled.
///
/// A query may wait for work that is under way. One that waits for nothing, or for long, needs a person.
actor QueryJudge {
    /// Why a saved query has no answer.
    private struct Trouble {
        /// Nil for one that had begun before the daemon started, until the query is judged.
        var failure: Failure?
        /// The uptime at which it was first seen.
        let since: Duration
        var isLasting: Bool
    }

    private static var longestPatience: Duration { .seconds(3600) }

    private let services: Services
    private let activity: Broadcast
    private let turn: Pool<Void> = Pool([()])
    private var troubles: [String: Trouble] = [:]
    private var judged: [String: Judgement] = [:]

    private var importer: BackgroundImporter { services.importer }
    private var clock: any DaemonClock { services.clock }

    init(services: Services, activity: Broadcast) async throws {
        self.services = services
        self.activity = activity
        for name in try await services.importer.take(.metadata, { try $0.failingQueries() }) {
            troubles[name] = Trouble(failure: nil, since: .zero, isLasting: true)
        }
    }

    func statuses(of queries: [SavedQuery]) -> [QueryStatus] {
        queries.map { query in
            var status = QueryStatus()
            status.name = query.name
            status.error = troubles[query.name].flatMap { $0.isLasting ? $0.failure : nil }
            return status
        }
    }

    /// Whoever ends any work calls this, so a call in the middle of other work may do nothing.
    func judgeQueries(of scheduler: Scheduler) async {
        await Log().attempt("judge the saved queries") {
            try await turn.borrow {
                let saved = await scheduler.beginJudging()
                try await importer.take(.metadata) { try $0.forgetQueries(except: saved.map(\.name)) }
                judged = judged.filter { name, _ in saved.contains { $0.name == name } }
                troubles = troubles.filter { name, _ in saved.contains { $0.name == name } }
                for query in saved {
                    await Log().attempt("judge the query \(query.name)") {
                        try await judge(query, among: saved, of: scheduler)
                    }
                }
            }
        }
        services.didAddEvents.post()
    }

    private func noteHealth(ofQuery name: String, failure: Failure?, isWorkComing: Bool) async throws {
        let earlier = troubles[name]
        let since = earlier?.since ?? clock.uptime
        let isLasting = earlier?.isLasting == true || clock.uptime - since >= Self.longestPatience || !isWorkComing
        troubles[name] = failure.map { Trouble(failure: $0, since: since, isLasting: isLasting) }
        let told = isLasting ? failure : nil
        if told != nil || earlier?.isLasting == true { activity.post() }
        try await importer.take(.metadata) { [now = clock.now] in try $0.note(told, ofQuery: name, at: now) }
    }

    private func judge(_ saved: SavedQuery, among all: [SavedQuery], of scheduler: Scheduler) async throws {
        let today = clock.now.localDay
        let query = try saved.resolved(among: all, today: today)
        let filters = all.filter { query.savedQueries.contains($0.name) }.map(\.filters).json.text
        let configured = await scheduler.configuredFeeds
        let moment = Judgement.Moment(
            save: importer.didSave.generation, hour: Int(clock.uptime.seconds) / 3600, day: today)
        let look = try await services.eventReader.read { [last = judged[saved.name]] store in
            try store.snapshot {
                try QueryLook(
                    at: query, named: saved.name, filters: filters, feeds: configured, moment: moment, last: last,
                    in: store)
            }
        }
        if look.failure != nil || troubles[saved.name] != nil {
            // No work brings a feed that is not configured.
            let canCome = query.namedFeeds.isSubset(of: configured.map(\.name))
            let isWorkComing = await scheduler.isAboutToWork(onAnyOf: canCome ? look.grounds : [])
            try await noteHealth(ofQuery: saved.name, failure: look.failure, isWorkComing: isWorkComing)
        }
        guard let roll = look.roll else {
            if look.failure == nil { judged[saved.name] = look.judgement }
            return
        }
        let isDone = try await importer.take(.metadata) { [now = clock.now] in
            try $0.judge(roll, ofQuery: saved.name, at: now)
        }
        if isDone { judged[saved.name] = look.failure == nil ? look.judgement : nil }
    }
}

/// As long as these stay the same, a query need not be judged again.
private struct Judgement: Equatable {
    struct Moment: Equatable {
        let save: Int
        /// Changes that had to wait come due with time.
        let hour: Int
        /// A filter may depend on it, so each day starts with a look at all the members.
        let day: String
    }

    let basis: QueryBasis
    let moment: Moment
    let token: Token
}

/// What one snapshot says of a saved query.
private struct QueryLook {
    let grounds: [String]
    let judgement: Judgement
    /// Why it has no answer.
    private(set) var failure: Failure?
    /// Nil if its members cannot be judged now, or need not be.
    private(set) var roll: QueryRoll?

    init(
        at query: MovieQuery, named name: String, filters: String, feeds: [FeedSettings], moment: Judgement.Moment,
        last: Judgement?,
        in store: StoreReader
    ) throws {
        let readiness = try Readiness(of: ListRequest(query), feeds: feeds, in: store)
        grounds = readiness.grounds.map(\.name)
        let basis = QueryBasis(filters: filters, feeds: readiness.feeds.compactMap(\.stored), grounds: grounds)
        judgement = Judgement(basis: basis, moment: moment, token: try Token.head(in: store.connection))
        failure = readiness.obstacle?.failure
        if case .unsettled = readiness.obstacle { return }
        guard judgement != last else { return }
        do {
            if let last, failure == nil, last.basis == basis, last.moment.day == moment.day {
                roll = try store.roll(ofQuery: name, query, basis: basis, since: last.token)
            } else {
                roll = try store.roll(of: query, basis: basis, isAnswer: failure == nil)
            }
        } catch let refusal as Failure where [.notReady, .notFound, .ambiguousID].contains(refusal.code) {
            failure = failure ?? refusal
        }
    }
}
