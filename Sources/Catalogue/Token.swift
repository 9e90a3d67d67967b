import MovieModel
import SQLite

/// A place in one store's history.
///
/// Adding a movie writes no history, because ids ascend: so a place is the last movie that the client has been
/// given, and the last change to the movies up to that one.
package struct Token: Sendable, Equatable, CustomStringConvertible {
    package let epoch: Int
    package var movie: Int
    package var change: Int

    package init(epoch: Int, movie: Int, change: Int) {
        self.epoch = epoch
        self.movie = movie
        self.change = change
    }

    package init(parsing text: String) throws {
        let numbers = text.split(separator: "-", omittingEmptySubsequences: false).map { Int($0, radix: 36) }
        guard numbers.count == 3, let epoch = numbers[0], let movie = numbers[1], let change = numbers[2] else {
            throw Self.invalid("is not one that this daemon gave")
        }
        self.init(epoch: epoch, movie: movie, change: change)
    }

    package var description: String { [epoch, movie, change].map { String($0, radix: 36) }.joined(separator: "-") }

    /// The end of the history in the connection's snapshot.
    package static func head(in connection: Connection) throws -> Token {
        let query = "SELECT (SELECT id FROM epoch ORDER BY number DESC LIMIT 1), last_movie, last_change FROM totals"
        guard let head = try connection.one(query, read: { Token(epoch: $0[0], movie: $0[1], change: $0[2]) }) else {
            throw Failure.corruptStore("its totals are missing")
        }
        return head
    }

    /// A restored store begins a new epoch where the backup ended, so a token from beyond that point never fits again.
    package func validate(in connection: Connection, head: Token) throws {
        guard let number = try connection.integer("SELECT number FROM epoch WHERE id = ?", epoch) else {
            throw Self.invalid("is from another store, or from after the backup that was restored")
        }
        let query = "SELECT last_movie, last_change FROM epoch WHERE number > ? ORDER BY number LIMIT 1"
        let end = try connection.one(query, number) { Token(epoch: epoch, movie: $0[0], change: $0[1]) } ?? head
        guard movie <= end.movie, change <= end.change else {
            throw Self.invalid("is ahead of this store, which may have been restored from a backup")
        }
        guard try movie == 0 || change >= connection.integer("SELECT pruned_change FROM totals") ?? 0 else {
            throw Self.invalid("is older than the removals that the history remembers")
        }
    }

    private static func invalid(_ cause: String) -> Failure {
        Failure(
            .tokenInvalid, "the token \(cause)",
            hint: "Empty your copy and read changes without --since, which gives every movie.")
    }
}
