import Glibc
import Synchronization

/// Hands values to a thread that may block while it waits for them.
///
/// Sendable because `values` is locked and a semaphore is made for several threads.
package final class BlockingQueue<Value: Sendable>: @unchecked Sendable {
    private let values: Mutex<[Value]> = Mutex([])
    private let ready: UnsafeMutablePointer<sem_t> = .allocate(capacity: 1)

    package init() { sem_init(ready, 0, 0) }

    deinit {
        sem_destroy(ready)
        ready.deallocate()
    }

    package func add(_ value: Value) {
        values.withLock { $0.append(value) }
        sem_post(ready)
    }

    /// Makes `take()` return nil, once, after the values that are waiting.
    package func finish() { sem_post(ready) }

    package func take() -> Value? {
        while sem_wait(ready) != 0 {}
        return values.withLock { $0.isEmpty ? nil : $0.removeFirst() }
    }
}
