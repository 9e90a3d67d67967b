import Encodings
import Testing

@testable import FeedReading
@testable import TestSupport

@Suite struct StreamingTests {
    /// Hands out its bytes in pieces of random size.
    private final class Chopped: ByteSource {
        var rest: ArraySlice<UInt8>
        var random: Seeded

        init(_ bytes: [UInt8], seed: Int) { (rest, random) = (bytes[...], Seeded(seed)) }

        func read(into buffer: WritableBytes) -> Int {
            let count = buffer.initialize(fromContentsOf: rest.prefix(min(buffer.count, 1 + random.below(9))))
            rest = rest.dropFirst(count)
            return count
        }
    }

    private static let pieces = ["a", "Zed", " ", "é", "千", "🎬", "\"", ",", "\\", "\n", "\r\n", "12", "/", "'"]

    @Test(arguments: 1...60) func anySplitIntoChunksReadsTheSame(seed: Int) throws {
        var random = Seeded(seed)
        let rows = (0..<12).map { _ in
            (0..<2).map { _ in "x" + (0..<random.below(8)).map { _ in random.pick(Self.pieces) }.joined() + "x" }
        }
        let objects = rows.map { (["title": $0[0], "plot": $0[1], "year": 1999] as JSON).text }
        let text: String =
            switch seed % 4 {
            case 0:
                "title,plot\r\n"
                    + rows.map {
                        $0.map { "\"\($0.replacing("\"", with: "\"\""))\"" }.joined(separator: ",")
                            + random.pick(["\n", "\r\n", "\r"])
                    }.joined()
            case 1: "{\"n\": 12345, \"results\": [ // all\n\(objects.joined(separator: " ,\n"))]}"
            case 2: objects.joined(separator: "\r\n")
            default:
                "<rss>" + rows.map { "<item><title>\($0[0])</title><plot>\($0[1])</plot></item>\n" }.joined() + "</rss>"
            }
        let bytes =
            seed % 3 == 0 ? [0xFF, 0xFE] + text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] } : Array(text.utf8)

        func records(capacity: Int) throws -> [[String]] {
            func window() throws -> InputWindow {
                let raw = InputWindow(Chopped(bytes, seed: seed + capacity), capacity: capacity)
                return InputWindow(TextSource(raw, encoding: seed % 3 == 0 ? "utf-16" : nil), capacity: capacity)
            }
            let (reader, record) = (try FileLayout(window(), settings: settings()).reader(for: window()), Record())
            var records: [[String]] = []
            while try reader.next(into: record) {
                records.append(
                    record.cells.prefix(2).map { JSONString(raw: $0.bytes, hasEscapes: $0.form == .escapedText).string }
                        + ["\(reader.line)"])
            }
            return records
        }
        let whole = try records(capacity: 1 << 16)
        let expected = seed % 4 == 3 ? rows.map { $0.map { $0.replacing("\r\n", with: "\n") } } : rows
        #expect(whole.map { Array($0.prefix(2)) } == expected)
        for capacity in [1, 3, 7, 16, 41] { #expect(try records(capacity: capacity) == whole) }
    }

    @Test func workOnEightBytesAtOnceHoldsAtEveryPlace() {
        let (record, buffer) = (Record(), ByteBuffer())
        for (before, after) in (0...17).flatMap({ before in (0...9).map { (before, $0) } }) {
            let (head, tail) = (String(repeating: "a", count: before), String(repeating: "z", count: after))
            "\(head)\t\(tail)".withBytes { line in
                record.split(line, at: .tab)
                #expect(record.cells.map(\.bytes.string) == [head, tail])
                record.split(line, at: 0)
                #expect(record.cells.count == 1 && line.isASCII)
            }
            #expect("\(head)é\(tail)".withBytes { $0.asciiPrefixCount(from: 0) } == before)
            for (raw, escaped) in [
                "\"": #"\""#, "\\": #"\\"#, "\n": #"\n"#, "\u{7F}": #"\u007f"#, "\u{85}": #"\u0085"#, "°": "°",
            ] {
                buffer.removeAll()
                (head + raw + tail).withBytes(buffer.append(jsonString:))
                #expect(buffer.bytes.string == "\"\(head)\(escaped)\(tail)\"")
            }
        }
    }

    @Test(arguments: 1...3) func theExternalSortIsStableAcrossRuns(seed: Int) throws {
        var random = Seeded(seed)
        let folder = try Folder()
        let items = (0..<3000).map {
            (key: String(repeating: "k", count: random.below(20)) + "\(random.below(50))", payload: "\($0)")
        }
        let sort = ExternalSort(folder: folder.path, memory: 10_000)
        for (key, payload) in items {
            try key.withBytes { key in try payload.withBytes { try sort.add(key: key, payload: $0) } }
        }
        let sorted = try sort.sorted()
        var payloads: [String] = []
        while let item = try sorted.next() { payloads.append(item.payload.string) }
        #expect(payloads == items.sorted { $0.key < $1.key }.map(\.payload))
    }
}
