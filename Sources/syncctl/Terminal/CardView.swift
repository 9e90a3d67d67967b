import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

/// One movie, for a person to read.
struct CardView {
    let card: MovieCard
    let showsSources: Bool
    private let width: Int = min(100, Console.size?.columns ?? 100)

    private var movie: Movie { card.movie }

    var lines: [String] {
        let overview = movie[.overview].plain.printable.wrapped(to: width)
        let seasons = SeasonGrid(seasons: card.seasons).lines
        let notices = card.notices.flatMap { $0.printable.wrapped(to: width) }.map { $0.styled(.dim) }
        let paragraphs = [heading, overview, rows(details), seasons, rows(entries), rows(provenance), notices]
        return Array(paragraphs.filter { !$0.isEmpty }.joined(separator: [""]))
    }

    private var heading: [String] {
        let votes = movie[.votes].integer?.counting("vote")
        let facts: [String?] = [
            movie.kind == .movie ? nil : movie.kind.name,
            movie[.runtimeMinutes].integer.map { $0 < 60 ? "\($0) min" : "\($0 / 60) h \($0 % 60) min" },
            movie[.certification].string, movie[.genres].strings.joined(separator: ", "),
            movie[.adult].boolean == true ? "adult" : nil,
            movie[.rating].number.map { rating in "★ \(rating.rounded(places: 1))" + (votes.map { " (\($0))" } ?? "") }
                ?? votes,
        ]
        return [movie.titleAndYear.printable.styled(.bold)]
            + facts.compactMap(\.self).filter { !$0.isEmpty }.joined(separator: " · ").printable.wrapped(to: width)
    }

    private var details: [(String, String)] {
        let original = movie[.originalTitle].plain
        let others = card.alternateTitles.distinct(by: \.title).filter {
            $0.title != movie.title && $0.title != original
        }
        let known = [
            ("Original title", original == movie.title ? "" : original), ("Episode of", placeInSeries),
            ("Services", movie[.services].strings.joined(separator: ", ")),
            ("Released", movie[.releaseDate].plain), ("Digital release", movie[.digitalDate].plain),
            ("Language", movie[.originalLanguage].plain),
            ("Countries", movie[.countries].strings.joined(separator: ", ")),
            ("Collection", movie[.collection].plain), ("Directed by", people(in: .directors) { _ in nil }),
            ("Cast", people(in: .cast, note: \.character)), ("Crew", people(in: .crew, note: \.role)),
            ("Also known as", abridged(others.map { $0.title.noting($0.region) })),
            ("Popularity", movie[.popularity].plain), ("Poster", movie[.posterURL].plain),
        ]
        return known + movie[.extra].members.map { ($0.key, $0.value.plain) }
    }

    private var placeInSeries: String {
        guard let place = card.episode else { return "" }
        let parts = [
            place.seriesTitle ?? place.seriesIMDbID, place.season.map { "season \($0)" },
            place.number.map { "episode \($0)" },
        ]
        return parts.compactMap(\.self).joined(separator: ", ")
    }

    private func people(in group: CreditGroup, note: (Credit) -> String?) -> String {
        let credits = card.credits.filter { $0.group == group }
        let namedFirst = credits.filter { $0.person.name != nil } + credits.filter { $0.person.name == nil }
        return abridged(namedFirst.map { ($0.person.name ?? $0.person.imdbID ?? "").noting(note($0)) })
    }

    private var entries: [(String, String)] {
        let viewings = Opinion(entries: movie.entries).viewings.sorted { ($0.watched ?? "") > ($1.watched ?? "") }.map {
            viewing in
            (viewing.watched ?? "day unknown").noting(viewing.rating.map { "★ \($0.json.shownRating)" })
        }
        let logged = movie.entries.reversed().compactMap { row in
            row.viewingID.map { String($0).noting(row.entry.watched) }
        }
        let isSeen = movie[.seen].boolean == true
        let places = movie.entries.compactMap { row in row.entry.position.map { "#\($0) in \(row.feed ?? "")" } }
        return [
            ("My rating", movie[.myRating].shownRating),
            ("Watched", viewings.isEmpty && isSeen ? "yes" : abridged(viewings)),
            ("Logged", abridged(logged)), ("Watchlist", movie[.wanted].boolean == true ? "yes" : ""),
            ("Ranked", abridged(places)),
        ]
    }

    private var provenance: [(String, String)] {
        let ids = [
            movie[.id].plain, movie[.imdbID].string, movie[.tmdbID].integer.map { "tmdb:\($0)" },
            movie[.wikidataID].string.map { "wikidata:\($0)" }, movie[.tvdbID].integer.map { "TVDB \($0)" },
        ]
        let sources = movie[.feeds].strings.map { feed in
            let fields = card.sources.pairs.filter { $0.feed == feed }.map(\.field)
            return (
                "From \(feed)", fields.isEmpty ? "listed; other feeds gave every field" : fields.joined(separator: ", ")
            )
        }
        return [("Ids", ids.compactMap(\.self).joined(separator: ", "))]
            + (showsSources ? sources : [("Feeds", movie[.feeds].strings.joined(separator: ", "))])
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

extension String {
    fileprivate func noting(_ note: String?) -> String { note.map { "\(self) (\($0))" } ?? self }
}
