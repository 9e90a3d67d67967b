import Configuration
import Encodings
import LinuxSystem

extension FeedFile {
    /// The Academy Awards' table, with a record for each film of each nomination. Any other file is left as it is.
    ///
    /// One nomination can be for several films, which bars part, or for none. No cell is quoted, and empty last cells are left out.
    package func withOneFilmForEachNomination(context: ReadContext) throws -> FeedFile {
        let window = try open(context.settings)
        func nextRow() throws -> [String]? {
            guard let (line, length) = try window.peekLine() else { return nil }
            window.consume(length)
            return line.split(separator: .tab, omittingEmptySubsequences: false).map {
                String(decoding: $0, as: UTF8.self)
            }
        }
        guard let header = try nextRow(), header.contains("FilmId") else { return self }
        let file = try File.temporary(in: context.scratchFolder)
        while let row = try nextRow() {
            var record = JSON.object(
                header.prefix(50).enumerated().map { JSON.Member($1, ($0 < row.count ? row[$0] : "").json) })
            // The first ceremonies were for two years at once.
            if record["Year"].plain.contains("/") { record["Year"] = .null }
            let titles = record["Film"].plain.split(separator: "|")
            for (index, id) in record["FilmId"].plain.split(separator: "|").prefix(20).enumerated() where id != "?" {
                record["FilmId"] = String(id).json
                record["Film"] = (index < titles.count ? String(titles[index]) : "").json
                try (record.text + "\n").withBytes(file.write)
            }
        }
        return FeedFile(utf8: file, name: "\(name).jsonl")
    }
}
