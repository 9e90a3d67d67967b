/// Something of a movie that decides whether a list has it. The raw value is what a message calls it.
package enum Aspect: String, CaseIterable, Sendable {
    case title = "titles"
    case year = "years"
    case kind = "kinds"
    case runtime = "running times"
    case rating = "ratings"
    case genres, votes, popularity, people, cast, directors, episodes, countries, services
    case language = "original languages"
    case certification = "age ratings"
    case digitalDate = "digital dates"
    case ownRating = "ratings of your own"
    case viewings = "days of viewing"
    case seen = "what you have seen"
    case wanted = "a watchlist"
    case imdbID = "IMDb ids"
    case tmdbID = "TMDB ids"
    case tvdbID = "TVDB ids"

    /// Those for which a feed of details is there.
    package static let details: Set<Aspect> = [.language, .countries, .certification, .services, .digitalDate]
    package static let personal: Set<Aspect> = [.ownRating, .viewings, .seen, .wanted]
    package static let credits: Set<Aspect> = [.people, .cast, .directors]
    package static let ids: Set<Aspect> = [.imdbID, .tmdbID]

    /// As `Merge.sources` names them. What is personal has no one source.
    package var fields: [String] {
        switch self {
        case .title: [Field.title.name]
        case .year: [Field.year.name]
        case .kind: [Field.kind.name]
        case .runtime: [Field.runtimeMinutes.name]
        case .rating: [Field.rating.name]
        case .genres: [Field.genres.name]
        case .votes: [Field.votes.name]
        case .popularity: [Field.popularity.name]
        case .people: CreditGroup.allCases.map(\.rawValue)
        case .cast: [CreditGroup.cast.rawValue]
        case .directors: [CreditGroup.directors.rawValue]
        case .episodes: ["episode"]
        case .countries: [Field.countries.name]
        case .services: [Field.services.name]
        case .language: [Field.originalLanguage.name]
        case .certification: [Field.certification.name]
        case .digitalDate: [Field.digitalDate.name]
        case .imdbID: [Field.imdbID.name]
        case .tmdbID: [Field.tmdbID.name]
        case .tvdbID: [Field.tvdbID.name]
        case .ownRating, .viewings, .seen, .wanted: []
        }
    }
}

extension Aspect {
    /// Says that no movie has it.
    package func lack(for profile: String) -> String {
        let isUsual = profile == Ownership.usualProfile
        if self == .seen { return "no feed says what \(isUsual ? "you have" : "\(profile) has") seen" }
        guard Self.personal.contains(self), !isUsual else { return "no feed has \(rawValue)" }
        return "no feed has \(self == .ownRating ? "ratings" : rawValue) of \(profile)'s"
    }

    /// What would bring it, where no movie has it.
    package func remedy(hasFetchedDetails: Bool = false) -> String {
        if self == .seen { return "An export of yours does, and so do a feed with watched = yes and syncctl log." }
        if self == .episodes { return "IMDb's feed has episodes with kinds = all and parts = all." }
        if Self.personal.contains(self) {
            return "An export of yours has them, if syncctl preview shows that its columns are understood."
        }
        if Self.credits.contains(self) { return "IMDb's feed has them with parts = all." }
        guard Self.details.contains(self) else { return "syncctl preview shows the columns that a feed uses." }
        return hasFetchedDetails
            ? "TMDB has none for the films whose details were fetched." : "The feed tmdb-details fetches them."
    }
}

extension MovieQuery {
    /// What its filters look at.
    package var filteredAspects: Set<Aspect> { Set(condition.criteria.compactMap(\.aspect)) }

    /// The profiles of which it asks this. Where no filter does, it is the order that does.
    package func profiles(askedFor aspect: Aspect) -> [String] {
        let asked = condition.criteria.filter { $0.aspect == aspect }.compactMap(\.profile)
        return asked.isEmpty ? [profile] : asked
    }
}

extension MovieQuery.Sort {
    package var aspect: Aspect? {
        switch self {
        case .rating: .rating
        case .votes: .votes
        case .popularity: .popularity
        case .year: .year
        case .title: .title
        case .myRating: .ownRating
        case .watched: .viewings
        case .episode: .episodes
        case .added, .position, .random: nil
        }
    }
}
