import Encodings
import MovieModel
import SyncAPI

/// Prints movies page by page in one of the formats, keeping none of them.
struct MovieOutput {
    private enum Format: String, CaseIterable { case table, json, jsonl, csv }

    private static let formats: [String] = Format.allCases.map(\.rawValue) + ListFormat.allCases.map(\.rawValue)
    static let parameters: [Parameter] = [
        Parameter("format", "FORMAT", formats.joined(separator: ", "), choices: formats), FieldChoice.parameter,
    ]

    private let format: Format
    private let query: MovieQuery
    private let columns: MovieColumns
    private let fields: FieldChoice
    private var table: Table?
    private var count: Int = 0

    /// Prints what a route gives, following its cursor up to the limit.
    static func print(_ path: String, adding extra: DaemonClient.Query = [], for invocation: Invocation) throws {
        if let list = ListFormat(rawValue: try formatName(for: invocation)) {
            return try print(path, adding: extra, as: list, for: invocation)
        }
        var output = try MovieOutput(for: invocation)
        let filters = extra + invocation.query(MovieQuery.parameters.filter { !["limit", "all"].contains($0.name) })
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
            try output.write(page["movies"].elements, isLast: page["next"] == .null || remaining <= limit)
            remaining -= page["movies"].elements.count
            cursor = page["next"].string
            isTruncated = page["truncated"].boolean == true
        } while remaining > 0 && cursor != nil
        let hasChosenLimit = invocation.flags["limit"] != nil || output.query.hasSavedLimit
        output.finish(hasMore: cursor != nil && !hasChosenLimit)
        if isTruncated { Console.note("These are the first 10,000 matches; add a word or a filter to reach the rest.") }
    }

    /// A script may hand this on to the program, so it is the very answer that the program would get, or its error.
    private static func print(
        _ path: String, adding extra: DaemonClient.Query, as list: ListFormat, for invocation: Invocation
    ) throws {
        let filters = extra + [("format", list.rawValue)] + invocation.query(MovieQuery.parameters)
        guard try !invocation.movieQuery().isCounting else {
            return try printCount(path, filters: filters, for: invocation)
        }
        try invocation.daemon.receive("GET", path, filters) { Console.write($0) }
    }

    private static func formatName(for invocation: Invocation) throws -> String {
        let name = invocation.flags["format"]?.lowercased() ?? (invocation.wantsJSON ? "json" : "table")
        guard formats.contains(name) else { throw invocation.flags.unknown(name, for: "format", among: formats) }
        guard !invocation.wantsJSON || (ListFormat(rawValue: name)?.isJSON ?? name.hasPrefix("json")) else {
            throw Failure(.usage, "--json and --format \(name) contradict each other", hint: "Give only one.")
        }
        return name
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
        format = Format(rawValue: try Self.formatName(for: invocation)) ?? .table
        query = try invocation.movieQuery()
        fields = try FieldChoice(invocation.flags)
        columns = fields.names.map(MovieColumns.init(fields:)) ?? MovieColumns(for: query)
    }

    private func begin() {
        if format == .csv { Console.print(csvColumns.joined(separator: ",")) }
    }

    private mutating func write(_ movies: [JSON], isLast: Bool) throws {
        if table == nil, format == .table, !movies.isEmpty {
            table = columns.table(fitting: try movies.map(Movie.init(decoding:)), hidesEmpty: isLast)
            Console.print(table?.header ?? "")
        }
        for row in try movies.compactMap(row) {
            let start = format == .json ? (count == 0 ? "[\n  " : ",\n  ") : ""
            Console.print(start + row, terminator: format == .json ? "" : "\n")
            count += 1
        }
    }

    private func row(for movie: JSON) throws -> String? {
        switch format {
        case .table: return try table?.line(columns.row(Movie(decoding: movie)))
        case .json, .jsonl: return fields.apply(to: movie).text
        case .csv:
            return csvColumns.map { movie[$0].csvCell(lineBreak: Console.size == nil ? "\n" : " ") }.joined(
                separator: ",")
        }
    }

    private func finish(hasMore: Bool) {
        if format == .json { Console.print(count == 0 ? "[]" : "\n]") }
        guard format == .table else { return }
        if count == 0 { Console.note("No movies match.") }
        if count > 0, columns.showsServices {
            Console.note("The services that TMDB names are JustWatch's data.".styled(.dim))
        }
        if hasMore, Console.size != nil { Console.note("There are more; add --limit N or --all.".styled(.dim)) }
    }

    private static let allColumns: [String] = Field.all(.inCSV).map(\.name)

    private var csvColumns: [String] { fields.names ?? Self.allColumns }

}

extension Movie {
    /// An id that `show` takes.
    var shownID: String { self[.imdbID].string ?? self[.id].plain }
}
