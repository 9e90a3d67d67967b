import Configuration
import Encodings
import MovieModel

/// What the readers of one run share.
package final class ReadContext {
    private static var maximumProblems: Int { 1000 }

    package let settings: FeedSettings
    /// Where a sort that outgrows memory puts its files.
    package let scratchFolder: String
    let onProgress: @Sendable (_ fraction: Double) -> Void
    /// That of the feed's last import.
    let earlierPrecedent: Precedent
    /// That of the pages which this run has read.
    var precedent: Precedent = Precedent()
    /// In all the pages so far.
    var recordsRead: Int = 0
    package private(set) var problems: [Problem] = []
    /// The place in `problems` of each cause.
    private var places: [Cause: Int] = [:]

    /// What makes problems the same. The pages of a list are one `part`.
    struct Cause: Hashable {
        let part: String
        let field: Field?
        let text: String
    }

    package init(
        settings: FeedSettings, scratchFolder: String, precedent: Precedent = Precedent(),
        onProgress: @escaping @Sendable (Double) -> Void = { _ in }
    ) {
        self.settings = settings
        self.scratchFolder = scratchFolder
        earlierPrecedent = precedent
        self.onProgress = onProgress
    }

    func note(_ problem: Problem) {
        if problems.count < Self.maximumProblems { problems.append(problem) }
    }

    func hasNoted(_ cause: Cause) -> Bool { places[cause] != nil }

    /// For what is said of a feed as a whole, and so of each of its pages again.
    func noteOnce(_ problem: Problem, in file: String) {
        let cause = Cause(part: "", field: problem.field.flatMap(Field.init(name:)), text: problem.message)
        guard !hasNoted(cause), problems.count < Self.maximumProblems else { return }
        places[cause] = problems.count
        problems.append(Problem(file: file, field: problem.field, message: problem.message))
    }

    /// The first of a cause is kept whole, and the others are counted.
    func note(_ cause: Cause, in file: String, line: () -> Int, message: () -> String) {
        if let place = places[cause] {
            problems[place].recur(in: file, line: line())
        } else if problems.count < Self.maximumProblems {
            places[cause] = problems.count
            problems.append(Problem(file: file, line: line(), field: cause.field?.name, message: message()))
        }
    }
}
