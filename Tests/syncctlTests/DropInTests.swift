import Encodings
import Glibc
import LinuxSystem
import Testing

@testable import TestSupport

@Suite struct DropInTests {
    @Test func commandsThatRunAtOnceLoseNothing() throws {
        let daemon = try TestDaemon(feed: "films.csv", "match = best\nkey = code")
        try daemon.folder.write("films.csv", "code,title\n" + (1...12).map { "k\($0),Film \($0)\n" }.joined())
        try daemon.sync()
        let commands = try (1...12).map { try daemon.spawn(["link", "films", "k\($0)", "none"]) }
        #expect(try commands.allSatisfy { try $0.finish().status == 0 })
        #expect(try contents(of: daemon.folder["conf.d/films.links"]).text.split(separator: "\n").count == 12)

        let rivals = try (1...6).map {
            try daemon.spawn(["add", "one", daemon.folder["films.csv"], "--set", "priority=\($0)"])
        }
        #expect(try rivals.count { try $0.finish().status == 0 } == 1)
    }
}
