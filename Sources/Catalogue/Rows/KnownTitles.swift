import Encodings
import MovieModel

/// The shown titles of the well-known movies, in order, as plain words with a space between them.
///
/// Those that start with a text lie together. Each is there backwards too: one typo leaves either the first half of a title
/// or the second as it was, so two such ranges have every title that a text could be a slip for.
package final class KnownTitles {
    /// The numbers are stored.
    package enum Direction: Int { case forwards, backwards }

    /// From 512 votes.
    static var lastTier: Int { 14 }

    private let put: WriteLog.Write
    private let delete: WriteLog.Write
    private let words: TitleWords = TitleWords()

    init(logs: WriteLogs) throws {
        let log = logs.newLog()
        put = try log.prepare("INSERT OR IGNORE INTO known_title VALUES (?, ?, ?, ?)")
        delete = try log.prepare("DELETE FROM known_title WHERE direction = ? AND title = ? AND movie = ?")
    }

    func add(_ facts: Facts, as movie: Int) {
        let tier = SearchDocument.tier(scores: facts.scores, kind: facts.kind)
        guard tier <= Self.lastTier else { return }
        forEachKey(of: facts) { put(row: $0.rawValue, key: $1, .integer(movie), .integer(tier)) }
    }

    func remove(_ facts: Facts, as movie: Int) {
        guard SearchDocument.tier(scores: facts.scores, kind: facts.kind) <= Self.lastTier else { return }
        forEachKey(of: facts) { delete(row: $0.rawValue, key: $1, .integer(movie)) }
    }

    /// A title that starts with an article is there without it too.
    private func forEachKey(of facts: Facts, _ body: (Direction, Bytes) -> Void) {
        for case let title? in [facts.title, facts.originalTitle.equals(facts.title) ? nil : facts.originalTitle] {
            words.split(title)
            let all = words.strings
            guard let first = all.first else { continue }
            for kept in [all[...]] + (all.count > 1 && SearchDocument.articles.contains(first) ? [all.dropFirst()] : [])
            {
                let key = kept.joined(separator: " ")
                key.withBytes { body(.forwards, $0) }
                String(String.UnicodeScalarView(key.unicodeScalars.reversed())).withBytes { body(.backwards, $0) }
            }
        }
    }
}
