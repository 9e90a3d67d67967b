/// What a conflict is about. The numbers are stored.
package enum ConflictKind: Int {
    case ids
    /// Several movies fit a listing, or several listings one movie.
    case match
    /// No movie fits it. That is no problem, so only `unmatched` shows it.
    case noMatch

    /// As tests of a row of `conflict`: whether `unmatched` shows it, and whether `problems` does.
    package static let isUnmatched: String = "is_match != \(ids.rawValue)"
    package static let isProblem: String = "is_match != \(noMatch.rawValue)"
}
