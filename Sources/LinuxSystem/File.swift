import CLinux
import Encodings
import Glibc
import MovieModel

/// An open descriptor, closed with the last reference.
package final class File: Sendable {
    package let descriptor: Int32
    package let path: String

    package init(owning descriptor: Int32, path: String) {
        self.descriptor = descriptor
        self.path = path
    }

    deinit { close(descriptor) }

    /// Opens a regular file. A pipe or a device could block or never end, so it is refused.
    package convenience init(reading path: String) throws {
        try self.init(path, flags: O_RDONLY | O_NONBLOCK, verb: "read")
        guard try status().st_mode & S_IFMT == S_IFREG else {
            throw Failure(.fileUnreadable, "\(path) is not a regular file", hint: "Give the path of a file.")
        }
    }

    /// Opens a file to add to its end, creating it if need be.
    package convenience init(appending path: String, mode: mode_t = 0o644) throws {
        try self.init(path, flags: O_RDWR | O_CREAT | O_APPEND, mode: mode, verb: "write")
    }

    private convenience init(_ path: String, flags: Int32, mode: mode_t = 0, verb: String) throws {
        let descriptor = open(path, flags | O_CLOEXEC, mode)
        guard descriptor >= 0 else { throw Failure.system("cannot \(verb) \(path)") }
        self.init(owning: descriptor, path: path)
    }

    /// A file with no name, which the kernel frees however the process ends.
    package static func temporary(in folder: String) throws -> File {
        let file = try File(appending: "\(folder)/scratch-\(UInt64.random(in: 0 ... .max))", mode: 0o600)
        try FileSystem.remove(file.path)
        return file
    }

    package func size() throws -> Int { try status().st_size }

    /// Returns the number of bytes read, which is zero at the end.
    package func read(into buffer: UnsafeMutableBufferPointer<UInt8>, at offset: Int) throws -> Int {
        while true {
            let count = pread(descriptor, buffer.baseAddress, buffer.count, offset)
            if count >= 0 { return count }
            guard errno == EINTR else { throw Failure.system("cannot read \(path)") }
        }
    }

    package func read(upTo limit: Int, at offset: Int = 0) throws -> [UInt8] {
        try [UInt8](unsafeUninitializedCapacity: limit) { buffer, count in
            count = try read(into: UnsafeMutableBufferPointer(rebasing: buffer[..<limit]), at: offset)
        }
    }

    package func forEachChunk(_ body: (Bytes) throws -> Void) throws {
        let buffer = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: 128 << 10)
        defer { buffer.deallocate() }
        var offset = 0
        while case let count = try read(into: buffer, at: offset), count > 0 {
            try body(Bytes(buffer).slice(0, count))
            offset += count
        }
    }

    package func write(_ bytes: Bytes) throws {
        guard Self.write(bytes, to: descriptor) else { throw Failure.system("cannot write \(path)") }
    }

    /// Writes all of `bytes`, or returns false with `errno` set.
    package static func write(_ bytes: Bytes, to descriptor: Int32) -> Bool {
        var rest = bytes
        while !rest.isEmpty {
            let count = Glibc.write(descriptor, rest.baseAddress, rest.count)
            guard count >= 0 || errno == EINTR else { return false }
            rest = rest.slice(from: max(0, count))
        }
        return true
    }

    /// Whatever the umask.
    package func setMode(_ mode: mode_t) throws {
        guard fchmod(descriptor, mode) == 0 else { throw Failure.system("cannot set the permissions of \(path)") }
    }

    package func synchronize() throws {
        guard fsync(descriptor) == 0 else { throw Failure.system("cannot write \(path)") }
    }

    /// Cuts off what lies beyond `size`.
    package func truncate(to size: Int) throws {
        guard ftruncate(descriptor, size) == 0 else { throw Failure.system("cannot write \(path)") }
    }

    /// Makes the names in a folder outlast a power cut.
    package static func synchronize(folder: String) throws {
        try File(folder, flags: O_RDONLY | O_DIRECTORY, verb: "open").synchronize()
    }

    /// Has the disk start on what was written, without waiting, so that a later sync finds less to do.
    package func startWritingBack() { start_writing_back(descriptor) }

    /// Takes a lock that lasts until the file is closed; false if another process has it.
    package func lock() -> Bool { flock(descriptor, LOCK_EX | LOCK_NB) == 0 }

    /// Waits for a lock on a folder, which lasts until the result is closed.
    package static func locking(folder: String) throws -> File {
        let file = try File(folder, flags: O_RDONLY | O_DIRECTORY, verb: "open")
        while flock(file.descriptor, LOCK_EX) != 0 {
            guard errno == EINTR else { throw Failure.system("cannot lock \(folder)") }
        }
        return file
    }

    private func status() throws -> stat {
        var status = stat()
        guard fstat(descriptor, &status) == 0 else { throw Failure.system("cannot read \(path)") }
        return status
    }
}

extension Failure {
    /// The failure of the system call that has just set `errno`.
    package static func system(_ action: @autoclosure () -> String, errno number: Int32 = errno) -> Failure {
        let message = "\(action()): \(String(cString: strerror(number)))"
        switch number {
        case ENOSPC, EDQUOT, EFBIG: return .diskFull(message)
        case EACCES, EPERM, EROFS: return Failure(.forbidden, message, hint: "Check its owner and permissions.")
        case ENOENT, ENOTDIR: return Failure(.fileUnreadable, message, hint: "Check the path.")
        default: return Failure(.system, message)
        }
    }
}
