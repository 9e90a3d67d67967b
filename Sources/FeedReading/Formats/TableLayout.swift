/// How a file of separated cells is laid out.
package struct TableLayout {
    /// What the values have suggested, where no name or key says whether there is a header.
    enum Guess { case noHeader, header }

    /// Empty for a file with one column.
    package var delimiter: String
    package var quoting: Bool = true
    /// The rows above the header, or above the first record if there is none.
    var rowsToSkip: Int = 0
    /// The columns of a file that has no header.
    var names: [String]?
    var guess: Guess?

    static var namingHint: String { "name the cells in their order, as in columns = id, title, year." }

    package init(delimiter: String) { self.delimiter = delimiter }
}
