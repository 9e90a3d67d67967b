import Encodings
import MovieModel

/// A change to one listing, or to nothing but how a movie's listings merge. Its text must outlast its batch.
package struct Edit {
    package enum Action {
        /// Gives the listing these encoded facts, and adds it if it is new.
        case set(Bytes)
        case setScores(Scores)
        case remove
        /// Has the listing follow one that is in `movie`, or none.
        case tie(to: Listing.Reference?, movie: Int?)
        /// Merges the movie again.
        case review
        /// The same, for a listing whose feed has other rules for matching.
        case reviewMatch
        /// The same, for one whose feed may have another owner too.
        case reassign

        var reviewsMatch: Bool {
            switch self {
            case .reviewMatch, .reassign: true
            default: false
            }
        }
    }

    let reference: Listing.Reference
    /// The listing's movie when the edit was made; nil for a new listing.
    var movie: Int?
    var action: Action
    /// What a reader's thread has worked out for a new listing, so that the writer need not.
    var prepared: (hash: Int, terms: SearchDocument.Terms?)?

    /// For a new listing that was postponed: the movie that its row in `listing` names already.
    var listedIn: Int?

    package init(reference: Listing.Reference, movie: Int?, action: Action) {
        self.reference = reference
        self.movie = movie
        self.action = action
    }

    /// What it does to the number of its feed's listings.
    var growth: Int {
        switch action {
        case .set: movie == nil ? 1 : 0
        case .remove: -1
        case .setScores, .tie, .review, .reviewMatch, .reassign: 0
        }
    }
}
