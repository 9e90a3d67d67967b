import Encodings
import MovieModel
import Queries
import SyncAPI
import SyncEngine

extension Route {
    /// So many are judged in one read, after which other queries get their turn.
    private static let matchesPerRead: Int = 200

    static let matching: [Route] = [
        Route(
            method: "POST", path: "/v1/match", summary: "The film for each file name, path, title or id",
            access: .published, parameters: [Parameter.profile],
            requestSchema: "MatchRequest", response: (.json, .list(of: .schema("Match")))
        ) { call in
            var inputs = try inputs(in: call.exchange.request.body)[...]
            try await call.sendArray {
                let page = Array(inputs.prefix(matchesPerRead))
                inputs = inputs.dropFirst(page.count)
                var matches = try await call.read { try $0.match(page.lazy.map(name)) }
                for index in matches.indices { matches[index].input = page[index] }
                return (matches.map(\.json), isLast: inputs.isEmpty)
            }
        },
        Route(
            method: "GET", path: "/v1/feeds/{name}/unmatched",
            summary: "A feed's listings that sought a movie and joined none", access: .published,
            parameters: [Parameter.doubtful],
            response: (.json, .list(of: .schema("Unmatched")))
        ) { call in
            var lastKey = ""
            let wantsJoins = try call.arguments.isOn(Parameter.doubtful.name)
            try await call.sendArray {
                if wantsJoins {
                    let (rows, next) = try await call.context.read { [lastKey] in
                        try $0.doubtfulJoins(feed: call.subject, after: lastKey, limit: matchesPerRead)
                    }
                    lastKey = next ?? lastKey
                    return (rows.map(\.json), isLast: next == nil)
                }
                let rows = try await call.context.read { [lastKey] in
                    try $0.unmatched(feed: call.subject, after: lastKey, limit: matchesPerRead)
                }
                lastKey = rows.last?.key ?? lastKey
                return (rows.map(\.json), isLast: rows.count < matchesPerRead)
            }
        },
    ]

    private static func inputs(in body: [UInt8]) throws -> [JSON] {
        let hint = #"Send {"inputs": ["Heat.1995.mkv", {"title": "Heat", "year": 1995}]}."#
        guard case .array(let inputs)? = JSON(parsing: body)?["inputs"] else {
            throw Failure(.usage, "the body has no array of inputs", hint: hint)
        }
        let bad = inputs.firstIndex { input in
            input.string == nil
                && (input["title"].string == nil || (input["year"] != .null && input["year"].integer == nil))
        }
        if let bad { throw Failure(.usage, "input \(bad + 1) is neither a text nor a title with a year", hint: hint) }
        return inputs
    }

    private static func name(_ input: JSON) -> FilmName {
        let year = input["year"].integer.flatMap { (1...4000).contains($0) ? $0 : nil }
        return input.string.map(FilmName.init)
            ?? FilmName(title: String((input["title"].string ?? "").prefix(1000)), year: year)
    }
}

extension Call {
    /// Writes an array page by page, so that any length takes flat memory.
    fileprivate func sendArray(_ nextPage: () async throws -> (elements: [JSON], isLast: Bool)) async throws {
        var body = ChunkedBody(self, type: .json)
        var separator = ""
        try await body.append("[".utf8)
        while true {
            let (elements, isLast) = try await nextPage()
            try await body.append(elements.map { Swift.exchange(&separator, with: ",") + $0.text }.joined().utf8)
            if isLast { break }
        }
        try await body.append("]\n".utf8)
        try await body.finish()
    }
}
