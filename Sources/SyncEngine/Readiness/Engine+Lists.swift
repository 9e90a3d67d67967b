import MovieModel
import Queries

extension Engine {
    /// Most runs write for less than this, and their readers then see no error.
    private static var longestWait: Duration { .seconds(3) }

    /// Runs `body` on one snapshot in which the list can be relied on, if it has to be, or throws `notReady`.
    package func read<Result: Sendable>(
        _ request: ListRequest, in context: MainContext, _ body: @Sendable (StoreReader) throws -> Result
    ) async throws -> Result {
        let end = ContinuousClock.now + Self.longestWait
        while true {
            let answer = try await context.read { store in
                try store.snapshot { () -> Swift.Result<Result, Failure> in
                    guard let obstacle = try obstacle(to: request, in: store) else { return .success(try body(store)) }
                    guard case .unsettled(let failure) = obstacle else { throw obstacle.failure }
                    return .failure(failure)
                }
            }
            guard case .failure = answer, context.isWriterBusy, .now < end else { return try answer.get() }
            try await Task.sleep(for: .milliseconds(50))
        }
    }

    /// Throws unless the list can be relied on, if it has to be. Call it in the snapshot that gives the list.
    package func requireReady(_ request: ListRequest, in store: StoreReader) throws {
        if let obstacle = try obstacle(to: request, in: store) { throw obstacle.failure }
    }

    /// For a list that is answered as it stands: why it may offer films that it is meant to leave out.
    package func warnings(for request: ListRequest, in store: StoreReader) throws -> [String] {
        let leavesOut = request.query.condition.excluding.contains { $0.profile != nil || $0.feed != nil }
        guard !request.mustBeSettled else { return [] }
        if let backlogWarning { return [backlogWarning] }
        guard leavesOut else { return [] }
        let grounds = try Readiness(of: request, feeds: configuration.feeds, in: store).grounds
        return grounds.filter { $0.state.stage != .imported || $0.state.imported.isPartWay }.prefix(1).map {
            "The feed \($0.name) has yet to finish an import, so the list may have films that it should leave out."
        }
    }

    private func obstacle(to request: ListRequest, in store: StoreReader) throws -> Readiness.Obstacle? {
        guard request.mustBeSettled else { return nil }
        if backlogWarning != nil, !request.aspects.isDisjoint(with: Aspect.personal) {
            return .unsettled(Readiness.incomplete("the store has yet to take what was just written"))
        }
        return try Readiness(of: request, feeds: configuration.feeds, in: store).obstacle
    }
}
