import Encodings
import SyncAPI

/// A series' seasons: a line for each, and on a terminal the rating of every episode.
struct SeasonGrid {
    let seasons: [Season]

    var lines: [String] {
        guard !seasons.isEmpty else { return [] }
        let columns: [Table.Column] = [
            .init("SEASON", isNumeric: true), .init("YEAR"), .init("EPISODES", isNumeric: true),
            .init("MEAN", isNumeric: true),
        ]
        let rows = seasons.map(Self.summary)
        let table = Table(columns, fitting: rows)
        guard let width = Console.size?.columns else { return [table.header] + rows.map { table.line($0) } }

        let indent = 30
        let perLine = max(1, (width - indent) / 5)
        let numbers = (1...perLine).map { Self.padded(String($0)) }.prefix(
            seasons.map(Self.ratings).map(\.count).max() ?? 0)
        var lines = [table.header + " " + numbers.joined().styled(.dim)]
        for (season, row) in zip(seasons, rows) {
            let cells = Self.ratings(of: season).map(Self.cell)
            let summary = table.line(row)
            for start in stride(from: 0, to: max(1, cells.count), by: perLine) {
                let head = start == 0 ? summary : ""
                let gap = String(repeating: " ", count: max(1, indent - 1 - head.count))
                lines.append(head + gap + cells.dropFirst(start).prefix(perLine).joined())
            }
        }
        return lines
    }

    private static func summary(of season: Season) -> [String] {
        let episodes = season.episodes
        let ratings = episodes.compactMap(\.rating)
        let mean = ratings.isEmpty ? nil : ratings.reduce(0, +) / Double(ratings.count)
        return [
            season.number.map(String.init) ?? "?",
            episodes.compactMap(\.year).min().json.plain,
            episodes.count.grouped, mean.json.shownRating,
        ]
    }

    /// By the episodes' numbers, from one, so that an episode which the catalogue lacks leaves a gap.
    private static func ratings(of season: Season) -> [Double?] {
        let rated = season.episodes.compactMap { episode in
            episode.number.flatMap { number in episode.rating.map { (number, $0) } }
        }
        let byNumber = Dictionary(rated) { first, _ in first }
        return (0..<min(max(0, byNumber.keys.max() ?? 0), 400)).map { byNumber[$0 + 1] }
    }

    private static func cell(_ rating: Double?) -> String {
        guard let rating else { return padded("·").styled(.dim) }
        return padded(rating.json.shownRating).styled(rating >= 8 ? .green : rating >= 6.5 ? .yellow : .red)
    }

    private static func padded(_ text: String) -> String {
        String(repeating: " ", count: max(0, 5 - text.count)) + text
    }
}
