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
    private(set) var problems: [Problem] = []
    /// The place in `problems` of each cause.
    private var places: [Cause: Int] = [:]

    /// What makes problems the same. The pages of a list are one `part`.
    struct Cause: Hashable {
        let part: String
        let field: Field?
        let text: String
    }

    package init(
        settings: FeedSettings, scratchFolder: String, onProgress: @escaping @Sendable (Double) -> Void = { _ in }
    ) {
        self.settings = settings
        self.scratchFolder = scratchFolder
        self.onProgress = onProgress
    }

    func note(_ problem: @autoclosure () -> Problem) {
        if problems.count < Self.maximumProblems { problems.append(problem()) }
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
