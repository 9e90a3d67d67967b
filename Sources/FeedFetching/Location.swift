import Configuration
import FoundationEssentials
import Glibc
import LinuxSystem

/// Where a feed is on one day.
package struct Location {
    /// An address or a path, with its secrets and dates filled in.
    package private(set) var url: String
    /// What messages and the store call the file. Any part of an address may be a key, so a download has its feed's name.
    package let fileName: String

    init(url: String, of feed: FeedSettings, day: Date) {
        self.url = url.fillingDates(with: day)
        fileName = feed.isRemote ? feed.name : feed.url.fillingDates(with: day).fileName
    }

    /// With more at the end of its path.
    package func appending(_ subpath: String) -> Location {
        var location = self
        location.url = Address(url)?.appending(subpath).text ?? url
        return location
    }

    /// With one more parameter in its query.
    package func adding(_ name: String, _ value: String) -> Location {
        var location = self
        location.url = Address(url)?.with(name, value).text ?? url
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
