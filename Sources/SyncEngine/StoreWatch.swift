import Glibc
import LinuxSystem
import MovieModel
import Queries
import Synchronization

/// Knows whether the store's file is still there and sound.
///
/// It checks every page in the background: after a start, once a day, and when another program has written to it.
final class StoreWatch: Sendable {
    private struct State {
        /// The first damage that anything met. Only a restart clears it.
        var damage: Failure?
        /// When the file was last modified, as the writer left it; nil while the writer is at work.
        var modified: Duration?
        var checksAsked: Int = 0
        var checksDone: Int = 0
    }

    let reads: OpenReads = OpenReads()
    private let path: String
    private let inodes: [String: ino_t?]
    private let state: Mutex<State> = Mutex(State())
    private let asked: Broadcast = Broadcast()
    private let activity: Broadcast

    /// The store must be open already. `activity` is posted when its health changes.
    init(path: String, activity: Broadcast) {
        self.path = path
        self.activity = activity
        inodes = Dictionary(uniqueKeysWithValues: [path, "\(path)-wal"].map { ($0, FileSystem.status($0)?.st_ino) })
        let modified = modificationTime
        state.withLock { $0.modified = modified }
        if StoreReader.isUnchecked(storeAt: path) { askForCheck() }
    }

    /// Looks at the file, which takes no time, and says what is known.
    func inspect() -> (damage: Failure?, isChecking: Bool) {
        if let lost = inodes.keys.sorted().first(where: { FileSystem.status($0)?.st_ino != inodes[$0] }) {
            let hint =
                "What is imported from now on is lost at the next start. "
                + "Save the catalogue with syncctl backup FILE, and then run syncctl restore FILE."
            note(Failure(.storeRefused, "\(lost) has been deleted or replaced", hint: hint))
        }
        noticeOutsideWrite()
        return state.withLock { ($0.damage, $0.damage == nil && $0.checksDone < $0.checksAsked) }
    }

    /// Runs one of the daemon's own reads, and takes note of any damage that it meets.
    func reading<Result>(for purpose: OpenReads.Purpose, _ body: () throws -> Result) throws -> Result {
        try reads.during(purpose) { try notingDamage(body) }
    }

    /// Runs one of the writer's turns, whose changes to the file are no cause for a check.
    func writing<Result>(_ body: () throws -> Result) throws -> Result {
        noticeOutsideWrite()
        state.withLock { $0.modified = nil }
        defer { state.withLock { $0.modified = modificationTime } }
        return try notingDamage(body)
    }

    /// Does the checks that are asked for, until it is cancelled.
    func run() async throws {
        while true {
            try await race { [self] in
                try await asked.wait { state.withLock { $0.checksDone < $0.checksAsked } }
            } against: { [self] in
                try await Task.sleep(for: .seconds(86400))
                askForCheck()
            }
            let number = state.withLock { $0.checksAsked }
            if inspect().damage == nil { try await checkPages() }
            state.withLock { $0.checksDone = number }
        }
    }

    private func checkPages() async throws {
        defer { ThisProcess.releaseFreedMemory() }
        do {
            try await BlockingThread(name: "check", priority: .background).run {
                try reading(for: .check) { try StoreReader(path: path).checkPages() }
            }
        } catch let failure as Failure {
            if failure.code != .storeRefused { Log().warning("cannot check the store's pages: \(failure)") }
        }
    }

    private func notingDamage<Result>(_ body: () throws -> Result) throws -> Result {
        do {
            return try body()
        } catch let failure as Failure where failure.code == .storeRefused {
            note(failure)
            throw failure
        }
    }

    private func note(_ damage: Failure) {
        let isNews = state.withLock { state in
            defer { state.damage = state.damage ?? damage }
            return state.damage == nil
        }
        guard isNews else { return }
        Log().error(damage.description)
        activity.post()
    }

    private func noticeOutsideWrite() {
        let wasWritten = state.withLock { state in
            guard let known = state.modified else { return false }
            state.modified = modificationTime
            return state.modified != known
        }
        if wasWritten { askForCheck() }
    }

    private func askForCheck() {
        state.withLock { $0.checksAsked += 1 }
        asked.post()
    }

    private var modificationTime: Duration {
        FileSystem.status(path).map { .seconds($0.st_mtim.tv_sec) + .nanoseconds($0.st_mtim.tv_nsec) } ?? .zero
    }
}
