import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import QueryServer
import SyncEngine

/// The daemon's life: each service is one task of one group, and a signal cancels them all.
enum Daemon {
    /// Whatever has not stopped by then is safe to abandon, since every write is a transaction.
    private static let stopDeadline: Duration = .seconds(4)

    static func run(configuration: Configuration, stateFolder: String, socketPath: String) async throws {
        ThisProcess.prepareToServe()
        let engine = try await Engine(configuration: configuration, stateFolder: stateFolder)
        // Until here SIGTERM simply ends the process, which undoes a migration and so need not wait for one.
        let signals = ThisProcess.signals()
        let socket = try ListeningSocket(path: socketPath)
        defer { socket.unlink() }
        let stopping = Broadcast()

        try await race {
            try await serve(engine, on: socket, signals: signals, stopping: stopping)
        } against: {
            try await stopping.wait(after: 0)
            try await Task.sleep(for: stopDeadline)
            Log().warning("stopped without waiting for the store; an interrupted run goes on at the next start")
            try restartIfAsked(by: engine, keeping: socket)
            socket.unlink()
            _exit(0)
        }
        try restartIfAsked(by: engine, keeping: socket)
        Log().info("stopped")
    }

    /// Only a new process is sure to have let go of the old store. It keeps its id, so no supervisor sees a failure.
    private static func restartIfAsked(by engine: Engine, keeping socket: ListeningSocket) throws {
        guard engine.didStageRestore.generation > 0 else { return }
        Log().info("starting again, to restore a backup")
        try ThisProcess.startAgain(keeping: socket.passedDescriptor)
    }

    private static func serve(
        _ engine: Engine, on socket: ListeningSocket, signals: AsyncStream<ThisProcess.Signal>, stopping: Broadcast
    ) async throws {
        let status = try await engine.status()
        Log().info(
            "moviesync \(Product.version) has \(status.movies.counting("movie")) and \(status.feeds.count.counting("feed")), and answers on \(socket.file.path)"
        )
        if status.feeds.isEmpty { Log().info("to add a feed, run: syncctl add imdb") }

        try await withThrowingTaskGroup { group in
            let supervision = Supervision(engine: engine)
            let port = PortServer(engine: engine)
            group.addTask { try await port.run() }
            try await engine.port.wait(for: 0)
            group.addTask {
                try await HTTPServer(socket: socket).run(
                    onListening: Systemd.notifyReady, answer: Router(engine: engine).answer)
            }
            group.addTask { await engine.run() }
            group.addTask { await supervision.reportStatus() }
            group.addTask { await supervision.feedWatchdog() }
            group.addTask { await obey(signals, engine: engine) }
            group.addTask { try await engine.didStageRestore.wait(after: 0) }
            // Only a signal, a restore or a failure ends one of them.
            try await group.next()
            stopping.post()
            group.cancelAll()
            if engine.didStageRestore.generation == 0 { await Systemd.notifyStopping() }
        }
    }

    /// Returns at the signal to stop.
    private static func obey(_ signals: AsyncStream<ThisProcess.Signal>, engine: Engine) async {
        await withDiscardingTaskGroup { group in
            for await signal in signals {
                guard signal == .reload else { break }
                // A failed reload is logged and shown in the status.
                group.addTask { try? await engine.reload() }
            }
            group.cancelAll()
        }
    }
}
