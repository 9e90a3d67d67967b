import Encodings

/// The entities that scrapers leave in text.
enum HTMLEntities {
    /// Nil for a name that is not known. A number starts with `#`.
    static func scalar(named name: Substring) -> Unicode.Scalar? {
        guard name.hasPrefix("#") else { return named[name] }
        let isHexadecimal = name.dropFirst().first?.lowercased() == "x"
        let number = UInt32(name.dropFirst(isHexadecimal ? 2 : 1), radix: isHexadecimal ? 16 : 10)
        guard let number, number >= 0x20 else { return number == 9 || number == 10 || number == 13 ? " " : nil }
        // Browsers read the numbers of these controls as Windows-1252.
        return (0x80..<0xA0).contains(number) ? windows1252[Int(number) - 0x80] : Unicode.Scalar(number)
    }

    static func decoding(_ text: String) -> String {
        var rest = text[...]
        var decoded = ""
        while let start = rest.utf8.firstIndex(of: UInt8(ascii: "&")) {
            decoded += rest[..<start]
            rest = rest[rest.unicodeScalars.index(after: start)...]
            // Text that was escaped twice has `&amp;#39;`.
            while rest.hasPrefix("amp;") { rest = rest.dropFirst(4) }
            let name = rest.prefix(10).prefix { $0 != ";" }
            if rest.dropFirst(name.count).hasPrefix(";"), let scalar = scalar(named: name) {
                decoded.unicodeScalars.append(scalar == "\u{A0}" ? " " : scalar)
                rest = rest.dropFirst(name.count + 1)
            } else {
                decoded += "&"
            }
        }
        return decoded + rest
    }

    private static let windows1252: [Unicode.Scalar] = Array("€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ".unicodeScalars)

    private static let named: [Substring: Unicode.Scalar] = {
        let latin1 = """
            nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 \
            acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml \
            Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde \
            Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig \
            ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide \
            oslash ugrave uacute ucirc uuml yacute thorn yuml
            """
        var table: [Substring: Unicode.Scalar] = [
            "amp": "&", "quot": "\"", "apos": "'", "lt": "<", "gt": ">", "lsquo": "‘", "rsquo": "’", "sbquo": "‚",
            "ldquo": "“", "rdquo": "”", "bdquo": "„", "ndash": "–", "mdash": "—", "hellip": "…", "bull": "•",
            "trade": "™", "euro": "€", "OElig": "Œ", "oelig": "œ", "Scaron": "Š", "scaron": "š", "Zcaron": "Ž",
            "zcaron": "ž", "Ccaron": "Č", "ccaron": "č", "Yuml": "Ÿ", "hearts": "♥", "pi": "π", "infin": "∞",
        ]
        for (name, number) in zip(latin1.split(separator: " "), UInt8(0xA0)...UInt8.max) {
            table[name] = Unicode.Scalar(number)
        }
        return table
    }()
}

extension Bytes {
    func decodingEntities(in arena: Arena) -> Bytes {
        guard let ampersand = find(UInt8(ascii: "&")), find(UInt8(ascii: ";"), from: ampersand) != nil else {
            return self
        }
        return arena.copy(HTMLEntities.decoding(string)).trimmed
    }
}
