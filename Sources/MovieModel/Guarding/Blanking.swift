import Encodings

/// What comparing new records with their stored listings has shown of one field, or of the viewings.
package struct Blanking: Sendable {
    /// The name in a tally under which each viewing counts, and not each listing.
    package static var viewings: String { "viewings" }

    /// The listings that are there again and have the field.
    package private(set) var had: Int = 0
    package private(set) var wouldLose: Int = 0
    /// The titles of a few that would.
    private(set) var examples: [String] = []

    package init(had: Int = 0, wouldLose: Int = 0) {
        self.had = had
        self.wouldLose = wouldLose
    }

    fileprivate mutating func count(had: Int, wouldLose: Int, of stored: Facts) {
        self.had += had
        self.wouldLose += wouldLose
        if wouldLose > 0, examples.count < Hold.mostExamples, let name = stored.title?.string ?? stored.ids.foremost {
            examples.append(name)
        }
    }
}

extension [String: Blanking] {
    /// Counts what one listing would lose, and returns whether that is anything.
    @discardableResult
    package mutating func count(replacing stored: Facts, with new: Facts) -> Bool {
        let had = FieldCensus.names(in: stored)
        let kept = FieldCensus.names(in: new)
        for field in had {
            self[field, default: Blanking()].count(had: 1, wouldLose: kept.contains(field) ? 0 : 1, of: stored)
        }
        let days = Entry.list(stored.entries).compactMap(\.watched)
        var left: [String: Int] = [:]
        for day in days { left[day, default: 0] += 1 }
        for day in Entry.list(new.entries).compactMap(\.watched) { left[day]? -= 1 }
        let lostViewings = left.values.filter { $0 > 0 }.reduce(0, +)
        self[Blanking.viewings, default: Blanking()].count(had: days.count, wouldLose: lostViewings, of: stored)
        return lostViewings > 0 || !had.allSatisfy(kept.contains)
    }
}
