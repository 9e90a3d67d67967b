import Encodings
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI

/// Turns changes in the saved queries' members into events, and only ever from a catalogue that has settled.
extension Scheduler {
    /// Whoever ends the last of any work that is under way calls this, so a call in the middle of other work may do nothing.
    func judgeSavedQueries() async {
        await Log().attempt("judge the saved queries") {
            try await judgingTurn.borrow {
                let saved = savedQueries
                try await importer.take(.metadata) { try $0.forgetQueries(except: saved.map(\.name)) }
                judged = judged.filter { name, _ in saved.contains { $0.name == name } }
                queryTroubles = queryTroubles.filter { name, _ in saved.contains { $0.name == name } }
                for query in saved {
                    await Log().attempt("judge the query \(query.name)") {
                        try await checkHealth(of: query, among: saved)
                        try await judge(query, among: saved)
                    }
                }
            }
        }
        services.didAddEvents.post()
    }

    private func checkHealth(of saved: SavedQuery, among all: [SavedQuery]) async throws {
        let request = ListRequest(try saved.resolved(among: all))
        let (failure, grounds) = try await services.eventReader.read {
            [configured = feeds.values.compactMap(\.settings)] store in
            try store.snapshot {
                let readiness = try Readiness(of: request, feeds: configured, in: store)
                // No work brings a feed that is not configured.
                let canCome = request.query.namedFeeds.isSubset(of: configured.map(\.name))
                return (readiness.obstacle?.failure, canCome ? readiness.grounds.map(\.name) : [])
            }
        }
        try await noteHealth(ofQuery: saved.name, failure: failure, restingOn: grounds)
    }

    private func judge(_ saved: SavedQuery, among all: [SavedQuery]) async throws {
        var query = try saved.resolved(among: all)
        // Which few a random order picks is no news.
        query.limit =
            query.sort == .random ? SavedQuery.mostFollowed + 1 : min(query.limit, SavedQuery.mostFollowed + 1)
        guard let basis = basis(of: query, among: all) else { return }
        let mark = Judgement(basis: basis, save: importer.didSave.generation, hour: Int(clock.uptime.seconds) / 3600)
        guard judged[saved.name] != mark, let members = try await members(of: query),
            basis == self.basis(of: query, among: all)
        else { return }

        let isFollowed = members.ids.count <= SavedQuery.mostFollowed
        let isDone = try await importer.take(.metadata) { [now = clock.now] writer in
            try writer.judge(
                isFollowed ? members : members.emptied, ofQuery: saved.name, basis: isFollowed ? basis : "", at: now)
        }
        if isDone { judged[saved.name] = mark }
    }

    /// Nil while the query has no answer, which `syncctl queries` explains.
    private func members(of query: MovieQuery) async throws -> Members? {
        let configured = feeds.values.compactMap(\.settings)
        do {
            return try await services.eventReader.read { store in
                try store.snapshot {
                    try Readiness(of: ListRequest(query), feeds: configured, in: store).obstacle == nil
                        ? store.members(of: query) : nil
                }
            }
        } catch let failure as Failure where [.notReady, .notFound, .ambiguousID].contains(failure.code) {
            return nil
        }
    }

    /// It changes when the query is edited, or a feed comes, goes or is read in another way. Nil unless all is settled.
    private func basis(of query: MovieQuery, among all: [SavedQuery]) -> String? {
        guard !feeds.values.contains(where: \.isChangingCatalogue) else {
            return nil
        }
        let filters = all.filter { query.savedQueries.contains($0.name) }.map(\.json["filters"])
        let imported = feeds.filter { $1.state.stage == .imported }.mapValues { feed -> JSON in
            [
                "reading": feed.state.imported.reading, "watched": feed.settings?.isWatched,
                "adds": feed.settings?.addsMovies,
            ]
        }
        // Each try at a first import is still a part of it.
        let firstTries = feeds.filter { $1.state.stage == .partlyImported }.mapValues(\.lastRun?.id)
        return Digest.of([filters.json, imported.json, firstTries.json].json.text)
    }
}

/// As long as these stay the same, a query need not be judged again. Time counts, since changes that had to wait come due.
struct Judgement: Equatable {
    let basis: String
    let save: Int
    let hour: Int
}
