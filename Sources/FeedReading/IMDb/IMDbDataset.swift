import Configuration
import Encodings
import MovieModel

/// IMDb's files for one run, each checked to its end and with the rows that are out of order sorted apart.
final class IMDbDataset {
    struct Part {
        let name: IMDbPart
        let file: FeedFile
        let columns: [String]
        let rows: Int
        /// The rows that are out of order: their lines, and the rows themselves by title id.
        let strays: (lines: IntegerSet, rows: ExternalSort)?
    }

    let context: ReadContext
    private(set) var parts: [IMDbPart: Part] = [:]
    private var censuses: [IMDbCensus] = []

    var shape: ImportShape { IMDbCensus.shape(of: censuses) }

    init(files: [FeedFile], context: ReadContext) throws {
        self.context = context
        for (index, file) in files.enumerated() {
            guard let name = IMDbPart.allCases.first(where: { $0.fileName == file.name }) else { continue }
            do {
                parts[name] = try survey(file, as: name) { [report = context.onProgress] in
                    report((Double(index) + $0) / Double(files.count))
                }
            } catch let failure as Failure {
                throw failure.located(at: file.name)
            }
        }
    }

    private func survey(_ file: FeedFile, as name: IMDbPart, onProgress: @escaping @Sendable (Double) -> Void) throws
        -> Part
    {
        let window = try file.open(context.settings, onProgress: onProgress)
        let columns = try header(of: window, as: name)
        let census = try IMDbCensus(name, columns: columns, settings: context.settings)
        censuses.append(census)
        var rows = 0
        var line = 1
        var order = RowOrder()
        while let (text, length) = try window.peekLine() {
            window.consume(length)
            line += 1
            guard !text.isEmpty else { continue }
            rows += 1
            let id = text.leadingIMDbID
            census.take(text, number: rows, id: id)
            if let id, name != .names { order.take(order: id.textOrder, line: line) }
        }
        let strays =
            order.hasStrays ? (order.strayLines, try sort(order.strayLines, of: file, onProgress: onProgress)) : nil
        return Part(name: name, file: file, columns: columns, rows: rows, strays: strays)
    }

    private func header(of window: InputWindow, as name: IMDbPart) throws -> [String] {
        let line = try window.peekLine()
        let columns = line?.text.string.split(separator: "\t", omittingEmptySubsequences: false).map(\.trimmed) ?? []
        guard columns.first == name.columns.first, name.columns.allSatisfy(columns.contains) else {
            // This throws the better message for a web page, an error object or an empty file.
            var anyTable = context.settings
            anyTable.columns = name.columns
            _ = try FileLayout(window, settings: anyTable)
            throw Failure(
                .unmapped,
                "IMDb's columns (\(name.columns.joined(separator: ", "))) are missing; the file starts with "
                    + columns.joined(separator: ", ").quoted(limit: 200),
                hint: "Check that url is the folder of IMDb's datasets.")
        }
        window.consume(line?.length ?? 0)
        return columns
    }

    private func sort(_ lines: IntegerSet, of file: FeedFile, onProgress: @escaping @Sendable (Double) -> Void) throws
        -> ExternalSort
    {
        let window = try file.open(context.settings, onProgress: onProgress)
        let sort = ExternalSort(folder: context.scratchFolder)
        let payload = ByteBuffer()
        var line = 0
        while let (text, length) = try window.peekLine() {
            window.consume(length)
            line += 1
            guard lines.contains(line) else { continue }
            payload.removeAll()
            payload.append(varint: UInt64(line))
            payload.append(text)
            try withUnsafeBytes(of: (text.leadingIMDbID?.textOrder ?? 0).bigEndian) { key in
                try sort.add(key: key.assumingMemoryBound(to: UInt8.self), payload: payload.bytes)
            }
        }
        _ = try sort.sorted()
        return sort
    }
}

extension IMDbPart {
    /// The columns that are read by name, starting with the id.
    var columns: [String] {
        switch self {
        case .basics: ["tconst", "titleType", "primaryTitle"]
        case .ratings: ["tconst", "averageRating", "numVotes"]
        case .principals: ["tconst", "ordering", "nconst", "category", "characters"]
        case .names: ["nconst", "primaryName", "birthYear", "deathYear"]
        case .akas: ["titleId", "ordering", "title", "region", "language"]
        case .crew: ["tconst", "directors", "writers"]
        case .episode: ["tconst", "parentTconst", "seasonNumber", "episodeNumber"]
        }
    }
}

extension Bytes {
    /// The title id in a row's first cell.
    var leadingIMDbID: IMDbID? {
        // Nearly every id is `tt` and seven or eight digits.
        if count > 10, self[0] == "t", self[1] == "t", self[9] == .tab || self[10] == .tab,
            let number = slice(2, self[9] == .tab ? 9 : 10).wholeNumber, number > 0
        {
            return IMDbID(number: number)
        }
        return IMDbID(slice(0, find(.tab) ?? count).trimmed)
    }
}
