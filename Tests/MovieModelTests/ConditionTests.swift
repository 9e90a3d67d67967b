import MovieModel
import Testing

@testable import TestSupport

@Suite struct ConditionTests {
    private static let criteria: [Criterion] = [
        .seen(by: "me"), .field(.digitalDate, .present), .feed("a"), .genre("War"),
    ]
    /// Every way in which a movie can meet them or not.
    private static let movies: [Set<Criterion>] = (0..<16).map { bits in
        Set(criteria.enumerated().filter { bits >> $0.offset & 1 == 1 }.map(\.element))
    }

    @Test func whatIsRequiredAndWhatExcludes() {
        let (seen, feed, war) = (
            Condition.meets(.seen(by: "me")), Condition.meets(.feed("a")), Condition.meets(.genre("War"))
        )
        #expect(Condition.all([feed, .not(seen)]).required == [.feed("a")])
        #expect(Condition.any([feed, war]).required == [])
        #expect(Condition.any([.all([feed, war]), .all([seen, feed])]).required == [.feed("a")])
        #expect(Condition.not(.any([.not(feed), seen])).required == [.feed("a")])
        #expect(Condition.not(.any([.not(feed), seen])).excluding == [.seen(by: "me")])
        #expect(Condition.all([feed, .not(seen)]).relaxed { $0 == .seen(by: "me") } == .all([feed]))
    }

    @Test func whatIsConcludedHoldsForEveryMovie() {
        var random = Seeded(1)
        for _ in 0..<300 {
            let condition = Condition.random(of: Self.criteria, using: &random)
            let relaxed = condition.relaxed { $0 == .seen(by: "me") }
            let settled = condition.replacing { criterion, _ in criterion == .seen(by: "me") ? false : nil }
            #expect(!relaxed.criteria.contains(.seen(by: "me")))
            for movie in Self.movies {
                #expect(settled.holds(movie.contains) == condition.holds(movie.subtracting([.seen(by: "me")]).contains))
                guard condition.holds(movie.contains) else { continue }
                #expect(movie.isSuperset(of: condition.required) && relaxed.holds(movie.contains))
            }
        }
    }
}
