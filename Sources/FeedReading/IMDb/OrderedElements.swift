import Encodings

/// Builds one title's JSON array of arrays in the order of IMDb's `ordering`, which its files sort as text.
final class OrderedElements {
    private let text: ByteBuffer = ByteBuffer()
    private let result: ByteBuffer = ByteBuffer()
    private var elements: [(ordering: Int, start: Int, end: Int)] = []

    func removeAll() {
        text.removeAll()
        elements.removeAll(keepingCapacity: true)
    }

    /// `write` appends what goes between the element's brackets. An element with no ordering goes last.
    @inline(__always)
    func add(ordering: Int?, log: FileLog, _ write: (ByteBuffer) -> Void) {
        guard elements.count < 10_000, text.count < InputWindow.maximumRecordSize else {
            return log.reject("the title has too many rows in this file")
        }
        let position = ordering ?? .max
        var index = elements.count
        while index > 0, elements[index - 1].ordering > position { index -= 1 }
        if ordering != nil, index > 0, elements[index - 1].ordering == position {
            log.counts.duplicates += 1
            return
        }
        let start = text.count
        write(text)
        if index == elements.count {
            elements.append((position, start, text.count))
        } else {
            elements.insert((position, start, text.count), at: index)
        }
    }

    /// Nil if there are no elements.
    func array() -> Bytes? {
        result.removeAll()
        for element in elements {
            result.beginElement()
            result.append("[")
            result.append(text.bytes.slice(element.start, element.end))
            result.append("]")
        }
        return result.endArray()
    }
}
