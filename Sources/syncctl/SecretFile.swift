import Configuration
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI

/// A secret beside the configuration, which only root and the daemon can read.
struct SecretFile {
    let path: String
    private let access: DaemonAccess

    init(_ name: String, status: Status) throws {
        guard SecretTemplate("${secret:\(name)}")?.names == [name] else {
            throw Failure(.usage, "\(name.quoted()) is not a secret's name", hint: "Use letters, digits, . _ and -.")
        }
        path = "\(Configuration.secretsFolder(beside: status.configurationPath))/\(name)"
        access = DaemonAccess(status)
        try access.requireControl()
    }

    var exists: Bool { FileSystem.exists(path) }

    func set(_ value: String) throws { try access.write("\(value)\n", to: path) }

}
