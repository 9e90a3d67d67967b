import Encodings

/// How a new feed's own ratings compare with those that its profile has given to the same films.
package struct Dissent: Sendable {
    /// The films that both rate.
    package private(set) var shared: Int = 0
    private var contradicted: Int = 0
    private var examples: [String] = []

    package init() {}

    /// People change their minds, so the closest two of a film's ratings count. Under a star apart is agreement.
    package mutating func compare(_ new: [Double], with known: [Double], of title: String) {
        guard let gap = new.flatMap({ rating in known.map { abs($0 - rating) } }).min() else { return }
        shared += 1
        guard gap >= 2 else { return }
        contradicted += 1
        if examples.count < Hold.mostExamples { examples.append("\(title.quoted()) has \(new[0]) for \(known[0])") }
    }

    /// Nil unless they look like the ratings of another person.
    package func hold(against profile: String, approval: Approval) -> Hold? {
        guard contradicted >= 3, contradicted * 10 >= shared * 3, approval == .none else { return nil }
        let message =
            "its ratings contradict those of the profile \(profile) for \(contradicted.grouped) of the "
            + "\(shared.counting("film")) that both rate, so nothing is imported; \(examples.joined(separator: ", "))"
        let loss = Loss(.field(Field.myRating.name), count: contradicted, of: shared)
        return Hold(losses: [loss], code: .otherPerson, message: message, count: contradicted)
    }
}
