import CXML2
import Encodings
import LinuxSystem

/// Reads the HTML that scrapers and feeds leave in text, with libxml2.
enum HTML {
    private static let options: Int32 = {
        xmlInitParser()
        return Int32(
            HTML_PARSE_RECOVER.rawValue | HTML_PARSE_NOERROR.rawValue | HTML_PARSE_NOWARNING.rawValue
                | HTML_PARSE_NONET.rawValue)
    }()

    /// Without tags, and on one line.
    static func text(of markup: String) -> String {
        let spaced = ["<br", "<p", "<div", "<li"].reduce(markup) { $0.replacing($1, with: " \($1)") }
        return content(of: spaced).split(whereSeparator: \.isWhitespace).joined(separator: " ")
    }

    /// For plain text, in which an angle bracket is no tag. What was escaped twice has `&amp;#39;`.
    static func decodingEntities(in text: String) -> String {
        var once = text
        for _ in 0..<3 { once.replace("&amp;amp;", with: "&amp;") }
        return content(of: once.replacing("&amp;", with: "&").replacing("<", with: "&lt;"))
    }

    private static func content(of markup: String) -> String {
        let page = "<p>\(markup)"
        let document = htmlReadMemory(page, Int32(page.utf8.count), nil, "UTF-8", options)
        defer { xmlFreeDoc(document) }
        guard let content = xmlNodeGetContent(xmlDocGetRootElement(document)) else { return "" }
        defer { free(content) }
        return String(String.UnicodeScalarView(String(cString: content).unicodeScalars.map(asBrowsersShow)))
    }

    /// They read the numbers of the upper controls as Windows-1252, which libxml2 leaves to its caller.
    private static func asBrowsersShow(_ scalar: Unicode.Scalar) -> Unicode.Scalar {
        guard (0x80...0xA0).contains(scalar.value) else { return scalar }
        return scalar.value == 0xA0
            ? " " : CharacterConverter(from: "windows-1252")?.scalar(for: UInt8(scalar.value)) ?? " "
    }
}

extension Bytes {
    func decodingEntities(in arena: Arena) -> Bytes {
        guard let ampersand = find(UInt8(ascii: "&")), find(UInt8(ascii: ";"), from: ampersand) != nil else {
            return self
        }
        return arena.copy(HTML.decodingEntities(in: string)).trimmed
    }
}
