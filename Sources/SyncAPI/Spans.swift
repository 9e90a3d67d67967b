import Encodings
import MovieModel

/// Reads `A`, `A..B`, `A..` or `..B`. Each gives nil for a text that is none of these.
enum Spans {
    static func years(_ text: String) -> ClosedRange<Double>? {
        range(text, within: 0...9999) { Int($0).map { Double($0)...Double($0) } }
    }

    static func numbers(_ text: String) -> ClosedRange<Double>? {
        range(text, within: -Double.infinity...Double.infinity) { number in
            Double(number).flatMap { $0.isFinite && !number.contains("x") ? $0...$0 : nil }
        }
    }

    /// An end is a year, a month or a day, and with `today` also a day such as `today-30d`.
    static func days(_ text: String, today: String? = nil) -> ClosedRange<String>? {
        range(text.lowercased(), within: Comparison.firstDay...Comparison.lastDay) { time in
            guard let today, time.hasPrefix("today") else { return calendarDays(time) }
            return day(today, adding: time.dropFirst("today".count)).map { $0...$0 }
        }
    }

    /// Nil beyond the years that have four digits.
    static func day(_ start: String, addingDays days: Int = 0, years: Int = 0) -> String? {
        let parts = start.split(separator: "-").compactMap { Int($0) }
        guard parts.count == 3 else { return nil }
        let year = parts[0] + years
        let seconds = Gregorian.seconds(
            year: year, month: parts[1], day: min(parts[2], length(ofMonth: parts[1], in: year)) + days)
        let day = Gregorian.day(at: seconds)
        return calendarDays(day[...])?.lowerBound
    }

    private static func day(_ start: String, adding offset: Substring) -> String? {
        guard !offset.isEmpty else { return start }
        guard offset.first == "+" || offset.first == "-", let number = Int(offset.dropLast()),
            number.magnitude < 1_000_000
        else { return nil }
        return switch offset.last {
        case "d": day(start, addingDays: number)
        case "w": day(start, addingDays: number * 7)
        case "y": day(start, years: number)
        default: nil
        }
    }

    private static func calendarDays(_ time: Substring) -> ClosedRange<String>? {
        let parts = time.split(separator: "-", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
        let first = Array((parts + [1, 1]).prefix(3))
        guard parts.count <= 3, (1000...9999).contains(first[0]),
            Gregorian.has(year: first[0], month: first[1], day: first[2])
        else { return nil }
        let lastMonth = parts.count > 1 ? parts[1] : 12
        let last = [parts[0], lastMonth, parts.count > 2 ? parts[2] : length(ofMonth: lastMonth, in: parts[0])]
        func written(_ day: [Int]) -> String { day.map { $0.padded(to: 2) }.joined(separator: "-") }
        return written(first)...written(last)
    }

    private static func length(ofMonth month: Int, in year: Int) -> Int {
        (29...31).last { Gregorian.has(year: year, month: month, day: $0) } ?? 28
    }

    /// `span` gives all that one end stands for.
    private static func range<Bound>(
        _ text: String, within whole: ClosedRange<Bound>, span: (Substring) -> ClosedRange<Bound>?
    ) -> ClosedRange<Bound>? {
        let ends = text.split(separator: "..", omittingEmptySubsequences: false)
        let spans = ends.compactMap { $0.isEmpty ? whole : span($0) }
        guard ends.count <= 2, spans.count == ends.count, ends.contains(where: { !$0.isEmpty }),
            let first = spans.first?.lowerBound, let last = spans.last?.upperBound, first <= last
        else { return nil }
        return first...last
    }
}
