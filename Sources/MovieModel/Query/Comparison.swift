/// What is asked of a value. One that is missing passes none of these.
package enum Comparison: Sendable, Hashable {
    case present
    case number(ClosedRange<Double>)
    /// Days are written as `YYYY-MM-DD`.
    case day(ClosedRange<String>)
    case text(anyOf: [String])

    package static let firstDay: String = "0000-01-01"
    package static let lastDay: String = "9999-12-31"

    package static func atLeast(_ number: Double) -> Comparison { .number(number...Double.infinity) }
    package static func atMost(_ number: Double) -> Comparison { .number(-Double.infinity...number) }
    package static func exactly(_ number: Double) -> Comparison { .number(number...number) }
}
