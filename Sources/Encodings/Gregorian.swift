import Glibc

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
