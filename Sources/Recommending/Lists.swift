/// Many lists of numbers in one piece of memory.
struct Lists<Element: FixedWidthInteger> {
    private var starts: [Int]
    private var elements: [Element]

    /// `forEachPair` is called twice, and has to give the same pairs of a list and an element.
    @inline(__always)
    init(count: Int, forEachPair: ((Int, Element) -> Void) -> Void) {
        var starts = [Int](repeating: 0, count: count + 1)
        forEachPair { list, _ in starts[list + 1] += 1 }
        for list in 0..<count { starts[list + 1] += starts[list] }
        var elements = [Element](repeating: 0, count: starts[count])
        var ends = starts
        forEachPair { list, element in
            elements[ends[list]] = element
            ends[list] += 1
        }
        self.starts = starts
        self.elements = elements
    }

    var count: Int { starts.count - 1 }
    var elementCount: Int { elements.count }

    @inline(__always)
    func withList<Result>(_ list: Int, _ body: (UnsafeBufferPointer<Element>) -> Result) -> Result {
        elements.withUnsafeBufferPointer { body(UnsafeBufferPointer(rebasing: $0[starts[list]..<starts[list + 1]])) }
    }

    /// For each element, the lists that have it, from the lowest and each once.
    func transposed<Other>(count: Int) -> Lists<Other> {
        Lists<Other>(count: count) { add in
            var lastList = [Int](repeating: -1, count: count)
            for list in 0..<self.count {
                withList(list) { elements in
                    for element in elements where lastList[Int(element)] != list {
                        lastList[Int(element)] = list
                        add(Int(element), Other(list))
                    }
                }
            }
        }
    }
}
