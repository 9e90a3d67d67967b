import CISAL
import Encodings
import MovieModel

/// Inflates every member of a gzip file with ISA-L, and checks each one's length and CRC.
final class GzipSource: ByteSource {
    private let input: InputWindow
    private let state: UnsafeMutablePointer<inflate_state> = .allocate(capacity: 1)
    private var isBetweenMembers: Bool = true

    init(_ source: any ByteSource) {
        input = InputWindow(source)
    }

    deinit { state.deallocate() }

    func read(into buffer: WritableBytes) throws -> Int {
        while true {
            if isBetweenMembers, try !startMember() { return 0 }
            if input.bytes.isEmpty { _ = try input.extend() }
            let compressed = input.bytes
            state.pointee.next_in = UnsafeMutablePointer(mutating: compressed.baseAddress)
            state.pointee.avail_in = UInt32(compressed.count)
            state.pointee.next_out = buffer.baseAddress
            state.pointee.avail_out = UInt32(buffer.count)
            let status = isal_inflate(state)
            guard status == ISAL_DECOMP_OK else {
                throw Failure.corrupt(status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "bad gzip data")
            }
            input.consume(compressed.count - Int(state.pointee.avail_in))
            isBetweenMembers = state.pointee.block_state == ISAL_BLOCK_FINISH
            let produced = buffer.count - Int(state.pointee.avail_out)
            if produced > 0 { return produced }
            if compressed.isEmpty, !isBetweenMembers { throw Failure.corrupt("the gzip data ends early") }
        }
    }

    private func startMember() throws -> Bool {
        // Some writers pad the file with zeros.
        while try input.peek(1).first == 0 { input.consume(1) }
        // ISA-L wants a member's whole header in one piece.
        guard try !input.peek(4096).isEmpty else { return false }
        isal_inflate_init(state)
        state.pointee.crc_flag = UInt32(ISAL_GZIP)
        isBetweenMembers = false
        return true
    }
}
