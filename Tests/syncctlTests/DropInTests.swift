import Encodings
import Glibc
import LinuxSystem
import Testing

@testable import TestSupport

@Suite struct DropInTests {
    @Test func setEditsSomeKeysAndLeavesTheRest() throws {
        let daemon = try TestDaemon("[feed other]\nurl = films.csv")
        let file = try daemon.folder.write(
            "conf.d/mine.conf",
            "[feed mine]\n# Mine.\nurl = ../films.csv\nmin-votes = 5\nheader = A: 1\nheader = B: 2\n")
        try daemon.folder.write("films.csv", "imdb_id,my rating\ntt1,7")
        try daemon("reload")
        #expect(
            try daemon("set", "mine", "profile=anna", "min-votes=", "header=a: 3", #"field.overview="""#).status == 0)
        let edited =
            "[feed mine]\n# Mine.\nurl = ../films.csv\nheader = B: 2\nprofile = anna\nheader = a: 3\nfield.overview = \n"
        #expect(try contents(of: file).text == edited)
        try daemon.sync("mine")
        #expect(try daemon.json("show", "tt1", "--profile", "anna")["my_rating"].number == 7)

        let slips = [
            (["mine", "intervall=1d"], 2), (["mine", "url="], 2), (["mine", "weekly"], 2), (["min", "at="], 4),
            (["other", "at="], 1),
        ]
        for (words, status) in slips {
            #expect(try daemon.spawn(["set"] + words).finish().status == status, "\(words)")
        }
        #expect(try contents(of: file).text == edited && daemon.status.isHealthy)
    }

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

    @Test func aFailedAddDeletesOnlyWhatItMade() throws {
        let daemon = try TestDaemon()
        let mine = try daemon.folder.write("conf.d/mine.files/list.csv", "title,year\nPier,2003")
        try daemon.folder.write("conf.d/broken.conf", "nonsense")
        #expect(try daemon("add", "mine", mine).status == 1)
        #expect(try FileSystem.names(in: daemon.folder["conf.d"]) == ["broken.conf", "mine.files"])
        #expect(FileSystem.exists(mine))
    }

    @Test func removeDeletesOnlyTheCopiesThatNoOtherFeedReads() throws {
        let daemon = try TestDaemon()
        let shared = try daemon.folder.write("conf.d/first.files/list.csv", "title,year\nPier,2003")
        let own = try daemon.folder.write("conf.d/second.files/list.csv", "title,year\nTide,2010")
        let notes = try daemon.folder.write("conf.d/third.files/notes.txt", "Mine")
        for (feed, file) in [("first", shared), ("second", own), ("third", shared), ("fourth", shared)] {
            try daemon("add", feed, file)
        }
        for feed in ["first", "second", "third"] { #expect(try daemon("remove", feed).status == 0) }
        #expect(FileSystem.exists(shared) && FileSystem.exists(notes) && !FileSystem.exists(own.parentFolder))
        #expect(try daemon.sync("fourth").counts.added == 1)
    }
}
