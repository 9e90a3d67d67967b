import SQLite

/// How long a daemon has had the store open, over all its lives.
///
/// History is kept by this and not by the time of day, so no wrong clock can make it look old.
package struct StoreAge {
    private let ageAtOpening: Int
    private let opened: Duration
    private let uptime: () -> Duration

    /// `uptime` reads a monotonic clock.
    init(_ connection: Connection, uptime: @escaping () -> Duration) throws {
        ageAtOpening = try connection.integer("SELECT age FROM totals") ?? 0
        opened = uptime()
        self.uptime = uptime
    }

    package var seconds: Int { ageAtOpening + Int((uptime() - opened).components.seconds) }
}
