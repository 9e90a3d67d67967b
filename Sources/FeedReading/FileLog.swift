import Encodings
import MovieModel

/// Counts one file's records, and lists its problems with their lines.
final class FileLog {
    var counts: Counts = Counts()
    var line: () -> Int = { 0 }
    private let file: String
    private let part: String
    private var context: ReadContext?

    /// Without a context, problems are only counted. Those of a page are counted together with the other pages'.
    init(file: String, isPage: Bool = false, context: ReadContext?) {
        self.file = file
        part = isPage ? "" : file
        self.context = context
    }

    /// `value` is the text that `cause` is said of.
    func warn(_ cause: String, of value: Bytes? = nil, field: Field?) {
        counts.warnings += 1
        note(cause, of: value, field: field)
    }

    /// Counts as one warning, however often it comes.
    func warnOnce(_ cause: String, field: Field?) {
        if context?.hasNoted(self.cause(cause, field: field)) != true { counts.warnings += 1 }
        note(cause, field: field)
    }

    func reject(_ cause: String, of value: Bytes? = nil) {
        counts.rejected += 1
        note(cause, of: value, field: nil)
    }

    private func cause(_ text: String, field: Field?) -> ReadContext.Cause {
        ReadContext.Cause(part: part, field: field, text: text)
    }

    /// Lists a problem that is neither a warning nor a rejection.
    func note(_ cause: String, of value: Bytes? = nil, field: Field?) {
        context?.note(self.cause(cause, field: field), in: file, line: line) {
            value.map { "\($0.string.quoted()) \(cause)" } ?? cause
        }
    }

    func silently(_ body: () -> Void) {
        let countsBefore = counts
        let contextBefore = context
        context = nil
        body()
        counts = countsBefore
        context = contextBefore
    }
}
