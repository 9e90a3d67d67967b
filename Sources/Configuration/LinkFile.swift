import Encodings
import LinuxSystem
import MovieModel

/// `conf.d/FEED.links`: the matches that a person has decided. Each line has an id or `none`, a space and a key.
package struct LinkFile {
    package let path: String

    package init(feed: String, beside configurationPath: String) {
        path = "\(Configuration.dropInFolder(beside: configurationPath))/\(feed).links"
    }

    /// No ids at all stand for `none`.
    package func read() throws -> [String: ExternalIDs] {
        var links: [String: ExternalIDs] = [:]
        for (index, line) in try lines().enumerated() where !line.isEmpty && !line.hasPrefix("#") {
            let (word, key) = Self.parts(of: line)
            guard let ids = word == "none" ? ExternalIDs() : ExternalIDs(parsing: word), !key.isEmpty else {
                throw Failure(
                    .configuration, "\(path):\(index + 1): \(line.quoted()) is not a link",
                    hint: "Write an id such as tt0113277 or tmdb:949, or none, and then the listing's key.")
            }
            links[key] = ids
        }
        return links
    }

    /// Its text with that link, or with nil without one. The other lines stay as they are.
    package func text(setting ids: ExternalIDs?, for key: String) throws -> String {
        var kept = try lines().filter { !$0.isEmpty && ($0.hasPrefix("#") || Self.parts(of: $0).key != key) }
        if let ids { kept.append("\(ids.foremost ?? "none") \(key)") }
        return kept.map { "\($0)\n" }.joined()
    }

    package func delete() throws { try FileSystem.remove(path) }

    private func lines() throws -> [String] {
        guard FileSystem.exists(path) else { return [] }
        let text = String(decoding: try FileSystem.contents(of: path), as: UTF8.self)
        return text.trimmingPrefix("\u{FEFF}").split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" }
            .map(\.trimmed)
    }

    private static func parts(of line: String) -> (id: String, key: String) {
        let id = line.prefix { !$0.isWhitespace }
        return (String(id), line.dropFirst(id.count).trimmed)
    }
}
