/// Solves small ridge regressions from their counts, by Cholesky's method.
final class RidgeRegression {
    private typealias Lanes = SIMD8<Float>

    private let penalty: Float
    /// Rows are this far apart, so that each can be read in whole lanes.
    private let stride: Int
    /// The lower triangle of the factor, and under it the row of the targets. All else in a row is zero.
    private let factor: UnsafeMutableBufferPointer<Float>

    init(mostVariables: Int, penalty: Float) {
        self.penalty = penalty
        stride = (mostVariables / Lanes.scalarCount + 1) * Lanes.scalarCount
        factor = .allocate(capacity: stride * (mostVariables + 1))
    }

    deinit { factor.deallocate() }

    /// `product` gives that of two variables, and `target` that of one with what is to be explained.
    @inline(__always)
    func weights(count: Int, product: (Int, Int) -> Float, target: (Int) -> Float) -> [Float] {
        // They are gathered first, so that the waits for memory overlap.
        var given = [Float](repeating: 0, count: count)
        for row in 0...count {
            for column in 0..<min(row + 1, count) {
                given[column] = row < count ? product(row, column) : target(column)
            }
            factorize(row: row, of: count, given: given)
        }
        var weights = Array(factor[(count * stride)...].prefix(count))
        for row in (0..<count).reversed() {
            weights[row] /= factor[row * stride + row]
            for column in 0..<row { weights[column] -= weights[row] * factor[row * stride + column] }
        }
        return weights
    }

    private func factorize(row: Int, of count: Int, given: [Float]) {
        factor[(row * stride)..<((row + 1) * stride)].initialize(repeating: 0)
        for column in 0..<row {
            factor[row * stride + column] =
                (given[column] - product(ofRows: row, column)) / factor[column * stride + column]
        }
        guard row < count else { return }
        // Only rounding can take it below the penalty.
        factor[row * stride + row] = max(penalty, given[row] + penalty - product(ofRows: row, row)).squareRoot()
    }

    /// Of their columns before `other`. Those that the lanes read beyond that are still zero in `row`.
    @inline(__always)
    private func product(ofRows row: Int, _ other: Int) -> Float {
        let bytes = UnsafeRawBufferPointer(factor)
        func lanes(_ row: Int, _ column: Int) -> Lanes {
            bytes.loadUnaligned(fromByteOffset: (row &* stride &+ column) &* MemoryLayout<Float>.size, as: Lanes.self)
        }
        var sum = Lanes.zero
        var column = 0
        while column < other {
            sum += lanes(row, column) * lanes(other, column)
            column &+= Lanes.scalarCount
        }
        return sum.sum()
    }
}
