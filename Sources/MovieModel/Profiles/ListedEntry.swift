import Encodings

/// An entry as users see it.
package struct ListedEntry: Sendable, Equatable, Shape {
    package var entry: Entry = Entry()
    /// Nil for what a person has written, and for a movie that is only previewed.
    package var feed: String?
    /// Nil only in an event from before there were profiles.
    package var profile: String?

    package init() {}

    package init(_ entry: Entry, feed: String?, profile: String) {
        self.entry = entry
        self.feed = feed
        self.profile = profile
    }

    package static let members: [WireMember<ListedEntry>] = [
        .key("feed", \.feed), .key("position", \.entry.position), .key("rating", \.entry.rating),
        .key("watched", \.entry.watched), .key("profile", \.profile), .key("id", \.viewingID),
    ]

    /// What `unlog` takes.
    package var viewingID: Int? {
        get { entry.isViewing ? entry.note : nil }
        set {
            entry.note = newValue
            entry.isSeen = newValue != nil && entry.watched == nil
        }
    }
}
