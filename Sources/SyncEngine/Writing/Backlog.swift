import LinuxSystem
import Synchronization

/// Knows whether there are notes that are on the disk and not yet in the store, whose writer may be in a long step.
final class Backlog: Sendable {
    /// Readers wait so long for a note, which covers a batch. Beyond it they are answered, and told.
    private static var patience: Duration { .seconds(1) }

    private let since: Mutex<ContinuousClock.Instant?> = Mutex(nil)
    private let changed: Broadcast = Broadcast()

    var isEmpty: Bool { since.withLock { $0 == nil } }

    func set(isEmpty: Bool) {
        since.withLock { $0 = isEmpty ? nil : $0 ?? .now }
        changed.post()
    }

    func waitUntil(isEmpty wanted: Bool) async throws { try await changed.wait { isEmpty == wanted } }

    /// Returns once it is empty, or has not been for the time given.
    func waitBriefly(for time: Duration = patience) async throws {
        guard let end = since.withLock({ $0 }).map({ $0 + time }), end > .now else { return }
        try await race {
            try await self.waitUntil(isEmpty: true)
        } against: {
            try await Task.sleep(until: end)
        }
    }
}
