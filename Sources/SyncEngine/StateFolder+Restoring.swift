import Configuration
import LinuxSystem

extension StateFolder {
    /// Puts a backup that waits in the store's place, which must not be open. After a crash it goes on where it was.
    func takeRestored() throws {
        guard FileSystem.exists(restored.path) else { return }
        if FileSystem.exists(restored.store) {
            try setStoreAside()
            try FileSystem.move(restored.store, to: store)
        }
        // What was written since the backup stays.
        var backup = NoteFile(path: restored.notes)
        var own = NoteFile(path: notes)
        let known = Set(try own.read().map(\.id))
        try own.append(backup.read().filter { !known.contains($0.id) })
        for secret in [\StateFolder.portToken, \.profileKeys] where FileSystem.exists(restored[keyPath: secret]) {
            try FileSystem.move(restored[keyPath: secret], to: self[keyPath: secret])
        }
        try FileSystem.remove(StoreLoss.marker(in: path))
        try FileSystem.remove(restored.path)
        try File.synchronize(folder: path)
        Log().info("restored the store from a backup")
    }

    /// SQLite would apply the old WAL to the new store.
    private func setStoreAside() throws {
        let earlier = "\(store).before-restore"
        if FileSystem.exists(store) { try FileSystem.remove("\(earlier)-wal") }
        for suffix in ["", "-wal"] where FileSystem.exists(store + suffix) {
            try FileSystem.move(store + suffix, to: earlier + suffix)
        }
        try FileSystem.remove("\(store)-shm")
    }
}
