import Encodings
import MovieModel

/// Its RSS feed, which has lists and series too, and the poster in a description.
struct Letterboxd: Quirks {

    func subject(of values: RecordValues) -> Subject? {
        if values.has("guid"), !values.has("letterboxdfilmtitle") { return .other }
        return values.has("tmdbtvid") ? .title(.tvMiniSeries) : nil
    }

    func amend(_ facts: inout Facts, from values: RecordValues) {
        guard facts[text: .posterURL] == nil, let markup = values.texts(named: "description").first,
            let tag = markup.firstRange(of: "<img src=\"http")
        else { return }
        facts[text: .posterURL] = values.arena.copy("http" + markup[tag.upperBound...].prefix { $0 != "\"" })
    }
}
