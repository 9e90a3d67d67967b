import Configuration
import Encodings
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI

/// Turns changes in the saved queries' members into events, and only ever from a catalogue that has settled.
extension Scheduler {
    /// Whoever ends any work calls this, so a call in the middle of other work may do nothing.
    func judgeSavedQueries() async {
        await Log().attempt("judge the saved queries") {
            try await judgingTurn.borrow {
                let saved = savedQueries
                try await importer.take(.metadata) { try $0.forgetQueries(except: saved.map(\.name)) }
                judged = judged.filter { name, _ in saved.contains { $0.name == name } }
                queryTroubles = queryTroubles.filter { name, _ in saved.contains { $0.name == name } }
                for query in saved {
                    await Log().attempt("judge the query \(query.name)") { try await judge(query, among: saved) }
                }
            }
        }
        services.didAddEvents.post()
    }

    private func judge(_ saved: SavedQuery, among all: [SavedQuery]) async throws {
        let query = try saved.resolved(among: all)
        let filters = all.filter { query.savedQueries.contains($0.name) }.map(\.filters).json.text
        let configured = feeds.values.compactMap(\.settings)
        let moment = Judgement.Moment(save: importer.didSave.generation, hour: Int(clock.uptime.seconds) / 3600)
        let look = try await services.eventReader.read { [last = judged[saved.name]] store in
            try store.snapshot {
                try QueryLook(at: query, filters: filters, feeds: configured, moment: moment, last: last, in: store)
            }
        }
        // No work brings a feed that is not configured.
        let canCome = query.namedFeeds.isSubset(of: configured.map(\.name))
        try await noteHealth(ofQuery: saved.name, failure: look.failure, restingOn: canCome ? look.grounds : [])
        guard let roll = look.roll else { return }
        let isDone = try await importer.take(.metadata) { [now = clock.now] in
            try $0.judge(roll, ofQuery: saved.name, at: now)
        }
        if isDone, look.failure == nil { judged[saved.name] = look.judgement }
    }
}

/// As long as these stay the same, a query need not be judged again.
struct Judgement: Equatable {
    struct Moment: Equatable {
        let save: Int
        /// Changes that had to wait come due with time.
        let hour: Int
    }

    let basis: QueryBasis
    let moment: Moment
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
        at query: MovieQuery, filters: String, feeds: [FeedSettings], moment: Judgement.Moment, last: Judgement?,
        in store: StoreReader
    ) throws {
        let readiness = try Readiness(of: ListRequest(query), feeds: feeds, in: store)
        grounds = readiness.grounds.map(\.name)
        let basis = QueryBasis(filters: filters, feeds: readiness.feeds.compactMap(\.stored), grounds: grounds)
        judgement = Judgement(basis: basis, moment: moment)
        failure = readiness.obstacle?.failure
        if case .unsettled = readiness.obstacle { return }
        guard judgement != last else { return }
        var followed = query
        // Which few a random order picks is no news.
        followed.limit = min(query.sort == .random ? .max : query.limit, SavedQuery.mostFollowed + 1)
        do {
            let members = try store.members(of: followed)
            let isFollowed = members.ids.count <= SavedQuery.mostFollowed
            roll = QueryRoll(of: query, members: members, basis: isFollowed ? basis : nil, isAnswer: failure == nil)
        } catch let refusal as Failure where [.notReady, .notFound, .ambiguousID].contains(refusal.code) {
            failure = failure ?? refusal
        }
    }
}
