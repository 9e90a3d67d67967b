/// A thread of its own for an actor that blocks, so that it never stalls Swift's shared pool.
package final class ThreadExecutor: SerialExecutor {
    package enum Priority: Sendable {
        case normal
        /// Gives way to queries.
        case background
    }

    private let jobs: BlockingQueue<(job: UnownedJob, executor: UnownedSerialExecutor)> = BlockingQueue()

    package init(name: String, priority: Priority = .normal) {
        // The thread holds only the queue, so that it does not keep the executor alive.
        Thread.start(name: name) { [jobs] in
            if priority == .background { Thread.giveWay(by: 10) }
            while let next = jobs.take() { next.job.runSynchronously(on: next.executor) }
        }
    }

    deinit { jobs.finish() }

    package func enqueue(_ job: consuming ExecutorJob) { jobs.add((UnownedJob(job), asUnownedSerialExecutor())) }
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
