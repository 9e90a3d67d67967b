import FoundationEssentials

// For the small notes that the daemon writes for itself. Equal values give equal text.
extension Encodable {
    package var storedText: String {
        get throws {
            let encoder = JSONEncoder()
            encoder.outputFormatting = .sortedKeys
            encoder.dateEncodingStrategy = .iso8601
            return String(decoding: try encoder.encode(self), as: UTF8.self)
        }
    }
}

extension Decodable {
    /// Nil if the text is damaged, or of another shape.
    package init?(storedText text: some Sequence<UInt8>) {
        let decoder = JSONDecoder()
        decoder.dateDecodingStrategy = .iso8601
        guard let value = try? decoder.decode(Self.self, from: Data(text)) else { return nil }
        self = value
    }
}
