import LinuxSystem
import Synchronization

/// The open connections. When they run short, it makes room, so that nobody can lock others out by holding them.
final class ConnectionTable: Sendable {
    private struct Entry {
        /// Its user on the socket, and its address on the port.
        let peer: Int?
        /// When it opened or last finished a request; a client that dribbles its request does not move this.
        var since: ContinuousClock.Instant = .now
        var exchange: Exchange?
    }

    let limit: Int
    private let peer: @Sendable (_ descriptor: Int32) -> Int?

    /// By descriptor. An entry goes before libmicrohttpd closes its descriptor, so none is ever stale.
    private let state: Mutex<(entries: [Int32: Entry], isClosing: Bool)> = Mutex(([:], false))

    init(limit: Int, peer: @escaping @Sendable (Int32) -> Int?) {
        self.limit = limit
        self.peer = peer
    }

    func opened(_ descriptor: Int32) {
        state.withLock { state in
            if state.entries.count >= limit, let victim = Self.victim(among: state.entries) {
                UnixSocket.hangUp(victim)
                state.entries.removeValue(forKey: victim)?.exchange?.close()
            }
            state.entries[descriptor] = Entry(peer: peer(descriptor))
        }
    }

    func closed(_ descriptor: Int32) { state.withLock { $0.entries[descriptor] = nil } }

    /// Notes what a connection is busy with, or with nil that it is idle. Returns false if it may not go on.
    @discardableResult
    func set(_ exchange: Exchange?, on descriptor: Int32) -> Bool {
        state.withLock { state in
            guard !state.isClosing, let peer = state.entries[descriptor].map(\.peer) else { return false }
            state.entries[descriptor] = Entry(peer: peer, exchange: exchange)
            return true
        }
    }

    /// A suspended connection does not notice by itself that its client has gone.
    func closeAbandoned() {
        state.withLock { state in
            for (descriptor, entry) in state.entries where entry.exchange != nil && UnixSocket.hasHungUp(descriptor) {
                entry.exchange?.close()
            }
        }
    }

    /// libmicrohttpd aborts the process if it is stopped with a connection suspended.
    func closeAll() {
        state.withLock { state in
            state.isClosing = true
            for entry in state.entries.values { entry.exchange?.close() }
        }
    }

    /// Of the peer with the most connections: the longest idle, else one whose client has gone, else the oldest.
    private static func victim(among entries: [Int32: Entry]) -> Int32? {
        let greediest = Dictionary(grouping: entries, by: \.value.peer).values.max { $0.count < $1.count } ?? []
        let oldestFirst = greediest.sorted { $0.value.since < $1.value.since }
        // A connection that has only just opened has had no time to ask.
        let idle = oldestFirst.dropLast(16).first { $0.value.exchange == nil }
        return (idle ?? oldestFirst.first { UnixSocket.hasHungUp($0.key) } ?? oldestFirst.first)?.key
    }
}
