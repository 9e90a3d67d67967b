import Catalogue
import Configuration
import Encodings
import LinuxSystem
import MovieModel

/// A backup of either sort in a folder of its own, with all of it checked.
package struct UnpackedBackup {
    /// Ready to be moved to where the daemon takes it from.
    package let state: StateFolder
    /// Each with the place that it is meant for. None for a backup of only the store.
    package private(set) var configurationFiles: [(source: String, target: String)] = []

    private let folder: String

    /// `configuration` is the main file of the daemon that it is for, which need not be where the backup's was.
    package init(_ path: String, in folder: String, for configuration: String) throws {
        self.folder = folder
        state = StateFolder("\(folder)/\(WholeBackup.state.path)")
        try FileSystem.makeFolder(state.path, mode: 0o700)
        do {
            let file = try File(reading: path)
            if try file.read(upTo: 16).starts(with: "SQLite format 3".utf8) {
                try FileSystem.replace(state.store, mode: 0o600) { try file.forEachChunk($0.write) }
            } else {
                try adoptConfiguration(of: unpack(file), at: configuration)
            }
            try checkStore()
        } catch let failure as Failure {
            throw failure.located(at: path)
        }
    }

    private func unpack(_ file: File) throws -> WholeBackup.Manifest {
        let tar = try TarReader(file)
        var digests: [String: String] = [:]
        while let member = try tar.nextName() {
            let name = String(member.trimmingPrefix("./"))
            guard
                !name.split(separator: "/", omittingEmptySubsequences: false).contains(where: {
                    $0.isEmpty || $0 == ".."
                })
            else {
                throw Failure.damagedBackup("it has the file \(name.quoted())")
            }
            try FileSystem.makeFolder("\(folder)/\(name)".parentFolder, mode: 0o700)
            try FileSystem.replace("\(folder)/\(name)", mode: 0o600) { digests[name] = try tar.copy(to: $0) }
        }
        guard digests.removeValue(forKey: WholeBackup.Manifest.name) != nil,
            let manifest = WholeBackup.Manifest(
                storedText: try FileSystem.contents(of: "\(folder)/\(WholeBackup.Manifest.name)"))
        else { throw Failure.damagedBackup("its end is missing") }
        let names = Set(digests.keys).union(manifest.digests.keys).sorted()
        if let name = names.first(where: { digests[$0] != manifest.digests[$0] }) {
            throw Failure.damagedBackup("\(name.quoted()) is not as it was written")
        }
        return manifest
    }

    private mutating func adoptConfiguration(of manifest: WholeBackup.Manifest, at configuration: String) throws {
        let prefix = "\(WholeBackup.configurationFolder)/"
        let main = "\(folder)/\(prefix)\(manifest.configuration.fileName)"
        let oldFolder = manifest.configuration.parentFolder
        for name in manifest.digests.keys.sorted() where name.hasPrefix(prefix) {
            let source = "\(folder)/\(name)"
            if source == main || source.hasSuffix(".conf") {
                try relocatePaths(in: source, from: oldFolder, to: configuration.parentFolder)
            }
            let target =
                source == main ? configuration : "\(configuration.parentFolder)/\(name.dropFirst(prefix.count))"
            configurationFiles.append((source, target))
        }
        try FileSystem.makeFolder(main.parentFolder, mode: 0o700)
        if !FileSystem.exists(main) {
            try FileSystem.replace(main, with: "")
            configurationFiles.append((main, configuration))
        }
        _ = try Configuration(loading: main)
    }

    /// A drop-in names the copy of its feed's file by its whole path.
    private func relocatePaths(in file: String, from old: String, to new: String) throws {
        let text = String(decoding: try FileSystem.contents(of: file), as: UTF8.self)
        let moved = ["= ", "= \""].reduce(text) { $0.replacing("\($1)\(old)/", with: "\($1)\(new)/") }
        if moved != text { try FileSystem.replace(file, mode: 0o600) { try moved.withBytes($0.write) } }
    }

    private func checkStore() throws {
        do {
            try StoreFile.check(backupAt: state.store)
        } catch let failure as Failure where [.storeRefused, .sql, .store].contains(failure.code) {
            throw Failure.damagedBackup(failure.message)
        }
    }
}
