/// Who likes which film. People and films are any numbers, and may come in any order.
package struct Likes {
    private var numberOfPerson: [Int: UInt32] = [:]
    private var lastPerson: (id: Int, number: UInt32)?
    private(set) var pairs: [(person: UInt32, film: UInt32)] = []
    /// By film.
    private(set) var counts: [Int]

    /// The films are numbered from zero.
    package init(films: Int) { counts = [Int](repeating: 0, count: films) }

    var people: Int { numberOfPerson.count }

    package mutating func add(person id: Int, film: Int) {
        if lastPerson?.id != id {
            let number = numberOfPerson[id] ?? UInt32(numberOfPerson.count)
            numberOfPerson[id] = number
            lastPerson = (id, number)
        }
        pairs.append((lastPerson?.number ?? 0, UInt32(film)))
        counts[film] += 1
    }
}
