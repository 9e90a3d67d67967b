import Encodings
import FoundationEssentials
import MovieModel

/// The JSON of a write. A member that is not known is refused, since a mistyped one would be lost.
struct WriteBody {
    private let json: JSON

    init(_ bytes: [UInt8], keys: [String]) throws {
        let hint = "Send an object with \(keys.joined(separator: ", "))."
        guard case .object(let members)? = JSON(parsing: bytes) else {
            throw Failure(.usage, "the body is not a JSON object", hint: hint)
        }
        if let unknown = members.first(where: { !keys.contains($0.key) })?.key {
            throw Failure(
                .usage, "the body cannot have \(unknown.quoted())", hint: unknown.suggestion(from: keys) ?? hint)
        }
        json = .object(members)
    }

    var movie: String {
        get throws {
            guard let name = json["movie"].string ?? json["movie"].integer.map(String.init) else {
                throw Failure(.usage, "the body names no movie", hint: #"Send {"movie": "tt0113277"}."#)
            }
            return name
        }
    }

    var rating: Double? {
        get throws {
            guard let value = json["rating"].nonNull else { return nil }
            guard let rating = value.number, (0...10).contains(rating) else {
                throw Failure(
                    .usage, "the rating cannot be \((value.string ?? value.text).quoted())",
                    hint: "Give a number from 0 to 10.")
            }
            return rating
        }
    }

    /// Nil for one that is not known.
    func day(today: String) throws -> String? {
        guard let value = json["day"].nonNull else { return today }
        let text = value.string ?? value.text
        switch text {
        case "unknown": return nil
        case "today": return today
        case "yesterday": return Self.day(today, plus: -1)
        // A phone can be a day ahead of its server.
        case _ where Self.day(text, plus: 0) == text && text >= "1888" && text <= (Self.day(today, plus: 1) ?? today):
            return text
        default:
            throw Failure(
                .usage, "the day of viewing cannot be \(text.quoted())",
                hint: "Give a day that has come, such as \(today), or yesterday, or unknown.")
        }
    }

    private static func day(_ day: String, plus days: Double) -> String? {
        guard day.utf8.count == 10, let noon = try? Date("\(day)T12:00:00Z", strategy: .iso8601) else { return nil }
        return String((noon + days * 86400).formatted(.iso8601).prefix(10))
    }
}
