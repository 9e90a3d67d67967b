import Encodings
import MovieModel
import SQLite

/// The name and the owner of every feed in one snapshot of the store, which is all that most reads need of them.
package struct FeedDirectory {
    package private(set) var names: [Int: String] = [:]
    private var owners: [Int: Ownership] = [:]

    package init() {}

    package init(in connection: Connection) throws {
        try connection.statement("SELECT id, name, profile, is_watched, is_wanted FROM feed").forEachRow([]) { row in
            names[row[0]] = row.string(1)
            owners[row[0]] = row.ownership(from: 2)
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

    package func require(profile: String) throws {
        guard profile == Ownership.usualProfile || !feeds(of: profile).isEmpty else {
            throw Failure.noSuchProfile(profile, among: profiles)
        }
    }
}

extension Statement {
    /// The columns `profile`, `is_watched` and `is_wanted` of a feed.
    func ownership(from column: Int32) -> Ownership {
        Ownership(profile: string(column) ?? "", isWatched: self[column + 1] == 1, isWanted: self[column + 2] == 1)
    }
}
