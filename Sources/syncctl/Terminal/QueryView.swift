import Encodings
import FeedFetching
import MovieModel
import SyncAPI

/// Saved queries, with the addresses that their readers poll.
struct QueryView: JSONRepresentable {
    let queries: [QuerySummary]
    let port: PortAccess

    /// Each format gains its `url`, which is null without a port.
    var json: JSON {
        queries.map { query in
            var json = query.json
            json["formats"] =
                query.formats.map { JSON.object($0.allMembers + [.init("url", address(of: $0).json)]) }.json
            return json
        }.json
    }

    var lines: [String] {
        let notes = queries.isEmpty ? [] : [portNote].compactMap { $0.map { [$0] } }
        return Array((queries.map(paragraph) + notes).joined(separator: [""]))
    }

    private func address(of format: QuerySummary.Format) -> String? {
        port.url.map { $0 + format.path + (port.token.map { "&token=\($0.percentEncoded)" } ?? "") }
    }

    private var portNote: String? {
        guard port.url != nil else {
            return "Other programs need a port. To open one: sudo syncctl listen 127.0.0.1:8087"
        }
        return port.error.map { "The port is not open: \($0)".printable }
    }

    private func paragraph(for query: QuerySummary) -> [String] {
        let heading = query.saved.name.styled(.bold) + (query.count.map { ": \($0.counting("movie"))" } ?? "")
        // A format that has none of the query's kinds is only noise, once the query has movies at all.
        let formats = query.formats.filter { (query.count ?? 0) == 0 || $0.rows + $0.leftOut > 0 }
        let rows = formats.map {
            [$0.format.reader, query.count == nil ? "" : $0.rows.grouped, address(of: $0) ?? $0.path]
        }
        let table = Table(
            [.init("FOR"), .init("ROWS", isNumeric: true), .init("ADDRESS")], fitting: rows, hidesEmpty: true,
            fitsTerminal: false)
        let troubles = query.error.map { ["It answers with an error for now, since \($0)"] } ?? formats.compactMap(loss)
        let notes = (query.warnings + troubles).map { $0.printable.styled(.yellow) }
        let body = [flags(of: query.saved), table.header] + rows.map { table.line($0) } + notes
        return [heading] + body.map { "  \($0)" }
    }

    private func loss(in row: QuerySummary.Format) -> String? {
        if let error = row.error { return "\(row.format.reader) gets an error for now, since \(error)" }
        return row.hint.map { "\(row.format.reader) misses \(row.leftOut.grouped). \($0)" }
    }

    private func flags(of query: SavedQuery) -> String {
        let flags = query.arguments.pairs.map { name, value in
            let flag = Parameter(name, nil, "").flag
            switch value {
            case "yes": return flag
            case "no": return "\(flag)=no"
            default: return "\(flag) \(value.contains(" ") ? value.quoted() : value)"
            }
        }
        return flags.isEmpty ? "(every movie)" : flags.joined(separator: " ").printable
    }
}
