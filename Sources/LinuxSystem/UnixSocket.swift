import Glibc
import MovieModel

/// The socket on which the daemon listens: the one that systemd passed in, or else its own.
package final class ListeningSocket: Sendable {
    package let file: File
    private let isOwn: Bool

    package init(path: String) throws {
        if let passed = Systemd.passedSocket {
            file = File(owning: passed, path: UnixSocket.path(of: passed) ?? path)
            isOwn = false
        } else {
            file = try Self.bind(to: path)
            isOwn = true
        }
        _ = fcntl(file.descriptor, F_SETFL, O_NONBLOCK)
    }

    /// Nil unless it belongs to systemd.
    package var passedDescriptor: Int32? { isOwn ? nil : file.descriptor }

    /// Takes the socket's name away, unless it belongs to systemd.
    package func unlink() {
        if isOwn { Glibc.unlink(file.path) }
    }

    private static func bind(to path: String) throws -> File {
        try FileSystem.makeFolder(path.parentFolder)
        if let existing = FileSystem.status(path) {
            guard existing.st_mode & S_IFMT == S_IFSOCK, try UnixSocket.connectionError(to: path) == ECONNREFUSED else {
                throw Failure(.busy, "\(path) is in use", hint: "Stop what uses it, or choose another with --socket.")
            }
            try FileSystem.remove(path)
        }
        let file = try UnixSocket.make(path)
        // Anyone may connect, and the peer's credentials decide what it is given.
        guard try UnixSocket.withAddress(path, { Glibc.bind(file.descriptor, $0, $1) }) == 0,
            chmod(path, 0o666) == 0, listen(file.descriptor, SOMAXCONN) == 0
        else { throw Failure.system("cannot listen on \(path)") }
        return file
    }
}

package enum UnixSocket {
    package static func hasHungUp(_ descriptor: Int32) -> Bool {
        var events = pollfd(fd: descriptor, events: 0, revents: 0)
        return poll(&events, 1, 0) > 0
    }

    /// Ends the conversation and leaves the descriptor for its owner to close.
    package static func hangUp(_ descriptor: Int32) { shutdown(descriptor, Int32(SHUT_RDWR)) }

    /// The `errno` of an attempt to connect, or zero.
    package static func connectionError(to path: String) throws -> Int32 {
        let file = try make(path)
        return try withAddress(path) { connect(file.descriptor, $0, $1) == 0 ? 0 : errno }
    }

    package static func make(_ path: String) throws -> File {
        let descriptor = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        guard descriptor >= 0 else { throw Failure.system("cannot make a socket") }
        return File(owning: descriptor, path: path)
    }

    package static func withAddress(_ path: String, _ body: (UnsafePointer<sockaddr>, socklen_t) -> Int32) throws
        -> Int32
    {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        guard path.utf8.count < MemoryLayout.size(ofValue: address.sun_path) else {
            throw Failure(.usage, "\(path) is too long for a socket", hint: "Choose a path of at most 107 bytes.")
        }
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
        return withUnsafePointer(to: address) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { body($0, socklen_t(MemoryLayout<sockaddr_un>.size)) }
        }
    }

    fileprivate static func path(of descriptor: Int32) -> String? {
        var address = sockaddr_un()
        var length = socklen_t(MemoryLayout<sockaddr_un>.size)
        let result = withUnsafeMutablePointer(to: &address) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { getsockname(descriptor, $0, &length) }
        }
        guard result == 0 else { return nil }
        return withUnsafeBytes(of: address.sun_path) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
    }
}
