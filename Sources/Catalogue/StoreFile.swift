import Encodings
import LinuxSystem
import MovieModel
import SQLite
import StoreFormats

/// Opens the store for writing, and refuses, untouched, a file that it should not write.
package struct StoreFile {
    /// Up to this size every page is checked at each start; beyond it that would hold up the first answer.
    package static let fullCheckLimit: Int = 32 << 20

    let path: String
    var migrations: [Migration] = Migration.all

    func open() throws -> (connection: Connection, wasMigrated: Bool) {
        do {
            try checkHeader()
            let connection = try Connection(path: path, readOnly: false)
            connection.setCheckpointsOnClose(false)
            let format = try checkContent(of: connection)
            connection.setCheckpointsOnClose(true)
            try connection.execute("PRAGMA page_size = 4096; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            // A backup has no WAL, and only a read makes one.
            _ = try connection.integer("SELECT count(*) FROM sqlite_schema")
            // Debian turns this on, and it would write every page that is freed.
            try connection.execute("PRAGMA secure_delete = OFF")
            try migrate(connection, from: format)
            return (connection, format < migrations.count)
        } catch let failure as Failure {
            throw (failure.code == .sql ? .corruptStore(failure.message) : failure).located(at: path)
        }
    }

    /// Throws unless a backup is a sound store that this release can open. It changes nothing.
    package static func check(backupAt path: String) throws {
        let file = StoreFile(path: path)
        try file.checkHeader()
        let connection = try Connection(path: path, readOnly: true)
        guard try file.checkContent(of: connection) > 0 else { throw file.foreign }
        try connection.requireIntact(by: "integrity_check")
    }

    /// Before SQLite sees the file, since merely opening one can roll back its journal or add files beside it.
    private func checkHeader() throws {
        guard FileSystem.size(path) > 0 else { return }
        let header = try File(reading: path).read(upTo: 100)
        guard header.count == 100, header.starts(with: "SQLite format 3\0".utf8) else { throw foreign }
        func number(at offset: Int) -> Int { header[offset..<offset + 4].reduce(0) { $0 << 8 | Int($1) } }
        // Until the first checkpoint, a new store has its id only in the WAL, and here no schema at all.
        let isBlank = number(at: 40) == 0 && number(at: 68) == 0
        guard isBlank || number(at: 68) == Schema.applicationID else { throw foreign }
        try check(format: number(at: 60))
    }

    private func checkContent(of connection: Connection) throws -> Int {
        let format = try connection.integer("PRAGMA user_version") ?? 0
        guard try format != 0 || connection.integer("SELECT count(*) FROM sqlite_schema") != 0 else { return 0 }
        guard try connection.integer("PRAGMA application_id") == Schema.applicationID else { throw foreign }
        try check(format: format)
        if FileSystem.size(path) <= Self.fullCheckLimit { try connection.requireIntact(by: "quick_check") }
        return format
    }

    private func check(format: Int) throws {
        guard (0...migrations.count).contains(format) else {
            throw Failure(
                .storeRefused,
                "the store has format \(format), which is newer than this moviesync knows (\(migrations.count))",
                hint: "Upgrade moviesync, or restore a backup made by this version.")
        }
    }

    private func migrate(_ connection: Connection, from format: Int) throws {
        for (index, migration) in migrations.enumerated().dropFirst(format) {
            try migration.apply(to: connection, at: path, as: index + 1, isUpgrade: format > 0)
        }
    }

    private var foreign: Failure {
        Failure(.storeRefused, "this is not a moviesync store", hint: "Move it aside, or choose another --state-dir.")
    }
}

extension Connection {
    /// `pragma` is `quick_check`, or `integrity_check`, which also holds each index against its table.
    package func requireIntact(by pragma: String) throws {
        let verdict = try one("PRAGMA \(pragma)(1)") { $0.string(0) ?? "" } ?? "ok"
        guard verdict != "ok" else { return }
        throw Failure.corruptStore(String(verdict.split(separator: "\n").last ?? "").printable)
    }
}
