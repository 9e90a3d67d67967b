import Encodings
import MovieModel
import SyncAPI

extension [FeedStatus] {
    /// The idle and healthy feeds of each export as one, where there are three or more.
    var foldingExports: [FeedStatus] {
        let quiet = filter {
            $0.export != nil && $0.state == .idle && $0.lastRun?.outcome.isSuccess == true && $0.isHealthy
        }
        let groups = Dictionary(grouping: quiet, by: \.export).values.filter { $0.count >= 3 }
        return compactMap { feed in
            guard let group = groups.first(where: { $0.contains { $0.name == feed.name } }) else { return feed }
            return feed.name == group[0].name ? group.asOne : nil
        }
    }

    private var asOne: FeedStatus {
        var sum = FeedStatus()
        sum.export = self[0].export
        sum.name = "\(sum.export ?? "")-* (\(count) feeds)"
        sum.listings = map(\.listings).reduce(0, +)
        sum.unmatched = map(\.unmatched).reduce(0, +)
        sum.lastSuccess = compactMap(\.lastSuccess).min()
        sum.nextRun = compactMap(\.nextRun).min()
        return sum
    }
}
