import LinuxSystem
import Queries
import Synchronization

/// Where live queries fetch again, one at a time. While the writer is at work it rests between them.
///
/// So however many watchers there are, and however slow their queries, they take a small share of one core.
final class RefetchLane: Sendable {
    /// The rest after a fetch, as a multiple of the time that it took.
    private static let restFactor: Int = 15

    private let thread: Pool<ReadingThread>
    private let isWriterBusy: @Sendable () -> Bool
    private let restsUntil: Mutex<ContinuousClock.Instant> = Mutex(.now)

    init(_ thread: ReadingThread, isWriterBusy: @escaping @Sendable () -> Bool) {
        self.thread = Pool([thread])
        self.isWriterBusy = isWriterBusy
    }

    /// `limit` does not count the wait. Returns the time that the read took, too.
    func read<Result: Sendable>(within limit: Duration, _ body: @Sendable (StoreReader) throws -> Result) async throws
        -> (result: Result, time: Duration)
    {
        try await thread.borrow { thread in
            while case let rest = restsUntil.withLock({ $0 }) - .now, rest > .zero, isWriterBusy() {
                try await Task.sleep(for: min(rest, .milliseconds(100)))
            }
            let start = ContinuousClock.now
            defer { restsUntil.withLock { $0 = .now + (.now - start) * Self.restFactor } }
            let result = try await thread.read(by: Deadline(after: limit), body)
            return (result, .now - start)
        }
    }
}
