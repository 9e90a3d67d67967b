/// One thing that is true of a movie or is not. Where the movie lacks the value, it is not.
package enum Criterion: Sendable, Hashable {
    case years(ClosedRange<Int>)
    case kinds([Kind])
    case maxRuntime(Int)
    case minRating(Double)
    case minVotes(Int)
    case genre(String)
    /// A detail such as the language has one of these values.
    case detail(Field, anyOf: [String])
    case outDigitally
    case feed(String)
    /// These four are about the profile that they name.
    case minMyRating(Double, of: String)
    /// It was seen on one of these days, which are written as `YYYY-MM-DD`.
    case watched(ClosedRange<String>, by: String)
    case seen(by: String)
    case wanted(by: String)
    /// By name or IMDb id, and with a nil group in any role.
    case person(String, in: CreditGroup?)
    case season(Int)
    /// By whatever `show` takes.
    case series(String)

    /// What it looks at; nil for a feed, which says so itself.
    package var aspect: Aspect? {
        switch self {
        case .years: .year
        case .kinds: .kind
        case .maxRuntime: .runtime
        case .minRating: .rating
        case .minVotes: .votes
        case .genre: .genres
        case .detail(let field, _): Aspect.details.first { $0.fields == [field.name] }
        case .outDigitally: .digitalDate
        case .feed: nil
        case .minMyRating: .ownRating
        case .watched: .viewings
        case .seen: .seen
        case .wanted: .wanted
        case .person(_, .cast): .cast
        case .person(_, .directors): .directors
        case .person: .people
        case .season, .series: .episodes
        }
    }

    package var profile: String? {
        switch self {
        case .minMyRating(_, let profile), .watched(_, let profile), .seen(let profile), .wanted(let profile): profile
        default: nil
        }
    }

    package var feed: String? { if case .feed(let name) = self { name } else { nil } }
    package var days: ClosedRange<String>? { if case .watched(let days, _) = self { days } else { nil } }
    package var isSeries: Bool { if case .series = self { true } else { false } }
}
