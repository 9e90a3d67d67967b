import Configuration
import Encodings
import MovieModel

/// Reads the rows of `title.basics` that are as IMDb writes them, which is several times quicker than mapping them.
///
/// A row with anything unusual in it is left to the `Mapper`, so the two always give the same facts.
struct IMDbBasics {
    private static let columns: [String] = [
        "tconst", "titleType", "primaryTitle", "originalTitle", "isAdult", "startYear", "endYear", "runtimeMinutes",
        "genres",
    ]

    private let kinds: KindSet
    private var subjects: SubjectCache = SubjectCache()
    private let arena: Arena = Arena()
    private let buffer: ByteBuffer = ByteBuffer()
    private let genreArena: Arena = Arena()
    private var genreLists: RecentValues<Bytes> = RecentValues()

    /// Nil for a file with other columns, or a feed with a mapping of its own.
    init?(columns: [String], settings: FeedSettings) {
        guard columns == Self.columns, settings.fields.isEmpty, settings.extras.isEmpty else { return nil }
        kinds = settings.filter.kinds
    }

    /// Whether `kinds` drops a row, told without splitting it.
    mutating func drops(_ row: Bytes) -> Bool {
        guard kinds != .all, let start = row.find(.tab), let end = row.find(.tab, from: start + 1),
            case .title(let kind) = subjects.subject(for: row.slice(start + 1, end))
        else { return false }
        return !kinds.contains(kind)
    }

    /// Fills in what the row says, or returns false. The text lasts until the next row.
    mutating func read(_ cells: UnsafeBufferPointer<Record.Cell>, into facts: inout Facts) -> Bool {
        let title = cells[2].bytes.trimmed
        let original = cells[3].bytes.trimmed
        let adult = cells[4].bytes
        let year = cells[5].bytes.wholeNumber
        let runtime = cells[7].bytes.wholeNumber
        guard case .title(let kind) = subjects.subject(for: cells[1].bytes), !title.isBlank, !original.isBlank,
            adult.count == 1, adult[0] == "0" || adult[0] == "1",
            year.map(PartialDate.years.contains) ?? cells[5].bytes.isBlank,
            runtime.map({ $0 > 0 && $0 < 100_000 }) ?? cells[7].bytes.isBlank,
            let genres = genres(in: cells[8].bytes)
        else { return false }
        arena.reset()
        facts.kind = kind
        facts.title = title.composed(in: arena)
        facts.originalTitle = original.composed(in: arena)
        facts.adult = adult[0] == "1"
        facts.year = year
        facts.runtimeMinutes = runtime
        facts.genres = genres.isEmpty ? nil : genres
        return true
    }

    /// Millions of rows share a few thousand lists.
    private mutating func genres(in cell: Bytes) -> Bytes? {
        let hash = cell.stableHash
        if let known = genreLists[hash] { return known }
        guard let list = jsonArray(ofGenres: cell) else { return nil }
        if genreArena.byteCount < 1 << 20 { genreLists[hash] = genreArena.copy(list) }
        return list
    }

    /// `Drama,Sci-Fi` becomes `["Drama","Sci-Fi"]`. Nil for a list with anything but plain names.
    private func jsonArray(ofGenres list: Bytes) -> Bytes? {
        guard !list.isBlank else { return .empty }
        buffer.removeAll()
        buffer.append("[\"")
        var start = 0
        for index in 0...list.count {
            if index < list.count, list[index].isLetter || list[index] == "-" { continue }
            guard index == list.count || list[index] == .comma, case let name = list.slice(start, index),
                !name.meansNoValue
            else { return nil }
            buffer.append(name)
            buffer.append(index == list.count ? "\"]" : "\",\"")
            start = index + 1
        }
        return buffer.bytes
    }
}
