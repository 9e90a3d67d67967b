import CLinux
import Encodings

/// The service manager's protocols. Outside systemd they do nothing.
package enum Systemd {
    /// A notification blocks while the manager's queue is full, which must hold up neither queries nor a stop.
    private static let thread: BlockingThread = BlockingThread(name: "notify")

    package static func notifyReady() async { await send("READY=1") }
    package static func notifyStopping() async { await send("STOPPING=1") }
    package static func notify(status: String) async { await send("STATUS=\(status.printable)") }
    package static func feedWatchdog() async { await send("WATCHDOG=1") }

    /// Asks for more time to become ready. It blocks, which holds up nothing while the daemon is not yet serving.
    package static func extendStart(by time: Duration, status: String) {
        sd_notify(0, "STATUS=\(status.printable)\nEXTEND_TIMEOUT_USEC=\(Int(time / .microseconds(1)))")
    }

    private static func send(_ message: String) async { _ = await thread.run { sd_notify(0, message) } }

    /// How long the watchdog waits to be fed, if there is one.
    package static var watchdogTimeout: Duration? {
        var microseconds: UInt64 = 0
        return sd_watchdog_enabled(0, &microseconds) > 0 ? .microseconds(microseconds) : nil
    }

    /// The listening socket that socket activation passed in.
    static var passedSocket: Int32? { sd_listen_fds(0) > 0 ? SD_LISTEN_FDS_START : nil }
}
