import Configuration
import Encodings
import FoundationEssentials
import MovieModel

/// As much of a date as is certain.
struct PartialDate: Equatable {
    static var years: ClosedRange<Int> { 1800...2200 }
    static let thisYear: Int = Int(Date.now.localDay.prefix(4)) ?? years.upperBound

    private(set) var year: Int
    private(set) var month: Int?
    private(set) var day: Int?
    /// Why the day and month were left out.
    private(set) var doubt: String?

    var text: String? {
        guard let month, let day else { return nil }
        return "\(year)-\(month.padded(to: 2))-\(day.padded(to: 2))"
    }

    /// Reads a date in figures or with a month's name, or a year alone. A time or a place after it is ignored.
    init(_ text: Bytes, order: FeedSettings.DateOrder?) throws(Unreadable) {
        try self.init(WrittenDate(text), order: order)
    }

    /// A year of two digits is put into the hundred years that end with `latestYear`.
    init(_ written: WrittenDate, order: FeedSettings.DateOrder?, latestYear: Int = thisYear + 2) throws(Unreadable) {
        let unreadable = Unreadable("is not a date; write dates as 1999-03-31")
        var others = written.numbers.compactMap { Int($0) }
        guard let place = written.hasShortYear ? others.indices.last : written.placeOfFullYear,
            others.count == written.numbers.count
        else { throw unreadable }
        year = others.remove(at: place)
        if let namedMonth = written.namedMonth {
            month = namedMonth
            day = others.first
        } else if written.needsOrder {
            if let parts = Self.parts(of: written, preferring: order) {
                (year, month, day) = parts
            } else {
                doubt = "is ambiguous, so only its year is kept; set date-order to dmy or mdy"
            }
        } else if others.count == 2, place == 0 {
            month = others[0]
            day = others[1]
        }
        if written.hasShortYear { year = latestYear - (latestYear - year) % 100 }
        guard Self.years.contains(year) else { throw unreadable }
        if let month, let day, !Gregorian.has(year: year, month: month, day: day) {
            self.month = nil
            self.day = nil
            doubt = month == 0 || day == 0 ? nil : "is not in the calendar, so only its year is kept"
        }
    }

    /// Reads `1999`, `1999.0`, `(1999)`, `1999–2003` or a whole date. Zero is how providers say "unknown".
    static func year(_ text: Bytes, isJSON: Bool) throws(Unreadable) -> Int? {
        let year = (try? Numbers.count(text, isJSON: isJSON)) ?? (try? PartialDate(text, order: .dmy).year)
        guard let year, year == 0 || years.contains(year) else { throw Unreadable("is not a year") }
        return year == 0 ? nil : year
    }

    /// Whether a good part of some days come too late to be releases, given the years since each one's film.
    static func areLongAfterFilms(_ gaps: [Int]) -> Bool? {
        gaps.isEmpty ? nil : gaps.count { $0 >= 3 } * 5 >= gaps.count
    }

    /// Nil if it could be either of two days.
    private static func parts(of written: WrittenDate, preferring order: FeedSettings.DateOrder?)
        -> (year: Int, month: Int, day: Int)?
    {
        let possible = written.possibleOrders
        if let order, possible.contains(order) { return written.parts(in: order) }
        let withYearLast = possible.subtracting([.ymd])
        guard withYearLast.count == 2 else { return written.parts(in: withYearLast.first ?? possible.first ?? .dmy) }
        // Nobody writes the month first with dots.
        let isClear = written.isDotted || Int(written.numbers[0]) == Int(written.numbers[1])
        return isClear ? written.parts(in: .dmy) : nil
    }
}
