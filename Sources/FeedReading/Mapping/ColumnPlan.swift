import Configuration
import Encodings
import MovieModel

/// Which columns fill which fields, for records whose subject is at the top or inside one wrapper.
final class ColumnPlan {
    struct Source {
        let field: Field
        let column: Int
        /// Whether each cell is one element of a list, rather than a list written out.
        let isElement: Bool
    }

    let wrapper: String?
    /// Each field's columns, best first, in one array so that reading a field retains nothing.
    private(set) var sources: [Source] = []
    private var ranges: [Range<Int>] = []
    private var mappedFields: Int = 0
    private(set) var links: [Int] = []
    private(set) var chosenKey: Int?
    private(set) var idLikeKeys: [Int] = []
    private(set) var extras: [(name: String, column: Int, isElement: Bool)] = []
    /// The columns of which one has a value when the record's subject is here.
    private(set) var subjectColumns: [Int] = []
    private let columns: [String]
    private let names: [String]

    init(columns: [String], wrapper: String?, settings: FeedSettings, provider: Provider?) {
        self.columns = columns
        self.wrapper = wrapper
        let isInside = columns.map { column in wrapper.map { column.lowercased().hasPrefix("\($0).") } ?? true }
        names = zip(columns, isInside).map { column, isInside in
            if wrapper != nil, isInside { return ColumnNames.plain(ColumnNames.unwrapped(column)) }
            return ColumnNames.unwrapped(column) == column ? ColumnNames.plain(column) : ""
        }

        for field in Field.allCases {
            var found = settings.fields[field].map { chosen($0, isList: field.isList) } ?? []
            if settings.fields[field] == nil {
                found = ranked(outside: isInside.map(!)) { name in
                    provider.map { $0.rank(of: name, for: field) } ?? ColumnNames.rank(of: name, for: field)
                }
            }
            // Two columns of ratings are two people's ratings, and must not be mixed.
            if field == .rating || field == .votes { found = Array(found.prefix(1)) }
            ranges.append(sources.count..<sources.count + found.count)
            sources += found.map { Source(field: field, column: $0, isElement: columns[$0].contains("[]")) }
            if !found.isEmpty { mappedFields |= 1 << field.rawValue }
            if field.identifies { subjectColumns += found.filter { isInside[$0] } }
        }
        if wrapper == "person" || wrapper == "season" { subjectColumns = columns.indices.filter { isInside[$0] } }
        links = names.indices.filter { ColumnNames.isLink(names[$0]) && !columns[$0].contains("[]") }
        chosenKey = settings.key.flatMap { chosen($0).first }
        idLikeKeys = ranked(outside: isInside.map(!), ColumnNames.keyRank)
        extras = settings.extras.sorted { $0.key < $1.key }.compactMap { name, column in
            chosen(column).first.map { (name, $0, columns[$0].contains("[]")) }
        }
    }

    func range(of field: Field) -> Range<Int> { ranges[field.rawValue] }

    func has(_ field: Field) -> Bool { mappedFields >> field.rawValue & 1 == 1 }

    func columns(named plainName: String) -> [Int] { names.indices.filter { names[$0] == plainName } }

    /// For each mapped field, the column that says most plainly where its values are.
    var mapping: [(field: String, column: String)] {
        let fields = Field.allCases.compactMap { field -> (String, String)? in
            let candidates = sources[range(of: field)].map { columns[$0.column] }
            let leaf = candidates.first { name in
                !columns.contains { $0.hasPrefix("\(name)[]") || $0.hasPrefix("\(name).") }
            }
            return leaf.map { (field.name, $0) }
        }
        return fields + extras.map { ("extra.\($0.name)", columns[$0.column]) }
    }

    private func ranked(outside: [Bool], _ rank: (String) -> Int?) -> [Int] {
        names.indices.compactMap { index in rank(names[index]).map { (index, $0 + (outside[index] ? 1000 : 0)) } }
            .sorted { $0.1 < $1.1 }.map(\.0)
    }

    /// The columns that a key such as `field.cast` names: as written, else in any spelling.
    private func chosen(_ path: String, isList: Bool = false) -> [Int] {
        guard !path.isEmpty else { return [] }
        let paths = isList ? [path, "\(path)[]", "\(path)[].name", "\(path).name"] : [path]
        let exact = paths.compactMap(columns.firstIndex)
        guard exact.isEmpty else { return exact }
        let plain = Set(paths.map(ColumnNames.plain)).subtracting([""])
        return columns.indices.filter { plain.contains(ColumnNames.plain(columns[$0])) }
    }
}
