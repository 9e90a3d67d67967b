import Encodings
import MovieModel
import SQLite

/// Work that has more than one batch: a feed's import, or a round of `match`. The number is stored.
struct BulkOwner: Hashable {
    let number: Int

    static let matching: BulkOwner = BulkOwner(number: -1)
}

/// Edits that wait in the store until all of their run have come, and are then made in the order of their movies.
///
/// In the order of their keys, each batch would write pages all over the store. They are new listings and ties.
struct PostponedEdits {
    private static var stretchBits: Int { 12 }

    let owner: BulkOwner
    let connection: Connection

    var count: Int {
        get throws { try connection.integer("SELECT sum(count) FROM postponed WHERE owner = ?", owner.number) ?? 0 }
    }

    /// Each edit comes with the movie that it is likely to change.
    func add(_ edits: [(edit: Edit, movie: Int)]) throws {
        let buffer = ByteBuffer()
        let stretches = Dictionary(grouping: edits.indices) { edits[$0].movie >> Self.stretchBits }
        for (stretch, indices) in stretches.sorted(by: { $0.key < $1.key }) {
            buffer.removeAll()
            for index in indices { try encode(edits[index].edit, changing: edits[index].movie, to: buffer) }
            try connection.run(
                "INSERT OR FAIL INTO postponed VALUES (NULL, ?, ?, ?, ?)", owner.number, stretch, indices.count,
                Value.blob(buffer.bytes))
        }
        extendLifetime(buffer)
    }

    /// Takes out the first, about `limit` of them. Their text is in `arena`.
    func take(limit: Int, into arena: Arena) throws -> [Edit] {
        var edits: [Edit] = []
        edits.reserveCapacity(min(limit, try count))
        var taken = 0
        let next = "SELECT id, count, edits FROM postponed WHERE owner = ? ORDER BY stretch, id LIMIT 1"
        while let (id, count, encoded) = try connection.one(
            next, owner.number, read: { ($0[0], $0[1], arena.copy($0.bytes(2) ?? .empty)) }),
            taken == 0 || taken + count <= limit
        {
            var reader = ByteReader(encoded)
            while !reader.rest.isEmpty {
                let movie = reader.integer()
                if let edit = try decode(changing: movie, from: &reader) { edits.append(edit) }
            }
            taken += count
            try connection.run("DELETE FROM postponed WHERE id = ?", id)
        }
        edits.sort { $0.likelyMovie < $1.likelyMovie }
        return edits
    }

    private func encode(_ edit: Edit, changing movie: Int, to buffer: ByteBuffer) throws {
        func append(_ reference: Listing.Reference) {
            buffer.append(varint: UInt64(reference.feed))
            buffer.append(counted: reference.key)
        }
        buffer.append(varint: UInt64(movie))
        append(edit.reference)
        switch edit.action {
        case .set(let encoded): buffer.append(counted: encoded)
        case .tie(let target?, _):
            append(target)
            buffer.append(varint: UInt64(try row(of: edit.reference)?.hash ?? 0))
        default: preconditionFailure("only new listings and ties are postponed")
        }
    }

    /// Nil for the tie of a listing that has changed or gone since, which has marked it to be matched again.
    private func decode(changing movie: Int, from reader: inout ByteReader) throws -> Edit? {
        let reference = Listing.Reference(feed: reader.integer(), key: reader.counted())
        guard owner == .matching else {
            var edit = Edit(reference: reference, movie: nil, action: .set(reader.counted()))
            edit.listedIn = movie
            return edit
        }
        let target = Listing.Reference(feed: reader.integer(), key: reader.counted())
        let hash = reader.integer()
        guard let seeker = try row(of: reference), seeker.hash == hash else { return nil }
        let action = Edit.Action.tie(to: target, movie: try connection.movie(of: target))
        return Edit(reference: reference, movie: seeker.movie, action: action)
    }

    private func row(of listing: Listing.Reference) throws -> (movie: Int, hash: Int)? {
        try connection.one("SELECT movie, hash FROM listing WHERE feed = ? AND key = ?", listing.feed, listing.key) {
            ($0[0], $0[1])
        }
    }
}

extension Edit {
    fileprivate var likelyMovie: Int {
        if case .tie(_, let movie?) = action { movie } else { listedIn ?? 0 }
    }
}
