import Catalogue
import Encodings
import MovieModel
import Queries
import SQLite
import SyncAPI

extension StoreReader {

    /// All of a saved query's members.
    package func roll(of query: MovieQuery, basis: QueryBasis, isAnswer: Bool) throws -> QueryRoll {
        var followed = query
        followed.limit = min(query.followedLimit, SavedQuery.mostFollowed + 1)
        let members = try members(of: followed)
        let isFollowed = members.ids.count <= SavedQuery.mostFollowed
        return QueryRoll(of: query, members: members, basis: isFollowed ? basis : nil, isAnswer: isAnswer)
    }

    /// For a query that was judged at `token`: as much of its members as can have changed since. Nil if none has.
    package func roll(ofQuery name: String, _ query: MovieQuery, basis: QueryBasis, since token: Token) throws
        -> QueryRoll?
    {
        let looksFurther =
            query.goesByRanking || query.condition.criteria.contains(where: \.restsOnOtherMovies)
        guard !looksFurther, let changed = try movies(changedSince: token),
            let (id, isFollowed) = try connection.one(
                "SELECT id, basis != '' FROM saved_query WHERE name = ?", name, read: { ($0[0], $0[1] == 1) })
        else { return try roll(of: query, basis: basis, isAnswer: true) }
        let doubtful = try connection.integers(
            "SELECT movie FROM standing INDEXED BY standing_in_doubt WHERE query = ? AND (NOT is_member OR left_at IS NOT NULL)",
            id)
        let scope = Set(changed + doubtful).sorted()
        let members = try members(of: query, among: scope)
        let standings = try Standings(query: id, scope: scope, connection: connection).load()
        guard isFollowed, query.followedLimit == .max else {
            // Under a limit, each that comes or goes moves another.
            // A query that is too large has no standings to tell that it has shrunk.
            let isUntouched = isFollowed ? members.ids.isEmpty && standings.isEmpty : changed.isEmpty
            return isUntouched ? nil : try roll(of: query, basis: basis, isAnswer: true)
        }
        let isAsTold = standings.values.allSatisfy(\.isMember) && Set(standings.keys) == Set(members.ids)
        return isAsTold ? nil : QueryRoll(of: query, members: members, among: scope, basis: basis, isAnswer: true)
    }

}

extension Criterion {
    /// A name can come to mean another person or series, and a movie can be pushed out by another, while it stays as it is.
    fileprivate var restsOnOtherMovies: Bool {
        switch self {
        case .person, .series, .leading, .film: true
        default: false
        }
    }
}
