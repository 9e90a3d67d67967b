import CLinux
import Encodings

/// The service manager's protocols. Outside systemd they do nothing.
package enum Systemd {
    package static func notifyReady() { sd_notify(0, "READY=1") }
    package static func notifyStopping() { sd_notify(0, "STOPPING=1") }
    package static func notify(status: String) { sd_notify(0, "STATUS=\(status.printable)") }
    package static func feedWatchdog() { sd_notify(0, "WATCHDOG=1") }

    /// How long the watchdog waits to be fed, if there is one.
    package static var watchdogTimeout: Duration? {
        var microseconds: UInt64 = 0
        return sd_watchdog_enabled(0, &microseconds) > 0 ? .microseconds(microseconds) : nil
    }

    /// The listening socket that socket activation passed in.
    static var passedSocket: Int32? { sd_listen_fds(0) > 0 ? SD_LISTEN_FDS_START : nil }
}
