import Encodings
import FoundationEssentials
import LinuxSystem

/// Hands out the events' ids. It keeps the highest beside the store, so that a restored backup uses none again.
package final class EventCounter {
    private struct Note: Codable {
        let id: Int
        let inode: Int
    }

    private let path: String
    private let inode: Int
    private var highest: Int

    /// A store is `known` if it should have a counter already, being neither new nor of an older format.
    init(besideStore store: String, lastID: Int, isKnown: Bool) {
        path = "\(store.parentFolder)/last-event"
        inode = Int(truncatingIfNeeded: FileSystem.status(store)?.st_ino ?? 0)
        let kept = (try? File(reading: path).read(upTo: 200)).flatMap { Note(storedText: $0) }
        highest = max(lastID, kept?.id ?? 0)
        guard kept?.inode != inode else { return }
        // The store has come from elsewhere, and how far it had got there is unknown. No store has had an event every second.
        if isKnown || kept != nil { highest = max(highest, Int(Date.now.timeIntervalSince1970)) }
        // On a full disk the daemon has to start all the same, and the next start merely skips more ids.
        try? save()
    }

    /// After a loss it leaves one id out, so that no client's id looks like the one before the first that is kept.
    package func next(after lastID: Int) throws -> Int {
        highest = lastID >= highest ? lastID + 1 : highest + 2
        try save()
        return highest
    }

    private func save() throws { try FileSystem.replace(path, with: Note(id: highest, inode: inode).storedText) }
}
