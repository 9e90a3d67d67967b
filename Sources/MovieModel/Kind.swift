/// What sort of title a movie is, in IMDb's words. The numbers are stored, so cases are only ever added.
@usableFromInline
package enum Kind: Int, CaseIterable, Sendable {
    // SQLite stores 0 and 1 in no bytes at all, and three titles in four are episodes.
    case movie = 0
    case tvEpisode = 1
    case short, video, tvSeries, tvMovie, tvMiniSeries, tvSpecial, videoGame, tvShort, tvPilot
    case podcastSeries, podcastEpisode, radioSeries, radioEpisode

    package static let names: [String] = allCases.map { String(describing: $0) }

    package var name: String { Self.names[rawValue] }

    /// Reads a kind's name in any letter case.
    package init?(name: String) {
        guard let index = Self.names.firstIndex(where: { $0.lowercased() == name.lowercased() }) else { return nil }
        self.init(rawValue: index)
    }

    /// Everything but series, episodes and games.
    package var isFilm: Bool {
        switch self {
        case .movie, .short, .video, .tvMovie, .tvSpecial, .tvShort: true
        default: false
        }
    }
}

package struct KindSet: Sendable, Equatable {
    package let bits: Int

    package static let all: KindSet = KindSet(Kind.allCases)
    package static let films: KindSet = KindSet(Kind.allCases.filter(\.isFilm))

    package init(_ kinds: [Kind]) { bits = kinds.reduce(0) { $0 | 1 << $1.rawValue } }

    package func contains(_ kind: Kind) -> Bool { bits >> kind.rawValue & 1 == 1 }
}
