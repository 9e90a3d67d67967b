import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// A feed's address and headers with their secrets filled in, and the means to keep those out of messages.
package struct Secrets: Sendable {
    package private(set) var url: String = ""
    package private(set) var headers: [String] = []
    /// The secrets that a preset would have sent, had they been there.
    private(set) var missing: [String] = []
    private var values: [String] = []
    /// The longer parts of the address's path. Any may be a key, and a server's error may quote it.
    private var pathParts: [Substring] = []
    private let folders: [String]

    /// A text with its secrets filled in.
    package static func filling(_ template: String, folder: String) throws -> String {
        var secrets = try Secrets(url: "", headers: [], folder: folder)
        return try secrets.fill(template, encoding: \.self)
    }

    /// 128 random bits.
    package static func newToken() -> String {
        (0..<16).map { _ in UInt8.random(in: 0...255) }.withUnsafeBufferPointer(\.hexadecimal)
    }

    package init(for settings: FeedSettings) throws {
        try self.init(url: settings.url, headers: settings.headers, folder: settings.secretsFolder)
    }

    package init(url template: String, headers templates: [FeedSettings.Header], folder: String) throws {
        folders = [environment("CREDENTIALS_DIRECTORY"), folder].compactMap(\.self)
        // Only a part of an address is encoded, and not a path or a secret that is the whole address.
        let isRemote = template.hasPrefix("http")
        url = try fill(template, encoding: isRemote ? \.percentEncoded : \.self)
        for header in templates {
            let absent = (SecretTemplate(header.value)?.names ?? []).filter { path(of: $0) == nil }
            guard absent.isEmpty || !header.isOptional else {
                missing += absent
                continue
            }
            let value = try fill(header.value, encoding: \.self)
            headers.append("\(header.name): \(value)")
            if Self.isSensitive(header.name) { noteLiteral(value.split(separator: " ").last) }
        }
        // People also write keys straight into an address.
        if let address = Address(url) {
            for (name, value) in address.parameters where Self.isSensitive(String(name)) { noteLiteral(value) }
            noteLiteral(address.password?[...])
            pathParts = address.path.split(separator: "/").filter { $0.count >= 8 }
        }
        values.sort { $0.count > $1.count }
    }

    func appear(in text: String) -> Bool {
        let decoded = URLComponents(string: text).map { "\($0.path) \($0.query ?? "")" } ?? ""
        return values.contains { text.contains($0) || decoded.contains($0) }
    }

    /// A message may quote only the start of a value, so the start of a secret is hidden too.
    package func redact(_ text: String) -> String {
        (values + pathParts.map(String.init)).reduce(text) { text, secret in
            let start = secret.prefix(6)
            var result = ""
            var rest = text[...]
            while let hit = rest.firstRange(of: start) {
                let length = zip(rest[hit.lowerBound...], secret).prefix { $0 == $1 }.count
                let after = rest[hit.lowerBound...].dropFirst(length)
                let isSecret = length == secret.count || after.isEmpty || after.hasPrefix("…") || after.hasPrefix("\"")
                result += rest[..<hit.lowerBound] + (isSecret ? "[secret]" : secret.prefix(length))
                rest = after
            }
            return result + rest
        }
    }

    package func redact(_ failure: Failure) -> Failure {
        Failure(failure.code, redact(failure.message), hint: failure.hint.map(redact))
    }

    private static func isSensitive(_ name: String) -> Bool {
        ["key", "token", "auth", "secret", "pass", "cookie", "sig"].contains(where: name.lowercased().contains)
    }

    private mutating func noteLiteral(_ value: Substring?) {
        if let value, value.count >= 6 { values.append(String(value)) }
    }

    private func path(of name: String) -> String? { folders.map { "\($0)/\(name)" }.first(where: FileSystem.exists) }

    private mutating func fill(_ template: String, encoding: KeyPath<String, String>) throws -> String {
        try SecretTemplate(template)?.filled { name in
            let hint =
                "Give it with: sudo syncctl secret \(name)"
            guard let path = path(of: name) else { throw Failure(.secret, "the secret \(name) is missing", hint: hint) }
            let text = String(decoding: try File(reading: path).read(upTo: 16 << 10), as: UTF8.self)
            let value = text.trimmingPrefix("\u{FEFF}").trimmed
            guard !value.isEmpty, !value.utf8.contains(where: { $0 < .space }) else {
                throw Failure(.secret, "the secret \(name) is not one line of text", hint: hint)
            }
            values += [value, value.percentEncoded, value.replacing("/", with: "\\/")]
            return value[keyPath: encoding]
        } ?? template
    }
}

extension String {
    /// Safe as one part of an address.
    package var percentEncoded: String {
        utf8.map { byte in
            if byte.isLetter || byte.isDigit || "-._~".utf8.contains(byte) { return String(Unicode.Scalar(byte)) }
            return (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
        }.joined()
    }
}
