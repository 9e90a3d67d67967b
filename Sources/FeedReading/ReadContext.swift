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
}

/// Counts one file's records, and lists its problems with their lines.
final class FileLog {
    var counts: Counts = Counts()
    var line: () -> Int = { 0 }
    private let file: String
    private var context: ReadContext?

    /// Without a context, problems are only counted.
    init(file: String, context: ReadContext?) {
        self.file = file
        self.context = context
    }

    func warn(_ message: @autoclosure () -> String, field: Field?) {
        counts.warnings += 1
        context?.note(Problem(file: file, line: line(), field: field?.name, message: message()))
    }

    func reject(_ message: String) {
        counts.rejected += 1
        context?.note(Problem(file: file, line: line(), message: message))
    }

    func silently(_ body: () -> Void) {
        let before = (counts, context)
        context = nil
        body()
        (counts, context) = before
    }
}
