import Encodings
import LinuxSystem
import MovieModel

/// One `key = value` and where it was written.
package struct Setting: Sendable {
    package let key: String
    package let value: String
    /// Such as `/etc/moviesync/moviesync.conf:12`.
    let place: String
    /// What a relative path is relative to.
    let folder: String
    var isFromPreset: Bool = false

    package init(key: String, value: String, place: String, folder: String) {
        // The name after `extra.` is the user's own, and keeps its case.
        self.key = key.lowercased().hasPrefix("extra.") ? "extra." + key.dropFirst(6) : key.lowercased()
        self.value = value
        self.place = place
        self.folder = folder
    }

    func failure(_ cause: String, hint: String) -> Failure {
        Failure(.configuration, "\(place): \(key.printable): \(cause)", hint: hint)
    }

    func invalid(_ hint: String) -> Failure {
        failure(value.isEmpty ? "the value is missing" : "\(value.quoted()) is not a valid value", hint: hint)
    }

    /// Nil for an empty value, which undoes a preset's or a default.
    var text: String? { value.isEmpty ? nil : value }

    var path: String? { text?.absolutePath(from: folder) }

    var words: [String] { value.split { $0 == "," || $0.isWhitespace }.map(String.init) }

    var isOff: Bool { ["", "none", "off", "no"].contains(value.lowercased()) }

    func flag() throws -> Bool {
        switch value.lowercased() {
        case "yes", "true", "on", "1": true
        case "no", "false", "off", "0": false
        default: throw invalid("Write yes or no.")
        }
    }

    func choice<Choice: CaseIterable & RawRepresentable<String>>(_ word: String? = nil) throws -> Choice {
        let word = word ?? value
        let names = Choice.allCases.map(\.rawValue)
        guard let choice = Choice(rawValue: word.lowercased()) else {
            throw invalid(word.suggestion(from: names) ?? "Write one of \(names.joined(separator: ", ")).")
        }
        return choice
    }

    func integer(in range: ClosedRange<Int>) throws -> Int {
        guard let number = Int(value.filter { $0 != "_" }), range.contains(number) else {
            throw invalid("Write a whole number from \(range.lowerBound) to \(range.upperBound).")
        }
        return number
    }

    func duration() throws -> Duration {
        let units: [(names: [String], seconds: Double)] = [
            (["ms"], 0.001), (["s", "sec", "second", "seconds"], 1), (["m", "min", "minute", "minutes"], 60),
            (["h", "hour", "hours"], 3600), (["d", "day", "days"], 86400), (["w", "week", "weeks"], 604_800),
        ]
        guard let (number, unit) = quantity, let size = units.first(where: { $0.names.contains(unit) })?.seconds,
            (0.001...315_360_000).contains(number * size)
        else { throw invalid("Write a time such as 90s, 30min, 6h, 1d or 1w.") }
        return .seconds(number * size)
    }

    func size() throws -> Int {
        let units = ["", "k", "m", "g", "t"]
        guard let (number, unit) = quantity,
            let power = units.firstIndex(where: { [$0, $0 + "b", $0 + "ib"].contains(unit) }),
            case let bytes = number * Double(1 << (10 * power)), (1...1e15).contains(bytes)
        else { throw invalid("Write a size such as 500K, 2M or 32G.") }
        return Int(bytes)
    }

    func share() throws -> Double {
        guard let (number, unit) = quantity, unit == "%" || number == 0, number <= 100 else {
            throw invalid("Write a share from 0% to 100%.")
        }
        return number / 100
    }

    func minuteOfDay() throws -> Int {
        let parts = value.split(separator: ":", omittingEmptySubsequences: false).map { Int($0) ?? -1 }
        guard parts.count == 2, (0..<24).contains(parts[0]), (0..<60).contains(parts[1]) else {
            throw invalid("Write a time of day such as 03:30.")
        }
        return parts[0] * 60 + parts[1]
    }

    private var quantity: (number: Double, unit: String)? {
        let digits = value.prefix { $0.isASCII && ($0.isNumber || $0 == ".") }
        return Double(digits).map { ($0, value.dropFirst(digits.count).trimmed.lowercased()) }
    }
}
