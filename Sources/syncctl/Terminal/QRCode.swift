import CQREncode

/// A text as a QR code, for a phone to read off a terminal.
struct QRCode {
    /// In modules. Readers need it to find the code.
    private static var margin: Int { 4 }

    private let width: Int
    private let isDark: [Bool]

    init?(_ text: String) {
        guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else { return nil }
        defer { QRcode_free(code) }
        width = Int(code.pointee.width)
        isDark = UnsafeBufferPointer(start: code.pointee.data, count: width * width).map { $0 & 1 == 1 }
    }

    /// Each has two rows, and is black on white whatever the terminal's colours.
    var lines: [String] {
        let span = -Self.margin..<width + Self.margin
        return stride(from: span.lowerBound, to: span.upperBound, by: 2).map { row in
            let cells = span.map { [" ", "▄", "▀", "█"][module(row, $0) * 2 + module(row + 1, $0)] }
            return "\u{1B}[30;107m\(cells.joined())\u{1B}[0m"
        }
    }

    private func module(_ row: Int, _ column: Int) -> Int {
        (0..<width).contains(row) && (0..<width).contains(column) && isDark[row * width + column] ? 1 : 0
    }
}
