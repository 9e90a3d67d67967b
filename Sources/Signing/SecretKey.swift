import CCrypto

/// A secret that signs messages or admits clients.
package struct SecretKey: Sendable, Equatable {
    private let bytes: [UInt8]

    package init(_ bytes: some Sequence<UInt8>) { self.bytes = Array(bytes) }

    /// HMAC-SHA256; nil if OpenSSL cannot do that.
    package func signature(of message: some Sequence<UInt8>) -> [UInt8]? {
        let message = Array(message)
        var signature = [UInt8](repeating: 0, count: 32)
        let result = HMAC(EVP_sha256(), bytes, Int32(bytes.count), message, message.count, &signature, nil)
        return result == nil ? nil : signature
    }

    /// Signatures are compared, so that the time tells nothing of the secret, not even its length.
    package func matches(_ guess: some Sequence<UInt8>) -> Bool {
        guard let expected = signature(of: bytes), let given = signature(of: guess) else { return false }
        return CRYPTO_memcmp(expected, given, expected.count) == 0
    }
}
