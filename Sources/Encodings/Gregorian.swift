import FoundationEssentials
import Glibc

extension Date {
    /// As `YYYY-MM-DD`, in this machine's zone.
    package var localDay: String {
        var seconds = time_t(timeIntervalSince1970)
        var time = tm()
        localtime_r(&seconds, &time)
        return [time.tm_year + 1900, time.tm_mon + 1, time.tm_mday].map { Int($0).padded(to: 2) }.joined(separator: "-")
    }
}

package enum Gregorian {
    package static func has(year: Int, month: Int, day: Int) -> Bool {
        var time = tm()
        time.tm_year = Int32(clamping: year - 1900)
        time.tm_mon = Int32(clamping: month &- 1)
        time.tm_mday = Int32(clamping: day)
        // It carries a day or a month that is out of range over into the next.
        timegm(&time)
        return time.tm_mon + 1 == month && time.tm_mday == day
    }
}
