import CLinux
import Encodings
import Glibc

/// Turns text of another character set into UTF-8, with iconv.
package final class CharacterConverter {
    private let handle: iconv_t

    package init?(from encoding: String) {
        // On the web these are names of Windows-1252, which has letters where Latin-1 has unused controls.
        let name = ["iso-8859-1", "latin1", "latin-1"].contains(encoding.lowercased()) ? "windows-1252" : encoding
        guard let handle = iconv_open("UTF-8", name), Int(bitPattern: handle) != -1 else { return nil }
        self.handle = handle
    }

    deinit { iconv_close(handle) }

    /// Converts what fits, and stops before a character that is invalid or cut off.
    package func convert(_ input: Bytes, into output: UnsafeMutableBufferPointer<UInt8>) -> (read: Int, written: Int) {
        var source = UnsafeMutableRawPointer(mutating: input.baseAddress)?.assumingMemoryBound(to: CChar.self)
        var target = UnsafeMutableRawPointer(output.baseAddress)?.assumingMemoryBound(to: CChar.self)
        var unread = input.count
        var room = output.count
        iconv(handle, &source, &unread, &target, &room)
        return (input.count - unread, output.count - room)
    }

    /// At the end of the text, writes the letter that it may have held back for an accent to follow.
    package func finish(into output: UnsafeMutableBufferPointer<UInt8>) -> Int {
        convert(Bytes(start: nil, count: 0), into: output).written
    }

    /// Nil if the byte is no character by itself.
    package func scalar(for byte: UInt8) -> Unicode.Scalar? {
        let text = String(unsafeUninitializedCapacity: 8) { output in
            [byte].withUnsafeBufferPointer { convert($0, into: output).written }
        }
        return text.unicodeScalars.first
    }
}
