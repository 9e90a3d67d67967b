import Encodings
import LinuxSystem
import MovieModel

package typealias WritableBytes = UnsafeMutableBufferPointer<UInt8>

/// A stream of bytes, pulled by whoever reads it.
package protocol ByteSource: AnyObject {
    /// Fills some of `buffer` and returns how much, which is zero only at the end.
    func read(into buffer: WritableBytes) throws -> Int
}

final class FileSource: ByteSource {
    private let file: File
    private var offset: Int
    private let end: Int
    private let onProgress: @Sendable (_ offset: Int) -> Void

    init(_ file: File, range: Range<Int>, onProgress: @escaping @Sendable (Int) -> Void = { _ in }) {
        self.file = file
        offset = range.lowerBound
        end = range.upperBound
        self.onProgress = onProgress
    }

    func read(into buffer: WritableBytes) throws -> Int {
        try Task.checkCancellation()
        let count = try file.read(into: WritableBytes(rebasing: buffer.prefix(end - offset)), at: offset)
        offset += count
        onProgress(offset)
        return count
    }
}

/// Bytes in memory, which must outlast this.
package final class MemorySource: ByteSource {
    private var rest: Bytes

    package init(_ bytes: Bytes) { rest = bytes }

    package func read(into buffer: WritableBytes) -> Int {
        let count = buffer.initialize(fromContentsOf: rest.prefix(buffer.count))
        rest = rest.slice(from: count)
        return count
    }
}

/// Ends a stream that unpacks to more than `max-size`.
final class LimitedSource: ByteSource {
    private let source: any ByteSource
    private let limit: Int
    private var total: Int = 0

    init(_ source: any ByteSource, limit: Int) {
        self.source = source
        self.limit = limit
    }

    func read(into buffer: WritableBytes) throws -> Int {
        try Task.checkCancellation()
        let count = try source.read(into: buffer)
        total += count
        guard total <= limit else { throw Failure.exceedsMaxSize(limit) }
        return count
    }
}

extension Failure {
    static func corrupt(_ detail: String) -> Failure {
        Failure(.corruptArchive, "the archive is cut short or corrupt: \(detail)", hint: mayMendItself)
    }

    static var recordTooLarge: Failure {
        Failure(.tooLarge, "a record is larger than \(InputWindow.maximumRecordSize >> 20) MiB", hint: checkWithPreview)
    }

    static let mayMendItself: String = "Nothing was removed. If the next run fails too, check the file at its source."
    static let saveAsCSV: String = "Open it in a spreadsheet program, and save it as CSV."
    static let checkWithPreview: String = "Check the url; syncctl preview shows how a file is read."
}
