import FeedRecords
import LinuxSystem
import MovieModel

/// Takes a feed out of the store. It is an import of nothing, so after a stop it can simply be done again.
struct FeedRemoval {
    let feed: String
    let services: Services
    let monitor: WorkMonitor

    /// Returns the number of listings that it removed.
    func perform() async throws -> Int {
        let importer = services.importer
        let aftercare = Aftercare(importer: importer, monitor: monitor)
        try FileSystem.remove(services.spool(of: feed).folder)
        let listings = try await importer.take(.catalogue, for: monitor) { writer in
            _ = try writer.beginImport(of: feed, expecting: 0)
            return try writer.countAbsentListings(of: feed, from: .whole)
        }
        var saved = SavedCounts()
        try await aftercare.removeAbsent(listings, of: feed, batchSize: .max, saved: &saved)
        _ = try await importer.take(.metadata, for: monitor) { try $0.endImport(of: feed) }
        try await aftercare.settle()
        // A paused import may have left copies of this feed's listings, which must not outlast the feed.
        while try await importer.take(.catalogue, for: monitor, { try $0.sweepAnyLingering() }) {}
        // Last, since the feed's row is what says that the removal is not done.
        try await importer.take(.catalogue, for: monitor) { try $0.forget(feed: feed) }
        await monitor.log.attempt("compact the store") {
            guard
                try await importer.take(.metadata, for: monitor, { try $0.isWorthCompacting(afterRemoving: listings) })
            else { return }
            monitor.enter(.compacting)
            try await importer.take(.catalogue, for: monitor) { try $0.compact() }
        }
        await monitor.log.attempt("tidy the store") { try await aftercare.tidy() }
        return saved.listings.removed
    }
}
