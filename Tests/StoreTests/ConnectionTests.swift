import SQLite
import Testing

@testable import Queries
@testable import TestSupport

@Suite struct ConnectionTests {
    @Test(arguments: 0..<20) func aCancellationAtAnyStepLeavesNoTransactionOpen(step: Int) throws {
        let folder = try Folder()
        let connection = try Connection(path: folder["test.db"], readOnly: false)
        var steps = 0
        connection.onProgress(every: 1) {
            steps += 1
            return steps > step
        }
        _ = try? connection.transaction(writing: false) { try connection.integer("SELECT 1") }
        connection.onProgress { false }
        #expect(try connection.transaction(writing: false) { try connection.integer("SELECT 2") } == 2)
    }
}
