import Configuration
import Encodings
import MovieModel

/// IMDb's titles, each joined with its rows in the other files.
///
/// All files are in one order, so the join is one pass over each, and a title is always whole: no row of a title
/// that the filters drop gets any further.
final class IMDbTitles: ListingStream {
    private let filter: ListingFilter
    private let basics: IMDbTable
    private let titleReader: IMDbTitleReader
    private let shape: ImportShape
    private let ratings: (table: IMDbTable, mapper: Mapper)?
    private let episodes: IMDbTable?
    private let akas: IMDbTable?
    let credits: IMDbCredits
    private let others: [IMDbTable]
    private let key: ByteBuffer = ByteBuffer()
    private let encoded: ByteBuffer = ByteBuffer()
    private let titles: OrderedElements = OrderedElements()
    private var lastOrder: Int = 0
    /// Only for titles and ratings alone, where the rows of a title can be seen before any of them is read.
    private let ledger: TitleLedger?
    private var stretch: (count: Int, last: IMDbID)?
    /// Whether the title's facts came from its first rows alone, with nothing to report.
    private var isPlain: Bool = true

    init(_ dataset: IMDbDataset, isReporting: Bool, ledger plan: LedgerPlan? = nil) throws {
        func table(_ name: IMDbPart) throws -> IMDbTable? {
            try dataset.parts[name].map { try IMDbTable($0, context: dataset.context, isReporting: isReporting) }
        }
        func mapper(for table: IMDbTable, _ settings: FeedSettings) throws -> Mapper {
            try Mapper(
                record: table.record, imdbColumns: table.part.columns, settings: settings, log: table.log)
        }
        guard let basics = try table(.basics) else {
            throw Failure(.unmapped, "\(IMDbPart.basics.fileName) is missing")
        }
        let settings = dataset.context.settings
        filter = settings.filter
        shape = dataset.shape
        self.basics = basics
        titleReader = try IMDbTitleReader(
            record: basics.record, columns: basics.part.columns, settings: settings, log: basics.log)
        var unfiltered = settings
        unfiltered.filter.kinds = .all
        unfiltered.fields = [:]
        unfiltered.ratingScale = nil
        ratings = try table(.ratings).map { ($0, try mapper(for: $0, unfiltered)) }
        // The pass that only looks for people needs neither of these.
        (episodes, akas) = isReporting ? (try table(.episode), try table(.akas)) : (nil, nil)
        let principals = try table(.principals)
        let crew = try table(.crew)
        credits = IMDbCredits(principals: principals, crew: crew)
        others = [ratings?.table, principals, akas, crew, episodes].compactMap(\.self)
        let hasOnlyTitles = dataset.parts.keys.allSatisfy { $0 == .basics || $0 == .ratings }
        let layout = ([basics] + others).flatMap(\.part.columns).joined(separator: "\t")
        ledger = hasOnlyTitles ? try plan.map { try TitleLedger($0, layout: layout) } : nil
    }

    var position: Int { basics.log.counts.read }

    var summary: FeedSummary {
        FeedSummary(
            format: .tsv, mapping: titleReader.mapping + (ratings?.mapper.fields.dropFirst() ?? []),
            records: basics.part.rows, counts: basics.log.counts, shape: shape,
            parts: ([basics] + others).map { ($0.part.file.name, $0.log.counts) })
    }

    var passedOver: (count: Int, lastKey: String)? { stretch.map { ($0.count, $0.last.description) } }

    func next() throws -> ReadListing? {
        stretch = nil
        while let id = try nextTitle() {
            let digest = try digestOfRows()
            if try passOver(id, digest: digest) { continue }
            isPlain = true
            var facts = Facts()
            switch readBasics(into: &facts) {
            case .rejected:
                try ledger?.record(order: lastOrder, digest: TitleLedger.noDigest)
                return listing(isRejected: true)
            case .listing where try join(&facts):
                try ledger?.record(order: lastOrder, digest: isPlain ? digest : TitleLedger.noDigest)
                encoded.removeAll()
                facts.encode(to: encoded)
                return listing(isRejected: false)
            case .listing, .filtered: basics.log.counts.filtered &+= 1
            }
        }
        for table in others { _ = try table.seek(.max) }
        try ledger?.flush()
        return nil
    }

    /// Moves to the next title that is neither repeated nor plainly of an unwanted kind.
    private func nextTitle() throws -> IMDbID? {
        while basics.order != .max {
            try basics.advance()
            guard basics.order != .max else { break }
            if exchange(&lastOrder, with: basics.order) == basics.order {
                basics.log.counts.duplicates += 1
            } else if titleReader.drops(basics.text) {
                basics.log.counts.filtered &+= 1
            } else {
                return basics.titleID
            }
        }
        return nil
    }

    private func digestOfRows() throws -> UInt64 {
        guard ledger != nil else { return TitleLedger.noDigest }
        guard let table = ratings?.table, try table.seek(lastOrder) else { return basics.text.stableHash }
        return basics.text.stableHash(after: table.text.stableHash)
    }

    /// Adds an unchanged title to the stretch, which ends now and then so that progress shows.
    private func passOver(_ id: IMDbID, digest: UInt64) throws -> Bool {
        let count = stretch?.count ?? 0
        guard let ledger, count < 100_000, ledger.follows(order: lastOrder, digest: digest) else { return false }
        try ledger.record(order: lastOrder, digest: digest)
        try ratings?.table.firstRow(at: lastOrder) {}
        stretch = (count + 1, id)
        return true
    }

    private func readBasics(into facts: inout Facts) -> Mapper.Outcome {
        guard basics.split() else { return .rejected }
        defer { isPlain = titleReader.wasPlain }
        return titleReader.read(into: &facts)
    }

    private func listing(isRejected: Bool) -> ReadListing {
        var id = basics.record.cells[0].bytes
        if let titleID = basics.titleID, !titleID.isWritten(as: id) {
            key.removeAll()
            titleID.write(to: key)
            id = key.bytes
        }
        return ReadListing(key: id, encoded: isRejected ? nil : encoded.bytes, ordinal: basics.line)
    }

    /// Adds what the other files say; false if the filters drop the title.
    private func join(_ facts: inout Facts) throws -> Bool {
        facts.ids.imdb = basics.titleID
        if try ratings?.table.seek(lastOrder) == true, let (table, mapper) = ratings {
            var plainLine: Int?
            let firstLine = table.line
            try table.firstRow(at: lastOrder) {
                if let rating = table[1]?.tenths, let votes = table[2]?.wholeNumber, votes > 0 {
                    facts.scores = Scores(rating: rating, votes: votes)
                    plainLine = table.line
                } else if mapper.map() == .listing {
                    facts.scores = mapper.facts.scores
                }
            }
            if plainLine != firstLine { isPlain = false }
        }
        guard filter.keeps(facts) else { return false }
        facts.credits = try credits.list(at: lastOrder)
        if let episodes {
            try episodes.firstRow(at: lastOrder) {
                facts[number: .series] = episodes[1].flatMap { IMDbID($0)?.number }
                facts[number: .season] = episodes[2]?.wholeNumber
                facts[number: .episodeNumber] = episodes[3]?.wholeNumber
            }
        }
        if let akas { facts.alternateTitles = try alternateTitles(in: akas) }
        return true
    }

    private func alternateTitles(in akas: IMDbTable) throws -> Bytes? {
        titles.removeAll()
        try akas.forEachRow(at: lastOrder) {
            guard let title = akas[2] else { return akas.log.reject("the row has no title") }
            titles.add(ordering: akas[1]?.wholeNumber, log: akas.log) { text in
                text.append(jsonString: title)
                let region = akas[3]
                let language = akas[4]
                guard region != nil || language != nil else { return }
                text.append(.comma)
                if let region { text.append(jsonString: region) } else { text.append("null") }
                guard let language else { return }
                text.append(.comma)
                text.append(jsonString: language)
            }
        }
        return titles.array()
    }
}
