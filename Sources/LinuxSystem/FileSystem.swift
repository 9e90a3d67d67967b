import Encodings
import Glibc
import MovieModel

package enum FileSystem {
    package static func status(_ path: String) -> stat? {
        var status = stat()
        return stat(path, &status) == 0 ? status : nil
    }

    package static func exists(_ path: String) -> Bool { status(path) != nil }
    package static func isFolder(_ path: String) -> Bool {
        status(path).map { $0.st_mode & S_IFMT == S_IFDIR } ?? false
    }
    package static func isRegularFile(_ path: String) -> Bool {
        status(path).map { $0.st_mode & S_IFMT == S_IFREG } ?? false
    }
    package static func size(_ path: String) -> Int { status(path)?.st_size ?? 0 }

    /// The bytes that an ordinary user can still write on the disk that has `path`; nil if it does not say.
    package static func freeSpace(at path: String) -> Int? {
        var disk = statvfs()
        guard statvfs(path, &disk) == 0, disk.f_blocks > 0 else { return nil }
        return Int(clamping: disk.f_bavail) * Int(disk.f_frsize)
    }

    /// All of a small file.
    package static func contents(of path: String) throws -> [UInt8] {
        let file = try File(reading: path)
        return try file.read(upTo: file.size())
    }

    /// The names in a folder, sorted; none if the folder is missing.
    package static func names(in folder: String) throws -> [String] {
        guard let stream = opendir(folder) else {
            if errno == ENOENT { return [] }
            throw Failure.system("cannot read \(folder)")
        }
        defer { closedir(stream) }
        var names: [String] = []
        while let entry = readdir(stream) {
            let name = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
            names.append(String(cString: name.assumingMemoryBound(to: CChar.self)))
        }
        return names.filter { $0 != "." && $0 != ".." }.sorted()
    }

    /// Makes a folder and any that it is in.
    package static func makeFolder(_ path: String, mode: mode_t = 0o755) throws {
        guard !isFolder(path) else { return }
        if path.parentFolder != path { try makeFolder(path.parentFolder) }
        // Set again, since a strict umask would shut out the daemon or its readers.
        guard mkdir(path, mode) == 0 ? chmod(path, mode) == 0 : errno == EEXIST else {
            throw Failure.system("cannot create \(path)")
        }
    }

    /// Removes a file, or a folder with all in it. A missing one is no error.
    package static func remove(_ path: String) throws {
        if unlink(path) == 0 || errno == ENOENT { return }
        guard errno == EISDIR else { throw Failure.system("cannot remove \(path)") }
        for name in try names(in: path) { try remove("\(path)/\(name)") }
        guard rmdir(path) == 0 else { throw Failure.system("cannot remove \(path)") }
    }

    package static func move(_ source: String, to destination: String) throws {
        guard rename(source, destination) == 0 else { throw Failure.system("cannot write \(destination)") }
    }

    /// Replaces a file all at once, so that no reader and no crash finds half of it.
    package static func replace(_ path: String, mode: mode_t = 0o644, _ write: (File) throws -> Void) throws {
        let draft = "\(path.parentFolder)/.\(path.fileName).\(getpid()).new"
        defer { unlink(draft) }
        try remove(draft)
        let file = try File(appending: draft, mode: mode)
        try write(file)
        try file.synchronize()
        try move(draft, to: path)
    }

    package static func replace(_ path: String, with text: String) throws {
        try replace(path) { try text.withBytes($0.write) }
    }

    /// Runs `body` with a private folder that is removed afterwards.
    package static func withTemporaryFolder<Result>(_ body: (String) throws -> Result) throws -> Result {
        let folder = "\(environment("TMPDIR") ?? "/tmp")/moviesync-\(UInt64.random(in: 0 ... .max))"
        try makeFolder(folder, mode: 0o700)
        let result = Swift.Result { try body(folder) }
        try remove(folder)
        return try result.get()
    }

    package static var workingFolder: String { resolve(".") ?? "/" }

    /// The path with no links in it, if it exists.
    package static func resolve(_ path: String) -> String? {
        guard let resolved = realpath(path, nil) else { return nil }
        defer { free(resolved) }
        return String(cString: resolved)
    }
}

package func environment(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
}

extension String {
    package var fileName: String { split(separator: "/").last.map(String.init) ?? self }

    package var parentFolder: String {
        guard let slash = lastIndex(of: "/") else { return "." }
        return slash == startIndex ? "/" : String(self[..<slash])
    }

    package func absolutePath(from folder: String = FileSystem.workingFolder) -> String {
        let whole = hasPrefix("/") ? self : "\(folder)/\(self)"
        return "/" + whole.split(separator: "/").filter { $0 != "." }.joined(separator: "/")
    }
}
