import Encodings
import MovieModel
import SyncAPI
import Testing

@testable import TestSupport

/// A store that a release wrote, and what that release said of it.
struct Fixture {
    static let format1 = Fixture(format: 1)
    static let format2 = Fixture(format: 2)

    let format: Int

    var folder: String { "\(Folder.repository)/Tests/Fixtures/format-\(format)" }

    /// `server` stands in for the one that the fixture was written with.
    func daemon(starts: Bool = true, server: LoopbackServer? = nil, in existing: Folder? = nil) throws -> TestDaemon {
        let home = try existing ?? Folder()
        try shell("mkdir state; gzip -dc \(folder)/movies.db.gz >state/movies.db", in: home)
        let configuration = try contents(of: "\(folder)/moviesync.conf").text
        return try TestDaemon(
            configuration.replacing("http://127.0.0.1:18432", with: server?.url ?? ""), in: home, starts: starts)
    }

    /// Returns how many questions and views it has compared.
    func expectSameAnswers(from daemon: TestDaemon) throws -> Int {
        let token = try contents(of: "\(folder)/token").text.trimmed
        let sections = try ("\n" + contents(of: "\(folder)/answers").text).split(separator: "\n$ ")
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
                let rows = try daemon.outsideQuery("SELECT \(columns) FROM \(question)")
                #expect(rows.split(separator: "\n").sorted() == expected.split(separator: "\n").dropFirst().sorted())
            }
        }
        return sections.count
    }

    /// The value with only the members that the old answer has, and in its order, since fields may be added.
    private func trimmed(_ value: JSON, like old: JSON) -> JSON {
        switch value {
        case .object(let members) where !old.members.isEmpty:
            let known = old.members.filter { member in members.contains { $0.key == member.key } }
            return .object(known.map { JSON.Member($0.key, trimmed(value[$0.key], like: $0.value)) })
        case .array(let elements):
            return .array(elements.enumerated().map { trimmed($1, like: old[$0]) })
        default:
            return value
        }
    }

    private func parsed(_ text: some StringProtocol) -> JSON {
        JSON(parsing: String(text)) ?? .array(text.split(separator: "\n").compactMap { JSON(parsing: String($0)) })
    }
}
