import FeedFetching

/// What all work on feeds shares.
struct Services: Sendable {
    let importer: BackgroundImporter
    let clock: any DaemonClock
    let spoolFolder: String
    let embargoes: Embargoes = Embargoes()

    func spool(of feed: String) -> Spool { Spool(folder: "\(spoolFolder)/\(feed)") }
}
