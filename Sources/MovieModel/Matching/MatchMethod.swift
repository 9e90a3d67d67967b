/// How a feed's listings without an IMDb id look for their movie. The numbers are stored.
package enum MatchMethod: Int, Sendable {
    case off
    /// The one movie with exactly this title and year.
    case titleYear
    /// The movie that the evidence clearly favours.
    case best
}
