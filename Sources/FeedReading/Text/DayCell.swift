import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem

/// A cell of a column that is known to hold days, in which a bare number can be one too.
struct DayCell {
    /// Spreadsheets count from the last day but one of 1899.
    static var spreadsheetDaysBefore1970: Int { 25569 }

    let written: WrittenDate
    /// Of a Unix time.
    private var seconds: Int?

    init(_ text: Bytes) {
        let whole = text.slice(0, text.prefix { $0.isDigit }.count)
        let fraction = text.slice(from: whole.count)
        let isNumber =
            fraction.isEmpty || (".,".utf8.contains(fraction[0]) && fraction.dropFirst().allSatisfy(\.isDigit))
        var day: String?
        switch (isNumber ? whole.count : 0, whole.wholeNumber) {
        case (5, let days?) where days < 70000:
            day = Gregorian.day(at: (days - Self.spreadsheetDaysBefore1970) * Gregorian.secondsPerDay)
        case (9...10, let number?): seconds = number
        case (12...13, let milliseconds?): seconds = milliseconds / 1000
        default: break
        }
        written = (day ?? seconds.map(Gregorian.day))?.withBytes(WrittenDate.init) ?? WrittenDate(text)
    }

    /// Whether it is a whole date, in one order or another.
    var isDay: Bool { (try? PartialDate(written, order: .dmy))?.text != nil }

    /// The day on which something was done. An instant falls on that of `zone`, or else of this machine.
    func day(order: FeedSettings.DateOrder?, in zone: Zone?) throws(Unreadable) -> String? {
        let date = try PartialDate(written, order: order)
        guard let month = date.month, let day = date.day else { return nil }
        let midnight = Gregorian.seconds(year: date.year, month: month, day: day)
        // An offset other than UTC's is where the person was, which is better known than this machine's zone.
        let offset = written.offset.flatMap { $0 == 0 || zone != nil ? $0 : nil }
        let stated = offset.flatMap { offset in written.time.map { midnight + $0 - offset } }
        // Programs that know only the day write its midnight.
        guard let instant = seconds ?? stated, instant + (offset ?? 0) != midnight else { return date.text }
        return zone.map { Gregorian.day(at: instant + $0.offset(at: instant)) }
            ?? Date(timeIntervalSince1970: Double(instant)).localDay
    }
}
