import Encodings

/// One thing that a person has written. It is a line of a file that outlasts the store, so its keys are only ever added to.
package struct Note: Sendable, Equatable, Codable {
    package enum Act: String, Sendable, Codable {
        case log, unlog, rate, unrate, want, unwant
        /// Makes the profile.
        case join
    }

    /// Enough of a film to find it again, and to show it once no feed lists it.
    package struct Film: Sendable, Equatable, Codable {
        /// Its foremost id, or else one of its listings as `feed:NAME:KEY`.
        package let key: String
        package let title: String?
        package let year: Int?
        package let kind: String?

        package init(key: String, facts: Facts) {
            self.key = key
            title = facts.title?.string
            year = facts.year
            kind = facts.kind?.name
        }

        package func facts(in arena: Arena) -> Facts {
            var facts = Facts()
            if !key.hasPrefix("feed:") { facts.ids = ExternalIDs(parsing: key) ?? ExternalIDs() }
            facts.title = title.map(arena.copy)
            facts.year = year
            facts.kind = kind.flatMap(Kind.init(name:))
            return facts
        }
    }

    /// About the milliseconds since 1970, so that the notes of a backup and of a later store never share one.
    package let id: Int
    package let profile: String
    package let act: Act
    package var film: Film?
    /// Of a viewing; nil if it is not known.
    package var day: String?
    package var rating: Double?
    /// Its word on the rating beats the imported ones up to this day.
    package var beats: String?
    /// Whether it leaves a mark, since a feed or a viewing would otherwise say the opposite.
    package var overrules: Bool?
    /// The earlier notes that it takes back.
    package var replaces: [Int]?

    package init(id: Int, profile: String, act: Act) {
        self.id = id
        self.profile = profile
        self.act = act
    }

    /// Nil for one that only takes others back.
    var entry: Entry? {
        var entry = Entry()
        entry.note = id
        entry.watched = day
        entry.isSeen = act == .log && day == nil
        entry.rating = rating
        entry.ratedOn = beats
        if act == .want { entry.mark = .wanted }
        if overrules == true { entry.mark = act == .unrate ? .unrated : .unwanted }
        return entry.isEmpty && entry.mark == nil ? nil : entry
    }
}
