import Encodings
import LinuxSystem

/// Any text as valid UTF-8, without a byte-order mark.
///
/// UTF-16 and UTF-32 are told from the first bytes. Otherwise each byte that is not UTF-8 is read as
/// Windows-1252, which is right both for a whole file of it and for one that mixes the two.
package final class TextSource: ByteSource {
    private let input: InputWindow
    private let converter: CharacterConverter?
    private let unitSize: Int
    /// What did not fit into the reader's buffer.
    private var overflow: ArraySlice<UInt8> = []

    package init(_ source: any ByteSource, encoding: String?, capacity: Int = InputWindow.usualCapacity) throws {
        input = InputWindow(source, capacity: capacity)
        let head = try input.peek(512)
        let detected = Self.unicodeEncoding(of: head)
        input.consume(detected?.markLength ?? 0)
        let name = (detected?.name ?? encoding ?? Self.declaredEncoding(ofXML: head) ?? "utf-8").lowercased()
        // Files that claim Latin-1 nearly always mean Windows-1252.
        let meant = ["iso-8859-1", "latin1", "latin-1"].contains(name) ? "windows-1252" : name
        converter = ["utf-8", "utf8", "us-ascii"].contains(name) ? nil : CharacterConverter(from: meant)
        unitSize = name.hasPrefix("utf-16") ? 2 : name.hasPrefix("utf-32") ? 4 : 1
    }

    package func read(into buffer: WritableBytes) throws -> Int {
        while overflow.isEmpty {
            // Enough that no character is cut off, except at the very end.
            guard try !input.peek(8).isEmpty else { return 0 }
            guard buffer.count >= 16 else {
                overflow = try [UInt8](unsafeUninitializedCapacity: 16) { $1 = try read(into: $0) }[...]
                if overflow.isEmpty { return 0 }
                break
            }
            let count = converter.map { convert(with: $0, into: buffer) } ?? copyValidUTF8(into: buffer)
            if count > 0 { return count }
        }
        let count = buffer.initialize(fromContentsOf: overflow.prefix(buffer.count))
        overflow = overflow.dropFirst(count)
        return count
    }

    private func copyValidUTF8(into buffer: WritableBytes) -> Int {
        let bytes = input.bytes
        let fitting = bytes.slice(0, min(bytes.count, buffer.count))
        var end = fitting.asciiPrefixCount(from: 0)
        while end < fitting.count, let (_, length) = fitting.scalar(at: end) {
            end = fitting.asciiPrefixCount(from: end + length)
        }
        guard end > 0 else {
            let scalar = (0x80..<0xA0).contains(bytes[0]) ? Self.windows1252[Int(bytes[0]) - 0x80] : .init(bytes[0])
            input.consume(1)
            return buffer.initialize(fromContentsOf: scalar.utf8)
        }
        input.consume(end)
        return buffer.initialize(fromContentsOf: bytes.slice(0, end))
    }

    private func convert(with converter: CharacterConverter, into buffer: WritableBytes) -> Int {
        let (read, written) = converter.convert(input.bytes, into: buffer)
        guard read == 0 else {
            input.consume(read)
            return written
        }
        input.consume(min(unitSize, input.bytes.count))
        return buffer.initialize(fromContentsOf: "\u{FFFD}".utf8)
    }

    private static func unicodeEncoding(of head: Bytes) -> (name: String, markLength: Int)? {
        let marks: [(name: String, bytes: [UInt8])] = [
            ("utf-8", [0xEF, 0xBB, 0xBF]), ("utf-32le", [0xFF, 0xFE, 0, 0]), ("utf-32be", [0, 0, 0xFE, 0xFF]),
            ("utf-16le", [0xFF, 0xFE]), ("utf-16be", [0xFE, 0xFF]),
        ]
        if let mark = marks.first(where: { head.starts(with: $0.bytes) }) { return (mark.name, mark.bytes.count) }
        switch head.prefix(4).map({ $0 == 0 }) {
        case [false, true, false, true]: return ("utf-16le", 0)
        case [true, false, true, false]: return ("utf-16be", 0)
        default: return nil
        }
    }

    private static func declaredEncoding(ofXML head: Bytes) -> String? {
        guard head.hasPrefix("<?xml"), let end = head.find("?>"), let start = head.slice(0, end).find("encoding=")
        else { return nil }
        let name = head.slice(start, end).string.split { $0 == "\"" || $0 == "'" }.dropFirst().first.map(String.init)
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        return name?.lowercased().hasPrefix("utf") == true ? nil : name
    }

    private static let windows1252: [Unicode.Scalar] = Array(
        "€\u{FFFD}‚ƒ„…†‡ˆ‰Š‹Œ\u{FFFD}Ž\u{FFFD}\u{FFFD}‘’“”•–—˜™š›œ\u{FFFD}žŸ".unicodeScalars)
}
