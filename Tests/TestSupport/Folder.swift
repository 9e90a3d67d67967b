import Encodings
import Glibc
import LinuxSystem

/// A temporary folder, removed with the last reference.
final class Folder: Sendable {
    static let repository = #filePath.parentFolder.parentFolder.parentFolder

    // Not under TMPDIR, which may be too long for a socket's path.
    let path = "/tmp/moviesync-test-\(UInt64.random(in: 0 ... .max))"

    init() throws { try FileSystem.makeFolder(path) }

    deinit { try? FileSystem.remove(path) }

    subscript(name: String) -> String { "\(path)/\(name)" }

    @discardableResult
    func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
        try FileSystem.makeFolder(self[name].parentFolder)
        try FileSystem.remove(self[name])
        try Array(bytes).withUnsafeBufferPointer(File(appending: self[name]).write)
        return self[name]
    }

    @discardableResult
    func write(_ name: String, _ text: String) throws -> String { try write(name, text.utf8) }
}

func contents(of path: String) throws -> [UInt8] { try File(reading: path).read(upTo: FileSystem.size(path)) }

extension Sequence<UInt8> {
    var text: String { String(decoding: Array(self), as: UTF8.self) }
}

/// SplitMix64, so that a failing property test fails again.
struct Seeded: RandomNumberGenerator {
    private var state: UInt64

    init(_ seed: Int) { state = UInt64(seed) }

    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        let first = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        let second = (first ^ first >> 27) &* 0x94D0_49BB_1331_11EB
        return second ^ second >> 31
    }

    mutating func below(_ limit: Int) -> Int { Int.random(in: 0..<limit, using: &self) }
    mutating func pick<Value>(_ values: [Value]) -> Value { values[below(values.count)] }
}
