import Synchronization

/// The daemon's own reads that are under way. Each keeps the WAL from being emptied for as long as it lasts.
final class OpenReads: Sendable {
    enum Purpose: String {
        case query = "a query"
        case sql = "a caller's SQL"
        case backup = "a backup"
        case check = "the check of the store's pages"
    }

    private struct State {
        var lastTicket: Int = 0
        var reads: [Int: (purpose: Purpose, start: ContinuousClock.Instant)] = [:]
    }

    private let state: Mutex<State> = Mutex(State())

    /// That of the oldest read, if it has lasted long enough to be in the writer's way.
    var slowest: Purpose? {
        let oldest = state.withLock { $0.reads.values.min { $0.start < $1.start } }
        return oldest.flatMap { .now - $0.start > .milliseconds(100) ? $0.purpose : nil }
    }

    func during<Result>(_ purpose: Purpose, _ body: () throws -> Result) rethrows -> Result {
        let ticket = state.withLock { state in
            state.lastTicket += 1
            state.reads[state.lastTicket] = (purpose, .now)
            return state.lastTicket
        }
        defer { state.withLock { $0.reads[ticket] = nil } }
        return try body()
    }
}
