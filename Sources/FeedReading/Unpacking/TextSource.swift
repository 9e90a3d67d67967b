import Encodings
import LinuxSystem
import MovieModel

/// A file's text as valid UTF-8. Nothing is guessed: bytes that are not of its character set fail the read.
package final class TextSource: ByteSource {
    static let encodingHint: String =
        "If it is text, set encoding to its character set: windows-1252 in Western Europe, windows-1250 in Central "
        + "Europe, windows-1251 for Cyrillic, or utf-16 for a spreadsheet's Unicode text."

    private let input: InputWindow
    private let encoding: String
    /// Nil for UTF-8, which is only checked.
    private let converter: CharacterConverter?
    private var line: Int = 1
    /// What did not fit into the reader's buffer.
    private var overflow: ArraySlice<UInt8> = []

    package init(_ input: InputWindow, encoding: String?) {
        self.input = input
        self.encoding = encoding ?? "UTF-8"
        converter = encoding.flatMap(CharacterConverter.init)
    }

    package func read(into buffer: WritableBytes) throws -> Int {
        if overflow.isEmpty {
            guard buffer.count < 16 else { return try decode(into: buffer) }
            overflow = try [UInt8](unsafeUninitializedCapacity: 16) { $1 = try decode(into: $0) }[...]
        }
        let count = buffer.initialize(fromContentsOf: overflow.prefix(buffer.count))
        overflow = overflow.dropFirst(count)
        return count
    }

    private func decode(into buffer: WritableBytes) throws -> Int {
        // With this much at hand no character is cut off, except at the very end.
        while try !input.peek(8).isEmpty {
            let (read, written) = converter?.convert(input.bytes, into: buffer) ?? copyValidUTF8(into: buffer)
            guard read > 0 else {
                // A damaged archive shows first as such bytes, and its checksum has the better error.
                try input.drain()
                throw Failure(.malformed, "line \(line) is not \(encoding) text", hint: Self.encodingHint)
            }
            input.consume(read)
            line += Bytes(buffer).slice(0, written).lineFeedCount
            if written > 0 { return written }
        }
        return converter?.finish(into: buffer) ?? 0
    }

    private func copyValidUTF8(into buffer: WritableBytes) -> (read: Int, written: Int) {
        let fitting = input.bytes.slice(0, min(input.bytes.count, buffer.count))
        var end = fitting.asciiPrefixCount(from: 0)
        while end < fitting.count, let (_, length) = fitting.scalar(at: end) {
            end = fitting.asciiPrefixCount(from: end + length)
        }
        return (end, buffer.initialize(fromContentsOf: fitting.slice(0, end)))
    }
}
