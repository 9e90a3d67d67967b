import Encodings

/// What a cell's number stands for. It is written in a form that no locale can make unclear.
enum CellFormat {
    case number, percent, day, duration

    /// One of those that Excel knows by number.
    init(builtIn id: Int) {
        switch id {
        case 9, 10: self = .percent
        case 14...17, 22, 27...31, 34...36, 50...58: self = .day
        case 18...21, 32, 33, 45...47: self = .duration
        default: self = .number
        }
    }

    /// From a pattern such as `dd/mm/yy` or `0 "min"`.
    init(pattern: String) {
        var signs = ""
        var rest = pattern.prefix(300).lowercased().replacing("general", with: "")[...]
        while let sign = rest.popFirst(), sign != ";" {
            switch sign {
            case "\"": rest = rest.drop { $0 != "\"" }.dropFirst()
            case "\\", "_", "*": rest = rest.dropFirst()
            // Brackets hold a colour or a locale, or else hours that go beyond a day.
            case "[" where !rest.hasPrefix("h") && !rest.hasPrefix("m]"): rest = rest.drop { $0 != "]" }
            default: signs.append(sign)
            }
        }
        if signs.contains(where: "dy".contains) {
            self = .day
        } else if signs.contains(where: "hms".contains) {
            self = .duration
        } else {
            self = signs.contains("%") ? .percent : .number
        }
    }

    /// `epoch` is the number that the workbook has for the first day of 1970.
    func text(of stored: String, epoch: Int = DayCell.spreadsheetDaysBefore1970) -> String {
        guard let value = Double(stored), abs(value) < 1e7 else { return Self.plain(stored) }
        let seconds = Int((value * Double(Gregorian.secondsPerDay)).rounded())
        switch self {
        case .percent: return Self.plain(String(value * 100)) + "%"
        // Nothing was watched or released before March 1900, where Excel's calendar is wrong. It is a rating or a count.
        case .day where value > 60:
            let time = seconds % Gregorian.secondsPerDay
            let day = Gregorian.day(at: seconds - epoch * Gregorian.secondsPerDay)
            return time == 0 ? day : "\(day) \(Self.clock(time))"
        case .duration where value >= 0: return Self.clock(seconds)
        default: return Self.plain(stored)
        }
    }

    private static func clock(_ seconds: Int) -> String {
        "\(seconds / 3600):\((seconds / 60 % 60).padded(to: 2)):\((seconds % 60).padded(to: 2))"
    }

    /// A workbook stores 8.3 as `8.3000000000000007`.
    private static func plain(_ stored: String) -> String {
        guard let value = Double(stored), abs(value) < 1e15 else { return stored }
        let rounded = abs(value) < 1e6 ? value.rounded(places: 9) : value
        return Int(exactly: rounded).map(String.init) ?? String(rounded)
    }
}
