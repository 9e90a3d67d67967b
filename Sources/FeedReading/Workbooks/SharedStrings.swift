import Encodings
import MovieModel

/// The texts that the cells of an Excel workbook point to. They are kept in files, so that any number takes no memory.
final class SharedStrings {
    private let texts: BufferedFile
    /// Where each starts, and then where the last ends.
    private let offsets: BufferedFile

    init(at path: String?, in parts: WorkbookParts, folder: String) throws {
        texts = try BufferedFile(in: folder)
        offsets = try BufferedFile(in: folder)
        try offsets.append(word: 0)
        guard let path else { return }
        let text = ExcelText()
        try parts.read(path) { [texts, offsets] event in
            guard case .end("si") = event else { return try text.hear(event) }
            try text.take().withBytes(texts.append)
            try offsets.append(word: texts.size)
            guard texts.size + offsets.size <= Workbook.largest else { throw Failure.workbookTooLarge }
        }
    }

    func text(at index: Int?) throws -> String {
        guard let index, (0..<offsets.size / 8 - 1).contains(index) else {
            throw Failure.corrupt("a cell points to a text that the workbook lacks")
        }
        let (start, end) = try offsets.flushed().read(upTo: 16, at: index * 8).withUnsafeBufferPointer {
            (Int($0.word(at: 0)), Int($0.word(at: 8)))
        }
        return String(decoding: try texts.flushed().read(upTo: end - start, at: start), as: UTF8.self)
    }
}

/// Gathers the value of a cell, or a shared text, from its runs.
final class ExcelText {
    private let text: ByteBuffer = ByteBuffer()
    private var isInValue: Bool = false
    /// Japanese text carries a guide to its reading, which no cell shows.
    private var isInReading: Bool = false

    func hear(_ event: WorkbookParts.Event) throws {
        switch event {
        case .start("t", _), .start("v", _): isInValue = true
        case .end("t"), .end("v"): isInValue = false
        case .start("rPh", _): isInReading = true
        case .end("rPh"): isInReading = false
        case .text(let piece) where isInValue && !isInReading: text.append(piece)
        default: break
        }
        guard text.count <= InputWindow.maximumRecordSize else { throw Failure.recordTooLarge }
    }

    func take() -> String {
        defer { text.removeAll() }
        let taken = text.bytes.string
        // This is how Excel escapes a carriage return.
        return text.bytes.find("_x000D_") == nil ? taken : taken.replacing("_x000D_", with: "")
    }
}
