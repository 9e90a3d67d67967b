import MovieModel

typealias AnsweredFilm = (film: WantedFilm, answer: DetailAnswer)

/// Keeps back the answers that would blank a stored value, until it shows whether they are news or a fault of the server.
struct DetailGuard: Sendable {
    /// So many are enough to tell.
    private static let mostKeptBack: Int = 200

    private(set) var tally: [String: Blanking] = [:]
    /// Once it is set, the run takes nothing more away. Those films stay due.
    private(set) var hold: Hold?
    private let rule: ImportGuard
    private let approval: Approval
    private var keptBack: [AnsweredFilm] = []
    private var lacksParts: Bool = false

    init(maxRemoval: Double, approval: Approval) {
        rule = ImportGuard(maxRemoval: maxRemoval)
        self.approval = approval
    }

    /// Returns the answers that may be saved now.
    mutating func admit(_ answers: [AnsweredFilm], blanking: (tally: [String: Blanking], keys: Set<String>))
        -> [AnsweredFilm]
    {
        tally = blanking.tally
        for answered in answers where blanking.keys.contains(answered.film.key) {
            keptBack.append(answered)
            if case .found(_, _, _, isWhole: false) = answered.answer { lacksParts = true }
        }
        let harmless = answers.filter { !blanking.keys.contains($0.film.key) }
        return keptBack.count < Self.mostKeptBack ? harmless : harmless + release()
    }

    /// Returns the answers that were kept back, or none if they are held.
    mutating func release() -> [AnsweredFilm] {
        defer { keptBack = [] }
        if !keptBack.isEmpty { hold = rule.hold(ofDetails: tally, lacksParts: lacksParts, approval: approval) ?? hold }
        return hold == nil ? keptBack : []
    }
}
