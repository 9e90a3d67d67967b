/// One thing that is true of a movie or is not. Where the movie lacks the value, it is not.
package enum Criterion: Sendable, Hashable {
    /// A field that is the same for every profile. One that is a list passes if any of its values does.
    case field(Field, Comparison)
    case extra(String, Comparison)
    case kinds([Kind])
    case genre(String)

    case feed(String)
    /// These two are about one feed, which is nil only while the condition is being read.
    case position(Comparison, in: String?)
    case listed(ClosedRange<String>, in: String?)
    /// It is the one that `show` gives for this.
    case film(String)
    /// It is within this query's limit.
    case leading(MovieQuery)
    /// These four are about the profile that they name.
    case myRating(Comparison, of: String)
    /// It was seen on one of these days, which are written as `YYYY-MM-DD`.
    case watched(ClosedRange<String>, by: String)
    case seen(by: String)
    case wanted(by: String)
    /// By name or IMDb id, and with a nil group in any role.
    case person(String, in: CreditGroup?)

    /// By whatever `show` takes.
    case series(String)

    /// What it looks at; nil for a feed, which says so itself.
    package var aspect: Aspect? {
        switch self {
        case .field(let field, _): Aspect(field)
        case .extra: .extra
        case .kinds: .kind
        case .genre: .genres
        case .feed, .position, .listed, .film: nil
        case .leading(let query): query.sort?.aspect
        case .myRating: .ownRating
        case .watched: .viewings
        case .seen: .seen
        case .wanted: .wanted
        case .person(_, .cast): .cast
        case .person(_, .directors): .directors
        case .person: .people
        case .series: .episodes
        }
    }

    package var profile: String? {
        switch self {
        case .myRating(_, let profile), .watched(_, let profile), .seen(let profile), .wanted(let profile): profile
        case .leading(let query): query.profile
        default: nil
        }
    }

    package var feed: String? { if case .feed(let name) = self { name } else { nil } }
    package var days: ClosedRange<String>? { if case .watched(let days, _) = self { days } else { nil } }
    package var isSeries: Bool { if case .series = self { true } else { false } }
}
