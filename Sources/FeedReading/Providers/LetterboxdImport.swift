import Encodings
import MovieModel

/// The file that Letterboxd imports, and that `--format letterboxd` writes.
final class LetterboxdImport: Quirks {
    /// That of the row before.
    private var last: (film: String, day: String?)?

    /// Only a viewing says whether it is a rewatch. A rating that follows a film's viewings is later than they are.
    func amend(_ facts: inout Facts, from values: RecordValues) {
        let film = facts.ids.foremost ?? "\(facts.title?.string ?? "")|\(facts.year ?? 0)"
        var entry = Entry.list(facts.entries).first ?? Entry()
        defer { last = (film, entry.watched) }
        guard entry.watched == nil else { return }
        entry.isSeen = !values.texts(named: "rewatch").allSatisfy(\.isEmpty)
        if entry.rating != nil, last?.film == film { entry.ratedOn = last?.day }
        if !entry.isEmpty { facts.entries = [entry].encoded(in: values.arena) }
    }
}
