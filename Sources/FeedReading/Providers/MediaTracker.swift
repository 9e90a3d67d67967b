import Encodings
import MovieModel

/// A tracker that has books, games and anime too, and may keep a film's viewings and ratings in arrays.
struct MediaTracker: Quirks {
    /// The column that ends in the number of the last episode seen.
    var episodes: String?
    var history: ((RecordValues) -> [String]?)?
    var ownRating: ((RecordValues) -> Double?)?

    /// Only the one episode of an anime that is finished shows that it is a film.
    func subject(of values: RecordValues) -> Subject? {
        guard let kind = values[.kind]?.text else { return .other }
        guard kind.spells("anime"), let episodes else { return .unknown }
        let last = values.texts(named: episodes).first?.split { !$0.isNumber }.last.flatMap { Int($0) } ?? 0
        if last > 1 { return .title(.tvSeries) }
        return values[.seen].flatMap { try? SeenMark.isSeen($0.text) } == true ? .title(.movie) : .unknown
    }

    func viewings(in values: RecordValues) -> [String]? { history?(values) }

    func amend(_ facts: inout Facts, from values: RecordValues) {
        guard let rating = ownRating?(values) else { return }
        var entry = Entry()
        entry.rating = rating
        facts.entries = (Entry.list(facts.entries) + [entry]).encoded(in: values.arena)
    }

    /// What was imported into Watcharr has the day of that import, unless it has one of its own.
    static func watcharrsPlays(in values: RecordValues) -> [String]? {
        let times = values.elements(named: "activity").compactMap { activity -> String? in
            let type = activity["type"].string ?? ""
            let finishes =
                ["ADDED_WATCHED", "STATUS_CHANGED"].contains(type) && activity["data"].text.contains("FINISHED")
            guard activity["countAsPlay"].boolean ?? (finishes || type.hasPrefix("IMPORTED_ADDED_WATCHED")) else {
                return nil
            }
            return activity["customDate"].string ?? (type.hasPrefix("IMPORTED") ? nil : activity["createdAt"].string)
        }
        return times.isEmpty ? nil : times
    }

    static func ryotsPlays(in values: RecordValues) -> [String]? {
        values.elements(named: "seenhistory").compactMap { seen in
            let progress = Double(seen["progress"].plain) ?? 100
            let isFinished = seen["state"].string.map { $0.lowercased() == "completed" } ?? (progress >= 100)
            return isFinished ? seen["ended_on"].string ?? "yes" : nil
        }
    }

    /// Of the latest review that has one. It is out of 100, whatever scale its user sees.
    static func ryotsRating(in values: RecordValues) -> Double? {
        let ratings = values.elements(named: "reviews").compactMap { review in
            let rating = review["rating"].plain.withBytes { try? Numbers.rating($0, scale: 100) }
            return rating.map { (rating: $0, time: review["review"]["date"].string ?? "") }
        }
        return ratings.max { $0.time < $1.time }?.rating
    }
}
