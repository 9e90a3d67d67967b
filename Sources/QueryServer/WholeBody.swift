import Encodings
import LinuxSystem
import SyncEngine

/// A body that is made to its end before any of it is sent, so that it has a length. A long one waits in a file.
struct WholeBody: Sendable {
    private static var mostInMemory: Int { 1 << 20 }

    private let context: MainContext
    private var waiting: [UInt8] = []
    private var file: File?

    init(in context: MainContext) { self.context = context }

    mutating func append(_ bytes: some Sequence<UInt8>) throws {
        waiting += bytes
        if waiting.count > Self.mostInMemory { try spill() }
    }

    consuming func finished() throws -> Exchange.Body {
        guard let file else { return .whole(waiting) }
        try spill()
        return .file(file, size: try file.size())
    }

    private mutating func spill() throws {
        let file = try file ?? context.makeScratchFile()
        self.file = file
        try waiting.withUnsafeBufferPointer(file.write)
        waiting = []
    }
}
