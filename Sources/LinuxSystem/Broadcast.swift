import Synchronization

/// A wake-up for any number of tasks. It counts, so none is missed, and a burst of them wakes a task once.
package final class Broadcast: Sendable {
    private struct State {
        var generation: Int = 0
        var nextTicket: Int = 0
        var waiters: [Int: CheckedContinuation<Void, Never>] = [:]
    }

    private let state: Mutex<State> = Mutex(State())

    package init() {}

    /// Read this before looking at the condition that you wait for.
    package var generation: Int { state.withLock { $0.generation } }

    package func post() {
        let waiters = state.withLock { state in
            defer { state.waiters.removeAll() }
            state.generation += 1
            return Array(state.waiters.values)
        }
        for waiter in waiters { waiter.resume() }
    }

    /// Returns once there has been a post since `generation` was read.
    package func wait(after generation: Int) async throws {
        let ticket = state.withLock { state in
            state.nextTicket += 1
            return state.nextTicket
        }
        await withTaskCancellationHandler {
            await withCheckedContinuation { continuation in
                let isWaiting = state.withLock { state in
                    guard state.generation == generation, !Task.isCancelled else { return false }
                    state.waiters[ticket] = continuation
                    return true
                }
                if !isWaiting { continuation.resume() }
            }
        } onCancel: {
            state.withLock { $0.waiters.removeValue(forKey: ticket) }?.resume()
        }
        try Task.checkCancellation()
    }

    /// Returns once `condition` holds, looking again after each post.
    package nonisolated(nonsending) func wait(until condition: () -> Bool) async throws {
        while case let seen = generation, !condition() { try await wait(after: seen) }
    }
}

/// Runs both, cancels the other when one ends, and returns the first result once both have stopped.
package func race<Result: Sendable>(
    _ first: @escaping @Sendable () async throws -> Result,
    against second: @escaping @Sendable () async throws -> Result
) async throws -> Result {
    try await withThrowingTaskGroup { group in
        group.addTask(operation: first)
        group.addTask(operation: second)
        defer { group.cancelAll() }
        guard let result = try await group.next() else { throw CancellationError() }
        return result
    }
}
