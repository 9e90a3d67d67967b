/// A film whose details are to be fetched.
package struct WantedFilm: Sendable {
    /// That of its listing in the feed of details.
    package let key: String
    package let ids: ExternalIDs

    package init(key: String, ids: ExternalIDs) {
        self.key = key
        self.ids = ids
    }
}

/// What came of asking for one film. Only a film that was found changes the catalogue.
package enum DetailAnswer: Sendable {
    /// With its encoded facts. It is whole if it has each part that was asked for, if only an empty one.
    case found([UInt8], tmdbID: Int, agesFast: Bool, isWhole: Bool)
    case missing
    case otherFilm(cause: String)
    case unusable(cause: String)
}

/// How long details may be kept, in seconds.
package enum DetailAges {
    /// TMDB's terms allow six months, and this leaves a few days for a daemon that is not always running.
    package static var longest: Int { 175 * 86400 }
    /// Offers come and go, and that need not show among TMDB's changes.
    package static var ofOffers: Int { 7 * 86400 }
    package static var ofUnusableAnswer: Int { 86400 }
}
