import FoundationEssentials

extension Int {
    /// `1,234,567`.
    package var grouped: String {
        var digits = Array(String(magnitude))
        for index in stride(from: digits.count - 3, to: 0, by: -3) { digits.insert(",", at: index) }
        return (self < 0 ? "-" : "") + String(digits)
    }

    /// `1 movie`, `2,849 movies`.
    package func counting(_ noun: String) -> String { "\(grouped) \(noun)\(self == 1 ? "" : "s")" }

    /// `812 B`, `4.2 MB`.
    package var asByteSize: String {
        let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")]
        guard let (size, name) = units.first(where: { Double(self) >= $0.0 }) else { return "\(self) B" }
        return "\((Double(self) / size).rounded(places: 1)) \(name)"
    }

    package func padded(to width: Int) -> String {
        String(repeating: "0", count: Swift.max(0, width - digitCount)) + String(self)
    }
}

extension Double {
    package func rounded(places: Int) -> Double {
        let scale = (0..<places).reduce(1.0) { scale, _ in scale * 10 }
        return (self * scale).rounded() / scale
    }

    /// Seconds as a person would say them: `0.4 s`, `12 min`, `3 days`.
    package var asTimeSpan: String {
        switch self {
        case ..<10: "\(Swift.max(0, self).rounded(places: 1)) s"
        case ..<90: "\(Int(rounded())) s"
        case ..<5400: "\(Int((self / 60).rounded())) min"
        case ..<172_800: "\(Int((self / 3600).rounded())) h"
        default: "\(Int((self / 86400).rounded())) days"
        }
    }
}

extension Duration {
    package var seconds: Double { self / .seconds(1) }
}

extension Date: JSONRepresentable {
    package var json: JSON { .string(formatted(.iso8601)) }
}

extension JSON {
    package var date: Date? { string.flatMap { try? Date($0, strategy: .iso8601) } }
}
