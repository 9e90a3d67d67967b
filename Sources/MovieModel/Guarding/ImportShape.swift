/// What a feed's files look like as a whole, which is known before any of them is imported.
package struct ImportShape: Sendable, Equatable {
    /// The fingerprint of the settings under which they were read.
    package var settings: String?
    /// A value of the key `format`; nil if it is not known.
    package var format: String?
    /// The records that were read well and are of a wanted kind.
    package var records: Int = 0
    /// The fields that have a column.
    package var mappedFields: Set<String> = []
    /// For each field that the settings ask for, the records that have a value.
    package var filled: [String: Int] = [:]
    /// For each file beside the main one, its rows that can be used.
    package var goodRows: [String: Int] = [:]

    package init() {}

    /// With a day or without.
    var viewings: Int { filled[Field.watched.name, default: 0] + filled[Field.seen.name, default: 0] }
}
