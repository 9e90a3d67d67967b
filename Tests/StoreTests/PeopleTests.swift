import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct PeopleTests {
    private let feeds =
        "[feed imdb]\npreset = imdb\nurl = imdb\nparts = all\n" + TestEngine.feeds("names\npriority = 5")

    /// A namesake of the director acts in the lesser film.
    private func withPeople(_ body: (TestEngine) async throws -> Void) async throws {
        try await TestEngine.run(feeds) { test async throws in
            try IMDbFiles.write(to: test.folder) { _, text in text.replacing("Actor Four", with: "Director Two") }
            try await test.sync("imdb")
            try await body(test)
        }
    }

    private func roles(of person: String, in test: TestEngine) async throws -> [String] {
        try await test.read { try $0.person(person).json }["filmography"].elements.map {
            "\($0["title"].string ?? ""): \($0["roles"].strings.joined(separator: " "))"
        }
    }

    @Test(arguments: [
        "two", "DIRÉCTOR TWO", "two, director", "directortwo", "director tw", "direc", "diretcor two", "diretcor tw",
        "nm2",
    ])
    func aNameMeansTheBestKnownPerson(text: String) async throws {
        try await withPeople { test async throws in
            #expect(try await test.read { try $0.person(text).json }["imdb_id"].string == "nm0000002")
        }
    }

    @Test func bareNamesOfHigherPriorityTakeNoFilmAway() async throws {
        try await withPeople { test async throws in
            try await test.sync(
                "names",
                "imdb_id,title,year,cast,director\ntt1,North Pier,2003,Ben Sample,Director Two\ntt7,Ferry,2020,,Director Two"
            )
            #expect(try await test.show("tt1")["cast"].strings == ["Ben Sample"])
            #expect(try await roles(of: "actress one", in: test) == ["North Pier: actress"])
            #expect(try await roles(of: "nm2", in: test) == ["Ferry: director", "North Pier: director writer"])
            #expect(try await roles(of: "nm4", in: test) == ["Salt Road: actor"])
            #expect(try await roles(of: "sampl", in: test) == ["North Pier: actor"])
            #expect(try await test.list("actor=nm1").map(\.title) == ["North Pier"])
            #expect(try await test.list("director=director two").map(\.title) == ["North Pier", "Ferry"])
            #expect(try await test.list("actor=director two").map(\.title) == ["Salt Road"])

            try await test.reconfigure("[feed imdb]\npreset = imdb\nurl = imdb\nparts = all")
            _ = try await test.engine.scheduler.remove("names")
            #expect(try await test.read { try $0.people(named: "sample", limit: 5) }.isEmpty)
            #expect(try await test.sql("SELECT count(losing) FROM credit_list") == "[[0]]")
        }
    }

    @Test(arguments: [("Ida De Vries", "devries"), ("Ida DeVries", "de vries"), ("Ida del Mar", "delMar")])
    func aSurnameMayBeSpacedInAnotherWay(name: String, typed: String) async throws {
        try await TestEngine.run(feeds) { test async throws in
            try IMDbFiles.write(to: test.folder) { _, text in text.replacing("Actress One", with: name) }
            try await test.sync("imdb")
            #expect(try await test.read { try $0.person(typed).json }["name"].string == name)
        }
    }

    @Test func aRenamedPersonIsFoundOnlyByTheNewName() async throws {
        try await withPeople { test async throws in
            try IMDbFiles.write(to: test.folder) { _, text in text.replacing("Actress One", with: "Ida Renamed") }
            try await test.sync("imdb")
            #expect(try await roles(of: "renamed", in: test) == ["North Pier: actress"])
            #expect(await failure { try await roles(of: "actress", in: test) }?.code == .notFound)
        }
    }

    @Test func theBestKnownOfManyNamesakesIsFound() async throws {
        try await TestEngine.run(feeds) { test async throws in
            let people = (100...400).map { "\nnm0000\($0)|Given\($0) Common|\\N|\\N" }.joined()
            let credits = (100...400).map { "\ntt000000\($0 == 333 ? 1 : 2)|\($0)|nm0000\($0)|actor|\\N|\\N" }.joined()
            try IMDbFiles.write(to: test.folder) { name, text in
                text + (name == "name.basics" ? people : name == "title.principals" ? credits : "")
            }
            try await test.sync("imdb")
            #expect(try await test.read { try $0.person("common").json }["name"].string == "Given333 Common")
        }
    }
}
