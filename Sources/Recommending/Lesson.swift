import Encodings

/// What was learnt about one film: how much a liking for each of some others speaks for it.
///
/// Its form is stored: for each other film two bytes of its place, and two of its weight.
package struct Lesson: Sendable {
    private static var unit: Float { 32_767 }

    package let bytes: [UInt8]

    init(_ weights: some Sequence<(Int, Float)>) {
        let numbers = weights.flatMap { place, weight in
            [Int16(place), Int16((min(1, max(-1, weight)) * Self.unit).rounded())]
        }
        bytes = numbers.withUnsafeBytes(Array.init)
    }

    /// `liking` has a weight for each place.
    package static func score(of stored: Bytes, for liking: [Float]) -> Float {
        var sum: Float = 0
        liking.withUnsafeBufferPointer { liking in
            forEachWeight(in: stored) { place, weight in if place < liking.count { sum += weight * liking[place] } }
        }
        return sum
    }

    @inline(__always)
    package static func forEachWeight(in stored: Bytes, _ body: (_ place: Int, _ weight: Float) -> Void) {
        let bytes = UnsafeRawBufferPointer(stored)
        for pair in 0..<bytes.count / 4 {
            let weight = bytes.loadUnaligned(fromByteOffset: pair &* 4 &+ 2, as: Int16.self)
            body(Int(bytes.loadUnaligned(fromByteOffset: pair &* 4, as: UInt16.self)), Float(weight) * (1 / unit))
        }
    }
}
