import Configuration
import Encodings

/// Answers what a sample cannot, by reading the file once more. Each answer is kept.
final class WholeFile {
    typealias Reading = (_ goesOn: (Record) -> Bool) throws -> Void

    /// Hands over each record that has no fault, for as long as the answer is true.
    let read: Reading
    private var columnsPassingFive: [Int: Bool] = [:]
    private var dateOrders: [Int: DateOrderEvidence] = [:]

    init(read: @escaping Reading) { self.read = read }

    /// A list that is sorted from its worst film shows its scale only near its end.
    func passesFive(_ column: Int) throws -> Bool {
        if let known = columnsPassingFive[column] { return known }
        var passes = false
        try read { record in
            let rating = record[column].flatMap { try? Numbers.decimal($0.bytes.trimmed, .small) } ?? 0
            passes = rating > 5
            return !passes
        }
        columnsPassingFive[column] = passes
        return passes
    }

    func dateOrder(of column: Int) throws -> DateOrderEvidence {
        if let known = dateOrders[column] { return known }
        var evidence = DateOrderEvidence()
        let buffer = ByteBuffer()
        try read { record in
            if let text = record[column]?.text(unescapingIn: buffer) { evidence.add(text) }
            return true
        }
        dateOrders[column] = evidence
        return evidence
    }
}
