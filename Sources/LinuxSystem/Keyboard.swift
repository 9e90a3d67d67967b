import Glibc

/// Single keys from a terminal.
package enum Keyboard {
    // A signal's handler can take no lock. This is written once, before anything that reads it is installed.
    private nonisolated(unsafe) static var usualSettings: termios = termios()

    /// Ends the program when the key is pressed. It does nothing unless the program has a terminal to itself.
    package static func exit(onKey key: Unicode.Scalar) {
        let isInForeground = isatty(STDOUT_FILENO) == 1 && tcgetpgrp(STDIN_FILENO) == getpgrp()
        guard isInForeground, tcgetattr(STDIN_FILENO, &usualSettings) == 0 else { return }
        atexit { Keyboard.restore() }
        for number in [SIGINT, SIGTERM, SIGHUP] {
            signal(number) { number in
                Keyboard.restore()
                signal(number, SIG_DFL)
                raise(number)
            }
        }
        var settings = usualSettings
        settings.c_lflag &= ~tcflag_t(ICANON | ECHO)
        tcsetattr(STDIN_FILENO, TCSANOW, &settings)
        Thread.start(name: "keyboard") {
            var byte: UInt8 = 0
            while read(STDIN_FILENO, &byte, 1) == 1 {
                if Unicode.Scalar(byte) == key { Glibc.exit(0) }
            }
        }
    }

    private static func restore() { tcsetattr(STDIN_FILENO, TCSANOW, &usualSettings) }
}
