import Configuration
import Encodings
import MovieModel

/// The listings of an ordinary feed: every page is mapped first, and the listings are then sorted by key.
final class MappedListings: ListingStream {
    private(set) var summary: FeedSummary = FeedSummary(format: .json, mapping: [], records: 0, counts: Counts())
    private(set) var position: Int = 0
    private var records: KeyedRecords
    private let sharedKeys: SharedKeys
    private var sorted: SortedItems?
    private let key: ByteBuffer = ByteBuffer()
    /// The key as it was sorted, which for a counted one lacks the occurrence.
    private let sortKey: ByteBuffer = ByteBuffer()
    private let previousKey: ByteBuffer = ByteBuffer()
    private var occurrence: Int = 0
    private let payload: ByteBuffer = ByteBuffer()
    /// The keys of rejected records. They wait here so that any number of them fits.
    private let rejected: KeyedRecords
    /// Nil for a feed of one page.
    private let overlap: PageOverlap?
    private var census: FieldCensus = FieldCensus()
    private let context: ReadContext
    private var hasEntries: Bool = false
    /// Whether some record has both an IMDb and a TMDB id.
    private var hasLinks: Bool = false
    private var previousIDs: ExternalIDs = ExternalIDs()
    /// An item that was read to see whether it is a duplicate, and is none.
    private var following: KeyedRecords.Item?
    private let arena: Arena = Arena()

    init(files: [FeedFile], context: ReadContext) throws {
        self.context = context
        records = KeyedRecords(folder: context.scratchFolder)
        sharedKeys = SharedKeys(context: context)
        rejected = KeyedRecords(folder: context.scratchFolder, memory: 1 << 20)
        let (lists, provider) = try Self.lists(in: files, context: context)
        overlap = lists.count > 1 ? PageOverlap(scratchFolder: context.scratchFolder) : nil
        for (index, file) in lists.enumerated() {
            do {
                let page = try MappedFile(file, context: context, provider: provider)
                try add(page, number: index, filter: context.settings.filter) {
                    [report = context.onProgress, count = lists.count] in
                    report((Double(index) + $0) / Double(count))
                }
            } catch let failure as Failure {
                throw failure.located(at: file.name)
            }
        }
        // In IMDb's own table an id is no slip, so it is read as the preset reads it.
        let isIMDbs = Set(summary.mapping.map(\.column)).isSuperset(of: ["tconst", "titleType", "primaryTitle"])
        if !isIMDbs { records = try sharedKeys.part(records, counts: &summary.counts) }
        // Last, so that a good record with the same key wins.
        try rejected.forEachItem { item, _ in
            try records.add(item.key, form: item.form, ordinal: records.count, facts: nil)
        }
        summary.hasOverlappingPages = try overlap?.isFound() ?? false
        let mappedFields = Set(summary.mapping.map(\.field))
        summary.shape = ImportShape(
            census, format: summary.format, mappedFields: mappedFields, settings: context.settings)
        summary.records = records.count
        summary.precedent = summary.counts.read > 0 ? context.precedent : context.earlierPrecedent
        sorted = try records.sorted()
    }

    func next() throws -> ReadListing? {
        while let item = try nextItem() {
            let form = item.form
            let facts = item.encoded
            occurrence = item.key.equals(sortKey.bytes) ? occurrence + 1 : 1
            sortKey.removeAll()
            sortKey.append(item.key)
            key.removeAll()
            key.append(item.key)
            if form == .counted { ListingKey.append(occurrence: occurrence, to: key) }
            guard key.bytes.compare(previousKey.bytes) > 0 else {
                if let facts { noteDuplicate(Facts(encoded: facts)) }
                continue
            }
            previousKey.removeAll()
            previousKey.append(key.bytes)
            if hasLinks { previousIDs = facts.map { Facts(encoded: $0).ids } ?? ExternalIDs() }
            let encoded = hasEntries && form == .unique ? try facts.flatMap(addingEntriesOfDuplicates) : facts
            return ReadListing(key: key.bytes, encoded: encoded, ordinal: item.ordinal)
        }
        return nil
    }

    private func noteDuplicate(_ facts: Facts) {
        summary.counts.duplicates += 1
        guard let imdb = facts.ids.imdb, imdb == previousIDs.imdb, let first = previousIDs.tmdb,
            let other = facts.ids.tmdb, other != first
        else { return }
        summary.counts.warnings += 1
        context.note(
            Problem(
                field: Field.tmdbID.name,
                message: "conflicting ids: \(imdb) has the TMDB ids \(first) and \(other); the first is kept"))
    }

    private func nextItem() throws -> KeyedRecords.Item? {
        if let item = following.take() { return item }
        guard let item = try sorted?.next() else { return nil }
        position += 1
        return KeyedRecords.Item(item)
    }

    /// A diary has a record for each viewing of a film. The first gives the facts, and every one an entry.
    ///
    /// Nil for a listing with too many, which then stays as it is stored.
    private func addingEntriesOfDuplicates(to first: Bytes) throws -> Bytes? {
        arena.reset()
        var facts = Facts(encoded: arena.copy(first))
        var entries = Entry.list(facts.entries)
        while let item = try nextItem() {
            guard item.key.equals(sortKey.bytes) else {
                following = item
                break
            }
            guard let duplicate = item.encoded else { continue }
            noteDuplicate(Facts(encoded: duplicate))
            if entries.count <= Entry.limit { entries += Entry.list(Facts(encoded: duplicate).entries) }
        }
        guard entries.count <= Entry.limit else {
            summary.counts.rejected += 1
            let cause =
                "\(key.bytes.string.quoted()) is in over \(Entry.limit.grouped) records, so it is left as it was"
            context.note(Problem(message: "\(cause); set key to a column that tells the films apart"))
            return nil
        }
        facts.entries = entries.encoded(in: arena)
        payload.removeAll()
        facts.encode(to: payload)
        return payload.bytes
    }

    private func add(
        _ file: MappedFile, number: Int, filter: ListingFilter, onProgress: @escaping @Sendable (Double) -> Void
    ) throws {
        try file.forEachRecord(onProgress: onProgress) { mapper, outcome in
            if let overlap {
                if outcome == .filtered { mapper.identifyQuietly() }
                if ListingKey.write(for: mapper, to: key) != nil {
                    // A history has a film again for each viewing, which is no overlap.
                    if let time = mapper.values[.watched] { key.append(time.text) }
                    try overlap.note(key.bytes, onPage: number)
                }
            }
            guard outcome == .rejected || (outcome == .listing && filter.keeps(mapper.facts)) else {
                file.log.counts.filtered += 1
                return
            }
            guard let form = ListingKey.write(for: mapper, to: key) else { return }
            if outcome == .listing {
                if summary.mapping.isEmpty {
                    summary.mapping = mapper.fields
                    summary.unusedColumns = mapper.mapping.unusedColumns
                }
                census.add(mapper.facts)
                if mapper.facts.entries != nil { hasEntries = true }
                if mapper.facts.ids.imdb != nil, mapper.facts.ids.tmdb != nil { hasLinks = true }
                try sharedKeys.note(mapper.facts, ordinal: records.count)
                try records.add(key.bytes, form: form, ordinal: records.count, facts: mapper.facts)
            } else {
                try rejected.add(key.bytes, form: form, ordinal: 0, facts: nil)
            }
        }
        summary.counts += file.log.counts
        // An empty page says little about its format.
        if number == 0 || file.log.counts.read > 0 { summary.format = file.layout.format }
    }

    /// The files that hold films, and the provider that reads them.
    private static func lists(in files: [FeedFile], context: ReadContext) throws -> ([FeedFile], Provider?) {
        let settings = context.settings
        let candidates = try files.count == 1 ? files[0].members() : files
        do {
            if let sheet = try files.count == 1 ? Workbook.sheet(in: candidates, context: context) : nil {
                return ([sheet], settings.reader?.provider { [:] })
            }
        } catch let failure as Failure {
            throw failure.located(at: files[0].name)
        }
        let links = candidates.first { $0.name == "links.csv" }
        let lists = try files.filter { $0.name != "links.csv" || files.count == 1 }.map { try $0.listMember(settings) }
        let reader = settings.reader ?? (links != nil && lists.first?.name == "movies.csv" ? .movielens : nil)
        return (lists, try reader?.provider { try links.map { try readLinks($0, context: context) } ?? [:] })
    }

    private static func readLinks(_ file: FeedFile, context: ReadContext) throws -> [Int: ExternalIDs] {
        var settings = context.settings
        settings.fields = [:]
        settings.extras = [:]
        settings.filter.kinds = .all
        settings.key = "movieId"
        let plain = ReadContext(settings: settings, scratchFolder: context.scratchFolder)
        var links: [Int: ExternalIDs] = [:]
        do {
            try MappedFile(file, context: plain, provider: nil).forEachRecord(onProgress: plain.onProgress) {
                mapper, outcome in
                guard outcome == .listing,
                    let id = mapper.plan.chosenKey.flatMap(mapper.values.text(column:))?.wholeNumber
                else { return }
                guard links.count < 400_000 else { throw Failure(.tooLarge, "it has more than 400,000 rows") }
                links[id] = links[id] ?? mapper.facts.ids
            }
            guard !links.isEmpty else { throw Failure(.emptyResponse, "it has no rows", hint: Failure.mayMendItself) }
        } catch let failure as Failure {
            throw failure.located(at: file.name)
        }
        for problem in plain.problems { context.note(problem) }
        return links
    }
}
