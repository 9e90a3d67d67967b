import Configuration
import Encodings
import MovieModel

/// The people of `name.basics`. With a filter on titles, only those whom a kept title credits.
final class IMDbPeople {
    private let table: IMDbTable
    private var wanted: IntegerSet?
    private var seen: IntegerSet = IntegerSet()

    /// Nil if the feed does not read that file.
    init?(_ dataset: IMDbDataset) throws {
        guard let part = dataset.parts[.names] else { return nil }
        table = try IMDbTable(part, context: dataset.context, isReporting: true)
        guard !dataset.context.settings.filter.keepsEverything else { return }
        var credited = IntegerSet()
        let titles = try IMDbTitles(dataset, isReporting: false)
        while try titles.next() != nil {
            for credit in titles.credits.credited { credited.insert(credit.person) }
        }
        wanted = credited
    }

    var rows: Int { table.part.rows }
    var counts: Counts { table.log.counts }

    func nextBatch(limit: Int) throws -> PeopleBatch? {
        let batch = PeopleBatch(limit: limit)
        while !batch.isFull, try table.nextRow() {
            guard table.split() else { continue }
            guard let id = table[0].flatMap(ExternalIDs.person), let name = table[1] else {
                table.log.reject("the row lacks an id or a name")
                continue
            }
            if wanted?.contains(id) == false {
                table.log.counts.filtered += 1
            } else if !seen.insert(id) {
                table.log.counts.duplicates += 1
            } else {
                batch.append(id: id, name: name, birthYear: table[2]?.wholeNumber, deathYear: table[3]?.wholeNumber)
            }
        }
        return batch.entries.isEmpty ? nil : batch
    }
}
