import Configuration
import Encodings
import MovieModel

/// One listing on its way to a batch. Its bytes last until the next is read.
struct ReadListing {
    let key: Bytes
    /// Nil for a rejected record.
    let encoded: Bytes?
    /// Its place among the feed's records.
    let ordinal: Int
}

/// A feed's listings in ascending order of key, from files that have been read to their end once and found whole.
protocol ListingStream: AnyObject {
    var summary: FeedSummary { get }
    /// How far `next()` has come, in the units of `summary.records`.
    var position: Int { get }
    func next() throws -> ReadListing?
    /// The listings that the last `next()` passed over because the store has them as they are.
    var passedOver: (count: Int, lastKey: String)? { get }
}

extension ListingStream {
    var passedOver: (count: Int, lastKey: String)? { nil }
}

/// What is known of a feed's files so far.
package struct FeedSummary: Sendable {
    package var format: FeedSettings.Format
    package var mapping: [(field: String, column: String)]
    /// The records to go through, which is no fewer than the listings.
    package var records: Int
    /// Of the main file. The store adds what only it can tell.
    package var counts: Counts
    package var shape: ImportShape = ImportShape()
    package var unusedColumns: [String] = []
    /// What the next import has to keep to; nil where the columns are always the same.
    package var precedent: Precedent?
    /// Whether a record came on more than one page.
    package var hasOverlappingPages: Bool = false
    /// Of each file of a feed that has several, by its name.
    package var parts: [(name: String, counts: Counts)] = []
}

/// The contents of one run's files, in batches.
///
/// Making one reads every file to its end, so nothing is imported from a file that is cut short or corrupt.
package final class FeedContents {
    private let context: ReadContext
    let listings: any ListingStream
    private var people: IMDbPeople?

    /// Of a list's file or pages.
    package init(lists files: [FeedFile], context: ReadContext) throws {
        self.context = context
        listings = try MappedListings(files: files, context: context)
    }

    /// Of IMDb's datasets.
    package init(imdb files: [FeedFile], ledger: LedgerPlan?, context: ReadContext) throws {
        self.context = context
        let dataset = try IMDbDataset(files: files, context: context)
        people = try IMDbPeople(dataset)
        listings = try IMDbTitles(dataset, isReporting: true, ledger: ledger)
    }

    package var summary: FeedSummary {
        var summary = listings.summary
        if let people {
            summary.parts.append((IMDbPart.names.fileName, people.counts))
        }
        return summary
    }

    package var problems: [Problem] { context.problems }

    /// The records gone through, and all that there are, people included.
    package var progress: (done: Int, total: Int) {
        (listings.position + (people?.counts.read ?? 0), listings.summary.records + (people?.rows ?? 0))
    }

    /// People come before the listings that name them, so that a film arrives with its cast.
    package func nextPeople(limit: Int) throws -> PeopleBatch? { try people?.nextBatch(limit: limit) }

    package func nextListings(limit: Int) throws -> ListingBatch? {
        let batch = ListingBatch(limit: limit)
        // Where a filter keeps little or little has changed, a batch ends early so that progress shows.
        let end = listings.position + max(limit, 500_000)
        while !batch.isFull, listings.position < end {
            let listing = try listings.next()
            if let (count, lastKey) = listings.passedOver { batch.append(unchanged: count, through: lastKey) }
            guard let listing else { break }
            batch.append(key: listing.key, encoded: listing.encoded)
        }
        return batch.entries.isEmpty && batch.stretches.isEmpty ? nil : batch
    }
}
