import Encodings

/// What a listing says of a movie, or what several say once merged: a number or a text for each field that it has.
///
/// Text is borrowed, so that millions of these pass from a file to the store without an allocation.
package struct Facts {
    private struct Slot {
        /// Nil for a number.
        var start: UnsafePointer<UInt8>?
        /// The number, or the length of the text.
        var number: Int = 0

        var text: Bytes { Bytes(start: start, count: number) }
    }

    package static var capacity: Int { 32 }

    package private(set) var present: FieldSet = []
    private var slots: InlineArray<32, Slot> = InlineArray(repeating: Slot())
    package var scores: Scores = Scores()

    package init() {}

    package subscript(number field: Field) -> Int? {
        @inline(__always) get { present.has(field) ? slots[field.rawValue].number : nil }
        @inline(__always) set { set(field, to: newValue.map { Slot(number: $0) }) }
    }

    package subscript(text field: Field) -> Bytes? {
        @inline(__always) get { present.has(field) ? slots[field.rawValue].text : nil }
        @inline(__always) set { set(field, to: newValue.map(Self.slot)) }
    }

    /// The fields that only one of the two has, or in which they have other values.
    package func differences(from other: Facts) -> FieldSet {
        var different = present.symmetricDifference(other.present).rawValue
        present.intersection(other.present).forEachPlace { place in
            let own = slots[place]
            let others = other.slots[place]
            let isSame = own.number == others.number && (own.start == others.start || own.text.equals(others.text))
            if !isSame { different |= 1 << place }
        }
        return FieldSet(rawValue: different)
    }

    /// Takes those of the fields that `other` has.
    package mutating func copy(_ fields: FieldSet, from other: Facts) {
        let taken = fields.intersection(other.present)
        taken.forEachPlace { slots[$0] = other.slots[$0] }
        present.formUnion(taken)
    }

    package mutating func remove(_ fields: FieldSet) { present.subtract(fields) }

    @inline(__always)
    private mutating func set(_ field: Field, to slot: Slot?) {
        let bit = FieldSet(rawValue: 1 << field.rawValue)
        guard let slot else { return remove(bit) }
        slots[field.rawValue] = slot
        present.formUnion(bit)
    }

    @inline(__always)
    private static func slot(for text: Bytes) -> Slot {
        Slot(start: text.baseAddress ?? Bytes.empty.baseAddress, number: text.count)
    }
}

// The encoding is stored and hashed: a mask of the fields that are present, and then their values.
extension Facts {
    private static let texts: FieldSet = FieldSet(of: Field.allCases.filter(\.form.isText))

    /// Borrows its text from `content`.
    package init(content: Bytes, scores: Scores) {
        var reader = ByteReader(content)
        let texts = Self.texts.rawValue
        // The mask of a damaged store must not lead beyond the slots.
        present = FieldSet(rawValue: reader.varint() & (1 << Self.capacity - 1))
        present.forEachPlace { place in
            slots[place] = texts >> place & 1 == 1 ? Self.slot(for: reader.counted()) : Slot(number: reader.integer())
        }
        self.scores = scores
    }

    /// Borrows its text from what `encode(to:)` wrote.
    package init(encoded: Bytes) {
        let (scores, content) = Scores.decode(encoded)
        self.init(content: content, scores: scores)
    }

    /// Appends everything but the scores.
    package func encodeContent(to buffer: ByteBuffer) {
        buffer.append(varint: present.rawValue)
        present.forEachPlace { place in
            let slot = slots[place]
            if slot.start == nil {
                buffer.append(varint: UInt64(truncatingIfNeeded: slot.number))
            } else {
                buffer.append(counted: slot.text)
            }
        }
    }

    /// Appends the scores and then the content.
    package func encode(to buffer: ByteBuffer) {
        scores.encode(to: buffer)
        encodeContent(to: buffer)
    }

    package func encoded(in arena: Arena) -> Bytes {
        let buffer = ByteBuffer()
        encode(to: buffer)
        return withExtendedLifetime(buffer) { arena.copy(buffer.bytes) }
    }
}
