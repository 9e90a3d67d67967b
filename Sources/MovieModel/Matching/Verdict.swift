import Encodings

/// Which of some films is the one that is sought. It does not depend on their order.
package struct Verdict {
    package enum Confidence: String, CaseIterable, Sendable, WireValue {
        case certain, likely, unsure, none

        /// Whether it is enough to name the film.
        package var joins: Bool { self == .certain || self == .likely }
    }

    package let confidence: Confidence
    /// The indexes of the films that it could be, the likeliest first.
    package let ranking: [Int]
    /// Of the likeliest.
    package let score: Int
    /// Whether its title, year or kind differs from what is sought.
    package private(set) var isInexact: Bool = false

    package var winner: Int? { confidence.joins ? ranking.first : nil }

    /// Why there is no winner.
    package var reason: String {
        switch ranking.count {
        case 0: "no movie has this title and year"
        case _ where confidence == .none: "no movie fits well enough"
        default: "\(ranking.count.grouped) movies fit, and none of them clearly best, so it joins none"
        }
    }

    /// How far the years can be apart.
    package static var yearTolerance: Int { Evidence.yearTolerance }
    /// No film that has only a part of its title in common can come near a winner with this score.
    package static var safeScore: Int { 18 }

    /// The one that the evidence clearly favours.
    package init(best sought: FilmDescription, among films: [FilmDescription]) {
        let evidence = films.map { Evidence(for: sought, being: $0) }
        let scores = evidence.map { $0?.score }
        let ranking = Self.ranking(of: films, scores: scores)
        let score = ranking.first.flatMap { scores[$0] } ?? 0
        self.ranking = ranking
        self.score = score
        isInexact = ranking.first.map { evidence[$0]?.doubt != 0 } ?? false
        guard let first = ranking.first, evidence[first]?.isEnough == true else {
            confidence = .none
            return
        }
        let lead = ranking.dropFirst().first.flatMap { scores[$0] }.map { score - $0 } ?? .max
        let isExact = !isInexact && !sought.years.isEmpty
        let leadNeeded = sought.years.isEmpty ? 4 : 2
        let ifAhead: Confidence = isExact && lead >= 6 ? .certain : .likely
        confidence = lead < leadNeeded ? .unsure : ifAhead
    }

    /// The only one among films that all have the sought title and year.
    package init(only sought: FilmDescription, among films: [FilmDescription]) {
        ranking = Self.ranking(of: films, scores: films.map { sought.contradicts($0) ? nil : 0 })
        score = 0
        confidence =
            switch ranking.count {
            case 0: .none
            case 1: .certain
            default: .unsure
            }
    }

    /// A film that two feeds list under different sorts of id is no rival to itself, so its lesser account is left out.
    private static func ranking(of films: [FilmDescription], scores: [Int?]) -> [Int] {
        let scored = films.indices.compactMap { index in scores[index].map { (index: index, score: $0) } }
        let highest = scored.map { films[$0.index].standing }.max() ?? 0
        let distinct = scored.filter { own in
            let film = films[own.index]
            return film.standing == highest
                || !scored.contains { other in
                    films[other.index].standing > film.standing && other.score >= max(0, own.score - 3)
                        && !films[other.index].contradicts(film)
                }
        }
        return distinct.sorted { $0.score > $1.score }.map(\.index)
    }
}
