extension Field {
    /// What a field's value is like.
    package enum Form: Sendable {
        case imdbID, wikidataID, kind, number, decimal, flag, text
        /// Another provider's id, which is a positive number.
        case id
        /// As `YYYY-MM-DD`.
        case day
        /// A JSON array of texts.
        case names
        /// A JSON object.
        case object
        /// A JSON array of arrays.
        case records

        /// Whether `Facts` has it as text, and not as a number.
        package var isText: Bool {
            switch self {
            case .text, .day, .names, .object, .records: true
            case .imdbID, .wikidataID, .kind, .id, .number, .decimal, .flag: false
            }
        }
    }

    package struct Uses: OptionSet, Sendable {
        package let rawValue: Int

        package init(rawValue: Int) { self.rawValue = rawValue }

        /// A feed's column can fill it, under the key `field.NAME`.
        package static let mapped: Uses = Uses(rawValue: 1)
        package static let inJSON: Uses = Uses(rawValue: 2)
        package static let inCSV: Uses = Uses(rawValue: 4)
        /// The store has it in the table `detail`, in a column of its name.
        package static let inDetailTable: Uses = Uses(rawValue: 8)

        static let shown: Uses = [.inJSON, .inCSV]
        /// What a new field most likely is.
        static let detail: Uses = [.mapped, .shown, .inDetailTable]
    }

    /// One more than the highest raw value.
    package static let limit: Int = (allCases.map(\.rawValue).max() ?? 0) + 1
    package static let mapped: [Field] = all(.mapped)

    /// One that a feed's column can fill.
    package init?(name: String) {
        guard let field = Self.mapped.first(where: { $0.name == name }) else { return nil }
        self = field
    }

    package static func all(_ use: Uses) -> [Field] { allCases.filter { $0.uses.contains(use) } }

    package var isStored: Bool { rawValue < Facts.capacity }
    package var isList: Bool { form == .names }
    package var isOfPeople: Bool { self == .cast || self == .directors }

    /// Whether a value in this field is enough to make a record a movie.
    package var identifies: Bool { [.title, .originalTitle, .imdbID, .tmdbID, .wikidataID].contains(self) }
}

/// Some fields, each a bit at its raw value.
package struct FieldSet: OptionSet, Sendable {
    package let rawValue: UInt64

    package init(rawValue: UInt64) { self.rawValue = rawValue }
    package init(_ fields: Field...) { self.init(of: fields) }
    package init(of fields: [Field]) { rawValue = fields.reduce(0) { $0 | 1 << $1.rawValue } }

    package func has(_ field: Field) -> Bool { rawValue >> field.rawValue & 1 == 1 }

    /// In the order of the table.
    package var fields: [Field] { Field.allCases.filter(has) }

    /// Calls `body` with each raw value, from the lowest.
    @inline(__always)
    func forEachPlace(_ body: (Int) -> Void) {
        var rest = rawValue
        while rest != 0 {
            body(rest.trailingZeroBitCount)
            rest &= rest &- 1
        }
    }
}
