import Configuration
import Encodings
import MovieModel

/// What a provider's records need beyond a mapping.
protocol Provider {
    /// The best rating that the provider gives; nil if the values have to show it.
    var ratingScale: Int? { get }
    var runtimeUnit: FeedSettings.RuntimeUnit? { get }
    /// False if its columns are known, so that the others mean nothing.
    var allowsGuesses: Bool { get }
    /// Whether its titles and names are as they should be, with no markup, year or kind in them.
    var hasCleanText: Bool { get }
    /// Whether it is a media server, which says itself what its user has seen, and has their rating apart.
    var hasPlayState: Bool { get }

    /// Corrects the fields that a column's name proposes.
    func amend(_ proposals: ColumnNames.Proposals, for name: ColumnName) -> ColumnNames.Proposals

    /// The kind of a record that has no column for it.
    func subject(of values: RecordValues) -> Subject?
    func amend(_ facts: inout Facts, from values: RecordValues)
}

extension Provider {
    var ratingScale: Int? { 10 }
    var runtimeUnit: FeedSettings.RuntimeUnit? { nil }
    var allowsGuesses: Bool { false }
    var hasCleanText: Bool { false }
    var hasPlayState: Bool { false }

    func amend(_ proposals: ColumnNames.Proposals, for name: ColumnName) -> ColumnNames.Proposals {
        proposals
    }

    func subject(of values: RecordValues) -> Subject? { nil }
    func amend(_ facts: inout Facts, from values: RecordValues) {}
}

// A provider is chosen here alone: by the feed's reader, or else by a file's columns.
extension FeedSettings.Reader {
    /// `links` reads the ids that MovieLens has in a file of their own.
    func provider(links: () throws -> [Int: ExternalIDs]) rethrows -> (any Provider)? {
        switch self {
        case .tmdb, .tmdbDetails: TMDB()
        case .letterboxd: Letterboxd()
        case .movielens: MovieLens(links: try links())
        case .wikidata, .wikidataSeries, .folder: OwnColumns()
        case .jellyfin: Jellyfin()
        case .plex: Plex()
        case .radarr: Radarr()
        case .imdb: nil
        }
    }
}

extension Sample {
    /// The provider whose files give themselves away by these columns, and so need no `reader`.
    func provider(format: FeedSettings.Format) -> (any Provider)? {
        let names = Set(columns.map(\.path.plain))
        if names.contains("rating10"), names.contains("watcheddate"), !names.contains("rating") {
            return LetterboxdImport()
        }
        if names.contains(where: { $0.hasPrefix("letterboxd") }) { return Letterboxd() }
        if names.contains("const"), !names.isDisjoint(with: ["position", "created", "daterated"]) {
            return IMDbExport()
        }
        if names.contains("incinemas") || names.contains("qualityprofileid") { return Radarr() }
        if Trakt.wrote(names) { return Trakt() }
        if names.contains("ratingkey") { return Plex() }
        if names.contains("userdataplayed") { return Jellyfin() }
        if format == .xml, names.contains("uniqueid") { return Kodi() }
        return format == .rss ? Syndication() : nil
    }
}

struct IMDbDatasets: Provider {
    let runtimeUnit: FeedSettings.RuntimeUnit? = .minutes
    let hasCleanText: Bool = true
}

/// For the sources that choose their columns themselves.
struct OwnColumns: Provider {
    let hasCleanText: Bool = true
}

struct IMDbExport: Provider {
    /// A description is the member's own note, not a summary of the film.
    func amend(_ proposals: ColumnNames.Proposals, for name: ColumnName) -> ColumnNames.Proposals {
        proposals.filter { $0.key != .overview }
    }
}

/// RSS and Atom.
struct Syndication: Provider {
    let ratingScale: Int? = nil

    /// An item's date is the day on which it was posted.
    func amend(_ proposals: ColumnNames.Proposals, for name: ColumnName) -> ColumnNames.Proposals {
        name.plain == "pubdate" ? [:] : proposals
    }
}

struct Radarr: Provider {
    let ratingScale: Int? = nil

    /// Its `releaseDate` is the day on which it starts to look for a download.
    func amend(_ proposals: ColumnNames.Proposals, for name: ColumnName) -> ColumnNames.Proposals {
        name.plain == "releasedate" ? [:] : proposals
    }
}
