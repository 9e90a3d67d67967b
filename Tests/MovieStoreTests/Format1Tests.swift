import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// A store that the first release wrote, and what that release said of it.
@Suite struct Format1Tests {
    static let fixture = "\(Folder.repository)/Tests/Fixtures/format-1"

    static func daemon(starts: Bool = true) throws -> TestDaemon {
        let folder = try Folder()
        try shell("mkdir state; gzip -dc \(fixture)/movies.db.gz >state/movies.db", in: folder)
        return try TestDaemon(contents(of: "\(fixture)/moviesync.conf").text, in: folder, starts: starts)
    }

    /// The value with only the members that the old answer has, since fields may be added.
    private func trimmed(_ value: JSON, like old: JSON) -> JSON {
        switch value {
        case .object(let members) where !old.members.isEmpty:
            let known = members.filter { member in old.members.contains { $0.key == member.key } }
            return .object(known.map { JSON.Member($0.key, trimmed($0.value, like: old[$0.key])) })
        case .array(let elements):
            return .array(elements.enumerated().map { trimmed($1, like: old[$0]) })
        default:
            return value
        }
    }

    private func parsed(_ text: some StringProtocol) -> JSON {
        JSON(parsing: String(text)) ?? .array(text.split(separator: "\n").compactMap { JSON(parsing: String($0)) })
    }

    @Test func itGivesTheSameMoviesIdsViewsAndChanges() throws {
        let daemon = try Self.daemon()
        let token = try contents(of: "\(Self.fixture)/token").text.trimmed
        let sections = try ("\n" + contents(of: "\(Self.fixture)/answers").text).split(separator: "\n$ ")
        #expect(sections.count == 22)
        for section in sections {
            let question = section.prefix { $0 != "\n" }
            let expected = section.dropFirst(question.count).trimmed
            if question.contains(" ") {
                let words = question.replacing("TOKEN", with: token).split(separator: " ").map(String.init)
                let answer = try parsed(daemon.spawn(words + ["--json"]).finish().output)
                #expect(trimmed(answer, like: parsed(expected)).text == parsed(expected).text, "\(question)")
            } else {
                let header = expected.prefix { $0 != "\n" }
                let columns = header.replacing("|", with: ", ")
                let rows = try daemon.outsideQuery("SELECT \(columns) FROM \(question) ORDER BY 1, 2")
                #expect("\(header)\n\(rows)" == expected)
            }
        }
    }

    @Test func itsFeedsGoOnAsTheyWere() throws {
        let daemon = try Self.daemon()
        let feeds = try daemon.status.feeds
        #expect(feeds.filter { $0.state == .paused }.map(\.name) == ["seen"])
        #expect(feeds.map(\.trouble) == [nil, nil, "failing", "held", nil, nil])
        #expect(feeds.map(\.listings) == [3, 4, 4, 30, 36, 3])

        try shell("head -n 6 \(Folder.repository)/etc/sample-films.csv | cut -d, -f1 >picks.csv", in: daemon.folder)
        #expect(try daemon.sync("picks").counts.held == 25)
        let approved = try daemon.sync("picks", "--accept-removals")
        #expect(approved.id == 12)
        #expect(approved.counts.unchanged == 5)
        #expect(approved.counts.removed == 25)
        #expect(try daemon.json("search", "jaws")[0]["feeds"].strings == ["sample", "seen"])
    }
}
