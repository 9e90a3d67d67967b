import CExpat
import Encodings
import MovieModel

/// What an `XMLStream` tells as it reads.
protocol XMLListener: AnyObject {
    func start(_ name: String, attributes: [(name: String, value: String)], line: Int)
    func characters(_ text: Bytes)
    func end()
}

/// Runs expat over a stream, a block at a time. It fetches nothing, and expands no entity that a file declares.
final class XMLStream {
    private let window: InputWindow
    // The text is UTF-8 by now, whatever its declaration says, or else UTF-16, which expat tells by itself.
    private let parser: XML_Parser? = XML_ParserCreate("UTF-8")
    /// Set only while `parseMore` runs.
    private var listener: (any XMLListener)?
    private var depth: Int = 0
    private var failure: Failure?
    private(set) var isDone: Bool = false
    private(set) var bytesRead: Int = 0

    /// If `forgivesHTMLEntities`, one such as `&eacute;` needs no DTD. In an attribute it is then dropped.
    init(_ window: InputWindow, forgivesHTMLEntities: Bool) throws {
        self.window = window
        while let first = try window.peek(1).first, first != 0, first <= .space { window.consume(1) }
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        if forgivesHTMLEntities { XML_UseForeignDTD(parser, 1) }
        XML_SetElementHandler(
            parser,
            { context, name, attributes in
                guard let name, var next = attributes else { return }
                var pairs: [(String, String)] = []
                while let key = next[0], let value = next[1] {
                    pairs.append((String(cString: key), String(cString: value)))
                    next += 2
                }
                stream(context)?.start(String(cString: name), attributes: pairs)
            }, { context, _ in stream(context)?.end() })
        XML_SetCharacterDataHandler(parser) { context, characters, length in
            stream(context)?.listener?.characters(Bytes(characters, count: Int(length)))
        }
        XML_SetSkippedEntityHandler(parser) { context, name, _ in
            guard let name else { return }
            HTML.decodingEntities(in: "&\(String(cString: name));").withBytes {
                stream(context)?.listener?.characters($0)
            }
        }
        // Feeds have no use for entities of their own, so refusing them all rules out every kind of expansion.
        XML_SetEntityDeclHandler(parser) { context, _, _, _, _, _, _, _, _ in
            stream(context)?.stop("the XML declares entities, which are never expanded")
        }
        XML_SetAttlistDeclHandler(parser) { context, _, _, _, _, _ in
            stream(context)?.stop("the XML declares attributes, which are never expanded")
        }
    }

    deinit { XML_ParserFree(parser) }

    /// The character set that the declaration names, unless it is of Unicode or a byte-order mark overrules it.
    static func legacyEncoding(declaredIn head: Bytes) -> String? {
        let start = head.trimmed
        guard start.hasPrefix("<?xml") else { return nil }
        let parser = XML_ParserCreate("UTF-8")
        defer { XML_ParserFree(parser) }
        var declared: String?
        withUnsafeMutablePointer(to: &declared) { declared in
            XML_SetUserData(parser, declared)
            XML_SetXmlDeclHandler(parser) { declared, _, name, _ in
                declared?.assumingMemoryBound(to: String?.self).pointee = name.map { String(cString: $0) }
            }
            start.withMemoryRebound(to: CChar.self) { _ = XML_Parse(parser, $0.baseAddress, Int32($0.count), 0) }
        }
        return declared?.lowercased().hasPrefix("utf") == true ? nil : declared
    }

    func parseMore(for listener: any XMLListener) throws {
        self.listener = listener
        defer { self.listener = nil }
        let bytes = try window.peek(64 << 10)
        isDone = bytes.isEmpty
        bytesRead += bytes.count
        let start = UnsafeRawPointer(bytes.baseAddress)?.assumingMemoryBound(to: CChar.self)
        guard XML_Parse(parser, start, Int32(bytes.count), isDone ? 1 : 0) == XML_STATUS_OK else {
            let place = "line \(XML_GetCurrentLineNumber(parser))"
            let cause = String(cString: XML_ErrorString(XML_GetErrorCode(parser)))
            let offset = XML_GetCurrentByteIndex(parser) - (bytesRead - bytes.count)
            let isOfEncoding = bytes.indices.contains(offset) && bytes[offset] > 0x7F
            throw failure
                ?? Failure(
                    isDone ? .cutShort : .malformed,
                    isDone ? "the XML ends early, at \(place)" : "the XML is broken at \(place): \(cause)",
                    hint: isOfEncoding ? TextSource.encodingHint : Failure.mayMendItself)
        }
        window.consume(bytes.count)
    }

    private func start(_ name: String, attributes: [(String, String)]) {
        depth += 1
        guard depth <= 64, name.utf8.count < 200 else {
            return stop("the XML is nested more than 64 deep, or has an overlong name")
        }
        let own = attributes.filter { !$0.0.hasPrefix("xmlns") }.map { (String($0.prefix(200)), $1) }
        listener?.start(name, attributes: own, line: Int(XML_GetCurrentLineNumber(parser)))
    }

    private func end() {
        depth -= 1
        listener?.end()
    }

    private func stop(_ message: String) {
        failure = failure ?? Failure(.tooLarge, message, hint: Failure.checkWithPreview)
        // Expat may still report the end of the element that it is in.
        listener = nil
        XML_StopParser(parser, 0)
    }
}

private func stream(_ context: UnsafeMutableRawPointer?) -> XMLStream? {
    context.map { Unmanaged<XMLStream>.fromOpaque($0).takeUnretainedValue() }
}
