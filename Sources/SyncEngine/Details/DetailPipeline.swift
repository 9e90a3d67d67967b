import Configuration
import FeedFetching
import FeedRecords
import FeedSources
import LinuxSystem
import MovieModel
import SyncAPI

/// Asks for the details of a saved query's films one by one. It is a delta, so it has no snapshot and no spool.
struct DetailPipeline: Pipeline {
    let order: FeedRun.Order
    let services: Services
    let recorder: any RunRecorder
    let monitor: WorkMonitor

    func run(_ blank: FeedRun.Report, secrets: Secrets) async -> FeedRun.Report {
        var report = blank
        guard let query = order.detailQuery else {
            report.fail(with: Failure(.configuration, "its saved query cannot be read", hint: "See: syncctl queries"))
            return report
        }
        let details = DetailImport(
            settings: order.settings, query: query, secrets: secrets, services: services, recorder: recorder,
            monitor: monitor)
        do {
            var imported = order.previous
            imported.memo = try await details.perform(
                memo: order.lastImport.memo, approval: order.approval(isSameAnswer: false))
            imported.reading = order.settings.readingSignature
            imported.isPartWay = false
            imported.held = await details.hold?.losses ?? []
            report.imported = imported
        } catch {
            report.fail(with: error)
        }
        let counts = await details.counts
        report.run.counts = counts
        report.run.changed = counts.added + counts.updated + counts.removed
        if counts != Counts() { report.problems = await details.problems }
        guard report.imported != nil else { return report }
        report.run.outcome = counts == Counts() ? .notModified : .imported
        if let hold = await details.hold {
            report.run.outcome = .held
            report.run.error = hold.failure(of: order.settings.name, hasColumns: false)
            report.run.counts.held = hold.count
        }
        return report
    }

    func tidy(after outcome: Run.Outcome) {}
}

extension FeedSettings {
    /// The films that a feed of details fetches; nil for any other feed.
    ///
    /// A filter on what it fetches is left out, since a film could never pass that before it has been fetched.
    func detailQuery(among savedQueries: [SavedQuery], today: String) -> MovieQuery? {
        guard reader == .tmdbDetails, let saved = savedQueries.first(where: { $0.name == details.query }),
            var query = try? saved.resolved(among: savedQueries, today: today)
        else { return nil }
        func needsDetails(_ criterion: Criterion) -> Bool {
            if case .leading(let inner) = criterion, inner.condition.criteria.contains(where: needsDetails) {
                return true
            }
            return criterion == .feed(name) || criterion.aspect.map(Aspect.details.contains) == true
        }
        query.condition = query.condition.relaxed(where: needsDetails)
        if query.followedLimit == .max || query.sort?.aspect.map(Aspect.details.contains) == true {
            query.sort = .votes
            query.isReversed = false
            query.limit = .max
        }
        return query
    }
}
