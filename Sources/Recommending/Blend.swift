/// Puts a film's appeal to a `Taste` and its score by the lessons on one scale, on which the best films have about 1.
package struct Blend {
    /// A film that is not in the history, and how many films of the model it stands for.
    package typealias Specimen = (appeal: Float, score: Float, weight: Float)

    private let scoreWeight: Float
    private let appealWeight: Float
    /// For a film that has no lesson.
    package let loneAppealWeight: Float

    /// `scores` are those of all the model's films that are not in the history. `trust` is their share in the blend.
    package init(sample: [Specimen], scores: [Float], trust: Float) {
        let appealUnit = Self.unit(of: sample.map(\.appeal))
        let scoreUnit = Self.unit(of: scores)
        // A film without a lesson gets the score that its appeal foretells, and half as much again since that is an average.
        let agreement = sample.reduce(0) { $0 + $1.weight * ($1.appeal / appealUnit) * ($1.score / scoreUnit) }
        let squares = sample.reduce(0) { $0 + $1.weight * ($1.appeal / appealUnit) * ($1.appeal / appealUnit) }
        let slope = min(1, max(0, 1.5 * agreement / max(squares, 1e-9)))
        scoreWeight = trust / scoreUnit
        appealWeight = (1 - trust) / appealUnit
        loneAppealWeight = (1 - trust + trust * slope) / appealUnit
    }

    /// The lessons say more the more of a history they know. Of a few films, their makers and genres say nearly as much.
    package static func trust(known: Float, of total: Float) -> Float {
        // Every history has some films that are too new or too rare.
        min(1, 1.25 * known / max(0.01, total)) * (0.99 - 0.9 / (1 + known))
    }

    package func value(appeal: Float, score: Float) -> Float { appealWeight * appeal + scoreWeight * score }

    /// For several people. It goes mostly by whoever likes it least.
    package static func together(sum: Float, least: Float, people: Int) -> Float {
        (sum / Float(people) + 3 * least) / 4
    }

    /// The mean of the ten that lie furthest from zero.
    private static func unit(of values: [Float]) -> Float {
        var leaders: [Float] = []
        for value in values.lazy.map(abs) where leaders.count < 10 || value > leaders[9] {
            leaders = Array((leaders + [value]).sorted(by: >).prefix(10))
        }
        let sum = leaders.reduce(0, +)
        return sum > 0 ? sum / Float(leaders.count) : 1
    }
}
