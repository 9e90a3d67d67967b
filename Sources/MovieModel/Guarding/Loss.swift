import Encodings

/// Something that an import would take away, and that looks more like a bad answer than like news.
package struct Loss: Sendable, Equatable {
    package enum Subject: Sendable, Equatable {
        case listings
        case field(String)
        /// Those of films that are still listed.
        case viewings
        /// The rows of a file beside the main one.
        case part(String)
        case format(from: String, to: String)
        /// A plain list has become a short text that has none of its films.
        case films
    }

    package let subject: Subject
    /// The listings, values or rows that would go.
    package let count: Int
    package let total: Int

    package init(_ subject: Subject, count: Int, of total: Int) {
        self.subject = subject
        self.count = count
        self.total = total
    }
}

/// What a person has allowed a run to take away.
package enum Approval: Sendable, Equatable {
    case none
    /// The losses that were held when they gave it, and nothing worse.
    case of([Loss])
    /// Of whatever the feed says next, as when it was given while nothing was held.
    case ofAnything
    /// The feed is read in a new way, so its keys and days may change, while as many films and viewings stay.
    case ofCorrections
}

/// Losses that wait for a person's word.
package struct Hold: Sendable, Equatable {
    /// Its message names so many of the films.
    package static var mostExamples: Int { 3 }

    /// All that the run would take away, which is what an approval will cover.
    package let losses: [Loss]
    package let code: Failure.Code
    package let message: String
    /// The size of the largest loss that is not approved.
    package let count: Int

    /// Whether the additions and edits have been applied.
    package var isOnlyOfRemovals: Bool { losses.contains { $0.subject == .listings } }

    package func failure(of feed: String, hasColumns: Bool = true) -> Failure {
        let approval = "If that is right, run: syncctl sync \(feed) --accept-removals"
        if code == .otherPerson {
            let owner = "If the list is somebody else's, give it their profile: syncctl set \(feed) profile=NAME"
            return Failure(code, message, hint: "\(owner). If it is right, run: syncctl sync \(feed) --accept-removals")
        }
        let mapping = "If a column has a new name, set field.NAME to it; syncctl preview shows the columns in use. "
        return Failure(code, message, hint: code == .fieldLost && hasColumns ? mapping + approval : approval)
    }
}
