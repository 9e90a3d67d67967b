import Encodings
import LinuxSystem
import Testing

@testable import TestSupport

@Suite struct OpenAPITests {
    /// Strict: a member that the schema does not name is a mismatch too.
    private func fits(_ value: JSON, _ schema: JSON, in document: JSON) -> Bool {
        if let name = schema["$ref"].string {
            return fits(
                value, document["components"]["schemas"][name.fileName].nonNull ?? ["type": "missing"], in: document)
        }
        if schema["oneOf"] != .null { return schema["oneOf"].elements.count { fits(value, $0, in: document) } == 1 }
        switch (schema["type"].string, value) {
        case ("object", .object(let members)):
            return schema["required"].strings.allSatisfy(members.map(\.key).contains)
                && members.allSatisfy { member in
                    schema["properties"] == .null
                        || schema["properties"][member.key].nonNull.map { fits(member.value, $0, in: document) }
                            ?? false
                }
        case ("array", .array(let elements)): return elements.allSatisfy { fits($0, schema["items"], in: document) }
        case ("string", .string): return schema["enum"] == .null || schema["enum"].elements.contains(value)
        case (nil, _), ("null", .null), ("boolean", .boolean), ("integer", .integer), ("number", .number),
            ("number", .integer):
            return true
        default: return false
        }
    }

    @Test func everyRouteAnswersAsItIsDescribed() throws {
        let imdb =
            "[feed imdb]\npreset = imdb\nurl = imdb\nparts = all\nkinds = all\n[query all]\n[notify hook]\nurl = ${secret:none}\n"
        let daemon = try TestDaemon(
            imdb
                + "[feed old]\nurl = old.csv\n[feed bad]\nurl = bad"
        )
        try IMDbFiles.write(to: daemon.folder)
        try daemon.folder.write("old.csv", "title,tmdb_id,year\nOld,5,soon")
        try daemon.folder.write("bad", "imdb_id\ntt1")
        try daemon.sync()
        try daemon.folder.write("bad", "[{")
        try daemon.sync("bad")
        try daemon.configure(imdb + "[feed bad]\nurl = bad")
        let document = try #require(JSON(parsing: daemon.curl("/v1/openapi.json").body))
        let calls = [
            "post /v1/reload", "get /v1/status", "get /v1/runs", "get /v1/feeds/{name}/problems old", "get /metrics",
            "get /v1/port",
            "get /v1/openapi.json",
            "get /v1/movies?limit=2", "get /v1/movies?format=stevenlu", "get /v1/search?q=pier",
            "get /v1/movies/{id} tt1", "get /v1/movies/{id} tt10000000",
            "get /v1/movies/{id} tt404", "post /v1/sql", "post /v1/match", "get /v1/feeds/{name}/unmatched old",
            "get /v1/people?q=two", "get /v1/people/{id} nm0000002", "get /v1/movies?count",
            "get /v1/stats?by=year,genre,director,my_rating",
            "get /v1/movies/{id} tt1000000", "get /v1/queries", "get /v1/queries/{name}?format=sonarr all",
            "post /v1/notify/{name}/test hook", "get /v1/events", "get /v1/watch", "get /v1/changes",
            "get /v1/changes?since=now", "get /v1/movies?id=tt1&id=tt404",
            "post /v1/feeds/{name}/sync?wait=true imdb",
            "post /v1/feeds/{name}/sync imdb", "post /v1/feeds/{name}/pause imdb", "post /v1/feeds/{name}/resume imdb",
            "delete /v1/feeds/{name} old", "get /v1/backup", "get /v1/profiles", "post /v1/profiles/{name}/key me",
            "delete /v1/profiles/{name}/key me", "post /v1/profiles/{name}/viewings me",
            "delete /v1/profiles/{name}/viewings/{id} me \(try daemon.json("log", "tt1")["id"].text)",
            "put /v1/profiles/{name}/ratings/{id} me tt1", "delete /v1/profiles/{name}/ratings/{id} me tt1",
            "put /v1/profiles/{name}/wanted/{id} me tt1", "delete /v1/profiles/{name}/wanted/{id} me tt1",
        ]
        var described = Set(
            document["paths"].members.flatMap { path in path.value.members.map { "\($0.key) \(path.key)" } })
        let manual = try contents(of: "\(Folder.repository)/docs/api.md").text
        for words in calls.map({ $0.split(separator: " ").map(String.init) }) {
            let (method, path) = (words[0], String(words[1].prefix { $0 != "?" }))
            let target = words[1].replacing("{name}", with: words.dropFirst(2).first ?? "").replacing(
                "{id}", with: words.last ?? "")
            described.remove("\(method) \(path)")
            #expect(manual.contains("`\(method.uppercased()) \(path)`"))
            let bodies = [
                "Statement": #"{"sql":"SELECT ?, 1","parameters":["a"]}"#, "Viewing": #"{"movie":"tt1"}"#,
                "Rating": #"{"rating":7}"#,
                "MatchRequest": #"{"inputs":["North.Pier.2003.mkv",{"title":"Nowhere","year":1}]}"#,
            ]
            let taken = document["paths"][path][method]["requestBody"]["content"]["application/json"]["schema"]["$ref"]
                .string
            let options = ["-X", method.uppercased(), "-i"] + (taken.map { ["-d", bodies[$0.fileName] ?? ""] } ?? [])
            let answer = try Child(
                ["curl", "-sN", "--unix-socket", daemon.socket, "http://localhost\(target)"] + options)
            let head = try answer.output.read(through: "\r\n\r\n")
            #expect(head.hasPrefix(words.last == "tt404" ? "HTTP/1.1 404" : "HTTP/1.1 200"), "\(target)")
            let content = try #require(
                document["paths"][path][method]["responses"][words.last == "tt404" ? "default" : "200"]["content"]
                    .members.first)
            #expect(head.contains("Content-Type: \(content.key)"))
            guard content.key.contains("json") else { continue }
            let body = try answer.output.nextJSON()
            #expect(fits(body, content.value["schema"], in: document), "\(target): \(body.text)")
        }
        let names = document["paths"].members.flatMap { $0.value.members.compactMap { $0.value["operationId"].string } }
        #expect(names.contains("getMoviesById") && names.distinct() == names)
        // It ends the daemon, so the tests of restoring make that call.
        #expect(described == ["post /v1/restore"])
    }
}
