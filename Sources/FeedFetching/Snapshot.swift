import MovieModel

/// A file in the spool.
package struct FetchedFile: Sendable, Codable {
    package let path: String
    /// What messages call it.
    package let name: String
    package let digest: String
}

/// The files that one fetch brought, which are meant to hold all that the feed lists.
package struct Snapshot: Sendable, Codable {
    package var files: [FetchedFile]
    package var gap: Gap?
    /// What the feed's source wants to be told at its next fetch, if this one is imported.
    package var memo: [String: String] = [:]
    /// Whether there are pages that `enoughRecords` has left unfetched.
    package var hasStoppedEarly: Bool = false

    /// In `digests`, where it is the name of no file.
    private static let gapKey: String = ""

    package init(files: [FetchedFile] = []) { self.files = files }

    /// By file name. The same files without their gap are another snapshot, since that one can remove listings.
    package var digests: [String: String] {
        var digests = Dictionary(files.map { ($0.name, $0.digest) }) { _, last in last }
        digests[Self.gapKey] = gap?.cause
        return digests
    }
}
