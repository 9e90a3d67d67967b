import Encodings
import MovieModel

/// Netflix's short history, which has only a title and a day. An episode's title starts with its show's.
struct NetflixHistory: Quirks {
    /// Those whose episodes name no season.
    private var shows: Set<Substring> = []

    static func wrote(_ sample: Sample, named name: String) -> Bool {
        let names = sample.columns.map(\.path.plain)
        guard let title = names.firstIndex(of: "title"), names.contains("date") else { return false }
        // Its owner may have added columns, but a list of what Netflix offers has a title and a date among others too.
        if name.plain.contains("viewinghistory") { return true }
        return names.count == 2
            && (name.plain.contains("netflix") || sample.columns[title].values.contains(where: namesSeason))
    }

    /// Few series of films have five titles, and few people watch three of those in a day.
    init(_ file: QuirkyFile) throws {
        var titles: [Substring: Set<Int>] = [:]
        var ofDay: [Substring: Set<Int>] = [:]
        var lastDay = ""
        let titleColumn = file.sample.columns(at: "title").first ?? 0
        let dayColumn = file.sample.columns(at: "date").first ?? 1
        try file.whole.read { record in
            let title = record[titleColumn]?.bytes.string ?? ""
            let day = record[dayColumn]?.bytes.string ?? ""
            if exchange(&lastDay, with: day) != day { ofDay = [:] }
            guard let show = Self.show(of: title), !Self.namesSeason(title) else { return true }
            titles[show, default: []].insert(title.hashValue)
            ofDay[show, default: []].insert(title.hashValue)
            if ofDay[show, default: []].count >= 3 { shows.insert(show) }
            return titles.count < 50_000
        }
        shows = shows.filter { titles[$0, default: []].count >= 5 || $0.contains(":") }
        guard !shows.isEmpty else { return }
        let names = shows.sorted().prefix(10).map { String($0).quoted() }.joined(separator: ", ")
        file.log.note(
            "the titles that start with \(names) are taken for episodes, since several were seen in a day", field: .kind
        )
    }

    func subject(of values: RecordValues) -> Subject? {
        let title = values[.title]?.text.string ?? ""
        return Self.namesSeason(title) || Self.show(of: title).map(shows.contains) == true ? .title(.tvEpisode) : nil
    }

    /// True of `Harbour: Season 1: Pilot` and `Harbour: Episode 2`, and not of `Pier: Part 2`.
    static func namesSeason(_ title: String) -> Bool {
        let parts = title.replacing("：", with: ": ").split(separator: ": ", omittingEmptySubsequences: false).map {
            ColumnName(String($0.prefix(200)))
        }
        guard parts.count > 1, let last = parts.last else { return false }
        let isNumbered = last.unnumbered != nil && last.mentions(episodes)
        // Some shows call a season by their own name and a number.
        return isNumbered || parts.count > 3
            || parts.dropFirst().dropLast().contains { $0.mentions(seasons) || $0.unnumbered == parts[0].plain }
    }

    private static func show(of title: String) -> Substring? {
        title.ranges(of: ": ").last.map { title[..<$0.lowerBound] }
    }

    private static let episodes: Vocabulary = """
        episode, Folge, episodio, aflevering, odcinek, avsnitt, jakso, bölüm, серия, эпизод, 話, 集, 화
        """
    private static let seasons: Vocabulary = """
        season, series, miniseries, part, volume, book, collection, chapter, Staffel, Teil, Miniserie, saison, partie, \
        série, temporada, parte, volumen, minissérie, stagione, seizoen, deel, sezon, część, miniserial, säsong, sesong, \
        sæson, kausi, évad, сезон, часть, シーズン, 季, 시즌, 파트
        """
}
