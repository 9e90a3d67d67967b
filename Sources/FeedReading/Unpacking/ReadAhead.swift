import Encodings
import LinuxSystem

/// Pulls a source on a thread of its own, a few blocks ahead, so that unpacking and parsing each have a core.
final class ReadAhead: ByteSource {
    /// Sendable because only the thread that took it from a queue touches it.
    private final class Block: @unchecked Sendable {
        let storage: WritableBytes = .allocate(capacity: InputWindow.usualCapacity)
        /// Of no bytes at the end of the stream.
        var content: Result<Bytes, any Error> = .success(.empty)

        deinit { storage.deallocate() }

        var isLast: Bool { if case .success(let bytes) = content { bytes.isEmpty } else { true } }
    }

    private let empty: BlockingQueue<Block> = BlockingQueue()
    private let filled: BlockingQueue<Block> = BlockingQueue()
    private var current: Block?
    private var offset: Int = 0

    /// Nothing else may use `source` from now on.
    init(_ source: any ByteSource) {
        for _ in 0..<4 { empty.add(Block()) }
        nonisolated(unsafe) let source = source
        Thread.start(name: "unpacker") { [empty, filled] in
            while let block = empty.take() {
                block.content = Result { Bytes(block.storage).slice(0, try source.read(into: block.storage)) }
                let isLast = block.isLast
                filled.add(block)
                if isLast { return }
            }
        }
    }

    deinit { empty.finish() }

    func read(into buffer: WritableBytes) throws -> Int {
        guard let block = current ?? filled.take() else { return 0 }
        current = block
        let rest = try block.content.get().slice(from: offset)
        let count = buffer.initialize(fromContentsOf: rest.prefix(buffer.count))
        offset += count
        if count == rest.count, !block.isLast {
            current = nil
            offset = 0
            empty.add(block)
        }
        return count
    }
}
