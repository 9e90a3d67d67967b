import Encodings
import LinuxSystem
import MovieModel
import Queries

/// A read-only connection, and the thread that blocks on it.
actor ReadingThread {
    private let executor: ThreadExecutor
    private let store: StoreReader
    private let watch: StoreWatch

    init(name: String, priority: ThreadExecutor.Priority = .normal, path: String, watch: StoreWatch) throws {
        executor = ThreadExecutor(name: name, priority: priority)
        store = try StoreReader(path: path)
        self.watch = watch
    }

    nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// A read that is still under way at its deadline fails with the code `timeout`.
    func read<Result: Sendable>(
        for purpose: OpenReads.Purpose = .query, by deadline: Deadline? = nil,
        _ body: @Sendable (StoreReader) throws -> Result
    ) throws -> Result {
        do {
            try Task.checkCancellation()
            if deadline?.hasPassed == true { throw CancellationError() }
            return try watch.reading(for: purpose) { try store.stopping(at: deadline?.end) { try body(store) } }
        } catch is CancellationError where !Task.isCancelled {
            throw deadline?.failure ?? Failure(CancellationError())
        }
    }
}

/// How long a query may take, with its wait for a connection.
struct Deadline {
    let end: ContinuousClock.Instant
    private let limit: Duration

    init(after limit: Duration) {
        end = .now + limit
        self.limit = limit
    }

    var hasPassed: Bool { .now > end }

    var failure: Failure {
        Failure(
            .timeout, "the query took longer than query-timeout (\(limit.seconds.asTimeSpan))",
            hint: "Add a filter that few movies pass, sort by votes, or raise query-timeout in [daemon].")
    }
}
