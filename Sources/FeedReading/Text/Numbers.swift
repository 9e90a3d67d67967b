import Encodings
import MovieModel

/// Why a value was left null.
struct Unreadable: Error {
    let cause: String

    init(_ cause: String) { self.cause = cause }
}

/// Numbers in the spellings of people and spreadsheets.
enum Numbers {
    /// What one comma or point before exactly three digits means, as in `1,234` and `1.234`.
    enum Convention {
        /// The number is a count, so either is a thousands separator.
        case whole
        /// The number is small, so either is a decimal mark.
        case small
        case decimalPoint, decimalComma, unknown
    }

    static func count(_ text: Bytes, isJSON: Bool) throws(Unreadable) -> Int {
        if let number = text.wholeNumber { return number }
        let written = ["votes", "votos", "voti", "stimmen", "人评价"].reduce(plain(text)) { $0.replacing($1, with: "") }
        let factor: Double = written.hasSuffix("k") ? 1e3 : written.hasSuffix("m") ? 1e6 : 1
        let digits = written.dropLast(factor > 1 ? 1 : 0)
        let value = (try decimal(String(digits), isJSON || factor > 1 ? .small : .whole) * factor).rounded(places: 3)
        guard let whole = Int(exactly: value) else { throw Unreadable("is not a whole number") }
        return whole
    }

    static func decimal(_ text: Bytes, _ convention: Convention) throws(Unreadable) -> Double {
        if let tenths = text.tenths { return tenths }
        if convention == .small, text.first?.isDigit == true, text.allSatisfy({ $0.isDigit || $0 == "." }),
            text.count < 30,
            let value = Double(text.string)
        {
            return value
        }
        return try decimal(plain(text), convention)
    }

    /// A rating on a scale of ten, from `7.5`, `4/5`, `85%` or `★★★½`.
    static func rating(_ text: Bytes, scale: Int) throws(Unreadable) -> Double {
        if text.first == 0xE2, let stars = stars(in: text.string) { return stars * 2 }
        var value = text
        var best = Double(scale)
        if let slash = text.find(UInt8(ascii: "/")) {
            value = text.slice(0, slash)
            best = try decimal(text.slice(from: slash + 1), .small)
        } else if text.last == UInt8(ascii: "%") {
            value = text.slice(0, text.count - 1)
            best = 100
        }
        let rating = try decimal(value, .small)
        guard best > 0, rating <= best else {
            throw Unreadable("is above \(best.rounded(places: 1)); set rating-scale if the feed has another scale")
        }
        return best == 10 ? rating : (rating * 10 / best).rounded(places: 6)
    }

    /// Minutes, from `136`, `136 min`, `2h 16m`, `2:16` or `PT2H16M`. Zero is how providers say "unknown".
    ///
    /// A bare number is in units of which `perMinute` make a minute.
    static func minutes(_ text: Bytes, isJSON: Bool, perMinute: Int = 1) throws(Unreadable) -> Int? {
        let minutes: Double
        if let whole = text.wholeNumber {
            minutes = Double(whole) / Double(perMinute)
        } else if perMinute > 1, let number = try? decimal(text, isJSON ? .small : .whole) {
            minutes = number / Double(perMinute)
        } else {
            minutes = try spelledMinutes(plain(text), isJSON)
        }
        guard minutes < 1_000_000 else { throw Unreadable("is too long for a runtime") }
        return minutes < 0.5 ? nil : Int(minutes.rounded())
    }

    /// `7`, `7.`, `#7`, `7th`, or `=7` for a shared place.
    static func position(_ text: Bytes) throws(Unreadable) -> Int {
        let bare = text.string.trimmingPrefix { $0 == "#" || $0 == "=" }
        let digits = bare.prefix { ("0"..."9").contains($0) || $0 == "," }
        let endings = ["", ".", ".0", ")", "=", "st", "nd", "rd", "th"]
        guard let position = Int(digits.replacing(",", with: "")), position < 1 << 31,
            endings.contains(bare.dropFirst(digits.count).trimmed)
        else { throw Unreadable("is not a position, such as 7") }
        return position
    }

    static func flag(_ text: Bytes) throws(Unreadable) -> Bool {
        if text.count == 1, text[0] == "0" || text[0] == "1" { return text[0] == "1" }
        switch plain(text) {
        case "true", "yes", "y", "t", "1", "1.0": return true
        case "false", "no", "n", "f", "0", "0.0": return false
        default: throw Unreadable("is neither true nor false")
        }
    }

    /// In lower case, with full-width forms as ASCII and without spaces.
    static func plain(_ text: Bytes, keepingSpaces: Bool = false) -> String {
        var result = String.UnicodeScalarView()
        for scalar in text.slice(0, min(text.count, 200)).string.unicodeScalars {
            if scalar.isASCII {
                result.append(Unicode.Scalar(UInt8(scalar.value).lowercased))
            } else {
                scalar.forEachFolded { result.append($0) }
            }
        }
        if !keepingSpaces { result.removeAll { $0 == " " } }
        return String(result)
    }

    private static func stars(in text: String) -> Double? {
        let worth: [Unicode.Scalar: Double] = ["★": 1, "⭐": 1, "½": 0.5, "☆": 0, " ": 0, "\u{FE0F}": 0]
        let values = text.unicodeScalars.compactMap { worth[$0] }
        let stars = values.reduce(0, +)
        return values.count == text.unicodeScalars.count && stars <= 5 ? stars : nil
    }

    private static func spelledMinutes(_ text: String, _ isJSON: Bool) throws(Unreadable) -> Double {
        let unreadable = Unreadable("is not a number of minutes")
        let clock = text.split(separator: ":", omittingEmptySubsequences: false).map { UInt16($0).map(Double.init) }
        if (2...3).contains(clock.count), let first = clock[0], let second = clock[1], second < 60 {
            // 2:16 is hours and minutes, but 136:20 is minutes and seconds.
            return clock.count == 2 && first > 9 ? first + second / 60 : first * 60 + second
        }
        if let minutes = try? decimal(text, isJSON ? .small : .whole) { return minutes }
        var rest = text.dropFirst(text.hasPrefix("pt") ? 2 : 0)
        var total = 0.0
        guard !rest.isEmpty else { throw unreadable }
        while !rest.isEmpty {
            let digits = rest.prefix { $0.isNumber || $0 == "." || $0 == "," }
            let unit = rest.dropFirst(digits.count).prefix { !$0.isNumber }
            let sizes: [(names: [Substring], minutes: Double)] = [
                (["h", "hr", "hrs", "hour", "hours", "std", "ч", "小时", "時間", "시간", "godz"], 60),
                (["s", "sec", "secs", "seconds"], 1 / 60),
                (
                    [
                        "", "m", "mn", "min", "mins", "minute", "minutes", "minuten", "minutos", "minuti", "'", "мин",
                        "分", "分钟", "分鐘", "분", "dk",
                    ], 1
                ),
            ]
            guard let number = try? decimal(String(digits), .small),
                let size = sizes.first(where: { $0.names.contains(unit.filter { $0 != "." && $0 != "," }[...]) })
            else { throw unreadable }
            total += number * size.minutes
            rest = rest.dropFirst(digits.count + unit.count)
        }
        return total
    }

    private static func decimal(_ written: String, _ convention: Convention) throws(Unreadable) -> Double {
        let text = written.filter { $0 != "'" && $0 != "’" && $0 != "_" }
        let groups = text.split(omittingEmptySubsequences: false) { $0 == "," || $0 == "." }
        let marks = text.filter { $0 == "," || $0 == "." }
        let couldGroup = (1...3).contains(groups[0].count) && groups[0] != "0"
        var hasFraction = !marks.isEmpty
        if couldGroup, groups.last?.count == 3, groups.last?.allSatisfy(\.isNumber) == true, Set(marks).count == 1 {
            switch convention {
            case _ where marks.count > 1, .whole: hasFraction = false
            case .small: break
            case .decimalComma: hasFraction = marks == ","
            case .decimalPoint: hasFraction = marks == "."
            case .unknown:
                if marks == "," { throw Unreadable("is ambiguous: the comma may mark decimals or thousands") }
            }
        }
        let whole = groups.dropLast(hasFraction ? 1 : 0)
        let digits = whole.joined() + (hasFraction ? "." + (groups.last ?? "") : "")
        guard whole.dropFirst().allSatisfy({ $0.count == 3 }),
            digits.allSatisfy({ $0.isNumber || "e+-.".contains($0) }),
            let value = Double(digits), value.isFinite
        else { throw Unreadable("is not a number") }
        guard value >= 0 else { throw Unreadable("is negative") }
        return abs(value)
    }
}

extension Bytes {
    /// The value of a rating such as `7.5`, the commonest decimal by far.
    var tenths: Double? {
        guard count == 3, self[1] == ".", self[0].isDigit, self[2].isDigit else { return nil }
        return Double(Int(self[0] - 0x30) * 10 + Int(self[2] - 0x30)) / 10
    }
}
