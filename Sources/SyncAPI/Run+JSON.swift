import Encodings
import FoundationEssentials
import MovieModel

extension Run: JSONRepresentable {
    package init(json: JSON) {
        self.init(
            id: json["id"].integer ?? 0, feed: json["feed"].string ?? "", started: json["started"].date ?? .distantPast)
        outcome = json["outcome"].string.flatMap(Outcome.init) ?? .failed
        seconds = json["seconds"].number ?? 0
        counts = Counts(json: json)
        changed = json["changed"].integer ?? 0
        parts = json["parts"].elements.map { part in
            Part(
                name: part["file"].string ?? "", isModified: part["outcome"].string == Outcome.imported.rawValue,
                counts: Counts(json: part))
        }
        error = Failure(json: json["error"])
        gap = json["gap"].string
    }

    package var json: JSON {
        let head: JSON = [
            "id": id, "feed": feed, "outcome": outcome.rawValue, "started": started,
            "seconds": seconds.rounded(places: 3),
        ]
        let tail: JSON = ["changed": changed, "error": error, "parts": parts, "gap": gap]
        return .object(head.members + counts.json.members + tail.members)
    }
}

extension Run.Part: JSONRepresentable {
    package var json: JSON {
        let outcome: Run.Outcome = isModified ? .imported : .notModified
        return .object((["file": name, "outcome": outcome.rawValue] as JSON).members + counts.json.members)
    }
}
