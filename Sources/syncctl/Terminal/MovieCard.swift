import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

/// One movie, for a person to read.
struct MovieCard {
    private let movie: JSON
    private let showsSources: Bool
    private let width: Int = min(100, Console.size?.columns ?? 100)

    init(_ movie: JSON, showsSources: Bool) {
        self.movie = movie
        self.showsSources = showsSources
    }

    var lines: [String] {
        let overview = movie["overview"].plain.printable.wrapped(to: width)
        let seasons = SeasonGrid(seasons: movie["seasons"].elements).lines
        let notices = movie["notices"].strings.flatMap { $0.printable.wrapped(to: width) }.map { $0.styled(.dim) }
        let paragraphs = [heading, overview, rows(details), seasons, rows(entries), rows(provenance), notices]
        return Array(paragraphs.filter { !$0.isEmpty }.joined(separator: [""]))
    }

    private var heading: [String] {
        let votes = movie["votes"].integer?.counting("vote")
        let facts: [String?] = [
            movie["kind"].string == Kind.movie.name ? nil : movie["kind"].string,
            movie["runtime_minutes"].integer.map { $0 < 60 ? "\($0) min" : "\($0 / 60) h \($0 % 60) min" },
            movie["certification"].string, movie["genres"].strings.joined(separator: ", "),
            movie["adult"].boolean == true ? "adult" : nil,
            movie["rating"].number.map { rating in "★ \(rating.rounded(places: 1))" + (votes.map { " (\($0))" } ?? "") }
                ?? votes,
        ]
        return [movie.titleAndYear.printable.styled(.bold)]
            + facts.compactMap(\.self).filter { !$0.isEmpty }.joined(separator: " · ").printable.wrapped(to: width)
    }

    private var details: [(String, String)] {
        func people(in group: CreditGroup, note: String?) -> String {
            let credits = movie["credits"].elements.filter { CreditGroup(role: $0["role"].plain) == group }
            let namedFirst = credits.filter { $0["name"] != .null } + credits.filter { $0["name"] == .null }
            return abridged(
                namedFirst.map { ($0["name"].string ?? $0["imdb_id"].plain) + (note.flatMap($0.detail) ?? "") })
        }
        let episode = movie["episode"]
        let place = [("season", "season"), ("episode", "number")].compactMap { word, key in
            episode[key].integer.map { "\(word) \($0)" }
        }
        let shown = [movie["title"].plain, movie["original_title"].plain]
        let others = movie["alternate_titles"].elements.distinct { $0["title"].plain }
            .filter { !shown.contains($0["title"].plain) }
        return [
            ("Original title", movie["original_title"] == movie["title"] ? "" : movie["original_title"].plain),
            (
                "Episode of",
                ([episode["series_title"].string ?? episode["series_imdb_id"].string].compactMap(\.self) + place)
                    .joined(separator: ", ")
            ),
            ("Services", movie["services"].strings.joined(separator: ", ")),
            ("Released", movie["release_date"].plain), ("Digital release", movie["digital_date"].plain),
            ("Language", movie["original_language"].plain),
            ("Countries", movie["countries"].strings.joined(separator: ", ")),
            ("Collection", movie["collection"].plain),
            ("Directed by", people(in: .directors, note: nil)),
            ("Cast", people(in: .cast, note: "character")), ("Crew", people(in: .crew, note: "role")),
            ("Also known as", abridged(others.map { $0["title"].plain + ($0.detail("region") ?? "") })),
            ("Popularity", movie["popularity"].plain), ("Poster", movie["poster_url"].plain),
        ] + movie["extra"].members.map { ($0.key, $0.value.plain) }
    }

    private var entries: [(String, String)] {
        let entries = movie["entries"].elements
        let days = Dictionary(grouping: entries.filter { $0["watched"] != .null }, by: \.["watched"].plain)
        let viewings = days.sorted { $0.key > $1.key }.flatMap { day, entries in
            // Two feeds may have the same viewings, and only one of them their ratings.
            let count = Dictionary(grouping: entries, by: \.["feed"].plain).values.map(\.count).max() ?? 0
            let rated = entries.compactMap { $0["rating"].nonNull.map { "\(day) (★ \($0.shownRating))" } }
            return (rated + repeatElement(day, count: count)).prefix(count)
        }
        let places = entries.compactMap { entry in entry["position"].integer.map { "#\($0) in \(entry["feed"].plain)" }
        }
        return [
            ("My rating", movie["my_rating"].shownRating), ("Watched", abridged(viewings)),
            ("Ranked", abridged(places)),
        ]
    }

    private var provenance: [(String, String)] {
        let ids = [
            movie["id"].plain, movie["imdb_id"].string, movie["tmdb_id"].integer.map { "tmdb:\($0)" },
            movie["wikidata_id"].string.map { "wikidata:\($0)" },
        ]
        let sources = movie["feeds"].strings.map { feed in
            let fields = movie["sources"].members.filter { $0.value.string == feed }.map(\.key)
            return (
                "From \(feed)", fields.isEmpty ? "listed; other feeds gave every field" : fields.joined(separator: ", ")
            )
        }
        return [("Ids", ids.compactMap(\.self).joined(separator: ", "))]
            + (showsSources ? sources : [("Feeds", movie["feeds"].strings.joined(separator: ", "))])
    }

    private func abridged(_ items: [String]) -> String {
        items.prefix(15).joined(separator: ", ") + (items.count > 15 ? " and \(items.count - 15) more" : "")
    }

    private func rows(_ rows: [(label: String, text: String)]) -> [String] {
        let indent = max(16, min(26, (rows.map(\.label.displayWidth).max() ?? 0) + 2))
        return rows.flatMap { label, text in
            let label = label.printable.cut(to: 40)
            let gap = String(repeating: " ", count: max(2, indent - label.displayWidth))
            return text.printable.wrapped(to: max(20, width - indent)).enumerated().map { index, line in
                (index == 0 ? label.styled(.dim) + gap : String(repeating: " ", count: indent)) + line
            }
        }
    }
}

extension JSON {
    /// A member in brackets, to follow a name.
    fileprivate func detail(_ key: String) -> String? { self[key].string.map { " (\($0))" } }
}
