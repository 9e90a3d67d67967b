import Configuration
import Encodings
import FeedFetching
import FeedReading
import LinuxSystem
import MovieModel

/// All that differs between providers in a run: what to fetch, how to read it, what to keep and how to count it.
package protocol FeedSource: Sendable {
    /// Goes up whenever the same files would be read better, which makes its feeds be read again.
    var revision: Int { get }
    /// Whether its downloads stay in the spool after their import.
    var keepsFiles: Bool { get }

    /// It blocks, as `open` does.
    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot
    /// Reads every file to its end, and throws if one is not whole.
    func open(_ snapshot: Snapshot, in spool: Spool, last: LastImport, context: ReadContext) throws -> FeedContents
    /// Fills in a run's counts, from what was read and what the store made of it.
    func count(_ summary: FeedSummary, saved: SavedCounts, modifiedFiles: Set<String>, into run: inout Run)
}

/// What the store is known to hold of a feed.
package struct LastImport: Sendable {
    /// By file. Empty if no import with these settings is known to be complete.
    package var digests: [String: String] = [:]
    package var memo: [String: String] = [:]
    /// False if every file must be downloaded, whatever a server says of the copy in the spool.
    package var trustsSpool: Bool = false

    package init() {}

    /// The key in `memo` of what the feed's columns were used for.
    package static let precedentKey: String = "columns"

    package var precedent: Precedent {
        memo[Self.precedentKey].flatMap { Precedent(storedText: $0.utf8) } ?? Precedent()
    }
}

extension FeedSettings {
    /// Nil for a feed of details, which has no snapshot to fetch.
    package var source: (any FeedSource)? {
        switch reader {
        case .imdb: IMDbSource(settings: self)
        case .wikidata, .wikidataSeries: WikidataSource(settings: self)
        case .folder: FolderSource()
        case .movielensRatings: RatingsSource(settings: self)
        case .oscars: OscarSource(settings: self)
        case .tmdbDetails: nil
        case .jellyfin where isServersBase: JellyfinSource(settings: self)
        case .plex where isServersBase: PlexSource(settings: self)
        case .radarr where isServersBase: RadarrSource(settings: self)
        case _ where !isRemote && FileSystem.exists("\(url)/\(MovieLensSource.mainFile)"): MovieLensSource()
        default: ListSource(settings: self)
        }
    }

    /// A file, or the address of one of a server's lists, is read as it is.
    private var isServersBase: Bool {
        guard isRemote, let address = Address(url) else { return false }
        let path = address.path.lowercased()
        return !path.hasSuffix("/items") && !["/library/", "/api/v3/"].contains(where: path.contains)
    }

    /// The preset for a local folder or export that gives itself away.
    package var recognisedPreset: String? {
        guard !isRemote, reader == nil else { return nil }
        guard FileSystem.isFolder(url) else { return FeedFile(path: url, name: url.fileName).recognisedPreset(self) }
        if FileSystem.exists("\(url)/\(MovieLensSource.mainFile)") { return nil }
        let basics = "\(url)/\(IMDbPart.basics.fileName)"
        return FileSystem.exists(basics) || FileSystem.exists(String(basics.dropLast(".gz".count))) ? "imdb" : "folder"
    }

    /// Changes whenever the same bytes could give other listings, through the settings or through a better reader.
    package var readingSignature: String { "\(fingerprint)/\(source?.revision ?? TMDBConnection.revision)" }
}

extension FeedSource {
    package func fetch(with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        try fetcher.atLatestLocation { try fetch(from: $0, with: fetcher, last: last) }
    }
}

extension Snapshot {
    package func feedFiles(_ context: ReadContext) throws -> [FeedFile] {
        try files.map { file in
            do {
                return try FeedFile(path: file.path, name: file.name)
                    .unwrapped(in: context.scratchFolder, settings: context.settings)
            } catch let failure as Failure {
                throw failure.located(at: file.name)
            }
        }
    }

    /// The gap that the fetch found, or else one that only reading shows.
    package func gap(given summary: FeedSummary) -> Gap? {
        gap ?? (summary.hasOverlappingPages ? Gap("the pages overlap") : nil)
    }
}
