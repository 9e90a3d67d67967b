import LinuxSystem
import MovieModel
import Synchronization

/// The outcome of work that has been asked for.
package final class Promise<Value: Sendable>: Sendable {
    private let result: Mutex<Result<Value, Failure>?> = Mutex(nil)
    private let fulfilled: Broadcast = Broadcast()

    package var value: Value {
        get async throws {
            while true {
                let seen = fulfilled.generation
                if let result = result.withLock({ $0 }) { return try result.get() }
                try await fulfilled.wait(after: seen)
            }
        }
    }

    func fulfil(_ outcome: Result<Value, Failure>) {
        result.withLock { $0 = outcome }
        fulfilled.post()
    }
}
