/// Whose list a feed is, and what it says of all its films.
package struct Ownership: Sendable, Equatable {
    /// The profile that always exists, and that is meant where none is named.
    package static var usualProfile: String { "me" }

    package let profile: String
    package let isWatched: Bool
    package let isWanted: Bool

    package init(profile: String = usualProfile, isWatched: Bool = false, isWanted: Bool = false) {
        self.profile = profile
        self.isWatched = isWatched
        self.isWanted = isWanted
    }
}
