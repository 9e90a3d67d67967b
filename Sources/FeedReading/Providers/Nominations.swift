import Configuration
import Encodings
import LinuxSystem
import MovieModel

extension FeedFile {
    /// The Academy Awards' table, with a record for each film of each nomination. Any other file is left as it is.
    ///
    /// One nomination can be for several films, which bars part, or for none. No cell is quoted, and empty last cells are left out.
    package func withOneFilmForEachNomination(context: ReadContext) throws -> FeedFile {
        let window = try open(context.settings)
        while try window.extend() {
            guard window.bytes.count < 32 << 20 else {
                throw Failure(.tooLarge, "the table of nominations has over 32 MiB")
            }
        }
        let rows = window.bytes.split { $0 == .lineFeed || $0 == .carriageReturn }.lazy.map { line in
            line.split(separator: .tab, omittingEmptySubsequences: false).map { String(decoding: $0, as: UTF8.self) }
        }
        guard let header = rows.first, header.contains("FilmId") else { return self }
        let file = try File.temporary(in: context.scratchFolder)
        for row in rows.dropFirst() {
            var record = JSON.object(header.enumerated().map { JSON.Member($1, ($0 < row.count ? row[$0] : "").json) })
            // The first ceremonies were for two years at once.
            if record["Year"].plain.contains("/") { record["Year"] = .null }
            let titles = record["Film"].plain.split(separator: "|")
            for (index, id) in record["FilmId"].plain.split(separator: "|").enumerated() where id != "?" {
                record["FilmId"] = String(id).json
                record["Film"] = (index < titles.count ? String(titles[index]) : "").json
                try (record.text + "\n").withBytes(file.write)
            }
        }
        return FeedFile(utf8: file, name: "\(name).jsonl")
    }
}
