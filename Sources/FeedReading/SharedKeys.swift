import Encodings
import MovieModel

/// Parts the records that have one key or one IMDb id, and are plainly different films.
///
/// The first keeps the key. The others lose what they shared with it, and are keyed as if they never had it.
struct SharedKeys {
    /// The ordinals of the records that have to part from the first of their key.
    private struct Strays {
        private var different: IntegerSet = IntegerSet()
        private var unalike: IntegerSet = IntegerSet()
        private var keepsUnalike: Bool = false
        private(set) var isEmpty: Bool = true

        init(in records: KeyedRecords?) throws {
            var keys = 0
            var counts = (different: 0, unalike: 0, translatable: 0)
            try records?.forEachItem { item, first in
                guard let first, let encoded = item.encoded else {
                    keys += 1
                    return
                }
                let facts = Facts(encoded: encoded)
                switch Likeness(Facts(encoded: first), facts) {
                case .alike: break
                case .different:
                    different.insert(item.ordinal)
                    counts.different += 1
                case .unalike:
                    unalike.insert(item.ordinal)
                    counts.unalike += 1
                    if facts.ids.overlaps(Facts(encoded: first).ids) { counts.translatable += 1 }
                }
            }
            // A slip is rare. A file that has other titles for many of its ids has a row for each language.
            keepsUnalike = counts.translatable >= max(3, keys / 4, counts.different * 4)
            isEmpty = counts.different == 0 && (counts.unalike == 0 || keepsUnalike)
        }

        func contains(_ ordinal: Int) -> Bool {
            different.contains(ordinal) || (!keepsUnalike && unalike.contains(ordinal))
        }
    }

    private let context: ReadContext
    /// The records again, by IMDb id. Nil where that id is the key anyway.
    private let byIMDbID: KeyedRecords?
    private let key: ByteBuffer = ByteBuffer()

    init(context: ReadContext) {
        self.context = context
        byIMDbID = context.settings.key == nil ? nil : KeyedRecords(folder: context.scratchFolder, memory: 2 << 20)
    }

    func note(_ facts: Facts, ordinal: Int) throws {
        guard let byIMDbID, facts.ids.imdb != nil, let form = ListingKey.write(for: facts, to: key) else { return }
        try byIMDbID.add(key.bytes, form: form, ordinal: ordinal, facts: facts)
    }

    /// The records as they should be keyed. Each that is parted counts as a warning.
    func part(_ records: KeyedRecords, counts: inout Counts) throws -> KeyedRecords {
        let ofKeys = try Strays(in: records)
        let ofIDs = try Strays(in: byIMDbID)
        guard !ofKeys.isEmpty || !ofIDs.isEmpty else { return records }
        let parted = KeyedRecords(folder: context.scratchFolder)
        var strays = 0
        defer { counts.warnings += strays }
        try records.forEachItem { item, first in
            var facts = Facts(encoded: item.encoded ?? .empty)
            if ofIDs.contains(item.ordinal), let id = facts.ids.imdb.take() {
                report(facts, sharing: id.description, with: nil, number: &strays)
            }
            guard let first = first.map(Facts.init(encoded:)), ofKeys.contains(item.ordinal) else {
                return try parted.add(item.key, form: item.form, ordinal: item.ordinal, facts: facts)
            }
            report(facts, sharing: item.key.string, with: first, number: &strays)
            if facts.ids.imdb == first.ids.imdb { facts.ids.imdb = nil }
            if facts.ids.tmdb == first.ids.tmdb { facts.ids.tmdb = nil }
            if facts.ids.wikidata == first.ids.wikidata { facts.ids.wikidata = nil }
            let form = ListingKey.write(for: facts, to: key) ?? .counted
            try parted.add(key.bytes, form: form, ordinal: item.ordinal, facts: facts)
        }
        return parted
    }

    private func report(_ facts: Facts, sharing key: String, with first: Facts?, number: inout Int) {
        number += 1
        let other = first?.title?.string.quoted() ?? "an earlier record"
        let message =
            "\(facts.title?.string.quoted() ?? "a record") has \(key.quoted()), as \(other) has, and is another film, "
            + "so it is read without that; correct it in the file, or set key to a column that tells the films apart"
        // A column that starts again has many, and a few show what is wrong.
        if number <= 20 { context.note(Problem(message: message)) }
    }
}
