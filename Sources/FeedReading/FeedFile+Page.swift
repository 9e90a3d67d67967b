import Configuration
import Encodings

/// What has to be known of a page before the next one can be asked for.
extension FeedFile {
    /// What a JSON object says beside its records: the whole numbers at its top, and where the records are.
    package func envelope(_ settings: FeedSettings) throws -> (numbers: [String: Int], recordsPath: [String])? {
        let window = try open(settings)
        guard try window.peek(1024).trimmed.first == UInt8(ascii: "{"),
            case .json(let layout) = try FileLayout(window, settings: settings), case .array(let path) = layout.shape
        else { return nil }
        return (layout.topNumbers, path)
    }

    package func recordCount(_ settings: FeedSettings, upTo limit: Int) throws -> Int {
        let reader = try FileLayout(open(settings), settings: settings).reader(for: open(settings))
        let record = Record()
        var count = 0
        while count < limit, try reader.next(into: record) { count += 1 }
        return count
    }
}
