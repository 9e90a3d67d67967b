import Encodings

/// A reason to think that a snapshot lacks films which its feed still lists.
package struct Gap: Sendable, Equatable, Codable {
    /// A film that so many different answers in a row have lacked is taken to be gone, unless the gap is lasting.
    package static let answersBeforeRemoval: Int = 3

    package let cause: String
    /// Whether every answer may lack the same films, so that even a long absence proves nothing.
    package let isLasting: Bool

    package init(_ cause: String, isLasting: Bool = false) {
        self.cause = cause
        self.isLasting = isLasting
    }

    package init(_ records: Int, ofAnnounced total: Int) {
        self.init("the pages have \(records.grouped) of the \(total.counting("record")) that they announce")
    }

    package init(beyondPages limit: Int) {
        self.init("the feed has more than max-pages (\(limit)) pages", isLasting: true)
    }

    package var message: String {
        let end = isLasting ? "" : " until \(Self.answersBeforeRemoval) answers in a row have lacked it"
        return "\(cause), so a missing film is not removed\(end)"
    }
}
