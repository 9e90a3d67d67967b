import Configuration
import Encodings
import MovieModel

/// IMDb's titles, each joined with its rows in the other files.
///
/// All files are in one order, so the join is one pass over each, and a title is always whole: no row of a title
/// that the filters drop gets any further.
final class IMDbTitles: ListingSource {
    private let filter: ListingFilter
    private let basics: IMDbTable
    private var plainBasics: IMDbBasics?
    private let basicsMapper: Mapper
    private let ratings: (table: IMDbTable, mapper: Mapper)?
    private let episodes: IMDbTable?
    private let akas: IMDbTable?
    let credits: IMDbCredits
    private let others: [IMDbTable]
    private let key: ByteBuffer = ByteBuffer()
    private let encoded: ByteBuffer = ByteBuffer()
    private let titles: OrderedElements = OrderedElements()
    private var lastOrder: Int = 0

    init(_ dataset: IMDbDataset, isReporting: Bool) throws {
        func table(_ name: IMDbPart) throws -> IMDbTable? {
            try dataset.parts[name].map { try IMDbTable($0, context: dataset.context, isReporting: isReporting) }
        }
        func mapper(for table: IMDbTable, _ settings: FeedSettings) -> Mapper {
            Mapper(
                record: table.record, columns: table.part.columns, layout: .table(TableLayout(delimiter: .tab)),
                settings: settings, provider: nil, log: table.log)
        }
        guard let basics = try table(.basics) else {
            throw Failure(.unmapped, "\(IMDbPart.basics.fileName) is missing")
        }
        let settings = dataset.context.settings
        filter = settings.filter
        plainBasics = IMDbBasics(columns: basics.part.columns, settings: settings)
        self.basics = basics
        basicsMapper = mapper(for: basics, settings)
        var unfiltered = settings
        (unfiltered.filter.kinds, unfiltered.fields, unfiltered.ratingScale) = (.all, [:], nil)
        ratings = try table(.ratings).map { ($0, mapper(for: $0, unfiltered)) }
        // The pass that only looks for people needs neither of these.
        (episodes, akas) = isReporting ? (try table(.episode), try table(.akas)) : (nil, nil)
        let (principals, crew) = (try table(.principals), try table(.crew))
        credits = IMDbCredits(principals: principals, crew: crew)
        others = [ratings?.table, principals, akas, crew, episodes].compactMap(\.self)
    }

    var position: Int { basics.log.counts.read }

    var summary: FeedSummary {
        FeedSummary(
            format: .tsv, mapping: basicsMapper.plan.mapping + (ratings?.mapper.plan.mapping.dropFirst() ?? []),
            records: basics.part.rows, counts: basics.log.counts,
            parts: ([basics] + others).map { ($0.part.file.name, $0.part.rows, $0.log.counts) })
    }

    func next() throws -> ReadListing? {
        while basics.order != .max {
            try basics.advance()
            guard basics.order != .max else { break }
            guard basics.order != lastOrder else {
                basics.log.counts.duplicates += 1
                continue
            }
            lastOrder = basics.order
            var facts = Facts()
            switch readBasics(into: &facts) {
            case .rejected: return listing(isRejected: true)
            case .listing where try join(&facts):
                encoded.removeAll()
                facts.encode(to: encoded)
                return listing(isRejected: false)
            case .listing, .filtered: basics.log.counts.filtered &+= 1
            }
        }
        for table in others { _ = try table.seek(.max) }
        return nil
    }

    private func readBasics(into facts: inout Facts) -> Mapper.Outcome {
        if plainBasics?.drops(basics.text) == true { return .filtered }
        guard basics.split() else { return .rejected }
        if plainBasics?.read(basics.record.cells, into: &facts) == true { return .listing }
        defer { facts = basicsMapper.facts }
        return basicsMapper.map()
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
            try table.firstRow(at: lastOrder) {
                if let rating = table[1]?.tenths, let votes = table[2]?.wholeNumber, votes > 0 {
                    facts.scores = Scores(rating: rating, votes: votes)
                } else if mapper.map() == .listing {
                    facts.scores = mapper.facts.scores
                }
            }
        }
        guard filter.keeps(facts) else { return false }
        facts.credits = try credits.list(at: lastOrder)
        if let episodes {
            try episodes.firstRow(at: lastOrder) {
                facts.series = episodes[1].flatMap { IMDbID($0) }
                (facts.season, facts.episodeNumber) = (episodes[2]?.wholeNumber, episodes[3]?.wholeNumber)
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
                let (region, language) = (akas[3], akas[4])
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
