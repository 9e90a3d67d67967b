import Configuration
import Encodings
import FeedReading
import LinuxSystem
import MovieModel

/// A file that is one JSON array, and a page of a longer list.
struct ArrayPage {
    private let file: FeedFile
    private let settings: FeedSettings
    /// The offsets of the text between its brackets.
    private let inside: Range<Int>
    let isEmpty: Bool

    /// Reads all of the file, and throws if it is not whole.
    init(_ file: FeedFile, settings: FeedSettings) throws {
        var first: (offset: Int, byte: UInt8)?
        var last: (offset: Int, byte: UInt8)?
        var offset = 0
        var visibleBytes = 0
        try file.forEachChunk(settings) { bytes in
            for (index, byte) in bytes.enumerated() where byte > .space {
                last = (offset + index, byte)
                first = first ?? last
                visibleBytes += 1
            }
            offset += bytes.count
        }
        guard let first, let last, first.byte == UInt8(ascii: "["), last.byte == UInt8(ascii: "]") else {
            throw Failure(.malformed, "this is not a whole JSON array", hint: "Download the export again.")
        }
        self.file = file
        self.settings = settings
        inside = first.offset + 1..<last.offset
        isEmpty = visibleBytes == 2
        // Counting the records checks the syntax between the brackets.
        if !isEmpty { _ = try file.recordCount(settings, upTo: .max) }
    }

    /// Writes the elements of all the pages as one array.
    static func join(_ pages: [ArrayPage], into output: File) throws {
        try "[".withBytes(output.write)
        for (index, page) in pages.filter({ !$0.isEmpty }).enumerated() {
            if index > 0 { try ",".withBytes(output.write) }
            try page.writeElements(to: output)
        }
        try "]".withBytes(output.write)
    }

    private func writeElements(to output: File) throws {
        var offset = 0
        try file.forEachChunk(settings) { bytes in
            let part = inside.clamped(to: offset..<offset + bytes.count)
            try output.write(bytes.slice(part.lowerBound - offset, part.upperBound - offset))
            offset += bytes.count
        }
    }
}
