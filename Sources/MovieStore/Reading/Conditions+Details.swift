import Encodings
import MovieModel
import SQLite

/// The filters on where a film is from, and where it can be seen.
extension Conditions {
    mutating func addDetails(of filter: MovieFilter) throws {
        try require(
            anyOf: filter.languages, called: "language", in: "json_array(d.original_language)",
            column: "original_language")
        try require(anyOf: filter.countries, called: "country", in: "d.countries", column: "countries")
        try require(
            anyOf: filter.certifications, called: "age rating", in: "json_array(d.certification)",
            column: "certification")
        try require(anyOf: filter.services, called: "service", in: "d.services", column: "services")
        if !filter.services.isEmpty {
            try narrow(
                to: Subset(sql: "SELECT movie FROM detail WHERE services IS NOT NULL", arguments: []), ifFewerThan: 5000
            )
        }
        guard let isOut = filter.isOutDigitally else { return }
        let hasCome = "EXISTS (SELECT 1 FROM detail WHERE movie = m.id AND digital_date <= date('now', 'localtime'))"
        add(isOut ? hasCome : "NOT \(hasCome)")
        if try !exists("SELECT 1 FROM detail WHERE digital_date IS NOT NULL") {
            warn("No movie has a digital date.", hint: try reader.remedy(for: .digitalDate))
        }
    }

    /// `list` is the column as a JSON array.
    private mutating func require(anyOf wanted: [String], called noun: String, in list: String, column: String) throws {
        guard !wanted.isEmpty else { return }
        let values = "detail d CROSS JOIN json_each(\(list)) v WHERE d.\(column) IS NOT NULL"
        let slots = wanted.map { _ in Self.folded("?") }.joined(separator: ", ")
        add(
            "EXISTS (SELECT 1 FROM \(values) AND d.movie = m.id AND \(Self.folded("v.value")) IN (\(slots)))",
            arguments: wanted)
        for name in wanted {
            guard
                try connection.integer(
                    "SELECT 1 FROM \(values) AND \(Self.folded("v.value")) = \(Self.folded("?")) LIMIT 1", name) == nil
            else { continue }
            let known = try connection.all("SELECT DISTINCT v.value FROM \(values) LIMIT 2000") { $0.string(0) ?? "" }
            let meant = name.count > 3 ? known.first { $0.plain.contains(name.plain) } ?? name.closest(in: known) : nil
            warn(
                "No movie has the \(noun) \(name.quoted()).",
                hint: known.isEmpty ? try reader.remedy(for: .services) : meant.map { "Did you mean \($0)?" })
        }
    }

    /// "Disney+" is "Disney Plus", and "pg13" is "PG-13".
    private static func folded(_ text: String) -> String {
        "replace(replace(replace(lower(\(text)), ' ', ''), '-', ''), '+', 'plus')"
    }
}
