import LinuxSystem
import SyncAPI
import Synchronization

/// How the port stands. Whoever serves it says so here, after each reload.
package final class PortState: Sendable {
    private struct State {
        var status: PortStatus?
        /// The reload that `status` follows from; nil while nobody serves the port.
        var reload: Int?
    }

    private let state: Mutex<State> = Mutex(State())
    private let changed: Broadcast = Broadcast()

    package var status: PortStatus? { state.withLock { $0.status } }

    package func set(_ status: PortStatus?, asOf reload: Int?) {
        state.withLock { $0 = State(status: status, reload: reload) }
        changed.post()
    }

    package func wait(for reload: Int) async throws {
        try await changed.wait { state.withLock { $0.reload ?? .max } >= reload }
    }
}
