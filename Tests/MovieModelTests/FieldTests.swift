import Encodings
import MovieModel
import Testing

@testable import TestSupport

@Suite struct FieldTests {
    /// Programs count the columns, so this list only ever grows at its end.
    @Test func theColumnsOfCSVKeepTheirPlaces() {
        let released = """
            id,imdb_id,tmdb_id,wikidata_id,kind,title,original_title,year,release_date,runtime_minutes,genres,cast,\
            directors,overview,poster_url,rating,votes,popularity,adult,extra,feeds,certification,my_rating,\
            last_watched,position,season,episode_number,original_language,countries,digital_date,collection,services
            """
        #expect(Field.all(.inCSV).map(\.name).joined(separator: ",").hasPrefix(released))
    }

    @Test(arguments: Field.all(.inDetailTable).filter { $0.uses.contains(.mapped) })
    func aDetailIsStoredUpdatedMergedAndDropped(field: Field) async throws {
        let samples: [Field.Form: [String]] = [
            .id: ["7", "8"], .number: ["7", "8"], .wikidataID: ["Q7", "Q8"], .day: ["2003-01-07", "2003-01-08"],
            .text: ["http://a/7", "http://a/8"], .names: ["Seven7", "Eight8"],
        ]
        let values = try #require(samples[field.form])
        try await TestEngine.run(TestEngine.feeds("a\nfield.\(field.name) = value\nmax-removal = 100%", "b")) { test in
            func shown() async throws -> String { try await test.list()[0][field].text }
            for isMerged in [false, true] {
                if isMerged { try await test.sync("b", "imdb_id,title\ntt1,Pier") }
                for value in values {
                    try await test.sync("a", "imdb_id,title,value\ntt1,Pier,\(value)")
                    #expect(try await shown().contains(value))
                }
                try await test.sync("a", "imdb_id,title,value\ntt1,Pier,")
                #expect(try await shown() == Movie(id: 1, facts: Facts())[field].text)
            }
        }
    }
}
