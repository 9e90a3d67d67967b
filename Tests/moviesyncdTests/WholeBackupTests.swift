import Encodings
import Glibc
import LinuxSystem
import MovieModel
import Testing

@testable import TestSupport

@Suite struct WholeBackupTests {
    private func home() throws -> TestDaemon {
        let daemon = try TestDaemon("[daemon]\nlisten = 127.0.0.1:0\n[feed site]\nurl = site.csv")
        try daemon.folder.write("site.csv", "imdb_id,title\ntt1,Pier\ntt2,Tide")
        try daemon.folder.write("secrets/tmdb", "sesame")
        try daemon.folder.write("unrelated.txt", "not ours")
        try daemon(
            "add", "hers", daemon.folder.write("conf.d/hers.files/Łódź.csv", "imdb_id,rating\ntt2,6"), "--profile",
            "anna")
        try daemon("save", "wishes", "--wanted")
        try daemon.sync()
        try daemon("log", "tt1", "--rating", "9")
        try daemon("want", "tt2")
        return daemon
    }

    private func picture(of daemon: TestDaemon) throws -> [String] {
        try [["list"], ["list", "--profile", "anna"], ["list", "--query", "wishes"]].map {
            try daemon.spawn($0 + ["--json"]).finish().output
        }
    }

    @Test(arguments: [true, false]) func itComesBackInAnEmptyFolder(isRunning: Bool) throws {
        let (old, new) = (try home(), try TestDaemon(starts: isRunning))
        let key = try #require(old.json("profile", "anna")["key"].string)
        try #require(try old("backup", new.folder["all.tar"], "--secrets").status == 0)
        let before = try picture(of: old)
        old.stop()
        try shell("rm -r conf.d site.csv", in: old.folder)

        let places = isRunning ? [] : ["--state-dir", new.folder["state"], "--config", new.folder["moviesync.conf"]]
        let restore = try new.spawn(["restore", new.folder["all.tar"]] + places).finish()
        try #require(restore.status == 0, "\(restore.errors)")
        if !isRunning { try new.start() }
        #expect(try picture(of: new) == before)
        #expect(try new.sync("--force").outcome == .imported && new.status.isHealthy)
        #expect(try new.curlPort("/v1/profiles/anna/wanted/tt1?token=\(key)", ["-X", "PUT"]).status == 200)
        #expect(try contents(of: new.folder["secrets/tmdb"]).text == "sesame")
        #expect(new.stop() == 0)
    }

    @Test func itHasNoSecretUnlessAsked() throws {
        let daemon = try home()
        try daemon("profile", "anna")
        try daemon("backup", daemon.folder["all.tar"])
        let names = try shell("tar tf all.tar --quoting-style=literal | LC_ALL=C sort", in: daemon.folder).output
        #expect(
            names.split(separator: "\n") == [
                "config/conf.d/hers.conf", "config/conf.d/hers.files/Łódź.csv", "config/conf.d/wishes.query.conf",
                "config/moviesync.conf", "config/site.csv", "manifest.json", "state/movies.db", "state/written.jsonl",
            ])
        #expect(FileSystem.status(daemon.folder["all.tar"]).map { $0.st_mode & 0o777 } == 0o600)
    }

    @Test func whatWasWrittenSinceABackupOutlastsItsRestore() throws {
        let daemon = try home()
        try daemon("backup", daemon.folder["copy.db"])
        try daemon("rate", "tt2", "3")
        #expect(try daemon.json("restore", daemon.folder["copy.db"])["movies"].integer == 2)
        #expect(try daemon.movies.map { $0["my_rating"].number } == [9, 3])
        #expect(FileSystem.exists("\(daemon.store).before-restore"))
    }

    @Test(arguments: [
        "head -c 20000 all.tar >bad", "cp all.tar bad; tar --delete -f bad manifest.json",
        "sed s/Tide/Tidy/ all.tar >bad",
        "head -c 20480 copy.db >bad", "sqlite3 bad 'CREATE TABLE other (a)'", ": >bad",
        "cp copy.db bad; sqlite3 bad 'PRAGMA user_version = 99'", "tar -cPf bad --transform s,^,../../, site.csv",
    ])
    func aDamagedOneReplacesNothing(damage: String) throws {
        let daemon = try home()
        for name in ["all.tar", "copy.db"] { try daemon("backup", daemon.folder[name]) }
        try daemon("unsave", "wishes")
        try shell(damage, in: daemon.folder)
        let listing = "find . -type f ! -name 'movies.db-*' | sort"
        let before = try shell(listing, in: daemon.folder).output
        let refusal = try daemon("restore", daemon.folder["bad"])
        #expect(refusal.status == 1 && refusal.errors.contains("Nothing was replaced"), "\(refusal.errors)")
        #expect(try shell(listing, in: daemon.folder).output == before && daemon.titles == ["Pier", "Tide"])
        #expect(try daemon.curl("/v1/restore", ["-X", "POST"]).status == 409)
    }
}
