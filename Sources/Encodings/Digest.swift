import CXXHash

extension Bytes {
    /// The same in every process and release, unlike `Hasher`, so it may be stored.
    package var stableHash: UInt64 { XXH3_64bits(baseAddress, count) }

    /// A hash of these bytes and of whatever gave `earlier`.
    package func stableHash(after earlier: UInt64) -> UInt64 { XXH3_64bits_withSeed(baseAddress, count, earlier) }
}

/// A 128-bit digest of a stream, to tell content that was seen before. It is no defence against forgery.
package final class Digest {
    private let state: OpaquePointer? = XXH3_createState()

    package init() { XXH3_128bits_reset(state) }

    deinit { XXH3_freeState(state) }

    package func update(_ bytes: Bytes) { XXH3_128bits_update(state, bytes.baseAddress, bytes.count) }

    package var text: String {
        let value = XXH3_128bits_digest(state)
        return String(value.high64, radix: 16) + String(value.low64, radix: 16)
    }

    package static func of(_ text: String) -> String {
        let digest = Digest()
        text.withBytes(digest.update)
        return digest.text
    }
}
