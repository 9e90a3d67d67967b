import Encodings
import MovieModel
import Testing

@Suite struct VerdictTests {
    private func film(_ title: StaticString, _ year: Int?, imdb: Int? = nil, votes: Int? = nil) throws
        -> FilmDescription
    {
        var facts = Facts()
        facts.title = Bytes(title)
        facts.year = year
        facts.ids.imdb = imdb.map(IMDbID.init)
        facts.scores.votes = votes
        return try FilmDescription([facts], forms: TitleForms(), nameHash: nil)
    }

    @Test func theSameTitleAndYearIsCertainAndANearYearLikely() throws {
        let films = [try film("Tide", 2003, imdb: 1, votes: 5000), try film("Pier", 2003, imdb: 2, votes: 5000)]
        let exact = Verdict(best: try film("Pier", 2003), among: films)
        #expect(exact.confidence == .certain && exact.winner == 1)
        #expect(Verdict(best: try film("Pier", 2004), among: films).confidence == .likely)
        #expect(Verdict(best: try film("Pier", 2006), among: films).winner == nil)
    }

    @Test func fameDecidesBetweenNamesakesOnlyIfItIsClear() throws {
        let sought = try film("Pier", 2003)
        let alike = [try film("Pier", 2003, imdb: 1, votes: 900), try film("Pier", 2003, imdb: 2, votes: 1000)]
        let famous = try film("Pier", 2003, imdb: 3, votes: 500_000)
        #expect(Verdict(best: sought, among: alike).confidence == .unsure)
        #expect(Verdict(best: sought, among: alike + [famous]).winner == 2)
        #expect(Verdict(best: sought, among: [famous] + alike).winner == 0)
        #expect(Verdict(only: sought, among: alike + [famous]).winner == nil)
    }

    @Test func aFilmIsNoRivalToItselfAndAnotherIDIsAnotherFilm() throws {
        let accounts = [try film("Pier", 2003), try film("Pier", 2003, imdb: 1)]
        #expect(Verdict(best: try film("Pier", 2003), among: accounts).winner == 1)
        #expect(Verdict(best: try film("Pier", 2003, imdb: 2), among: [accounts[1]]).confidence == .none)
    }
}
