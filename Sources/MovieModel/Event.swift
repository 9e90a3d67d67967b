import Encodings
import FoundationEssentials

/// Something that a person may want to be told.
package struct Event: Sendable, JSONRepresentable {
    /// The names are stored.
    package enum Kind: String, Sendable, CaseIterable {
        case entered = "query.entered"
        case left = "query.left"
        case failed = "feed.failed"
        case held = "feed.held"
        case recovered = "feed.recovered"
        case queryFailed = "query.failed"
        case queryRecovered = "query.recovered"
    }

    package let id: Int
    package let kind: Kind
    package let time: Date
    package var data: JSON

    package init(id: Int, kind: Kind, time: Date, data: JSON) {
        self.id = id
        self.kind = kind
        self.time = time
        self.data = data
    }

    package init?(json: JSON) {
        guard let id = json["id"].integer, let kind = json["type"].string.flatMap(Kind.init) else { return nil }
        self.init(id: id, kind: kind, time: json["timestamp"].date ?? .distantPast, data: json["data"])
    }

    package var json: JSON { ["id": id, "type": kind.rawValue, "timestamp": time, "data": data] }

    /// The name of its query or feed.
    package var subject: String { data["query"].string ?? data["feed"].string ?? "" }

    package var headline: String {
        let movies = (data["count"].integer ?? 0).counting("movie")
        switch kind {
        case .entered: return "\(movies) entered \(subject)"
        case .left: return "\(movies) left \(subject)"
        case .failed: return "The feed \(subject) is failing"
        case .held: return "The feed \(subject) is held until you approve"
        case .recovered: return "The feed \(subject) works again"
        case .queryFailed: return "The query \(subject) cannot answer"
        case .queryRecovered: return "The query \(subject) answers again"
        }
    }

    /// The best-known of those that entered or left.
    package var movies: [Movie] { data["movies"].elements.compactMap { try? Movie(decoding: $0) } }
    package var error: Failure? { Failure(json: data["error"]) }
}
