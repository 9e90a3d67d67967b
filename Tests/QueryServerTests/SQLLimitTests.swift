import Encodings
import LinuxSystem
import Testing

@testable import TestSupport

@Suite struct SQLLimitTests {
    private func peakMegabytes(of daemon: TestDaemon) throws -> Int {
        let text = try File(reading: "/proc/\(daemon.process?.id ?? 0)/status").read(upTo: 8192).text
        let line = try #require(text.split(separator: "\n").first { $0.hasPrefix("VmHWM") })
        return try #require(Int(line.filter(\.isNumber))) / 1024
    }

    @Test(arguments: ["zeroblob(8000000)", "printf('%.8000000c', char(1))"])
    func aHugeValueIsRefusedBeforeItIsSpelledOut(value: String) throws {
        let daemon = try TestDaemon()
        let before = try peakMegabytes(of: daemon)
        #expect(try daemon("sql", "SELECT \(value)").errors.contains("larger than 8 MiB"))
        #expect(try peakMegabytes(of: daemon) - before < 45)
        #expect(try daemon.json("sql", "SELECT x'00ff' AS b")[0]["b"].string == "00ff")
    }

    @Test func temporaryFilesAreLimited() throws {
        let daemon = try TestDaemon()
        func holding(megabytes: Int) throws -> Finished {
            let rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT \(megabytes * 10))"
            let copies = "big AS MATERIALIZED (SELECT i, zeroblob(100000) AS b FROM n)"
            return try daemon("sql", "\(rows), \(copies) SELECT sum(length(b)) FROM big", "--timeout", "60")
        }
        #expect(try holding(megabytes: 1200).errors.contains("temporary"))
        #expect(try holding(megabytes: 30).output.contains("30000000"))
    }

    @Test func anErrorDoesNotQuoteAHugeValueWhole() throws {
        let answer = try TestDaemon()("sql", "SELECT json_extract('{}', printf('%.8000000c', 'x'))")
        #expect((1..<1000).contains(answer.errors.count))
    }
}
