import Configuration
import Encodings
import MovieModel

/// As much of a date as is certain.
struct PartialDate: Equatable {
    static var years: ClosedRange<Int> { 1800...2200 }

    let year: Int
    private(set) var month: Int?
    private(set) var day: Int?
    /// Why the day and month were left out.
    private(set) var doubt: String?

    var text: String? {
        guard let month, let day else { return nil }
        return "\(year)-\(month.padded(to: 2))-\(day.padded(to: 2))"
    }

    /// Reads a date in figures or with a month's name, or a year alone. A time after it is ignored.
    init(_ text: Bytes, order: FeedSettings.DateOrder?) throws(Unreadable) {
        let written = Numbers.plain(text, keepingSpaces: true)
        var (numbers, namedMonth) = Self.parts(of: written)
        if numbers.count == 1, let digits = numbers.first, digits.count == 8 {
            numbers = [digits.prefix(4), digits.dropFirst(4).prefix(2), digits.suffix(2)]
        }
        guard let position = numbers.prefix(3).firstIndex(where: { $0.count == 4 }), let year = Int(numbers[position]),
            Self.years.contains(year)
        else { throw Unreadable("is not a date with a four-digit year; write dates as 1999-03-31") }
        self.year = year
        let rest = numbers.prefix(3).enumerated().filter { $0.offset != position }.compactMap { Int($0.element) }

        if let namedMonth {
            month = namedMonth
            day = rest.first
        } else if rest.count == 2, position == 0 {
            month = rest[0]
            day = rest[1]
        } else if rest.count == 2, position == 2 {
            // Nobody writes the month first with dots.
            let isDotted = written.drop(while: \.isNumber).hasPrefix(".")
            let certain: FeedSettings.DateOrder? = rest[0] > 12 || rest[0] == rest[1] ? .dmy : rest[1] > 12 ? .mdy : nil
            switch certain ?? order ?? (isDotted ? .dmy : nil) {
            case .dmy:
                day = rest[0]
                month = rest[1]
            case .mdy:
                month = rest[0]
                day = rest[1]
            case nil: doubt = "is ambiguous, so only its year is kept; set date-order to dmy or mdy"
            }
        }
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

    private static func parts(of text: String) -> (numbers: [Substring], month: Int?) {
        // The time of day starts with the number before the first colon.
        let date = text.firstIndex(of: ":").map { text[..<$0].reversed().drop(while: \.isNumber).reversed() }
        let words = (date.map { String($0) } ?? text)
        let month = words.split { !$0.isLetter }.lazy.compactMap { word in
            word.count >= 3 ? months.firstIndex { $0.words.contains { $0.hasPrefix(word) } } : nil
        }.first
        return (words.split { !$0.isNumber }, month.map { $0 + 1 })
    }

    private static let months: [Vocabulary] = [
        "January, Januar, janvier, enero, gennaio, janeiro", "February, Februar, février, febrero, febbraio, fevereiro",
        "March, März, mars, marzo, março", "April, avril, abril, aprile", "May, Mai, mayo, maggio, maio",
        "June, Juni, juin, junio, giugno, junho", "July, Juli, juillet, julio, luglio, julho", "August, août, agosto",
        "September, septembre, septiembre, settembre, setembro", "October, Oktober, octobre, octubre, ottobre, outubro",
        "November, novembre, noviembre, novembro", "December, Dezember, décembre, diciembre, dicembre, dezembro",
    ]
}
