import Encodings
import FoundationEssentials
import MovieModel

/// A movie's place in an order, so that the next page starts there however the catalogue has changed.
struct Cursor {
    let sort: MovieQuery.Sort
    let value: JSON
    let id: Int

    var text: String {
        String(
            Data(([sort.rawValue.json, value, id.json].json.text).utf8).base64EncodedString().map(Self.urlSafe).filter {
                $0 != "="
            })
    }

    private static func urlSafe(_ character: Character) -> Character {
        ["+": "-", "/": "_", "-": "+", "_": "/"][character] ?? character
    }
}

extension Cursor {
    init(_ text: String, sort: MovieQuery.Sort) throws {
        let padded = String(text.map(Self.urlSafe)) + String(repeating: "=", count: (4 - text.count % 4) % 4)
        guard let json = Data(base64Encoded: padded).flatMap({ JSON(parsing: Array($0)) }),
            json[0].string == sort.rawValue,
            let id = json[2].integer
        else { throw Failure.badCursor }
        self.init(sort: sort, value: json[1], id: id)
    }
}

extension Failure {
    static let badCursor: Failure = Failure(
        .usage, "the cursor is not one that this query gave",
        hint: "Pass next back as cursor, with the same parameters.")
}
