import Glibc

/// What a catalogue says of a film, as far as tastes go by it. Genres, kinds and people are any numbers or terms.
package struct Traits {
    package var votes: Int?
    package var rating: Double?
    package var year: Int?
    package var kind: Int = 0
    package var genres: [Int] = []
    /// Each with how much of the film is theirs.
    package var people: [(term: String, share: Float)] = []

    package init() {}

    /// From 0, for films that have nothing in common.
    package func likeness(to other: Traits) -> Float {
        let shared = people.filter { person in other.people.contains { $0.term == person.term } }
        let genreCount = Float(genres.count { other.genres.contains($0) })
        return shared.reduce(genreCount / Float(max(1, genres.count * other.genres.count)).squareRoot() / 4) {
            $0 + $1.share
        }
    }
}

/// What some liked and disliked films have in common. A film's appeal is the product of one factor for each of its traits.
package struct Taste {
    package enum Aim {
        /// A film that the person will want to see, which tends to be a well-known one.
        case toPlease
        /// A film that is like the given ones.
        case toResemble
    }

    private static var mostPeople: Int { 120 }

    /// Those who count most, each with what they add to the factor of a film of theirs.
    package let people: [(term: String, weight: Float)]
    private let aim: Aim
    /// Beyond this, a film gains nothing by its fame.
    private let enoughVotes: Int
    /// It has the length 1.
    private let genres: [Int: Float]
    private let years: [Int: Float]
    private let kinds: [Int: Float]

    package init(_ history: [(traits: Traits, weight: Float)], aim: Aim) {
        self.aim = aim
        var genres: [Int: Float] = [:]
        var years: [Int: Float] = [:]
        var kinds: [Int: Float] = [:]
        var people: [String: Float] = [:]
        for (film, weight) in history {
            for genre in film.genres { genres[genre, default: 0] += weight / Float(film.genres.count).squareRoot() }
            for (term, share) in film.people { people[term, default: 0] += weight * share }
            kinds[film.kind, default: 0] += abs(weight)
            if let year = film.year, weight > 0 { years[year, default: 0] += weight }
        }
        let votes = history.filter { $0.weight > 0 }.compactMap(\.traits.votes).sorted()
        enoughVotes = votes.isEmpty ? .max : max(10_000, votes[votes.count * 3 / 4])
        let length = genres.values.sorted().reduce(0) { $0 + $1 * $1 }.squareRoot()
        self.genres = genres.mapValues { $0 / max(length, 0.01) }
        self.years = Self.relativeToTheLargest(Self.blurred(years))
        self.kinds = Self.relativeToTheLargest(kinds)
        // The tenth film by somebody says less than the second, and one among hundreds less than one among five.
        let scale = (aim == .toPlease ? 1.5 : 2.5) / pow(max(1, history.reduce(0) { $0 + abs($1.weight) }), 0.25)
        self.people = people.sorted { (abs($1.value), $0.key) < (abs($0.value), $1.key) }.prefix(Self.mostPeople)
            .map { term, sum in (term, scale * sum / max(1, abs(sum).squareRoot())) }
    }

    /// It also weighs the rating, which in a film with few votes counts for little beside this.
    package func factor(votes: Int?) -> Float {
        powf(Float(max(0, min(enoughVotes, votes ?? 0))) + 10, aim == .toPlease ? 0.6 : 0.35)
    }

    package func factor(rating: Double?) -> Float { expf(0.35 * (Float(min(9, rating ?? 6.5)) - 6.5)) }

    package func factor(year: Int?) -> Float {
        guard let year, !years.isEmpty else { return 0.5 }
        return 0.25 + 0.75 * (years[year] ?? 0)
    }

    package func factor(kind: Int) -> Float { 0.02 + (kinds[kind] ?? (kind == 0 ? 0.3 : 0)).squareRoot() }

    package func factor(genres own: [Int]) -> Float {
        let cosine = own.reduce(0) { $0 + (genres[$1] ?? 0) } / Float(max(1, own.count)).squareRoot()
        let fit = cosine >= 0 ? 0.15 + cosine : 0.15 / (1 - 4 * cosine)
        return aim == .toPlease ? fit * fit.squareRoot() : fit * fit * fit
    }

    /// For the sum of the weights of a film's `people`.
    package static func factor(people sum: Float) -> Float { sum >= 0 ? 1 + sum : 1 / (1 - sum) }

    private static func blurred(_ years: [Int: Float]) -> [Int: Float] {
        var blurred: [Int: Float] = [:]
        for (year, weight) in years.sorted(by: <) {
            for distance in -15...15 {
                blurred[year + distance, default: 0] += weight * expf(-Float(distance * distance) / 50)
            }
        }
        return blurred
    }

    private static func relativeToTheLargest(_ values: [Int: Float]) -> [Int: Float] {
        let largest = max(values.values.max() ?? 0, 0.01)
        return values.mapValues { $0 / largest }
    }
}
