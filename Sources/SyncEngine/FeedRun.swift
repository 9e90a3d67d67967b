import Configuration
import Encodings
import FeedFetching
import FeedReading
import FeedSources
import LinuxSystem
import MovieModel
import MovieStore
import SyncAPI

/// One run, from the fetch to the last removal.
struct FeedRun: Sendable {
    struct Report: Sendable {
        var run: Run
        /// What the store now holds; nil if the run did not get through its import.
        var imported: FeedState.Imported?
        /// Nil if the run read nothing.
        var problems: [Problem]?
        var snapshot: Snapshot?
    }

    let settings: FeedSettings
    let options: SyncOptions
    /// Whether an earlier run was cut off, so that its download may still serve.
    let isResuming: Bool
    let previous: FeedState.Imported
    let spool: Spool
    let monitor: RunMonitor
    let importer: BackgroundImporter
    let embargoes: Embargoes
    let clock: any WallClock
    /// Called before the first write, to forget the digests that would hide a half-done import.
    let willImport: @Sendable () async throws -> Void

    /// The digests under which the store's copy is known to be current.
    private var knownDigests: [String: String]? {
        options.force ? nil : previous.fingerprint == settings.fingerprint ? previous.digests : [:]
    }

    private var last: LastImport {
        var last = LastImport()
        last.digests = knownDigests ?? [:]
        last.trustsSpool = !options.force
        return last
    }

    func perform(_ run: Run) async -> Report {
        let (reader, tally) = (FeedReader(settings: settings, spool: spool, monitor: monitor), Tally())
        var report = Report(run: run)
        var secrets: Secrets?
        do {
            let found = try Secrets(for: settings)
            secrets = found
            try await sync(&report, secrets: found, reader: reader, tally: tally)
        } catch {
            let failure = Failure(error)
            (report.run.outcome, report.run.error) =
                failure.code == .interrupted ? (.interrupted, nil) : (.failed, failure)
            report.imported = nil
        }
        report.problems = await reader.problems
        if let summary = await reader.summary {
            count(summary, tally: tally, into: &report)
            if let gap = report.snapshot?.gap(given: summary)?.message {
                monitor.log.warning(gap)
                report.problems?.insert(Problem(message: gap), at: 0)
            }
        }
        await reader.close()
        if let secrets {
            report.run.error = report.run.error.map(secrets.redact)
            report.problems = report.problems?.map {
                Problem(file: $0.file, line: $0.line, field: $0.field, message: secrets.redact($0.message))
            }
        }
        return report
    }

    /// After the report is stored: keeps of the spool only what a later run can use.
    func tidySpool(after report: Report) throws {
        guard report.run.outcome != .interrupted, let snapshot = report.snapshot else { return }
        try spool.forgetSnapshot()
        if report.run.outcome == .failed {
            try spool.discard(snapshot.files.filter { snapshot.digests[$0.name] != previous.digests[$0.name] })
        } else if !settings.isRemote || (report.run.outcome != .held && !settings.source.keepsFiles) {
            try spool.release(snapshot.files)
        }
    }

    private func sync(_ report: inout Report, secrets: Secrets, reader: FeedReader, tally: Tally) async throws {
        report.snapshot = isResuming ? try spool.interruptedSnapshot(fingerprint: settings.fingerprint) : nil
        if report.snapshot == nil {
            report.snapshot = try await reader.fetch(
                secrets: secrets, last: last, embargoes: embargoes, clock: clock)
        }
        guard let snapshot = report.snapshot, snapshot.digests != knownDigests else {
            report.run.outcome = .notModified
            return
        }
        monitor.enter(.reading)
        let summary = try await reader.open(snapshot, last: last)
        let rows = Dictionary(
            summary.shape.goodRows.map { ($0, $1) } + [(IMDbPart.basics.fileName, summary.records)],
            uniquingKeysWith: max)
        var imported = previous
        (imported.digests, imported.held) = ([:], 0)

        var hold = shrunkenPart(among: rows)
        if hold == nil {
            let stored = try await importAll(summary, reader: reader, tally: tally)
            if removesAbsent(snapshot, summary: summary) { hold = try await removeAbsent(of: stored, tally: tally) }
            if hold == nil { imported.listings = stored + tally.listings.added - tally.listings.removed }
            (imported.fingerprint, imported.rows) = (settings.fingerprint, rows)
        }
        if hold == nil { imported.digests = snapshot.digests }
        imported.held = hold?.count ?? 0
        (report.run.outcome, report.run.error, report.imported) = (
            hold == nil ? .imported : .held, hold?.failure, imported
        )
    }

    /// Returns the number of listings that the feed had before.
    private func importAll(_ summary: FeedSummary, reader: FeedReader, tally: Tally) async throws -> Int {
        try await willImport()
        monitor.enter(.importing)
        let stored = try await importer.write(monitor) {
            try $0.beginImport(of: settings.name, expecting: summary.records)
        }
        await reader.expectNewListings(stored == 0)
        try await importer.save(from: reader, settings: settings, monitor: monitor, tally: tally)
        return stored
    }

    private func removesAbsent(_ snapshot: Snapshot, summary: FeedSummary) -> Bool {
        snapshot.gap(given: summary) == nil
            && settings.mode ?? (summary.format == .rss ? .window : .snapshot) == .snapshot
    }

    private func removeAbsent(of stored: Int, tally: Tally) async throws -> Hold? {
        let feed = settings.name
        let absent = try await importer.write(monitor) { try $0.countAbsentListings(of: feed) }
        // What a held or interrupted run has added must not make the same removals look smaller.
        let total = min(stored, previous.listings ?? stored)
        let isEmpty = tally.listings.added + tally.listings.updated + tally.listings.unchanged == 0
        guard isEmpty ? absent > 0 : settings.doubtsRemoval(of: absent, from: total), !accepts(absent, of: total) else {
            try await importer.removeAbsent(of: feed, limit: settings.batchSize, monitor: monitor, tally: tally)
            return nil
        }
        let cause = isEmpty ? "the feed is empty" : "the feed has dropped more than max-removal"
        let message = "\(cause), so the removal of \(absent.grouped) of its \(stored.counting("listing")) is held"
        return Hold(absent, isEmpty ? .emptySnapshot : .tooManyRemovals, message, feed: feed)
    }

    /// An approval is of the removals that were shown, not of a worse answer that has come since.
    private func accepts(_ count: Int, of total: Int) -> Bool {
        options.acceptRemovals
            && (previous.held == 0 || !settings.doubtsRemoval(of: count - previous.held, from: total))
    }

    /// A file of ratings or credits that lost most of its rows would blank them in every movie, so all of it waits.
    private func shrunkenPart(among rows: [String: Int]) -> Hold? {
        guard !options.acceptRemovals else { return nil }
        let main = IMDbPart.basics.fileName
        let mainShare = Double(rows[main] ?? 0) / Double(max(1, previous.rows[main] ?? 0))
        for (name, count) in rows.sorted(by: <) where name != main {
            // A file that shrinks along with the titles is for their own guard to judge.
            let expected = Int(Double(previous.rows[name] ?? 0) * min(1, mainShare))
            guard count == 0 ? expected > 0 : settings.doubtsRemoval(of: expected - count, from: expected) else {
                continue
            }
            let message =
                "\(name) has \(count.counting("row")) where it had \((previous.rows[name] ?? 0).grouped), so nothing is imported"
            return Hold(expected - count, .tooManyRemovals, message, feed: settings.name)
        }
        return nil
    }

    private func count(_ summary: FeedSummary, tally: Tally, into report: inout Report) {
        var saved = SavedCounts()
        saved.listings = tally.listings
        saved.people = tally.people
        let modified = report.snapshot?.files.filter { $0.digest != knownDigests?[$0.name] } ?? []
        settings.source.count(summary, saved: saved, modifiedFiles: Set(modified.map(\.name)), into: &report.run)
        report.run.changed = saved.listings.added + saved.listings.updated + saved.listings.removed
        report.run.counts.held = report.imported?.held ?? 0
    }
}

/// Removals that wait for a person's word.
private struct Hold {
    let count: Int
    let failure: Failure

    init(_ count: Int, _ code: Failure.Code, _ message: String, feed: String) {
        self.count = count
        failure = Failure(code, message, hint: "If that is right, run: syncctl sync \(feed) --accept-removals")
    }
}
