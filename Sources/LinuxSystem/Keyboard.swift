import Glibc

/// What is typed on a terminal.
package enum Keyboard {
    // A signal's handler can take no lock. This is written once, before anything that reads it is installed.
    // It is on the heap because Swift lays out a static `termios` without its padding, which `tcgetattr` then overruns.
    private nonisolated(unsafe) static let usualSettings: UnsafeMutablePointer<termios> = .allocate(capacity: 1)

    /// Ends the program when the key is pressed. It does nothing unless the program has a terminal to itself.
    package static func exit(onKey key: Unicode.Scalar) {
        guard isatty(STDOUT_FILENO) == 1, turnOff(ICANON | ECHO) else { return }
        Thread.start(name: "keyboard") {
            var byte: UInt8 = 0
            while read(STDIN_FILENO, &byte, 1) == 1 {
                if Unicode.Scalar(byte) == key { Glibc.exit(0) }
            }
        }
    }

    /// A line of standard input. On a terminal it calls `prompt`, and what is typed does not show.
    package static func readHiddenLine(prompt: () -> Void) -> String? {
        guard turnOff(ECHO) else { return readLine() }
        defer { restore() }
        prompt()
        return readLine()
    }

    /// Until the program ends, however it does. Returns false if it is not a terminal's foreground program.
    private static func turnOff(_ modes: Int32) -> Bool {
        guard tcgetpgrp(STDIN_FILENO) == getpgrp(), tcgetattr(STDIN_FILENO, usualSettings) == 0 else { return false }
        atexit { Keyboard.restore() }
        for number in [SIGINT, SIGTERM, SIGHUP] {
            signal(number) { number in
                Keyboard.restore()
                signal(number, SIG_DFL)
                raise(number)
            }
        }
        var settings = usualSettings.pointee
        settings.c_lflag = settings.c_lflag & ~tcflag_t(modes) | tcflag_t(ECHONL)
        return tcsetattr(STDIN_FILENO, TCSANOW, &settings) == 0
    }

    private static func restore() { tcsetattr(STDIN_FILENO, TCSANOW, usualSettings) }
}
