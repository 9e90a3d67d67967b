import Encodings
import MovieModel

/// What a record is about.
enum Subject: Equatable {
    case title(Kind)
    /// A person, a season or a list, which is never kept.
    case other

    /// Nil for a word that says nothing about the kind, such as `3D`.
    init?(word: String) {
        let plain = ColumnNames.plain(word)
        if let kind = Kind(name: plain) ?? Self.synonyms[plain] {
            self = .title(kind)
        } else if ["person", "people", "season", "tvseason", "list", "collection"].contains(plain) {
            self = .other
        } else {
            return nil
        }
    }

    private static let synonyms: [String: Kind] = [
        "film": .movie, "feature": .movie, "featurefilm": .movie, "shortfilm": .short, "musicvideo": .video,
        "tv": .tvSeries, "show": .tvSeries, "series": .tvSeries, "tvshow": .tvSeries, "miniseries": .tvMiniSeries,
        "episode": .tvEpisode, "game": .videoGame,
    ]
}

/// Remembers the few words that a file uses for kinds, so that millions of rows need no strings.
struct SubjectCache {
    private var known: [(hash: UInt64, subject: Subject?)] = []

    mutating func subject(for word: Bytes) -> Subject? {
        let hash = word.stableHash
        for entry in known where entry.hash == hash { return entry.subject }
        let subject = Subject(word: word.string)
        if known.count < 32 { known.append((hash, subject)) }
        return subject
    }
}
