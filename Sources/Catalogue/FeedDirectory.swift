import Encodings
import MovieModel
import SQLite

/// The name and the owner of every feed in one snapshot of the store, which is all that most reads need of them.
package struct FeedDirectory {
    /// Without those that hold what was written, which no user can name.
    package private(set) var names: [Int: String] = [:]
    private var owners: [Int: Ownership] = [:]

    package init() {}

    package init(in connection: Connection) throws {
        try connection.statement("SELECT id, name, \(Ownership.columns) FROM feed").forEachRow([]) { row in
            let owner = Ownership(row, from: 2)
            owners[row[0]] = owner
            if !owner.isWritten { names[row[0]] = row.string(1) }
        }
    }

    /// In the order of their names, after the usual one.
    package var profiles: [String] { ([Ownership.usualProfile] + owners.values.map(\.profile).sorted()).distinct() }

    package func id(of name: String) throws -> Int {
        guard let id = names.first(where: { $0.value == name })?.key else {
            throw Failure.noSuchFeed(name, among: names.values)
        }
        return id
    }

    package func ownership(of feed: Int) -> Ownership { owners[feed] ?? Ownership() }

    /// A profile's feeds, in ascending order.
    package func feeds(of profile: String, where isIncluded: (Ownership) -> Bool = { _ in true }) -> [Int] {
        owners.filter { $1.profile == profile && isIncluded($1) }.keys.sorted()
    }

    /// Nil until the profile has written something.
    package func writtenFeed(of profile: String) -> Int? { feeds(of: profile, where: \.isWritten).first }

    package func require(profile: String) throws {
        guard profile == Ownership.usualProfile || !feeds(of: profile).isEmpty else {
            throw Failure.noSuchProfile(profile, among: profiles)
        }
    }
}

extension Ownership {
    /// The columns of `feed` that `init(_:from:)` reads.
    static var columns: String { "profile, is_watched, is_wanted, is_written" }

    init(_ row: Statement, from first: Int32) {
        self.init(
            profile: row.string(first) ?? "", isWatched: row[first + 1] == 1, isWanted: row[first + 2] == 1,
            isWritten: row[first + 3] == 1)
    }
}
