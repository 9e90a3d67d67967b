import Encodings
import FeedFetching
import MovieModel
import SyncAPI

/// Saved queries, with the addresses that their readers poll.
struct QueryView: JSONRepresentable {
    let queries: [JSON]
    let port: PortStatus?

    /// Each format gains its `url`, which is null without a port.
    var json: JSON {
        queries.map { query in
            var query = query
            query["formats"] =
                query["formats"].elements.map { format in
                    JSON.object(format.members + [JSON.Member("url", address(of: format).json)])
                }.json
            return query
        }.json
    }

    var lines: [String] {
        Array(
            (queries.map(paragraph) + (queries.isEmpty || portNote.isEmpty ? [] : [portNote])).joined(separator: [""]))
    }

    private func address(of format: JSON) -> String? {
        port.map { $0.url + format["path"].plain + ($0.token.map { "&token=\($0.percentEncoded)" } ?? "") }
    }

    private var portNote: [String] {
        guard let port else { return ["Other programs need a port. To open one: sudo syncctl listen 127.0.0.1:8087"] }
        return port.error.map { ["The port is not open: \($0)".printable] } ?? []
    }

    private func paragraph(for query: JSON) -> [String] {
        let count = query["count"].integer
        let heading = query["name"].plain.styled(.bold) + (count.map { ": \($0.counting("movie"))" } ?? "")
        let error = Failure(json: query["error"]).map { "It answers with an error for now, since \($0)" }
        // A format that has none of the query's kinds is only noise, once the query has movies at all.
        let formats = query["formats"].elements.filter {
            (count ?? 0) == 0 || $0["rows"].integer != 0 || $0["left_out"].integer != 0
        }
        let rows = formats.map {
            [
                $0["reader"].plain, count == nil ? "" : $0["rows"].integer?.grouped ?? "",
                address(of: $0) ?? $0["path"].plain,
            ]
        }
        let losses = error == nil ? formats.compactMap(loss) : []
        let table = Table(
            [.init("FOR"), .init("ROWS", isNumeric: true), .init("ADDRESS")], fitting: rows, hidesEmpty: true,
            fitsTerminal: false)
        let notes = ([error].compactMap(\.self) + query["warnings"].strings + losses).map {
            $0.printable.styled(.yellow)
        }
        return [heading] + ([flags(of: query), table.header] + rows.map { table.line($0) } + notes).map { "  \($0)" }
    }

    private func loss(in format: JSON) -> String? {
        let reader = format["reader"].plain
        if let error = Failure(json: format["error"]) { return "\(reader) gets an error for now, since \(error)" }
        return format["hint"].string.map { "\(reader) misses \((format["left_out"].integer ?? 0).grouped). \($0)" }
    }

    private func flags(of query: JSON) -> String {
        let flags = SavedQuery(json: query).arguments.pairs.map { name, value in
            let flag = Parameter(name, nil, "").flag
            return value == "yes"
                ? flag : value == "no" ? "\(flag)=no" : "\(flag) \(value.contains(" ") ? value.quoted() : value)"
        }
        return flags.isEmpty ? "(every movie)" : flags.joined(separator: " ").printable
    }
}
