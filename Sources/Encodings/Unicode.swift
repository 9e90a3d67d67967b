import CUTF8Proc
import Glibc

extension Bytes {
    /// The scalar at `index` and its length; nil where the bytes are not UTF-8.
    package func scalar(at index: Int) -> (value: Unicode.Scalar, length: Int)? {
        var point: Int32 = 0
        let length = utf8proc_iterate(baseAddress?.advanced(by: index), count - index, &point)
        guard length > 0, let scalar = Unicode.Scalar(UInt32(point)) else { return nil }
        return (scalar, length)
    }

    /// The same text with accents joined to their letters, which macOS stores apart.
    package func composed(in arena: Arena) -> Bytes {
        guard hasCombiningMark else { return self }
        var result: UnsafeMutablePointer<UInt8>?
        let options = utf8proc_option_t(UTF8PROC_STABLE.rawValue | UTF8PROC_COMPOSE.rawValue)
        let length = utf8proc_map(baseAddress, count, &result, options)
        guard length >= 0 else { return self }
        defer { free(result) }
        return arena.copy(Bytes(start: result, count: length))
    }

    /// Looks for combining accents, kana voicing marks and Hangul jamo by their first bytes.
    private var hasCombiningMark: Bool {
        var index = asciiPrefixCount(from: 0)
        while index + 1 < count {
            switch (self[index], self[index + 1]) {
            case (0xCC...0xCD, _), (0xE1, 0x85...0x87): return true
            case (0xE3, 0x82) where index + 2 < count && (0x99...0x9A).contains(self[index + 2]): return true
            default: index += 1
            }
        }
        return false
    }
}

extension Unicode.Scalar {
    /// Calls `body` with the plain lower-case scalars behind this one: `É` gives `e`, `ß` gives `ss`.
    package func forEachFolded(_ body: (Unicode.Scalar) -> Void) {
        let flags = [UTF8PROC_DECOMPOSE, UTF8PROC_COMPAT, UTF8PROC_CASEFOLD, UTF8PROC_STRIPMARK]
        let options = utf8proc_option_t(flags.reduce(0) { $0 | $1.rawValue })
        withUnsafeTemporaryAllocation(of: Int32.self, capacity: 32) { points in
            let count = utf8proc_decompose_char(Int32(value), points.baseAddress, points.count, options, nil)
            for index in 0..<Swift.max(0, Swift.min(count, points.count)) {
                if let scalar = Unicode.Scalar(UInt32(points[index])) { body(scalar) }
            }
        }
    }

    package var isLetterOrNumber: Bool {
        switch utf8proc_category(Int32(value)) {
        case UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LL, UTF8PROC_CATEGORY_LT, UTF8PROC_CATEGORY_LM,
            UTF8PROC_CATEGORY_LO, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NL, UTF8PROC_CATEGORY_NO:
            true
        default: false
        }
    }

    /// Controls, line separators and the marks that reorder a line.
    fileprivate var steersTerminal: Bool {
        switch value {
        case 0..<0x20, 0x7F..<0xA0, 0x2028...0x202E, 0x2066...0x2069: true
        default: false
        }
    }
}

extension String {
    /// Safe on one line of a terminal or a log: control characters become spaces or U+FFFD.
    package var printable: String {
        guard unicodeScalars.contains(where: \.steersTerminal) else { return self }
        let scalars = unicodeScalars.map { $0.steersTerminal ? ($0.properties.isWhitespace ? " " : "\u{FFFD}") : $0 }
        return String(UnicodeScalarView(scalars))
    }

    /// The columns that this takes in a terminal.
    package var displayWidth: Int { unicodeScalars.reduce(0) { $0 + Int(utf8proc_charwidth(Int32($1.value))) } }

    /// In quotes and cut short, for a message about a value that came from outside.
    package func quoted(limit: Int = 60) -> String {
        let shown = String(UnicodeScalarView(unicodeScalars.prefix(limit)))
        return "\"\(shown.printable)\(shown.utf8.count < utf8.count ? "…" : "")\""
    }
}
