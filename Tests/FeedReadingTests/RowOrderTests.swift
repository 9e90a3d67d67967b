import Encodings
import Testing

@testable import FeedReading
@testable import TestSupport

@Suite struct RowOrderTests {
    private func strays(in orders: [Int]) -> [Int] {
        var order = RowOrder()
        for (line, value) in orders.enumerated() { order.take(order: value, line: line + 1) }
        return orders.indices.filter { order.strayLines.contains($0 + 1) }
    }

    @Test func aFewRowsOutOfPlaceLeaveTheOthersUnsorted() {
        #expect(strays(in: Array(1...5000)) == [])
        #expect(strays(in: Array(2...5000) + [1]) == [4999])
        #expect(strays(in: [9000, 9001] + Array(1...3000) + [8000] + Array(3001...5000)).count < 140)
    }

    @Test(arguments: 0..<20) func whatRemainsIsInOrder(seed: Int) {
        var random = Seeded(seed)
        var orders = (1...3000).map { $0 / 3 + 1 }
        for _ in 0..<(seed * seed * 5) { orders.swapAt(random.below(3000), random.below(3000)) }
        let strays = Set(strays(in: orders))
        let rest = orders.indices.filter { !strays.contains($0) }.map { orders[$0] }
        #expect(rest == rest.sorted())
    }
}
