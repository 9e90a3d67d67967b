import MovieModel
import Testing

@testable import TestSupport

@Suite struct IdentityTests {
    private func claim(imdb: Int? = nil, tmdb: Int? = nil, wikidata: Int? = nil, follows: Int? = nil) -> Identity.Claim
    {
        Identity.Claim(ids: ExternalIDs(imdb: imdb.map(IMDbID.init), tmdb: tmdb, wikidata: wikidata), follows: follows)
    }

    @Test func aLinkJoinsAndSoDoesAChainOfThem() {
        #expect(Identity([claim(imdb: 1), claim(tmdb: 5)]).movies == [[0], [1]])
        #expect(Identity([claim(imdb: 1), claim(tmdb: 5), claim(imdb: 1, tmdb: 5)]).movies == [[0, 1, 2]])
        let chain = Identity([claim(imdb: 1, tmdb: 5), claim(tmdb: 5, wikidata: 9), claim(wikidata: 9), claim(imdb: 2)])
        #expect(chain.movies == [[0, 1, 2], [3]] && chain.conflicts.isEmpty)
    }

    @Test func whatPointsAtTwoIMDbIDsStaysApart() {
        let identity = Identity([claim(imdb: 1, tmdb: 5), claim(imdb: 2, tmdb: 5), claim(tmdb: 5)])
        #expect(identity.movies == [[0], [1], [2]])
        #expect(identity.conflicts[2]?.contains("tt0000001 and tt0000002") == true)
    }

    @Test func aTieHoldsUnlessIDsSayOtherwise() {
        #expect(Identity([claim(imdb: 1), claim(follows: 0)]).movies == [[0, 1]])
        let overruled = Identity([claim(imdb: 1), claim(tmdb: 5, follows: 0), claim(imdb: 2, tmdb: 5)])
        #expect(overruled.movies == [[0], [1, 2]] && overruled.droppedTies == [1])
    }

    @Test func theOrderOfTheListingsDecidesNothing() {
        var random = Seeded(1)
        for _ in 0..<300 {
            func id() -> Int? { random.pick([nil, nil, 1, 2, 3]) }
            let ids = (0..<6).map { _ in ExternalIDs(imdb: id().map(IMDbID.init), tmdb: id(), wikidata: id()) }
            let order = ids.indices.shuffled(using: &random)
            let movies = Identity(ids.map { Identity.Claim(ids: $0) }).movies
            let shuffled = Identity(order.map { Identity.Claim(ids: ids[$0]) }).movies
            #expect(Set(movies) == Set(shuffled.map { movie in movie.map { order[$0] }.sorted() }), "\(ids)")
            #expect(movies.allSatisfy { movie in Set(movie.compactMap { ids[$0].imdb }).count <= 1 })
        }
    }
}
