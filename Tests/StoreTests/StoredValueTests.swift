import Encodings
import MovieModel
import Testing

@testable import Catalogue
@testable import FeedRecords

/// These values are in users' stores. If a test here fails, the change needs a migration.
@Suite struct StoredValueTests {
    static var facts: Facts {
        var facts = Facts()
        facts.ids = ExternalIDs(imdb: IMDbID(number: 133093), tmdb: 603, wikidata: 83495)
        facts.kind = .tvMovie
        facts.title = Bytes("Łódź & Spider-Man II")
        facts.originalTitle = Bytes("千と")
        facts.year = 1999
        facts.runtimeMinutes = 136
        facts.adult = true
        facts.genres = Bytes(#"["War"]"#)
        facts.credits = Bytes(#"[[206,"actor"],["Zoë","director"]]"#)
        facts.alternateTitles = Bytes(#"[["Ocean's"]]"#)
        facts[number: .series] = 7
        facts[number: .season] = 1
        facts[number: .episodeNumber] = 2
        facts[text: .releaseDate] = Bytes("1999-03-31")
        facts[text: .overview] = Bytes("O")
        facts[text: .posterURL] = Bytes("P")
        facts[text: .extra] = Bytes("{}")
        facts.scores = Scores(rating: 8.5, votes: 300, popularity: 2)
        return facts
    }

    @Test func factsAndTheirHash() {
        let buffer = ByteBuffer()
        Self.facts.encode(to: buffer)
        let digits = buffer.bytes.hexadecimal
        let expected = """
            07808080808080c09040ac02808080808080808040ffff1fe58f080517c581c3b364c5ba2026205370696465722d4d616e20\
            494906e58d83e381a8cf0f880101075b22576172225d235b5b3230362c226163746f72225d2c5b225a6fc3ab222c22646972\
            6563746f72225d5d0d5b5b224f6365616e2773225d5d070102db04a78c050a313939392d30332d3331014f0150027b7d
            """
        #expect(digits == expected)
        #expect(ListingBatch.hash(of: buffer.bytes) == 110_744_549_269_993)
    }

    @Test func aCertificationAndAnEntry() {
        var facts = Facts()
        facts[text: .certification] = Bytes("R")
        facts.entries = Bytes("[]")
        let buffer = ByteBuffer()
        facts.encodeContent(to: buffer)
        #expect(buffer.bytes.hexadecimal == "8080600152025b5d")
        let stored = #"[[7.5,"2024-01-01",3,"2024-01-02","row",true],[9.0]]"#
        let arena = Arena()
        let entries = stored.withBytes(Entry.list)
        #expect(entries.map(\.position) == [3, nil])
        #expect(entries.map(\.isSeen) == [true, false])
        #expect(entries.encoded(in: arena)?.string == stored)
        extendLifetime(arena)
        #expect(facts.removeValues(sharedWith: facts, scores: []).rawValue == 1 << 22 | 1 << 23)
    }

    @Test func searchTermsAndTiers() {
        let arena = Arena()
        let terms = SearchDocument().terms(of: MovieRow(facts: Self.facts), in: arena)
        #expect(terms.titles.string == "lodz and spider man spiderman 2 =llp6hq 千 と =o3ne2m oceans =0874gv ")
        #expect(terms.people.string == "206 =k1d0intb ")
        #expect(SearchDocument.rowID(of: 5, facts: Self.facts) == 15 << 36 | 5)
        #expect(SearchDocument.tier(scores: Scores(popularity: 80), kind: nil) == 20)
        #expect(SearchDocument.tier(scores: Scores(), kind: nil) == 30)
        #expect(SearchDocument.tier(scores: Scores(), kind: .tvEpisode) == 31)
        extendLifetime(arena)
    }

    @Test func namesAndDigests() {
        #expect(TitleWords().nameHash(Bytes("Zoë Saldaña")) == 66_429_936_350)
        #expect(Digest.of("moviesync") == "9b1ce2129387354ef216180b96bffad8")
    }

    @Test func aFeedsState() throws {
        let text = """
            {"stage":"partly-imported","paused":true,"plan":{"next_run":9.5,"made_at":8.0,"reading":"r","schedule":"s"},\
            "failures":1,"deaths":2,"last_success":7.0,"unfinished":{"force":true,"accept_removals":false},\
            "reading":"q","digests":{"a":"b"},"memo":{"c":"d"},"gap":"g",\
            "baseline":{"listings":3,"settings":"f","format":"csv",\
            "records":4,"mapped":["year"],"filled":{"year":5},"good_rows":{"p":6}},"held":[\
            {"of":"listings","count":1,"total":2},{"of":"field","name":"year","count":1,"total":2},\
            {"of":"part","name":"p","count":1,"total":2},{"of":"format","name":"csv","to":"json","count":1,"total":2}],\
            "part_way":true}
            """
        let state = FeedState(stored: try #require(JSON(parsing: text)))
        #expect(state.stored.text == text)
        #expect(state.stage == .partlyImported)
        #expect(
            state.imported.held.map(\.subject) == [
                .listings, .field("year"), .part("p"), .format(from: "csv", to: "json"),
            ])
    }

    @Test func theBitsOfSharedValuesAndASoughtTitle() {
        var movie = Facts()
        movie.ids.tmdb = 603
        movie.year = 1999
        movie[text: .extra] = Bytes("{}")
        var listing = Self.facts
        #expect(listing.removeValues(sharedWith: movie, scores: .votes).rawValue == 2 | 1 << 7 | 1 << 16 | 1 << 21)
        #expect(
            TitleAndYear(hash: Bytes("oceans").stableHash, year: 2001).number == 0b11111_10000_00100_00111_01000_00000
                << 12
                | 2001)
    }
}
