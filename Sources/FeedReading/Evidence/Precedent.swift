import Configuration
import MovieModel

/// How a feed's files have been read. Later pages and runs keep to it, so that a mapping does not drift.
///
/// It is stored, and one that cannot be read is forgotten. So a new property has to be optional.
package struct Precedent: Sendable, Codable {
    struct Use: Sendable, Codable {
        /// Empty for a column that had values and was left unused.
        var fields: [Field] = []
        var isGuess: Bool = false
        /// The best rating, or how many of a runtime's units make a minute.
        var scale: Int?
        var dateOrder: FeedSettings.DateOrder?
        /// Whether its titles start with a rank, or its names with the surname.
        var isIndexed: Bool = false
    }

    var uses: [String: Use] = [:]
    /// Nil unless it was a plain list.
    var list: ListLayout.Habits?
    /// Nil unless it was a table that seemed to have no header.
    var headerlessDelimiter: String?

    package init() {}

    func hasColumn(for field: Field) -> Bool { uses.values.contains { $0.fields.contains(field) } }

    func adding(_ newer: Precedent) -> Precedent {
        var both = newer
        both.uses.merge(uses) { new, _ in new }
        return both
    }

    mutating func note(_ layout: FileLayout) {
        if case .list(let lines) = layout { list = lines.habits }
        if case .table(let table) = layout, table.guess == .noHeader { headerlessDelimiter = table.delimiter }
    }
}
