import CCurl
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel

/// The headers that need more than a look-up.
extension HTTPClient.Response {
    /// Packings that the readers tell by their first bytes, and words that servers use for no packing at all.
    private static let readableCodings: Set<String> = [
        "gzip", "x-gzip", "zstd", "xz", "bzip2", "identity", "none", "binary", "7bit", "8bit",
        "aws-chunked",
    ]

    /// The target of `Link: <…>; rel="next"`.
    package var nextLink: String? { self["link"].flatMap { LinkHeader($0).target(of: "next") } }

    func date(_ name: String) -> Date? {
        guard let text = self[name], case let seconds = curl_getdate(text, nil), seconds >= 0 else { return nil }
        return Date(timeIntervalSince1970: Double(seconds))
    }

    /// In seconds. A date is measured against the server's own, since the two clocks may differ.
    package func retryAfter(now: Date) -> Double? {
        self["retry-after"].flatMap { Double($0) } ?? date("retry-after")?.timeIntervalSince(date("date") ?? now)
    }

    func requireKnownCoding() throws {
        // Some servers name the character set here.
        func isReadable(_ coding: String) -> Bool {
            Self.readableCodings.contains(coding) || CharacterConverter(from: coding) != nil
        }
        let codings = (self["content-encoding"] ?? "").split(separator: ",").map { $0.trimmed.lowercased() }
        guard let unknown = codings.first(where: { !isReadable($0) }) else { return }
        throw Failure(
            .notAFeed, "the server sent Content-Encoding \(unknown.quoted()), which moviesync cannot unpack",
            hint: "Ask for none with header = Accept-Encoding: identity, or use another address.")
    }
}
