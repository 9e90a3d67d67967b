import Glibc

/// Learns which films go together, in small steps.
///
/// Whether somebody likes a film is regressed on whether they like each of its nearest films. That comes close to EASE
/// (Steck, 2019), which regresses on all films and has to invert a matrix of them all.
package final class Learner {
    /// The counts of their pairs take 242 MB.
    private static var mostFilms: Int { 11_000 }
    private static var neighbourCount: Int { 200 }

    /// By place, from the most liked: the numbers that they had in `Likes`.
    package let films: [Int]
    /// How many likes it learns from.
    package let likeCount: Int
    /// By place, as far as it has got.
    package private(set) var lessons: [Lesson] = []
    /// Both are let go once the pairs are counted.
    private var likes: (ofPerson: Lists<UInt16>, ofFilm: Lists<UInt32>)?
    /// How many people like both of two films. Row `a` has the films up to `a`.
    private var pairs: [Float] = []
    private var countedFilms: Int = 0
    /// By place: one over the root of its likes.
    private var scales: [Float] = []
    private let regression: RidgeRegression

    package init(_ given: consuming Likes) {
        let counts = given.counts
        let people = given.people
        let films = Array(
            counts.indices.filter { counts[$0] >= 2 }.sorted { (counts[$1], $0) < (counts[$0], $1) }.prefix(
                Self.mostFilms))
        var places = [UInt16](repeating: .max, count: counts.count)
        for (place, film) in films.enumerated() { places[film] = UInt16(place) }
        let unordered = Lists<UInt16>(count: people) { add in
            for (person, film) in given.pairs where places[Int(film)] != .max { add(Int(person), places[Int(film)]) }
        }
        _ = consume given
        let ofFilm: Lists<UInt32> = unordered.transposed(count: films.count)
        likes = (ofFilm.transposed(count: people), ofFilm)
        self.films = films
        likeCount = ofFilm.elementCount
        // More likes make larger counts, beside which the penalty has to grow.
        let penalty = min(500, max(5, 110 * pow(Float(likeCount) / 40_000, 0.45)))
        regression = RidgeRegression(mostVariables: Self.neighbourCount, penalty: penalty)
        pairs.reserveCapacity(Self.start(ofRow: films.count))
    }

    package var isDone: Bool { lessons.count == films.count }

    /// Counting the pairs is about a third of the work.
    package var progress: Double { Double(countedFilms + lessons.count * 2) / Double(max(1, films.count * 3)) }

    /// Does one film's share of the work.
    package func advance() {
        guard countedFilms == films.count else { return countPairs() }
        likes = nil
        if !isDone { lessons.append(lesson(about: lessons.count)) }
    }

    private static func start(ofRow row: Int) -> Int { row * (row + 1) / 2 }

    private func countPairs() {
        guard let (ofPerson, ofFilm) = likes else { return }
        let film = countedFilms
        var row = [UInt32](repeating: 0, count: film + 1)
        row.withUnsafeMutableBufferPointer { row in
            ofFilm.withList(film) { people in
                for person in people {
                    ofPerson.withList(Int(person)) { others in
                        for other in others {
                            guard Int(other) <= film else { break }
                            row[Int(other)] &+= 1
                        }
                    }
                }
            }
        }
        pairs += row.map { Float($0) }
        scales.append(1 / Float(row[film]).squareRoot())
        countedFilms += 1
    }

    private func lesson(about film: Int) -> Lesson {
        pairs.withUnsafeBufferPointer { pairs in
            func both(_ a: Int, _ b: Int) -> Float { pairs[Self.start(ofRow: max(a, b)) + min(a, b)] }
            let neighbours = nearest(to: film) { both(film, $0) }
            let weights = regression.weights(count: neighbours.count) {
                both(neighbours[$0], neighbours[$1])
            } target: {
                both(film, neighbours[$0])
            }
            return Lesson(zip(neighbours, weights))
        }
    }

    /// By the cosine between the people who like them. They come in the order of their places.
    @inline(__always)
    private func nearest(to film: Int, likesOfBoth: (Int) -> Float) -> [Int] {
        var found: [(closeness: Float, film: Int)] = []
        var least: Float = 0
        func keepTheNearest() {
            found = Array(found.sorted { $0.closeness > $1.closeness }.prefix(Self.neighbourCount))
        }
        for (other, scale) in scales.enumerated() where other != film {
            let closeness = likesOfBoth(other) * scale
            guard closeness > least else { continue }
            found.append((closeness, other))
            if found.count == Self.neighbourCount * 3 {
                keepTheNearest()
                least = found[Self.neighbourCount - 1].closeness
            }
        }
        keepTheNearest()
        return found.map(\.film).sorted()
    }
}
