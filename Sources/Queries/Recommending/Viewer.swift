import Catalogue
import MovieModel
import Recommending
import SQLite

/// One history, and what follows from it for every movie.
struct Viewer {
    /// Reading a film's credits costs far more than its lesson does, and the most telling are enough.
    private static var mostRead: Int { 300 }

    /// By movie, as `Liking` gives them.
    let history: [Int: Float]
    let examples: [(movie: Int, traits: Traits, weight: Float)]
    let taste: Taste
    /// By movie and then by block, the factor of its people where that is not 1.
    let peopleFactors: [Int: Float]
    let peopleFactorsByBlock: [Int: [(key: Int, value: Float)]]
    let genreFactors: [Float]
    /// Both by place in the model.
    let liking: [Float]
    var scores: [Float]
    /// The share of those scores in the blend.
    let trust: Float

    init(history: [Int: Float], aim: Taste.Aim, groundwork: Groundwork, reader: TraitReader) throws {
        self.history = history
        // Among equals, the ids are mixed so that no era or feed leads.
        let telling = history.sorted {
            (abs($0.value), $0.key &* 0x9E37_79B9 & 0xFFFF, $0.key) > (
                abs($1.value), $1.key &* 0x9E37_79B9 & 0xFFFF, $1.key
            )
        }
        let traits = try reader.traits(of: telling.prefix(Self.mostRead).map(\.key), withPeople: true)
        examples = telling.prefix(Self.mostRead).compactMap { movie, weight in traits[movie].map { (movie, $0, weight) }
        }
        taste = Taste(examples.map { ($0.traits, $0.weight) }, aim: aim)
        peopleFactors = try reader.sums(of: taste.people).mapValues(Taste.factor(people:))
        peopleFactorsByBlock = Dictionary(grouping: peopleFactors) { Selection.block(of: $0.key) }
        genreFactors = reader.genreSets.map(taste.factor(genres:))
        var liking = [Float](repeating: 0, count: groundwork.filmCount)
        var known: Float = 0
        for (movie, weight) in telling {
            guard let place = groundwork.places[movie] else { continue }
            liking[place] = weight
            known += abs(weight)
        }
        self.liking = liking
        scores = [Float](repeating: 0, count: liking.count)
        trust = Blend.trust(known: known, of: telling.reduce(0) { $0 + abs($1.value) })
    }

    func appeal(of movie: Int, traits: Traits) -> Float {
        taste.factor(votes: traits.votes) * taste.factor(rating: traits.rating) * taste.factor(year: traits.year)
            * taste.factor(kind: traits.kind) * taste.factor(genres: traits.genres) * (peopleFactors[movie] ?? 1)
    }
}

extension StoreReader {
    /// By movie, how much each that the profile has seen or rated speaks for films like it.
    func history(of profile: String) throws -> [Int: Float] {
        let rated = try connection.rows(
            of: "SELECT movie, rating FROM entry WHERE is_latest_rating AND +feed IN (\(feeds(of: profile)))"
        ) {
            (movie: $0[0], rating: $0.real(1) ?? 0)
        }
        let all = try matches(of: .meets(.seen(by: profile))).ids().map { ($0, Liking.ofOnlySeen) }
        return Dictionary(all + zip(rated.map(\.movie), Liking.weights(of: rated.map(\.rating))).map { ($0, $1) }) {
            $1
        }
    }
}
