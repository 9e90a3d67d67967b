import Encodings
import FeedFetching
import LinuxSystem
import MovieModel

/// The films in a folder, told by the names of its video files. No file is opened.
struct FolderSource: ListReadingSource {
    /// The key in the memo of the folders that had films at the last import.
    private static let shelvesKey: String = "shelves"

    func fetch(from location: Location, with fetcher: Fetcher, last: LastImport) throws -> Snapshot {
        let root = location.url
        let hint = "Nothing was removed. Check that it is mounted, and that the service may read it."
        guard FileSystem.isFolder(root) else {
            throw Failure(.fileUnreadable, "there is no folder \(root)", hint: hint)
        }
        let walk = try VideoFiles(in: root)
        let films = walk.paths.compactMap(Self.film(at:))
        // A mount point with nothing mounted is an empty folder.
        guard !films.isEmpty else { throw Failure(.emptyResponse, "\(root) has no video files of films", hint: hint) }

        let records = films.distinct(by: \.identity).map(\.record)
        var snapshot = Snapshot(files: [try fetcher.keep(name: location.fileName) { try $0(records.json.text) }])
        snapshot.gap = walk.unreadable.first.map { Gap("\($0.quoted(limit: 200)) cannot be read", isLasting: true) }
        let known = last.memo[Self.shelvesKey].flatMap { JSON(parsing: $0) }?.strings ?? []
        let emptied = walk.empty.filter(Set(known).contains)
        if let shelf = emptied.first {
            let cause = "\(shelf.quoted(limit: 200)) had films and is now empty, as if its disk were not mounted"
            snapshot.gap = snapshot.gap ?? Gap(cause, isLasting: true)
        }
        let shelves = Self.shelves(of: films)
        snapshot.memo[Self.shelvesKey] = shelves.union(snapshot.gap == nil ? [] : known).sorted().json.text
        return snapshot
    }

    /// The folders that hold films, without those that are one film's own, which stay behind empty when it is deleted.
    private static func shelves(of films: [(identity: String, record: JSON)]) -> Set<String> {
        var shelves: Set<String> = []
        for (place, held) in Dictionary(grouping: films, by: { ($0.record["file"].string ?? "").parentFolder }) {
            let year = FilmName(place.fileName).readings.first?.year
            let isOneFilms =
                year != nil && held.allSatisfy { $0.identity == held[0].identity && $0.record["year"] == year.json }
            var folder = isOneFilms ? place.parentFolder : place
            while folder != ".", shelves.insert(folder).inserted { folder = folder.parentFolder }
        }
        return shelves
    }

    /// The parts and copies of a film have the same identity.
    private static func film(at path: String) -> (identity: String, record: JSON)? {
        let name = FilmName("/\(path)")
        let reading = name.readings.first
        guard !name.isEpisode, reading != nil || !name.ids.isEmpty else { return nil }
        let record: JSON = [
            "imdb_id": name.ids.imdb?.description, "tmdb_id": name.ids.tmdb, "title": reading?.title,
            "year": reading?.year,
            "file": path,
        ]
        return (name.ids.foremost ?? "\(reading?.title.plain ?? "") \(reading?.year ?? 0)", record)
    }
}
