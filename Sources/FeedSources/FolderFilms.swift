import Encodings
import MovieModel

/// Turns a walk through a folder into a JSON array of its films, a piece at a time.
struct FolderFilms {
    private struct Film: Equatable {
        /// The parts and copies of a film have the same.
        let identity: UInt64
        let year: Int?
    }

    /// The folders that hold films, without those that are one film's own, which stay behind empty when it is deleted.
    private(set) var shelves: Set<String> = []
    private var identities: Set<UInt64> = []
    /// For the folders that the walk is in: the one film in each, or nil for several.
    private var held: [String: Film?] = [:]
    private var unwritten: String = "["

    var isEmpty: Bool { identities.isEmpty }

    mutating func take(_ step: VideoFiles.Step, writingTo write: (String) throws -> Void) rethrows {
        switch step {
        case .file(let path): add(path)
        case .endOfFolder(let place): close(place)
        }
        if unwritten.utf8.count > 64 << 10 { try write(exchange(&unwritten, with: "")) }
    }

    func finish(writingTo write: (String) throws -> Void) rethrows { try write(unwritten + "]") }

    private mutating func add(_ path: String) {
        let name = FilmName("/\(path)")
        let reading = name.readings.first
        guard !name.isEpisode, reading != nil || !name.ids.isEmpty else { return }
        let identity = name.ids.foremost ?? "\(reading?.title.plain ?? "") \(reading?.year ?? 0)"
        let film = Film(identity: identity.withBytes { $0.stableHash }, year: reading?.year)
        let place = path.parentFolder
        held.updateValue(held[place, default: film] == film ? film : nil, forKey: place)
        guard identities.insert(film.identity).inserted else { return }
        let record: JSON = [
            "imdb_id": name.ids.imdb?.description, "tmdb_id": name.ids.tmdb, "title": reading?.title,
            "year": reading?.year, "file": path,
        ]
        unwritten += (identities.count > 1 ? "," : "") + record.text
    }

    private mutating func close(_ place: String) {
        guard let only = held.removeValue(forKey: place) else { return }
        let isOneFilms = only?.year.map { $0 == FilmName(place.fileName).readings.first?.year } ?? false
        var folder = isOneFilms ? place.parentFolder : place
        while folder != ".", shelves.insert(folder).inserted { folder = folder.parentFolder }
    }
}
