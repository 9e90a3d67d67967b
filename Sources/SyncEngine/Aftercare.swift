import Configuration
import FeedRecords
import LinuxSystem
import MovieModel
import Synchronization

/// The steps that follow an import, a removal of a feed or a change of priorities, each a turn at a time.
struct Aftercare {
    let importer: BackgroundImporter
    let monitor: WorkMonitor

    /// Removes the listings and people that the feed's pass did not bring. `saved` keeps count also if it fails.
    nonisolated(nonsending) func removeAbsent(_ absent: Int, of feed: String, batchSize: Int, saved: inout SavedCounts)
        async throws
    {
        monitor.enter(.removing)
        while let removed = try await importer.take(
            .catalogue, for: monitor, { try $0.removeAbsentListings(of: feed, limit: batchSize) })
        {
            saved.listings.removed += removed
            monitor.report(done: saved.listings.removed, of: absent)
        }
        while let removed = try await importer.take(.catalogue, for: monitor, { try $0.removeAbsentPeople(of: feed) }) {
            saved.people.removed += removed
        }
    }

    /// Builds what indexes are missing, and merges and matches where that is owed.
    func settle(batchSize: Int = .max) async throws {
        importer.settlers.withLock { $0.append(monitor) }
        defer { importer.settlers.withLock { $0.removeAll { $0 === monitor } } }
        // Another feed's import asks for a new round of matching with every batch. It does those itself when it ends.
        let lastRound = try await importer.take(.metadata, for: monitor) { try $0.settlingRounds + 4 }
        while let work = try await importer.take(
            .metadata, for: monitor, { try $0.settlingRounds < lastRound ? $0.owedWork : nil })
        {
            switch work {
            case .indexing:
                monitor.enter(.indexing)
            case .merging(let fraction):
                monitor.enter(.merging)
                monitor.report(fraction: fraction)
            }
            try await importer.take(.catalogue, for: monitor) { try $0.settle(limit: batchSize) }
        }
    }

    /// Gives back the disk and memory that the work took.
    func tidy() async throws {
        defer { ThisProcess.releaseFreedMemory() }
        let keep = importer.settings.keepRemovals
        try await importer.take(.metadata, for: monitor) { writer in
            try writer.pruneHistory(olderThan: keep)
            _ = try writer.truncateWAL()
            try writer.releaseMemory()
        }
    }
}

extension Log {
    /// For work whose failure is worth a line in the log and is no reason to stop.
    nonisolated(nonsending) func attempt(_ purpose: String, _ work: () async throws -> Void) async {
        do {
            try await work()
        } catch {
            if !(error is CancellationError) { warning("cannot \(purpose): \(Failure(error))") }
        }
    }
}
