/// Whose list a feed is, and what it says of all its films.
package struct Ownership: Sendable, Equatable {
    /// The profile that always exists, and that is meant where none is named.
    package static var usualProfile: String { "me" }

    package let profile: String
    package let isWatched: Bool
    package let isWanted: Bool
    /// Whether it is no feed of the configuration, but holds what the profile has written.
    package let isWritten: Bool

    package init(
        profile: String = usualProfile, isWatched: Bool = false, isWanted: Bool = false, isWritten: Bool = false
    ) {
        self.profile = profile
        self.isWatched = isWatched
        self.isWanted = isWanted
        self.isWritten = isWritten
    }
}
