import MovieModel
import Testing

@Suite struct ImportGuardTests {
    struct Case: CustomTestStringConvertible {
        let testDescription: String
        let expected: String
        var old: ImportShape? = shape()
        var new = shape()
        var blanked: Int?
        var absent: Int?
        var stored = 100
        var approval = Approval.none
        var maxRemoval = 0.25
    }

    /// `rated` records have a rating; with nil there is no such column.
    static func shape(
        records: Int = 100, rated: Int? = 80, rows: Int? = 200, format: String = "csv", settings: String = "a"
    ) -> ImportShape {
        var shape = ImportShape()
        shape.settings = settings
        shape.format = format
        shape.records = records
        shape.mappedFields = rated == nil ? ["title"] : ["title", "rating"]
        shape.filled = ["title": records, "rating": rated ?? 0]
        shape.goodRows["part"] = rows
        return shape
    }

    static let removals: [Case] = [
        Case(testDescription: "nothing absent", expected: "proceed", absent: 0),
        Case(testDescription: "at max-removal", expected: "proceed", absent: 25),
        Case(testDescription: "above max-removal", expected: "removals too-many-removals 26", absent: 26),
        Case(testDescription: "ten of a small feed", expected: "proceed", old: nil, absent: 10, stored: 12),
        Case(
            testDescription: "with no baseline", expected: "removals too-many-removals 11", old: nil, absent: 11,
            stored: 12),
        Case(
            testDescription: "hidden by additions", expected: "removals too-many-removals 30", absent: 30, stored: 500),
        Case(testDescription: "no limit", expected: "proceed", absent: 99, maxRemoval: 1),
        Case(
            testDescription: "empty", expected: "removals empty-snapshot 2", new: shape(records: 0, rated: 0, rows: 0),
            absent: 2, maxRemoval: 1),
    ]

    static let values: [Case] = [
        Case(testDescription: "a first import", expected: "proceed", old: nil, new: shape(rated: nil)),
        Case(testDescription: "some values", expected: "proceed", new: shape(rated: 60)),
        Case(testDescription: "many values", expected: "everything field-lost 21", new: shape(rated: 59)),
        Case(testDescription: "all values", expected: "everything field-lost 80", new: shape(rated: 0), maxRemoval: 1),
        Case(testDescription: "with the records", expected: "proceed", new: shape(records: 50, rated: 40, rows: 100)),
        Case(testDescription: "new records without", expected: "proceed", new: shape(records: 900)),
        Case(testDescription: "a rare value", expected: "proceed", old: shape(rated: 3), new: shape(rated: 0)),
        Case(
            testDescription: "a rare column", expected: "everything field-lost 3", old: shape(rated: 3),
            new: shape(rated: nil)),
        Case(
            testDescription: "a rare key", expected: "proceed", old: shape(rated: 3, format: "json"),
            new: shape(rated: nil, format: "json")),
        Case(
            testDescription: "a short list", expected: "everything field-lost 2", old: shape(records: 2, rated: 2),
            new: shape(records: 2, rated: 0)),
        Case(testDescription: "other films", expected: "proceed", new: shape(rated: 30), blanked: 10),
        Case(
            testDescription: "rated films scroll out", expected: "proceed", old: shape(rated: 12), new: shape(rated: 0),
            blanked: 0),
        Case(
            testDescription: "a usual value, whatever the keys", expected: "everything field-lost 80",
            new: shape(rated: 0), blanked: 0),
        Case(
            testDescription: "the same films", expected: "everything field-lost 75", new: shape(rated: 5), blanked: 11),
        Case(testDescription: "a part's rows", expected: "everything too-many-removals 51", new: shape(rows: 149)),
        Case(testDescription: "a part that is dropped", expected: "proceed", new: shape(rows: nil)),
        Case(testDescription: "the format", expected: "everything format-changed 100", new: shape(format: "json")),
        Case(testDescription: "the format and the url", expected: "proceed", new: shape(format: "json", settings: "b")),
        Case(
            testDescription: "one line of JSON", expected: "proceed", old: shape(records: 1, rated: 1, format: "json"),
            new: shape(format: "jsonl")),
    ]

    static let ratings = Loss(.field("rating"), count: 40, of: 80)
    static let listings = Loss(.listings, count: 40, of: 100)

    static let approvals: [Case] = [
        Case(
            testDescription: "in advance", expected: "proceed", new: shape(rated: 0), absent: 90, approval: .ofAnything),
        Case(testDescription: "as shown", expected: "proceed", absent: 40, approval: .of([listings])),
        Case(testDescription: "a little worse", expected: "proceed", absent: 50, approval: .of([listings])),
        Case(
            testDescription: "much worse", expected: "removals too-many-removals 56", absent: 56,
            approval: .of([listings])),
        Case(
            testDescription: "the rest too", expected: "removals too-many-removals 100", absent: 100,
            approval: .of([Loss(.listings, count: 95, of: 100)])),
        Case(testDescription: "values as shown", expected: "proceed", new: shape(rated: 40), approval: .of([ratings])),
        Case(
            testDescription: "more values", expected: "everything field-lost 80", new: shape(rated: 0),
            approval: .of([ratings])),
        Case(
            testDescription: "values, not listings", expected: "removals too-many-removals 40", new: shape(rated: 40),
            absent: 40, approval: .of([ratings])),
        Case(
            testDescription: "listings, not values", expected: "everything field-lost 40", new: shape(rated: 40),
            approval: .of([listings])),
        Case(
            testDescription: "both", expected: "proceed", new: shape(rated: 40), absent: 40,
            approval: .of([ratings, listings])),
    ]

    @Test(arguments: removals + values + approvals) func decides(_ test: Case) {
        let decision = ImportGuard(maxRemoval: test.maxRemoval).decide(
            on: test.new, blanking: test.blanked.map { ["rating": Blanking(had: 40, wouldLose: $0)] },
            removal: test.absent.map {
                ImportGuard.Removal(absent: $0, stored: test.stored, listed: test.new.records)
            },
            after: test.old.map { ImportGuard.Baseline(shape: $0, listings: $0.records) }, approval: test.approval)
        let text =
            switch decision {
            case .proceed: "proceed"
            case .holdRemovals(let hold): "removals \(hold.code.rawValue) \(hold.count)"
            case .holdEverything(let hold): "everything \(hold.code.rawValue) \(hold.count)"
            }
        #expect(text == test.expected)
    }
}
