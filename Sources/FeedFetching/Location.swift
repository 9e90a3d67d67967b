import FoundationEssentials
import Glibc

/// Where a feed is on one day.
package struct Location {
    /// An address or a path, with its secrets and dates filled in.
    package private(set) var url: String
    /// What messages call the file. It comes from the url as written, which has no secret in it.
    package let fileName: String

    init(url: String, asWritten written: String, isRemote: Bool, day: Date) {
        self.url = url.fillingDates(with: day)
        var path = written.fillingDates(with: day)[...]
        if isRemote { path = path.prefix { $0 != "?" && $0 != "#" } }
        // In an address, a password may stand before an at sign.
        let separators = isRemote ? "/@" : "/"
        fileName = String(path.split(whereSeparator: separators.contains).last ?? "feed")
    }

    /// With one more parameter in its query.
    package func adding(_ name: String, _ value: String) -> Location {
        var location = self
        location.url += "\(url.contains("?") ? "&" : "?")\(name)=\(value.percentEncoded)"
        return location
    }
}

extension String {
    /// Replaces each `{date:FORMAT}` with that day in UTC, as `strftime` writes it.
    fileprivate func fillingDates(with day: Date) -> String {
        let parts = split(separator: "{date:", omittingEmptySubsequences: false)
        var seconds = time_t(day.timeIntervalSince1970)
        var time = tm()
        gmtime_r(&seconds, &time)
        return parts[0]
            + parts.dropFirst().map { part in
                let format = part.prefix { $0 != "}" }
                let date = String(unsafeUninitializedCapacity: 200) { buffer in
                    buffer.withMemoryRebound(to: CChar.self) { output in
                        output.baseAddress.map { strftime($0, output.count, String(format), &time) } ?? 0
                    }
                }
                return date + part.dropFirst(format.count + 1)
            }.joined()
    }
}
