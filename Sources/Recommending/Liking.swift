/// How much a film of somebody's history speaks for films like it, from -1 to a little over 1.
package enum Liking {
    package static var ofOnlySeen: Float { 0.4 }

    /// Each by how it compares with the others. To have chosen a film at all speaks for it, so only a poor rating counts against it.
    package static func weights(of ratings: [Double]) -> [Float] {
        // Two ordinary ratings give somebody who has made only a few a scale.
        let count = Double(ratings.count + 2)
        let mean = ratings.reduce(2 * 6.5, +) / count
        let spread = min(2, max(1, (ratings.reduce(2 * 2.25) { $0 + ($1 - mean) * ($1 - mean) } / count).squareRoot()))
        return ratings.map { rating in
            let lead = Float((rating - mean) / spread)
            return lead >= 0 ? 0.75 + 0.5 * lead / (1 + lead / 2) : max(-1, 0.75 + 0.3 * lead - 0.3 * lead * lead)
        }
    }
}
