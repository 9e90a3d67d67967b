import Configuration
import Encodings
import MovieModel

/// IMDb's titles, each joined with its rows in the other files.
///
/// All files are in one order, so the join is one pass over each, and a title is always whole: no row of a title
/// that the filters drop gets any further.
final class IMDbTitles: ListingSource {
    private let settings: FeedSettings
    private let basics: IMDbTable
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
        settings = dataset.context.settings
        self.basics = basics
        basicsMapper = mapper(for: basics, settings)
        var unfiltered = settings
        (unfiltered.kinds, unfiltered.fields) = (.all, [:])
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
            guard basics.split() else { return listing(nil) }
            switch basicsMapper.map() {
            case .rejected: return listing(nil)
            case .listing: if let facts = try joined() { return listing(facts) }
            case .filtered: break
            }
            basics.log.counts.filtered &+= 1
        }
        for table in others { _ = try table.seek(.max) }
        return nil
    }

    private func listing(_ facts: Facts?) -> ReadListing {
        key.removeAll()
        (facts?.ids.imdb ?? basics.titleID)?.write(to: key)
        encoded.removeAll()
        facts?.encode(to: encoded)
        return ReadListing(key: key.bytes, encoded: facts == nil ? nil : encoded.bytes, ordinal: basics.line)
    }

    /// Nil if the filters drop the title.
    private func joined() throws -> Facts? {
        var facts = basicsMapper.facts
        facts.ids.imdb = basics.titleID
        if let (table, mapper) = ratings {
            try table.firstRow(at: lastOrder) { if mapper.map() == .listing { facts.scores = mapper.facts.scores } }
        }
        guard settings.keeps(facts) else { return nil }
        facts.credits = try credits.list(at: lastOrder)
        if let episodes {
            try episodes.firstRow(at: lastOrder) {
                facts.series = episodes[1].flatMap { IMDbID($0) }
                (facts.season, facts.episodeNumber) = (episodes[2]?.wholeNumber, episodes[3]?.wholeNumber)
            }
        }
        if let akas { facts.alternateTitles = try alternateTitles(in: akas) }
        return facts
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
