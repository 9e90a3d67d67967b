import Configuration
import Encodings
import FeedFetching
import LinuxSystem
import MovieModel

enum PortToken {
    /// The token that the configuration asks for; nil if it wants none.
    static func read(_ configuration: Configuration, stateFolder: String) throws -> String? {
        switch configuration.daemon.listenToken {
        case .notNeeded: nil
        case .given(let template):
            try Secrets.filling(template, folder: Configuration.secretsFolder(beside: configuration.path))
        case .own: try own(at: StateFolder(stateFolder).portToken)
        }
    }

    /// It is kept outside the store, so that no backup has it and no restore changes it.
    private static func own(at path: String) throws -> String {
        if FileSystem.exists(path) {
            let kept = try File(reading: path).read(upTo: 1024).withUnsafeBufferPointer(\.trimmed.string)
            if !kept.isEmpty { return kept }
        }
        let token = Secrets.newToken()
        try FileSystem.replace(path, mode: 0o600) { try "\(token)\n".withBytes($0.write) }
        return token
    }
}
