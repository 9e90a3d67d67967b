import Configuration
import Encodings
import FeedRecords
import FoundationEssentials
import LinuxSystem
import MovieModel
import Notifying
import Queries
import SyncAPI

/// Brings one receiver its events, in order and at least once, on a thread of its own.
actor Courier {
    private static let firstWait: Duration = .seconds(2)
    private static let longestWait: Duration = .seconds(3600)
    /// A message that the receiver has refused so often for its content would otherwise hold up all the others for good.
    private static let mostRefusals: Int = 12

    nonisolated let settings: ReceiverSettings
    private let services: Services
    private let activity: Broadcast
    private let thread: BlockingThread = BlockingThread(name: "courier", priority: .background)
    /// Posted when a test has shown that the receiver works.
    private let didRecover: Broadcast = Broadcast()
    private var lastStatus: ReceiverStatus = ReceiverStatus()
    /// The last event that it is done with, which on a full disk the store may not know.
    private var place: Int = 0
    /// Why the last message was given up, if it was.
    private var lastingFailure: Failure?
    private var failures: Int = 0
    private var refusals: Int = 0

    init(_ settings: ReceiverSettings, services: Services, activity: Broadcast) {
        self.settings = settings
        self.services = services
        self.activity = activity
        lastStatus.name = settings.name
        lastStatus.service = settings.service.rawValue
        lastStatus.definedIn = settings.definedIn
    }

    /// `context` is asked, since the reader of the events may be busy with a saved query.
    func status(reading context: MainContext) async throws -> ReceiverStatus {
        let waiting = try await context.statusThread.read { [settings, place] in
            try $0.outbox(of: settings, after: place).count
        }
        var status = lastStatus
        status.waiting = waiting
        return status
    }

    func run() async {
        while !Task.isCancelled {
            do {
                try await deliverNext()
            } catch {
                guard !Task.isCancelled else { return }
                // The wait throws only if it is cancelled, which the loop sees.
                try? await wait(after: Failure(error), atLeast: nil)
            }
        }
    }

    func test() async throws -> Receiver.Answer {
        let answer = try await send(Notice(testing: settings.name, at: services.clock.now))
        guard answer.failure == nil else { return answer }
        if lastingFailure.take() != nil { lastStatus.error = nil }
        didRecover.post()
        return answer
    }

    private func deliverNext() async throws {
        let seen = services.didAddEvents.generation
        let outbox = try await services.eventReader.read { [settings, place] in
            try $0.outbox(of: settings, after: place)
        }
        guard let event = outbox.next else {
            if let end = outbox.end { await move(to: end, leaving: lastingFailure) }
            return try await services.didAddEvents.wait(after: seen)
        }
        let answer = try await send(Notice(event))
        guard let failure = answer.failure else {
            if lastStatus.error != nil { Log().info("notify \(settings.name): it works again") }
            lastStatus.delivered += 1
            return await move(to: event.id)
        }
        if [400, 413, 422].contains(answer.status) { refusals += 1 }
        guard refusals < Self.mostRefusals, !answer.isFinal else {
            Log().error("notify \(settings.name): event \(event.id) is not sent again, though \(failure.message)")
            return await move(to: event.id, leaving: failure)
        }
        try await wait(after: failure, atLeast: answer.isGone ? .seconds(10 * 365 * 86400) : answer.retryAfter)
    }

    private func send(_ notice: Notice) async throws -> Receiver.Answer {
        try await thread.run { [settings, now = services.clock.now] in try Receiver(settings).send(notice, at: now) }
    }

    /// A failure shows until a message gets through.
    private func move(to event: Int, leaving failure: Failure? = nil) async {
        place = event
        failures = 0
        refusals = 0
        lastStatus.error = failure
        lastingFailure = failure
        lastStatus.nextTry = nil
        await Log().attempt("record a notification") {
            try await services.importer.take(.metadata) { [settings] in
                try $0.noteDelivery(to: settings.name, through: event)
            }
        }
        activity.post()
    }

    private func wait(after failure: Failure, atLeast asked: Duration?) async throws {
        let clock = services.clock
        let wait = max(asked ?? .zero, min(Self.firstWait * (1 << min(failures, 20)), Self.longestWait))
        let end = clock.uptime + wait
        let seen = didRecover.generation
        failures += 1
        if lastStatus.error != failure { Log().warning("notify \(settings.name): \(failure)") }
        lastStatus.error = failure
        lastStatus.nextTry = clock.now + wait.seconds
        activity.post()
        try await race {
            try await clock.sleep(untilUptime: end)
        } against: { [didRecover] in
            try await didRecover.wait(after: seen)
        }
    }
}

extension StoreReader {
    fileprivate func outbox(of receiver: ReceiverSettings, after place: Int) throws -> Outbox {
        try outbox(of: receiver.name, kinds: receiver.kinds, queries: receiver.queries, after: place)
    }
}
