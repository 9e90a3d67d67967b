import Encodings
import LinuxSystem
import MovieModel
import SQLite
import StoreFormats

extension Migration {
    /// A new store goes through every migration too, but has nothing to say about that.
    func apply(to connection: Connection, at path: String, as format: Int, isUpgrade: Bool) throws {
        let progress = MigrationProgress(purpose: "migrating the store to format \(format)")
        let started = ContinuousClock.now
        if isUpgrade {
            try requireRoom(at: path, for: format)
            Log().info("\(progress.purpose): \(name)")
            progress.tellSystemd()
            // One statement can take minutes, and systemd must hear of it meanwhile.
            connection.onProgress {
                progress.reportIfDue()
                return false
            }
        }
        defer { connection.onProgress { false } }
        do {
            try connection.transaction(writing: true) {
                try perform(connection, progress.advance)
                try connection.execute(
                    "PRAGMA application_id = \(Schema.applicationID); PRAGMA user_version = \(format)")
            }
        } catch let failure as Failure where failure.code == .diskFull {
            // The WAL holds the undone work, and with it the last of the disk. Failing to free that changes nothing.
            _ = try? connection.truncateWAL()
            throw Failure(.diskFull, "the disk filled up while \(progress.purpose)", hint: Self.roomHint)
        }
        if isUpgrade { Log().info("the store has format \(format), after \((.now - started).seconds.asTimeSpan)") }
    }

    private static let roomHint: String = "The store is as it was. Free some space, and start moviesync again."

    private func requireRoom(at path: String, for format: Int) throws {
        let needed = room(FileSystem.size(path))
        guard let free = FileSystem.freeSpace(at: path), free < needed else { return }
        let message = "format \(format) needs \(needed.asByteSize) of free disk, and there is \(free.asByteSize)"
        throw Failure(.diskFull, message, hint: Self.roomHint)
    }
}

/// A migration under way. It tells the journal how far it is, and asks systemd for more time to start.
final class MigrationProgress {
    private static var interval: Duration { .seconds(5) }
    /// Long enough for a commit on a slow disk, during which nothing can be sent.
    private static var timeAskedFor: Duration { .seconds(300) }

    let purpose: String
    private var fraction: Double = 0
    private var lastReport: ContinuousClock.Instant = .now

    init(purpose: String) { self.purpose = purpose }

    func advance(to fraction: Double) {
        self.fraction = fraction
        reportIfDue()
    }

    func reportIfDue() {
        guard .now - lastReport >= Self.interval else { return }
        lastReport = .now
        Log().info(line)
        tellSystemd()
    }

    func tellSystemd() { Systemd.extendStart(by: Self.timeAskedFor, status: line) }

    private var line: String { "\(purpose): \(Int(fraction * 100))%" }
}
