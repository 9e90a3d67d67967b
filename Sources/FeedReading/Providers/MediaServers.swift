import Configuration
import Encodings
import MovieModel

/// A library, with the play state and the own ratings of one account.
protocol MediaServer: Provider {
    /// By their plain names, the columns that are surely one field, or with nil none.
    static var columns: [String: Field?] { get }
}

extension MediaServer {
    var hasPlayState: Bool { true }

    func amend(_ proposals: ColumnNames.Proposals, for name: ColumnName) -> ColumnNames.Proposals {
        guard let known = Self.columns[name.plain] else { return proposals }
        return known.map { [$0: ColumnNames.Proposal(rank: 50, strength: .firm)] } ?? [:]
    }
}

struct Jellyfin: MediaServer {
    static let columns: [String: Field?] = [
        "userdataplayed": .seen, "userdatalastplayeddate": .watched, "userdatarating": .myRating,
    ]

    let allowsGuesses: Bool = true

}

struct Plex: MediaServer {
    /// Its `rating` is the critics' score.
    static let columns: [String: Field?] = [
        "viewcount": .seen, "lastviewedat": .watched, "userrating": .myRating, "audiencerating": .rating,
        "rating": nil, "ratingvalue": nil, "roletag": .cast, "mediaduration": nil, "mediapartduration": nil,
    ]

    let runtimeUnit: FeedSettings.RuntimeUnit? = .milliseconds

}

struct Kodi: MediaServer {
    static let columns: [String: Field?] = ["playcount": .seen, "lastplayed": .watched, "userrating": .myRating]

    let runtimeUnit: FeedSettings.RuntimeUnit? = .minutes
}
