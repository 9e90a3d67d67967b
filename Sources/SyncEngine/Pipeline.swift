import Configuration
import FeedFetching
import FeedRecords
import FeedSources
import MovieModel

/// The middle of a run: how one sort of feed gets from its provider into the store.
protocol Pipeline: Sendable {
    /// Gives the report back filled in, also after a failure, since saved batches stay.
    func run(_ report: FeedRun.Report, secrets: Secrets) async -> FeedRun.Report

    /// Once the run's end is recorded, keeps only what a later run can use.
    func tidy(after outcome: Run.Outcome) async throws
}

extension FeedRun.Report {
    mutating func fail(with error: any Error) {
        let failure = Failure(error)
        imported = nil
        run.outcome = failure.code == .interrupted ? .interrupted : .failed
        run.error = failure.code == .interrupted ? nil : failure
    }
}

extension FeedRun.Order {
    var lastImport: LastImport {
        var last = LastImport()
        last.trustsSpool = !options.force
        guard previous.reading == settings.readingSignature else { return last }
        last.memo = previous.memo
        if !options.force { last.digests = previous.digests }
        return last
    }

    /// What needs no approval because the feed is read in a new way. `digests` are those of its answer.
    func allowance(for digests: [String: String]) -> Approval {
        guard let reading = previous.reading, reading != settings.readingSignature else { return .none }
        let hasSameSettings = reading.hasPrefix(settings.fingerprint)
        let isSameAnswer = digests == previous.digests
        // Then only a release that reads better can have made a difference.
        if hasSameSettings, isSameAnswer { return .ofAnything }
        return hasSameSettings || isSameAnswer ? .ofCorrections : .none
    }

    func approval(isSameAnswer: Bool) -> Approval {
        guard options.acceptRemovals else { return .none }
        guard previous.held.isEmpty else { return .of(previous.held) }
        return inheritsApproval && !isSameAnswer ? .none : .ofAnything
    }
}
