/// Spaces batches so that no more than `max-rate` records are saved in a second. Its times are uptimes.
struct Throttle {
    private let rate: Int?
    private var due: Duration

    init(rate: Int?, now: Duration) {
        self.rate = rate
        due = now
    }

    /// When a batch may be saved. Time lost to a pause is not made up for with a burst.
    mutating func admit(_ records: Int, now: Duration) -> Duration? {
        guard let rate else { return nil }
        due = max(due + .seconds(records) / rate, now)
        return due
    }
}
