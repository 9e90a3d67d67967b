import Encodings
import MovieModel
import SyncAPI

/// Prints movies page by page in one of the formats, keeping none of them.
struct MovieOutput {
    enum Format: String, CaseIterable { case table, json, jsonl, csv, radarr }

    static let parameter: Parameter = Parameter(
        "format", "FORMAT", "table, json, jsonl, csv or radarr", choices: Format.allCases.map(\.rawValue))

    private let format: Format
    private let columns: MovieColumns
    private var table: Table?
    private var count: Int = 0

    /// Prints what a route gives, following its cursor up to the limit.
    static func print(_ path: String, adding extra: DaemonClient.Query = [], for invocation: Invocation) throws {
        let format: Format = try invocation.flags.choice("format") ?? (invocation.wantsJSON ? .json : .table)
        guard !invocation.wantsJSON || (format != .table && format != .csv) else {
            throw Failure(
                .usage, "--json and --format \(format.rawValue) contradict each other", hint: "Give only one.")
        }
        var filters = extra + invocation.query(MovieQuery.parameters.filter { !["limit", "all"].contains($0.name) })
        let query = try MovieQuery(invocation.flags, defaultLimit: format == .radarr ? .max : 20)
        if format == .radarr {
            filters.removeAll { $0.name == "kind" }
            filters += try Radarr.narrowed(query).kinds.map { ("kind", $0.name) }
            try warnIfIncomplete(path, filters: filters, daemon: invocation.daemon)
        }
        guard !query.isCounting else { return try printCount(path, filters: filters, for: invocation) }
        var remaining = query.limit
        var cursor: String?
        var output = MovieOutput(format: format, query: query)
        var isTruncated = false
        repeat {
            // A search looks as deep as its first limit, so that one is given whole.
            let limit = min(remaining, extra.isEmpty ? 1000 : 10_000)
            let page = try invocation.daemon.request(
                "GET", path, filters + [("limit", String(limit))] + (cursor.map { [("cursor", $0)] } ?? []))
            if cursor == nil { report(warnings: page["warnings"]) }
            output.write(page["movies"].elements, isLast: page["next"] == .null || remaining <= limit)
            remaining = remaining - page["movies"].elements.count
            cursor = page["next"].string
            isTruncated = page["truncated"].boolean == true
        } while remaining > 0 && cursor != nil
        output.finish(hasMore: cursor != nil && invocation.flags["limit"] == nil)
        if isTruncated { Console.note("These are the first 10,000 matches; add a word or a filter to reach the rest.") }
    }

    /// Where Radarr would get an error, a person gets the list as it is and a warning.
    private static func warnIfIncomplete(_ path: String, filters: DaemonClient.Query, daemon: DaemonClient) throws {
        do {
            _ = try daemon.request("GET", path, filters + [("format", "radarr"), ("limit", "0")])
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

    private init(format: Format, query: MovieQuery) {
        self.format = format
        columns = MovieColumns(for: query)
    }

    private mutating func write(_ movies: [JSON], isLast: Bool) {
        if count == 0, format == .csv { Console.print(Self.csvColumns.joined(separator: ",")) }
        if table == nil, format == .table, !movies.isEmpty {
            table = columns.table(fitting: movies, hidesEmpty: isLast)
            Console.print(table?.header ?? "")
        }
        for movie in format == .radarr ? movies.compactMap(Radarr.entry) : movies {
            switch format {
            case .table: Console.print(table?.line(columns.row(movie)) ?? "")
            case .jsonl: Console.print(movie.text)
            case .csv: Console.print(Self.csvColumns.map { Self.csvCell(movie[$0]) }.joined(separator: ","))
            case .json, .radarr: Console.print((count == 0 ? "[\n  " : ",\n  ") + movie.text, terminator: "")
            }
            count += 1
        }
    }

    private func finish(hasMore: Bool) {
        if format == .json || format == .radarr { Console.print(count == 0 ? "[]" : "\n]") }
        guard format == .table else { return }
        if count == 0 { Console.note("No movies match.") }
        if hasMore, Console.size != nil { Console.note("There are more; add --limit N or --all.".styled(.dim)) }
    }

    /// New columns go at the end, since programs count them.
    private static let csvColumns: [String] =
        ["id"] + Field.names[...Field.adult.rawValue] + [
            "extra", "feeds", "certification", "my_rating", "last_watched", "position", "season", "episode_number",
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

    var titleAndYear: String {
        (self["title"].string ?? "(no title)") + (self["year"].integer.map { " (\($0))" } ?? "")
    }
}
