import Encodings
import MovieModel

/// A batch with, for a first import, its search terms: work that the reader's thread can take off the writer's.
///
/// Sendable because nothing changes it once it is made.
package final class PreparedBatch: @unchecked Sendable {
    package let listings: ListingBatch
    private let arena: Arena = Arena(blockSize: 64 << 10)
    private var terms: [SearchDocument.Terms] = []

    package init(_ listings: ListingBatch, expectingNew: Bool) {
        self.listings = listings
        guard expectingNew else { return }
        let document = SearchDocument()
        terms = listings.entries.map {
            document.terms(of: MovieRow(facts: Facts(encoded: $0.encoded ?? .empty)), in: arena)
        }
    }

    func terms(at index: Int) -> SearchDocument.Terms? { terms.isEmpty ? nil : terms[index] }
}
