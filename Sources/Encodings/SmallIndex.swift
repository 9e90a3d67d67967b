/// Finds the first place of a value in a list. While the list is short it searches, which is quicker than hashing.
@usableFromInline
package struct SmallIndex<Element: Hashable> {
    @usableFromInline var elements: [Element]
    /// Empty while the list is short.
    @usableFromInline var places: [Element: Int] = [:]

    @inlinable
    package init(_ elements: [Element] = []) {
        self.elements = elements
        hashIfLong(from: 0)
    }

    @inlinable
    package subscript(element: Element) -> Int? { places.isEmpty ? elements.firstIndex(of: element) : places[element] }

    @inlinable
    package mutating func append(_ element: Element) {
        elements.append(element)
        hashIfLong(from: places.isEmpty ? 0 : elements.count - 1)
    }

    @inlinable
    mutating func hashIfLong(from start: Int) {
        guard elements.count > 16 else { return }
        for index in start..<elements.count where places[elements[index]] == nil { places[elements[index]] = index }
    }
}
