import Encodings
import MovieModel

/// A column in which only something other than a film has a value, such as a show's number of seasons.
struct Telltale {
    let column: Int
    let subject: Subject
    /// A smaller number says nothing: lists of anime give a film one episode.
    private let least: Int

    init?(_ candidate: ColumnChoice.Candidate) {
        guard !candidate.isOutside, let (subject, least) = Self.names[candidate.name.plain] else { return nil }
        column = candidate.index
        self.subject = subject
        self.least = least
    }

    func isShown(by value: Bytes) -> Bool {
        (try? Numbers.count(value, isJSON: false)).map { $0 >= least } ?? value.contains(where: \.isDigit)
    }

    private static let names: [String: (Subject, least: Int)] = Vocabulary.index([
        (
            (.title(.tvSeries), 1),
            "ids tvdb, first aired, first air date, aired episodes, number of seasons, total seasons, season count, seasons"
        ),
        ((.title(.tvSeries), 2), "episodes, number of episodes, episode count, total episodes"),
    ])
}
