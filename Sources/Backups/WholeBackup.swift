import Configuration
import Encodings
import LinuxSystem
import MovieModel

/// A tar of the store, of what was written and of the configuration.
package struct WholeBackup {
    /// The last member. A tar has no checksum, and one that is cut between two members looks whole.
    struct Manifest: Codable {
        static var name: String { "manifest.json" }

        /// The main file of the configuration, where it was.
        let configuration: String
        var digests: [String: String] = [:]
    }

    /// The folders within the tar.
    static let state: StateFolder = StateFolder("state")
    static let configurationFolder: String = "config"

    private let state: StateFolder
    private let configuration: String
    private let hasSecrets: Bool

    package init(state: StateFolder, configuration: String, withSecrets: Bool) {
        self.state = state
        self.configuration = configuration
        hasSecrets = withSecrets
    }

    /// `store` is a copy of one snapshot. The notes are read after it, so they are at least as new.
    package func write(with store: File, to output: File) throws {
        let tar = try TarWriter(to: output)
        var manifest = Manifest(configuration: configuration)
        manifest.digests[Self.state.store] = try tar.add(store, as: Self.state.store)
        for (path, name) in try members() where FileSystem.isRegularFile(path) && manifest.digests[name] == nil {
            manifest.digests[name] = try tar.add(File(reading: path), as: name)
        }
        let text = try File.temporary(in: output.path.parentFolder)
        try manifest.storedText.withBytes(text.write)
        _ = try tar.add(text, as: Manifest.name)
        try tar.finish()
    }

    private func members() throws -> [(path: String, name: String)] {
        let own: [KeyPath<StateFolder, String>] = [\.notes] + (hasSecrets ? [\.portToken, \.profileKeys] : [])
        let folder = configuration.parentFolder
        return own.map { (state[keyPath: $0], Self.state[keyPath: $0]) }
            + (try configurationFiles()).map { ($0, Self.configurationFolder + $0.dropFirst(folder.count)) }
    }

    /// The folder may be one that has much else in it, so only what the configuration uses is taken.
    private func configurationFiles() throws -> [String] {
        func paths(in folder: String) throws -> [String] { try FileSystem.names(in: folder).map { "\(folder)/\($0)" } }
        let dropIns = try paths(in: Configuration.dropInFolder(beside: configuration))
        let copies = try dropIns.filter { $0.hasSuffix(".files") && FileSystem.isFolder($0) }.flatMap(paths)
        let secrets = hasSecrets ? try paths(in: Configuration.secretsFolder(beside: configuration)) : []
        // A configuration with a fault is worth a backup all the same.
        let loaded = try? Configuration(loading: configuration)
        let named = (loaded?.feeds ?? []).flatMap { [$0.url, $0.caFile] } + (loaded?.receivers ?? []).map(\.caFile)
        let beside = named.compactMap(\.self).filter {
            $0.hasPrefix("\(configuration.parentFolder)/") && !$0.contains("/../")
        }
        return [configuration] + dropIns + copies + secrets + beside
    }
}

extension Failure {
    static func damagedBackup(_ cause: String) -> Failure {
        Failure(
            .corruptArchive, "this is no whole backup of moviesync: \(cause)",
            hint: "Nothing was replaced. Try another.")
    }
}
