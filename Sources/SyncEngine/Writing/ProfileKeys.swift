import Encodings
import FeedFetching
import LinuxSystem
import MovieModel
import Signing
import Synchronization

/// The keys with which people write over the port. Only their hashes are kept, in a file that counts among the secrets.
package final class ProfileKeys: Sendable {

    private let path: String
    /// By profile.
    private let hashes: Mutex<[String: String]>

    /// A damaged file admits nobody, and the next key replaces it.
    init(path: String) throws {
        self.path = path
        let stored = FileSystem.exists(path) ? try FileSystem.contents(of: path) : []
        hashes = Mutex([String: String](storedText: stored) ?? [:])
    }

    package func hasKey(_ profile: String) -> Bool { hashes.withLock { $0[profile] != nil } }

    package func owner(of key: [UInt8]) -> String? {
        guard let hash = Self.hash(of: key) else { return nil }
        return hashes.withLock { $0.first { $1 == hash }?.key }
    }

    /// The profile's earlier key ends with it.
    package func issue(for profile: String) throws -> String {
        let key = Secrets.newToken()
        guard let hash = Self.hash(of: Array(key.utf8)) else { throw Failure(.system, "OpenSSL cannot hash a key") }
        try set(hash, for: profile)
        return key
    }

    package func revoke(for profile: String) throws { try set(nil, for: profile) }

    private func set(_ hash: String?, for profile: String) throws {
        try hashes.withLock { hashes in
            var changed = hashes
            changed[profile] = hash
            try FileSystem.replace(path, mode: 0o600) { try changed.storedText.withBytes($0.write) }
            try File.synchronize(folder: path.parentFolder)
            hashes = changed
        }
    }

    /// A key is 128 random bits, so it needs neither salt nor a slow hash.
    private static func hash(of key: [UInt8]) -> String? {
        SecretKey(key).signature(of: "profile".utf8)?.withUnsafeBufferPointer(\.hexadecimal)
    }
}
