import FeedFetching
import LinuxSystem

/// What all work on feeds shares.
struct Services: Sendable {
    let importer: BackgroundImporter
    let clock: any DaemonClock
    let spoolFolder: String
    /// Reads the saved queries' members, and the events that are to be sent.
    let eventReader: ReadingThread
    /// Posted when there may be new events.
    let didAddEvents: Broadcast = Broadcast()
    let embargoes: Embargoes = Embargoes()

    func spool(of feed: String) -> Spool { Spool(folder: "\(spoolFolder)/\(feed)") }
}
