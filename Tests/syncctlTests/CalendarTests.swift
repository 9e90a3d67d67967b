import Encodings
import Testing

@testable import TestSupport

@Suite struct CalendarTests {
    @Test func aTitleStaysTextInACalendar() throws {
        let daemon = try TestDaemon(feed: "films.json")
        let films: [JSON] = [
            [
                "imdb_id": "tt1", "title": #"Pier; a\b, "c""#, "release_date": "2024-02-29",
                "overview": "One\nEND:VEVENT\n" + String(repeating: "é", count: 90),
            ],
            ["title": "Tide", "year": 2025, "release_date": "2025-01-01"], ["title": "Reef", "year": 2025],
        ]
        try daemon.folder.write("films.json", films.json.text)
        try daemon.sync()
        let text = try daemon("list", "--format", "ics", "--sort", "released").output
        #expect(text.split(separator: "\r\n").allSatisfy { $0.utf8.count <= 75 })
        let lines = text.replacing("\r\n ", with: "").split(separator: "\r\n")
        #expect(
            lines.first == "BEGIN:VCALENDAR" && lines.last == "END:VCALENDAR" && lines.count { $0 == "END:VEVENT" } == 2
        )
        #expect(
            lines.filter { $0.hasPrefix("DTSTART") } == ["DTSTART;VALUE=DATE:20250101", "DTSTART;VALUE=DATE:20240229"])
        #expect(
            lines.contains(#"SUMMARY:Pier\; a\\b\, "c""#)
                && lines.contains { $0.hasSuffix(String(repeating: "é", count: 90)) })
    }

    @Test func withoutAnyDatesThereIsNoEmptyCalendar() throws {
        let daemon = try TestDaemon(feed: "films.csv")
        try daemon.folder.write("films.csv", "title,year\nPier,1999")
        try daemon.sync()
        let answer = try daemon.curl("/v1/movies?format=ics")
        #expect(answer.status == 503 && answer.body.contains("no feed has release dates"))
    }
}
