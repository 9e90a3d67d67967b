import MovieModel

/// When a film's details are due again. Its times are seconds since 1970.
package struct DetailRules: Sendable {
    /// The numbers of `fetched.answer`.
    enum Answer: Int { case film, filmThatAgesFast, none, unusable }

    /// Another one makes every film due.
    let basis: String
    let maxAge: Int
    package let now: Int

    package init(basis: String, maxAge: Int, now: Int) {
        self.basis = basis
        self.maxAge = maxAge
        self.now = now
    }

    /// A time in the future was noted by a clock that was wrong.
    func isDue(askedAt: Int, answer: Answer?, basis earlier: String?) -> Bool {
        let age = now - askedAt
        let limit =
            switch answer {
            case .filmThatAgesFast: min(maxAge, DetailAges.ofOffers)
            case .unusable: min(maxAge, DetailAges.ofUnusableAnswer)
            default: maxAge
            }
        return earlier != basis || age >= limit || age < -86400
    }
}
