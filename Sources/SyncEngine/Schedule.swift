import Configuration
import Encodings
import FoundationEssentials
import Glibc

/// When a feed runs next. Every answer is nil for a `manual` feed.
struct Schedule {
    private static let firstBackoff: Double = 60
    private static let longestBackoff: Double = 6 * 3600

    private let interval: Double?
    private let minuteOfDay: Int?

    init(_ settings: FeedSettings) {
        interval = settings.interval?.seconds
        minuteOfDay = settings.minuteOfDay
    }

    var isManual: Bool { interval == nil }

    /// Equal for schedules that give the same times.
    var signature: String { "\(interval ?? 0)@\(minuteOfDay ?? -1)" }

    /// After a run that ended at `date`. The jitter, a share from 0 to 1, keeps many daemons from asking at once.
    func next(after date: Date, failures: Int, jitter: Double = .random(in: 0...1)) -> Date? {
        guard let interval else { return nil }
        let regular =
            minuteOfDay.map { Self.occurrence(of: $0, days: Int(interval / 86400), after: date) } ?? date + interval
        let backoff = min(Self.firstBackoff * Double(1 << min(max(failures, 1) - 1, 20)), Self.longestBackoff)
        let next = failures > 0 ? min(regular, date + backoff) : regular
        return next + jitter * min(next.timeIntervalSince(date) / 20, 120)
    }

    /// Two runs in a row have been missed, and an hour more.
    func isOverdue(lastSuccess: Date, now: Date) -> Bool {
        interval.map { now.timeIntervalSince(lastSuccess) > 2 * $0 + 3600 } ?? false
    }

    /// By the calendar, so that the local time holds when the clocks change.
    private static func occurrence(of minute: Int, days: Int, after date: Date) -> Date {
        var seconds = time_t(date.timeIntervalSince1970)
        var today = tm()
        localtime_r(&seconds, &today)
        let isPast = Int(today.tm_hour * 60 + today.tm_min) >= minute
        today.tm_mday += Int32(isPast ? days : days - 1)
        today.tm_hour = Int32(minute / 60)
        today.tm_min = Int32(minute % 60)
        today.tm_sec = 0
        today.tm_isdst = -1
        // In the hour that comes twice, the earlier one may be behind us.
        return max(Date(timeIntervalSince1970: Double(mktime(&today))), date + 1)
    }
}
