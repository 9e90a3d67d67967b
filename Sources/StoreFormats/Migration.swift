import SQLite

/// The step from one format to the next. It is one transaction, so after a kill or a full disk it has not begun.
///
/// What a released one makes must never change. So this module knows neither the model nor the store, and has its own
/// copy of each encoding that a migration reads or writes.
package struct Migration: Sendable {
    /// The format of a store is the number of these that it has had.
    package static let all: [Migration] = [Format1.migration, Format2.migration, Format3.migration]

    package let name: String
    /// The free bytes that it needs, given the size of the store.
    package var room: @Sendable (_ storeBytes: Int) -> Int = { _ in 0 }
    package let perform: @Sendable (_ connection: Connection, _ advance: (_ fraction: Double) -> Void) throws -> Void
}
