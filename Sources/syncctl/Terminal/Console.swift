import Encodings
import Glibc
import LinuxSystem
import MovieModel
import Synchronization

/// Data goes to standard output and messages to standard error.
enum Console {
    private static let pending: Mutex<[UInt8]> = Mutex([])

    /// Nil unless standard output is a terminal.
    static var size: (columns: Int, rows: Int)? { ThisProcess.terminalSize(of: STDOUT_FILENO) }

    static func print(_ line: String, terminator: String = "\n") {
        write(line.utf8)
        write(terminator.utf8)
    }

    static func write(_ bytes: some Sequence<UInt8>) {
        let isFull = pending.withLock { pending in
            pending += bytes
            return pending.count >= 64 << 10
        }
        if isFull { flush() }
    }

    static func flush() {
        let bytes = pending.withLock { exchange(&$0, with: []) }
        guard !bytes.withUnsafeBufferPointer({ File.write($0, to: STDOUT_FILENO) }) else { return }
        // Whoever closed the pipe has all that they wanted.
        guard errno != EPIPE else { exit(0) }
        report(.system("cannot write the output"), asJSON: false)
        exit(1)
    }

    static func note(_ message: String, terminator: String = "\n") {
        flush()
        _ = (message + terminator).withBytes { File.write($0, to: STDERR_FILENO) }
    }

    static func report(_ failure: Failure, asJSON: Bool) {
        let hints = failure.hint?.split(separator: "\n").map { String($0).printable } ?? []
        note(asJSON ? failure.json.text : (["syncctl: \(failure.message.printable)"] + hints).joined(separator: "\n"))
    }
}

enum Style: Int {
    case bold = 1
    case dim = 2
    case red = 31
    case green = 32
    case yellow = 33
    case cyan = 36

    fileprivate static let isOn: Bool =
        Console.size != nil && environment("NO_COLOR") == nil && environment("TERM") != "dumb"
}

extension String {
    func styled(_ style: Style?) -> String {
        guard let style, Style.isOn, !isEmpty else { return self }
        return "\u{1B}[\(style.rawValue)m\(self)\u{1B}[0m"
    }

    /// At most `width` columns, with an ellipsis where it was cut.
    func cut(to width: Int) -> String {
        guard displayWidth > width else { return self }
        var used = 1
        let kept = prefix { character in
            used += String(character).displayWidth
            return used <= width
        }
        return kept + "…"
    }
}

/// Lines of a terminal that are drawn again in place.
struct LiveRegion {
    private let descriptor: Int32
    private var height: Int = 0

    init(on descriptor: Int32) { self.descriptor = descriptor }

    /// Elsewhere than on a terminal, the lines just follow the last ones.
    mutating func draw(_ lines: [String]) {
        Console.flush()
        var text = lines.map { "\($0)\n" }.joined() + "\n"
        if let size = ThisProcess.terminalSize(of: descriptor) {
            let room = max(2, size.rows - 1)
            let shown =
                lines.count <= room ? lines : lines.prefix(room - 1) + ["… and \(lines.count - room + 1) more lines"]
            // Wrapping is off meanwhile, so that a line is one row whatever its width.
            text =
                (height > 0 ? "\u{1B}[\(height)F" : "") + "\u{1B}[J\u{1B}[?7l" + shown.map { "\($0)\n" }.joined()
                + "\u{1B}[?7h"
            height = shown.count
        }
        guard text.withBytes({ File.write($0, to: descriptor) }) else { exit(0) }
    }
}
