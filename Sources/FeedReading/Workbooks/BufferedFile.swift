import Encodings
import LinuxSystem

/// A temporary file that is written in small pieces.
final class BufferedFile {
    private let file: File
    private let waiting: ByteBuffer = ByteBuffer()
    private var written: Int = 0

    init(in folder: String) throws { file = try File.temporary(in: folder) }

    var size: Int { written + waiting.count }

    func append(_ bytes: Bytes) throws {
        waiting.append(bytes)
        if waiting.count >= InputWindow.usualCapacity { _ = try flushed() }
    }

    func append(word: Int) throws {
        waiting.append(word: UInt64(word))
        try append(.empty)
    }

    func flushed() throws -> File {
        try file.write(waiting.bytes)
        written += waiting.count
        waiting.removeAll()
        return file
    }
}
