import LinuxSystem
import Synchronization

/// Lends each of a few things to one task at a time, in the order in which they asked.
final class Pool<Element: Sendable>: Sendable {
    private struct State {
        var idle: [Element]
        var queue: [Waiter] = []
    }

    private final class Waiter: Sendable {
        let granted: Broadcast = Broadcast()
        /// Set under the pool's lock, when the waiter leaves the queue.
        let element: Mutex<Element?> = Mutex(nil)
    }

    private let state: Mutex<State>

    init(_ elements: [Element]) { state = Mutex(State(idle: elements)) }

    var waiting: Int { state.withLock { $0.queue.count } }

    nonisolated(nonsending) func borrow<Result>(_ body: (Element) async throws -> Result) async throws -> Result {
        let element = try await take()
        defer { giveBack(element) }
        return try await body(element)
    }

    /// The one used last comes first, since its caches are warm.
    private nonisolated(nonsending) func take() async throws -> Element {
        let waiter = Waiter()
        let idle = state.withLock { state in
            if state.idle.isEmpty { state.queue.append(waiter) }
            return state.idle.popLast()
        }
        if let idle { return idle }
        // The wait ends early only if the task is cancelled, and then it may or may not have been served meanwhile.
        try? await waiter.granted.wait(after: 0)
        state.withLock { $0.queue.removeAll { $0 === waiter } }
        guard let element = waiter.element.withLock({ $0 }) else { throw CancellationError() }
        return element
    }

    /// It goes straight to the longest waiter, so that no newcomer can take it first.
    private func giveBack(_ element: Element) {
        let next: Waiter? = state.withLock { state in
            guard !state.queue.isEmpty else {
                state.idle.append(element)
                return nil
            }
            let waiter = state.queue.removeFirst()
            waiter.element.withLock { $0 = element }
            return waiter
        }
        next?.granted.post()
    }
}
