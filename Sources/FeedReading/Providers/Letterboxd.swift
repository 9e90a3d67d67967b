import Encodings
import MovieModel

struct Letterboxd: Provider {
    let ratingScale: Int? = 5

    /// A description is the member's own note, not a summary of the film, and an item's date is that of the note.
    /// The only rating is the member's.
    func amend(_ proposals: ColumnNames.Proposals, for name: ColumnName) -> ColumnNames.Proposals {
        var amended = proposals.filter { $0.key != .overview && $0.value.strength != .weak }
        amended[.myRating] = amended[.rating]
        if name.plain == "date" { amended[.ratedOn] = ColumnNames.Proposal(rank: 50, strength: .firm) }
        return amended
    }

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
