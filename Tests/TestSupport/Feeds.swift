import Configuration
import Encodings
import FeedReading

/// A JSON list of "Film N" for each number.
func films(_ numbers: some Sequence<Int>, edition: Int = 0) -> String {
    numbers.map {
        ["imdb_id": "tt\($0.padded(to: 7))", "title": "Film \($0.padded(to: 5))", "year": 1950 + ($0 + edition) % 70]
            as JSON
    }.json.text
}

func settings(_ keys: String = "") throws -> FeedSettings {
    let sections = try Section.parse(Array("[feed test]\nurl = /feed\n\(keys)".utf8), file: "/test.conf")
    return try Configuration(path: "/test.conf", sections: sections).feeds[0]
}

func preview(_ bytes: some Sequence<UInt8>, _ keys: String = "") throws -> Preview {
    let folder = try Folder()
    let file = FeedFile(path: try folder.write("feed", bytes), name: "feed")
    return try withExtendedLifetime(folder) {
        try Preview(
            FeedContents(lists: [file], context: ReadContext(settings: settings(keys), scratchFolder: folder.path)),
            limit: .max)
    }
}

func preview(_ text: String, _ keys: String = "") throws -> Preview { try preview(text.utf8, keys) }

extension Preview {
    /// These fields of each movie, parted by bars, with semicolons between the movies.
    func rows(_ fields: String...) -> String {
        movies.map { movie in
            fields.map { field in
                let value = movie.json[field]
                return value.string
                    ?? (value == .null ? "-" : value.number == nil ? value.strings.joined(separator: ",") : value.text)
            }.joined(separator: "|")
        }.joined(separator: "; ")
    }

    func problem(about field: String?) -> String {
        problems.filter { $0.field == field }.map(\.message).joined(separator: " ")
    }
}

/// A small set of IMDb's files, with a bar for each tab.
enum IMDbFiles {
    static let all: [String: String] = [
        "title.basics": """
        tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear|runtimeMinutes|genres
        tt0000001|movie|North Pier|Nordmole|0|2003|\\N|95|Drama,Romance
        tt0000002|movie|Salt Road|Salt Road|0|2014|\\N|\\N|\\N
        tt1000000|tvSeries|Harbour|Harbour|0|2020|2022|\\N|Drama
        tt10000000|tvEpisode|Low Tide|Low Tide|0|2020|\\N|42|Drama
        tt1000001|movie|After Dark|After Dark|1|1999|\\N|80|Adult
        """,
        "title.ratings":
            "tconst|averageRating|numVotes\ntt0000001|7.5|1200\ntt0000002|6.0|40\ntt0000009|5.0|5\ntt1000001|4.0|500",
        "title.principals": """
        tconst|ordering|nconst|category|job|characters
        tt0000001|10|nm0000003|composer|\\N|\\N
        tt0000001|1|nm0000001|actress|\\N|["Ida","Ida's \\"Twin\\""]
        tt0000001|2|nm0000099|actor|\\N|["Nobody"]
        tt0000001|3|nm0000002|director|\\N|\\N
        tt0000002|1|nm0000004|actor|\\N|["Carter"]
        """,
        "title.crew": "tconst|directors|writers\ntt0000001|nm0000002|nm0000002\ntt0000002|\\N|\\N",
        "title.akas":
            "titleId|ordering|title|region|language|types\ntt0000001|1|La Jetée Nord|FR|fr|\\N\ntt0000002|1|Salzweg|DE|\\N|\\N",
        "title.episode": "tconst|parentTconst|seasonNumber|episodeNumber\ntt10000000|tt1000000|1|2",
        "name.basics": """
        nconst|primaryName|birthYear|deathYear
        nm0000001|Actress One|1970|\\N
        nm0000002|Director Two|1940|2010
        nm0000003|Composer Three|\\N|\\N
        nm0000004|Actor Four|\\N|\\N
        """,
    ]

    static func write(to folder: Folder, editing edit: (_ name: String, _ text: String) -> String = { $1 }) throws {
        for (name, text) in all {
            try folder.write("imdb/\(name).tsv", edit(name, text).replacing("|", with: "\t") + "\n")
        }
    }
}
