import Encodings
import MovieModel
import SyncAPI

/// Prints movies page by page in one of the formats, keeping none of them.
struct MovieOutput {
    private enum Format: String, CaseIterable { case table, json, jsonl, csv }

    private static let formats: [String] = Format.allCases.map(\.rawValue) + ListFormat.allCases.map(\.rawValue)
    static let parameter: Parameter = Parameter("format", "FORMAT", formats.joined(separator: ", "), choices: formats)

    private let format: Format
    /// Set for a program's list, which is then what is printed.
    private let list: ListFormat?
    private let query: MovieQuery
    private let columns: MovieColumns
    private var table: Table?
    private var count: Int = 0

    /// Prints what a route gives, following its cursor up to the limit.
    static func print(_ path: String, adding extra: DaemonClient.Query = [], for invocation: Invocation) throws {
        var output = try MovieOutput(for: invocation)
        var filters = extra + invocation.query(MovieQuery.parameters.filter { !["limit", "all"].contains($0.name) })
        if let list = output.list {
            let asked = output.query.filters[0].kinds
            filters.removeAll { $0.name == "kind" }
            filters += (asked.isEmpty ? Kind.allCases : asked).filter(list.takes).map { ("kind", $0.name) }
            try warnIfIncomplete(path, filters: filters + [("format", list.rawValue)], daemon: invocation.daemon)
        }
        guard !output.query.isCounting else { return try printCount(path, filters: filters, for: invocation) }
        var remaining = output.query.limit
        var cursor: String?
        var isTruncated = false
        repeat {
            // A search looks as deep as its first limit, so that one is given whole.
            let limit = min(remaining, extra.isEmpty ? 1000 : 10_000)
            let page = try invocation.daemon.request(
                "GET", path, filters + [("limit", String(limit))] + (cursor.map { [("cursor", $0)] } ?? []))
            if cursor == nil {
                report(warnings: page["warnings"])
                output.begin()
            }
            output.write(page["movies"].elements, isLast: page["next"] == .null || remaining <= limit)
            remaining -= page["movies"].elements.count
            cursor = page["next"].string
            isTruncated = page["truncated"].boolean == true
        } while remaining > 0 && cursor != nil
        let hasChosenLimit = invocation.flags["limit"] != nil || output.query.hasSavedLimit
        output.finish(hasMore: cursor != nil && !hasChosenLimit)
        if isTruncated { Console.note("These are the first 10,000 matches; add a word or a filter to reach the rest.") }
    }

    /// Where a program would get an error, a person gets the list as it is and a warning.
    private static func warnIfIncomplete(_ path: String, filters: DaemonClient.Query, daemon: DaemonClient) throws {
        do {
            try daemon.receive("GET", path, filters + [("limit", "0")]) { _ in }
        } catch let failure as Failure where failure.code == .notReady {
            Console.note("Warning: \(failure.message).")
        }
    }

    static func report(warnings: JSON) {
        for warning in warnings.strings { Console.note(warning.printable) }
    }

    private static func printCount(_ path: String, filters: DaemonClient.Query, for invocation: Invocation) throws {
        let answer = try invocation.daemon.request("GET", path, filters + invocation.query(Parameter.limits))
        report(warnings: answer["warnings"])
        invocation.present(answer) { [answer["count"].plain] }
    }

    private init(for invocation: Invocation) throws {
        let name = invocation.flags["format"]?.lowercased() ?? (invocation.wantsJSON ? "json" : "table")
        list = ListFormat(rawValue: name)
        guard let format = list == nil ? Format(rawValue: name) : .json else {
            throw invocation.flags.unknown(name, for: "format", among: Self.formats)
        }
        guard !invocation.wantsJSON || (format != .table && format != .csv && list?.isJSON != false) else {
            throw Failure(.usage, "--json and --format \(name) contradict each other", hint: "Give only one.")
        }
        self.format = format
        let asked = try invocation.movieQuery(defaultLimit: list == nil ? 20 : .max)
        query = try list?.narrowed(asked) ?? asked
        columns = MovieColumns(for: query)
    }

    private var isArray: Bool { format == .json && list?.isJSON != false }

    private func begin() {
        if format == .csv { Console.print(Self.csvColumns.joined(separator: ",")) }
        if let list, !isArray { Console.print(list.opening(name: query.savedQueries.first), terminator: "") }
    }

    private mutating func write(_ movies: [JSON], isLast: Bool) {
        if table == nil, format == .table, !movies.isEmpty {
            table = columns.table(fitting: movies, hidesEmpty: isLast)
            Console.print(table?.header ?? "")
        }
        for row in movies.compactMap(row) {
            let start = isArray ? (count == 0 ? "[\n  " : ",\n  ") : ""
            Console.print(start + row, terminator: format == .json ? "" : "\n")
            count += 1
        }
    }

    private func row(for movie: JSON) -> String? {
        if let list { return list.row(for: movie) }
        switch format {
        case .table: return table?.line(columns.row(movie))
        case .json, .jsonl: return movie.text
        case .csv: return Self.csvColumns.map { Self.csvCell(movie[$0]) }.joined(separator: ",")
        }
    }

    private func finish(hasMore: Bool) {
        if isArray { Console.print(count == 0 ? "[]" : "\n]") }
        if let list, !isArray { Console.print(list.closing, terminator: "") }
        guard format == .table else { return }
        if count == 0 { Console.note("No movies match.") }
        if count > 0, columns.showsServices {
            Console.note("The services that TMDB names are JustWatch's data.".styled(.dim))
        }
        if hasMore, Console.size != nil { Console.note("There are more; add --limit N or --all.".styled(.dim)) }
    }

    /// New columns go at the end, since programs count them.
    private static let csvColumns: [String] =
        ["id"] + Field.names[...Field.adult.rawValue] + [
            "extra", "feeds", "certification", "my_rating", "last_watched", "position", "season", "episode_number",
            "original_language", "countries", "digital_date", "collection", "services",
        ]

    private static func csvCell(_ value: JSON) -> String {
        var text =
            value == [:] ? "" : value == .array(value.elements) ? value.strings.joined(separator: "|") : value.plain
        // A spreadsheet would run these as formulas.
        if value.number == nil, let first = text.utf8.first, "=+-@\t\r".utf8.contains(first) { text = "'" + text }
        text = text.split(separator: "\n", omittingEmptySubsequences: false).map { String($0).printable }
            .joined(separator: Console.size == nil ? "\n" : " ")
        return text.utf8.contains(where: ",;\"\n".utf8.contains) ? "\"\(text.replacing("\"", with: "\"\""))\"" : text
    }
}

extension JSON {
    /// As a cell shows it: text without quotes, and nothing for null.
    var plain: String { self == .null ? "" : string ?? text }

    /// Of a movie, an id that `show` takes.
    var shownID: String { self["imdb_id"].string ?? self["id"].plain }
}
