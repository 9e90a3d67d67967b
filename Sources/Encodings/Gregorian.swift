import FoundationEssentials
import Glibc

extension Date {
    /// As `YYYY-MM-DD`, in this machine's zone.
    package var localDay: String {
        var seconds = time_t(timeIntervalSince1970)
        var time = tm()
        localtime_r(&seconds, &time)
        return time.day
    }
}

package enum Gregorian {
    package static var secondsPerDay: Int { 86400 }

    /// From the start of 1970 to the start of a day, both in UTC.
    package static func seconds(year: Int, month: Int, day: Int) -> Int {
        var time = tm(year: year, month: month, day: day)
        return timegm(&time)
    }

    /// As `YYYY-MM-DD`, in UTC.
    package static func day(at seconds: Int) -> String {
        var instant = time_t(seconds)
        var time = tm()
        gmtime_r(&instant, &time)
        return time.day
    }

    package static func has(year: Int, month: Int, day: Int) -> Bool {
        var time = tm(year: year, month: month, day: day)
        // It carries a day or a month that is out of range over into the next.
        timegm(&time)
        return time.tm_mon + 1 == month && time.tm_mday == day
    }
}

extension tm {
    fileprivate init(year: Int, month: Int, day: Int) {
        self.init()
        tm_year = Int32(clamping: year - 1900)
        tm_mon = Int32(clamping: month &- 1)
        tm_mday = Int32(clamping: day)
    }

    fileprivate var day: String {
        [tm_year + 1900, tm_mon + 1, tm_mday].map { Int($0).padded(to: 2) }.joined(separator: "-")
    }
}
