import Encodings
import LinuxSystem
import MovieModel

/// A `[heading]` of a configuration file and the settings below it.
package struct Section {
    enum Heading: Equatable {
        case defaults, daemon
        case feed(String)
        case query(String)
        case notify(String)

        /// What a section with a name defines.
        var subject: (noun: String, name: String)? {
            switch self {
            case .defaults, .daemon: nil
            case .feed(let name): ("feed", name)
            case .query(let name): ("query", name)
            case .notify(let name): ("receiver", name)
            }
        }
    }

    let heading: Heading
    let file: String
    let place: String
    package var settings: [Setting] = []

    package static func parse(_ bytes: [UInt8], file: String) throws -> [Section] {
        var sections: [Section] = []
        for (index, rawLine) in decode(bytes).split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
            .enumerated()
        {
            let line = rawLine.trimmed
            let place = "\(file):\(index + 1)"
            if line.isEmpty || line.hasPrefix("#") || line.hasPrefix(";") { continue }
            if line.hasPrefix("[") {
                sections.append(Section(heading: try heading(line.uncommented, place: place), file: file, place: place))
                continue
            }
            let setting = try Setting(line: line, place: place, folder: file.parentFolder)
            guard !sections.isEmpty else {
                throw setting.failure("the key is in no section", hint: "Put [feed NAME] or [defaults] above it.")
            }
            sections[sections.count - 1].settings.append(setting)
        }
        return sections
    }

    package static func check(name: String, of noun: String, place: String) throws {
        func isPlain(_ byte: UInt8) -> Bool { byte.isDigit || (byte.isLetter && byte == byte.lowercased) }
        guard name.utf8.count <= 200, let first = name.utf8.first, isPlain(first),
            name.utf8.allSatisfy({ isPlain($0) || $0 == "_" || $0 == "-" })
        else {
            throw Failure(
                .configuration, "\(place): \(name.quoted()) is not a valid \(noun) name",
                hint: "Use small letters, digits, - and _, and start with a letter or digit.")
        }
    }

    /// For a name that is in no file yet.
    package static func checkGiven(name: String) throws {
        do {
            try check(name: name, of: "", place: "")
        } catch let failure as Failure {
            throw Failure(.usage, "\(name.quoted()) is not a valid name", hint: failure.hint)
        }
    }

    private static func decode(_ bytes: [UInt8]) -> String {
        let isLittleEndian = bytes.starts(with: [0xFF, 0xFE])
        guard isLittleEndian || bytes.starts(with: [0xFE, 0xFF]) else {
            return String(decoding: bytes.dropFirst(bytes.starts(with: [0xEF, 0xBB, 0xBF]) ? 3 : 0), as: UTF8.self)
        }
        let units = stride(from: 2, to: bytes.count - 1, by: 2).map { UInt16(bytes[$0]) << 8 | UInt16(bytes[$0 + 1]) }
        return String(decoding: isLittleEndian ? units.map(\.byteSwapped) : units, as: UTF16.self)
    }

    private static func heading(_ line: String, place: String) throws -> Heading {
        let words = line.dropFirst().dropLast().split(whereSeparator: \.isWhitespace).map(String.init)
        switch (line.hasSuffix("]") ? words.first?.lowercased() : nil, words.count) {
        case ("defaults", 1): return .defaults
        case ("daemon", 1): return .daemon
        case ("feed", 2): return .feed(words[1])
        case ("notify", 2): return .notify(words[1])
        case ("query", 2): return .query(words[1])
        default:
            throw Failure(
                .configuration, "\(place): \(line.quoted()) is not a section",
                hint: "Write [feed NAME], [query NAME], [notify NAME], [defaults] or [daemon].")
        }
    }
}

extension Setting {
    init(line: String, place: String, folder: String) throws {
        guard let equals = line.firstIndex(of: "="), case let key = line[..<equals].trimmed,
            !key.isEmpty, !key.contains(where: { $0.isWhitespace || $0 == ":" })
        else {
            // Only the first word is quoted, since the rest may be a secret.
            let start = String(line.prefix { $0.isLetter || $0 == "-" || $0 == "." })
            throw Failure(
                .configuration, "\(place): the line that starts with \(start.quoted()) is not a setting",
                hint: "Write key = value, or start a comment with #.")
        }
        let rest = String(line[equals...].dropFirst())
        self.init(key: key, value: rest.trimmed.insideQuotes ?? rest.uncommented, place: place, folder: folder)
    }

    /// Nil for a heading, a comment or an empty line.
    package init?(ownLine line: String) {
        guard line.trimmed.first?.isLetter == true else { return nil }
        try? self.init(line: line.trimmed, place: "", folder: "")
    }

    /// The line that reads back as this setting; nil for a value that no line can hold.
    package var line: String? {
        ["\(key) = \(value)", "\(key) = \"\(value)\""].first { line in
            !line.contains(where: \.isNewline) && (try? Setting(line: line, place: "", folder: ""))?.value == value
        }
    }
}

extension String {
    /// Without a `#` that follows a space, and all after it.
    fileprivate var uncommented: String {
        let marker = zip(indices.dropFirst(), self).first { self[$0] == "#" && $1.isWhitespace }?.0
        return self[..<(marker ?? endIndex)].trimmed
    }

    /// The text between double quotes, where nothing but a comment follows them.
    fileprivate var insideQuotes: String? {
        guard hasPrefix("\""), let end = dropFirst().firstIndex(of: "\""),
            String(self[end...].dropFirst()).uncommented.isEmpty
        else { return nil }
        return String(self[..<end].dropFirst())
    }
}
