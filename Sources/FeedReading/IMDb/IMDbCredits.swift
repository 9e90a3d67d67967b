import Encodings
import MovieModel

/// A title's principals, followed by those of its directors and writers who are not among them.
final class IMDbCredits {
    private let principals: IMDbTable?
    private let crew: IMDbTable?
    private let elements: OrderedElements = OrderedElements()
    /// The people in the last list, each with a hash of their role.
    private(set) var credited: [(person: Int, role: UInt64)] = []

    init(principals: IMDbTable?, crew: IMDbTable?) {
        self.principals = principals
        self.crew = crew
    }

    /// The list as `Facts.credits` has it.
    func list(at order: Int) throws -> Bytes? {
        guard principals != nil || crew != nil else { return nil }
        elements.removeAll()
        credited.removeAll(keepingCapacity: true)
        if let principals {
            try principals.forEachRow(at: order) {
                guard let person = principals[2].flatMap(ExternalIDs.person) else {
                    return principals.log.reject("the row names no person")
                }
                add(
                    person, role: principals[3] ?? .empty, characters: principals[4],
                    ordering: principals[1]?.wholeNumber, from: principals)
            }
        }
        if let crew {
            try crew.firstRow(at: order) {
                addCrew(crew[1], role: Bytes("director"), from: crew)
                addCrew(crew[2], role: Bytes("writer"), from: crew)
            }
        }
        return elements.array()
    }

    private func addCrew(_ ids: Bytes?, role: Bytes, from table: IMDbTable) {
        guard let ids else { return }
        let hash = role.stableHash
        NameList.forEachName(in: ids) { id in
            guard let person = ExternalIDs.person(id.trimmed) else {
                return table.log.warn("is not a person's id", of: id, field: nil)
            }
            guard !credited.contains(where: { $0 == (person, hash) }) else { return }
            add(person, role: role, characters: nil, ordering: nil, from: table)
        }
    }

    private func add(_ person: Int, role: Bytes, characters: Bytes?, ordering: Int?, from table: IMDbTable) {
        elements.add(ordering: ordering, log: table.log) { text in
            credited.append((person, role.stableHash))
            text.append(decimal: person)
            text.append(.comma)
            text.append(jsonString: role)
            guard let characters else { return }
            text.append(.comma)
            Self.append(characters: characters, to: text)
        }
    }

    /// IMDb writes `["Neo"]`. Several characters become one text, parted by slashes.
    private static func append(characters: Bytes, to text: ByteBuffer) {
        if characters.count > 4, characters.hasPrefix("[\""), characters.find(.quote, from: 2) == characters.count - 2,
            characters.find(.backslash) == nil
        {
            return text.append(jsonString: characters.slice(2, characters.count - 2))
        }
        (JSON(parsing: characters)?.strings.joined(separator: " / ") ?? characters.string).json.write(to: text)
    }
}
