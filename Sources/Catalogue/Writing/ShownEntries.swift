import Encodings
import MovieModel

/// The entries in a window's answer, by film.
///
/// A window keeps its absent listings. When a film comes under another key, its old listing would repeat its viewings.
struct ShownEntries {
    private var byFilm: [String: [Entry]] = [:]

    var isEmpty: Bool { byFilm.isEmpty }

    mutating func add(_ facts: Facts) {
        let entries = Entry.list(facts.entries).filter { $0.watched != nil || $0.rating != nil }
        guard !entries.isEmpty else { return }
        // One that has an id answers to its title too, since the id may be what is new.
        for name in Set(Self.ids(of: facts) + [Self.title(of: facts)].compactMap(\.self)) {
            byFilm[name, default: []] += entries
        }
    }

    /// The entries of an absent listing that are its alone. Nil if it repeats none.
    func remainder(of absent: Facts) -> [Entry]? {
        let ids = Self.ids(of: absent)
        let names = ids.isEmpty ? [Self.title(of: absent)].compactMap(\.self) : ids
        guard let shown = names.lazy.compactMap({ byFilm[$0] }).first else { return nil }
        let entries = Entry.list(absent.entries)
        let remainder = entries.notShown(in: shown)
        return remainder.count < entries.notShown(in: []).count ? remainder : nil
    }

    private static func ids(of facts: Facts) -> [String] {
        [facts.ids.imdb?.description].compactMap(\.self) + facts.ids.secondary
    }

    private static func title(of facts: Facts) -> String? { facts.title.map { "\($0.string)|\(facts.year ?? 0)" } }
}
