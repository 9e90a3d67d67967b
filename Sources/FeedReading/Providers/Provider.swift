import Configuration
import Encodings
import MovieModel

/// What is known of the files that one site or program writes, beyond what their names and values show.
struct Provider: Sendable {
    /// A file that has all the columns of one of these is the provider's.
    var signs: [Vocabulary] = []
    /// The preset that `add` gives such a file.
    var preset: String?
    /// The columns that are surely a field, by their whole paths.
    var columns: [Field: Vocabulary] = [:]
    /// Those that are not what their names suggest.
    var ignored: Vocabulary = ""
    /// The best rating that it gives; nil if the values have to show it.
    var ratingScale: Int? = 10
    /// The columns that have that scale; nil for all.
    var scaled: Vocabulary?
    /// Nil if the values have to show whether an own rating of 0 is one.
    var isZeroARating: Bool? = false
    var runtimeUnit: FeedSettings.RuntimeUnit?
    /// False if its columns are known, so that the others mean nothing.
    var allowsGuesses: Bool = false
    /// Whether its titles and names are as they should be, with no markup, year or kind in them.
    var hasCleanText: Bool = false
    /// Whether it says itself what its user has seen, and has their rating apart.
    var hasPlayState: Bool = false
    /// Makes the code for what no column says. It may read the whole file first.
    var quirks: (@Sendable (QuirkyFile) throws -> any Quirks)?

    /// Corrects the fields that the name of the column at `path` proposes.
    func amend(_ proposals: ColumnNames.Proposals, at path: String) -> ColumnNames.Proposals {
        let plain = path.plain
        let fields = columns.filter { $0.value.contains(plain) }
        guard fields.isEmpty else { return fields.mapValues { _ in ColumnNames.Proposal(rank: 50, strength: .firm) } }
        return ignored.contains(plain) ? [:] : proposals
    }

    func ratingScale(at path: String) -> Int? { scaled?.contains(path.plain) == false ? nil : ratingScale }
}

/// What a provider's records need beyond a choice of columns. It is asked once for each record, in their order.
protocol Quirks {
    /// The kind of a record whose columns do not say.
    func subject(of values: RecordValues) -> Subject?
    /// The time of each viewing, where the record has not simply one column for that.
    func viewings(in values: RecordValues) -> [String]?
    func amend(_ facts: inout Facts, from values: RecordValues)
}

extension Quirks {
    func subject(of values: RecordValues) -> Subject? { nil }
    func viewings(in values: RecordValues) -> [String]? { nil }
    func amend(_ facts: inout Facts, from values: RecordValues) {}
}

/// The file that quirks are made for.
struct QuirkyFile {
    let sample: Sample
    let whole: WholeFile
    let settings: FeedSettings
    let log: FileLog
}

// A provider is chosen here alone: by the feed's reader, or else by a file's columns.

extension FeedSettings.Reader {
    /// `links` reads the ids that MovieLens has in a file of their own.
    func provider(links: () throws -> [Int: ExternalIDs]) rethrows -> Provider? {
        switch self {
        case .tmdb, .tmdbDetails: Provider(columns: [.tmdbID: "id"], hasCleanText: true, quirks: { _ in TMDB() })
        case .letterboxd: .letterboxd
        case .movielens: Provider(ratingScale: nil, quirks: { [links = try links()] _ in MovieLens(links: links) })
        case .wikidata, .wikidataSeries, .folder, .oscars: Provider(hasCleanText: true)
        case .jellyfin: .jellyfin
        case .plex: .plex
        case .radarr: .radarr
        case .imdb, .movielensRatings: nil
        }
    }
}

extension Provider {
    static let imdbDatasets: Provider = Provider(runtimeUnit: .minutes, hasCleanText: true)

    /// The one whose files give themselves away by these columns.
    init?(ofColumns paths: [String]) {
        let names = Set(paths.map(\.plain))
        let known = Self.knownExports.first { export in export.signs.contains { names.isSuperset(of: $0.words) } }
        guard let known else { return nil }
        self = known
    }

    /// `given` is that of the feed's reader.
    init?(of sample: Sample, in file: FeedFile, format: FeedSettings.Format, given: Provider?) {
        let paths = sample.columns.map(\.path)
        let names = Set(paths.map(\.plain))
        // What Letterboxd imports has other columns than what it exports.
        if names.isSuperset(of: ["rating10", "watcheddate"]), !names.contains("rating") {
            self = .letterboxdImport
        } else if let known = given ?? Provider(ofColumns: paths) {
            self = known
        } else if NetflixHistory.wrote(sample, named: file.name) {
            self = .netflixHistory
        } else if format == .xml, names.contains("uniqueid") {
            self = .kodi
        } else if format == .rss {
            // An item's date is the day on which it was posted.
            self = Provider(ignored: "pub date", ratingScale: nil, isZeroARating: nil)
        } else {
            return nil
        }
    }
}
