import CLinux
import Glibc
import Synchronization

/// A thread of its own for an actor that blocks, so that it never stalls Swift's shared pool.
package final class ThreadExecutor: SerialExecutor {
    package enum Priority: Sendable {
        case normal
        /// Gives way to queries.
        case background
    }

    /// Apart from the executor, so that the thread does not keep the executor alive.
    ///
    /// Sendable because `jobs` is locked and a semaphore is made for several threads.
    private final class Queue: @unchecked Sendable {
        let name: String
        let priority: Priority
        private let jobs: Mutex<[(job: UnownedJob, executor: UnownedSerialExecutor)]> = Mutex([])
        private let ready: UnsafeMutablePointer<sem_t> = .allocate(capacity: 1)

        init(name: String, priority: Priority) {
            self.name = name
            self.priority = priority
            sem_init(ready, 0, 0)
        }

        deinit {
            sem_destroy(ready)
            ready.deallocate()
        }

        func add(_ job: UnownedJob, on executor: UnownedSerialExecutor) {
            jobs.withLock { $0.append((job, executor)) }
            sem_post(ready)
        }

        /// A wake-up with no job ends the thread.
        func finish() { sem_post(ready) }

        func drain() {
            name_this_thread(name)
            // On Linux this sets the niceness of the calling thread alone.
            if priority == .background { _ = nice(10) }
            while true {
                guard sem_wait(ready) == 0 else { continue }
                guard let next = jobs.withLock({ $0.isEmpty ? nil : $0.removeFirst() }) else { return }
                next.job.runSynchronously(on: next.executor)
            }
        }
    }

    private let queue: Queue

    package init(name: String, priority: Priority = .normal) {
        queue = Queue(name: name, priority: priority)
        var thread = pthread_t()
        let start: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { queue in
            queue.map { Unmanaged<Queue>.fromOpaque($0) }?.takeRetainedValue().drain()
            return nil
        }
        let result = pthread_create(&thread, nil, start, Unmanaged.passRetained(queue).toOpaque())
        precondition(result == 0, "cannot start the thread \(name)")
        pthread_detach(thread)
    }

    deinit { queue.finish() }

    package func enqueue(_ job: consuming ExecutorJob) { queue.add(UnownedJob(job), on: asUnownedSerialExecutor()) }
}

/// A thread for calls that block.
package actor BlockingThread {
    private let executor: ThreadExecutor

    package init(name: String, priority: ThreadExecutor.Priority = .normal) {
        executor = ThreadExecutor(name: name, priority: priority)
    }

    package nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// `work` runs within the caller's task, so it can ask whether that was cancelled.
    package func run<Result: Sendable>(_ work: @Sendable () throws -> Result) rethrows -> Result { try work() }
}
