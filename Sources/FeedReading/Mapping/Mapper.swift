import Configuration
import Encodings
import ISOCodes
import LinuxSystem
import MovieModel

/// Turns one file's records into facts, and notes what it cannot read.
final class Mapper {
    enum Outcome {
        case listing, filtered, rejected
    }

    /// The facts of the last record, as far as they could be read. Their text lasts until the next record.
    var facts: Facts = Facts()
    let values: RecordValues
    let mapping: FileMapping
    var plan: ColumnPlan { values.plan }

    let settings: FeedSettings
    let log: FileLog
    let hasCleanText: Bool
    /// For the mapped fields that have codes.
    var codes: [Field: Codes] = [:]
    private let plans: [ColumnPlan]
    let provider: Provider?
    let quirks: (any Quirks)?
    let format: FeedSettings.Format
    /// Nil for that of this machine.
    let zone: Zone?
    private let usesDecimalComma: Bool
    private let kinds: KindSet
    private var subjects: SubjectCache = SubjectCache()
    private let buffer: ByteBuffer = ByteBuffer()

    init(
        record: Record, mapping: FileMapping, layout: FileLayout, settings: FeedSettings, provider: Provider?,
        quirks: (any Quirks)?, log: FileLog
    ) {
        self.mapping = mapping
        self.settings = settings
        self.provider = provider
        self.quirks = quirks
        self.log = log
        hasCleanText = provider?.hasCleanText == true
        plans = mapping.plans
        format = layout.format
        zone = settings.timeZone.flatMap(Zone.init)
        kinds = settings.filter.kinds
        usesDecimalComma = if case .table(let table) = layout { table.delimiter == ";" } else { false }
        values = RecordValues(record: record, plan: plans[0])
    }

    /// For one of IMDb's files, whose columns need no sample.
    convenience init(record: Record, imdbColumns: [String], settings: FeedSettings, log: FileLog) throws {
        let provider = Provider.imdbDatasets
        let mapping = try FileMapping(Sample(columns: imdbColumns), settings: settings, provider: provider, whole: nil)
        self.init(
            record: record, mapping: mapping,
            layout: .table(TableLayout(delimiter: "\t")), settings: settings, provider: provider, quirks: nil, log: log)
    }

    /// The fields and columns by which the last record was read.
    var fields: [(field: String, column: String)] { mapping.fields(of: plan) }

    /// Reads the record that `values` holds. Of the filters it applies only `kinds`.
    ///
    /// `number` is the record's place in the feed, from one.
    func map(number: Int? = nil) -> Outcome {
        facts = Facts()
        if plans.count > 1 { choosePlan() }
        values.load()
        if let defect = values.record.defect {
            // Its key, if that is still legible, saves the stored listing from removal.
            identifyQuietly()
            return reject(defect)
        }
        guard plan.conditions.isEmpty || values.meetsConditions else { return .filtered }
        switch subject {
        case .other: return .filtered
        case .unknown: return filterUnknownKind()
        case .title(let kind): facts.kind = kind
        case nil: break
        }
        guard facts.kind.map(kinds.contains) != false else { return .filtered }
        if let ids = values[.imdbID]?.text, ids.hasSeveralIMDbIDs {
            return reject("names several films, and a record can be only one", of: ids)
        }
        readIdentity()
        // The title may have had a kind in it.
        guard kinds.contains(facts.kind ?? .movie) else { return .filtered }
        guard facts.title != nil || !facts.ids.isEmpty else {
            return reject("the record has neither a title nor an IMDb, TMDB or Wikidata id")
        }
        if let oddity = values.record.oddity { log.warn(oddity, field: nil) }
        readDetails()
        for field in plan.plainFields { readPlain(field) }
        readScores()
        readEntry(number: number)
        quirks?.amend(&facts, from: values)
        return .listing
    }

    /// Reads the ids and title of a record that will be no listing.
    func identifyQuietly() { log.silently { readIdentity() } }

    private func reject(_ cause: String, of value: Bytes? = nil) -> Outcome {
        log.reject(cause, of: value)
        return .rejected
    }

    private static var keepingHint: String { "with an empty field.kind = every record is a movie" }

    private func filterUnknownKind() -> Outcome {
        let word = values[.kind]?.text.string.quoted() ?? ""
        log.warnOnce(
            "\(word) is no known kind, so it is left out; \(Self.keepingHint)", field: .kind
        )
        return .filtered
    }

    private func choosePlan() {
        values.plan = plans.first { $0.subjectColumns.contains { values.text(column: $0) != nil } } ?? plans[0]
    }

    private var subject: Subject? {
        if values.record.isOfOtherThing { return .other }
        if let id = values[.imdbID]?.text, ExternalIDs.person(id) != nil { return .other }
        if let word = values[.kind], let subject = subjects.subject(for: word.text) { return subject }
        if let subject = plan.subject ?? quirks?.subject(of: values) { return subject }
        guard let telltale = plan.telltales.first(where: { values.text(column: $0.column).map($0.isShown) == true })
        else { return nil }
        log.note("taken for a series, since it has \(telltale.path.quoted()); \(Self.keepingHint)", field: .kind)
        return .title(.tvSeries)
    }

    @inline(__always)
    func read<Value>(_ field: Field, _ parse: (RecordValues.Value) throws(Unreadable) -> Value?) -> Value? {
        guard let value = values[field] else { return nil }
        do {
            return try parse(value)
        } catch {
            log.warn(error.cause, of: value.text, field: field)
            return nil
        }
    }

    /// With its entities decoded and its accents composed.
    func cleaned(_ text: Bytes) -> Bytes {
        (hasCleanText ? text : text.decodingEntities(in: values.arena)).composed(in: values.arena)
    }

    private func readDetails() {
        facts.runtimeMinutes = read(.runtimeMinutes) { value throws(Unreadable) in
            try Numbers.minutes(value.text, isJSON: value.isJSONNumber, perMinute: plan.runtimeUnitsPerMinute)
        }
        facts.adult = read(.adult) { value throws(Unreadable) in try Numbers.flag(value.text) }
        facts[text: .overview] = values[.overview].flatMap { format == .rss ? withoutMarkup($0.text) : $0.text }.map(
            cleaned)
        facts[text: .posterURL] = values[.posterURL].flatMap { isPoster($0.text) ? $0.text : nil }
        facts[text: .certification] = values[.certification].map {
            $0.text.slice(from: $0.text.hasPrefix("Rated ") ? 6 : 0)
        }
        facts[text: .extra] = values.extra

        buffer.removeAll()
        values.forEachName(in: .genres) { name in
            buffer.beginElement()
            buffer.append(jsonString: name)
        }
        facts.genres = buffer.endArray().map(values.arena.copy)

        buffer.removeAll()
        appendCredits(.cast, ending: ",\"actor\"]")
        appendCredits(.directors, ending: ",\"director\"]")
        facts.credits = buffer.endArray().map(values.arena.copy)
    }

    /// Scripts make an address by putting a path after a prefix, also when there is no path.
    private func isPoster(_ text: Bytes) -> Bool {
        func ends(in word: StaticString) -> Bool {
            text.slice(from: max(0, text.count - word.utf8CodeUnitCount)).equals(word)
        }
        let lacksPath = ends(in: "null") || ends(in: "undefined") || ends(in: "None") || ends(in: "N/A")
        return (text.hasPrefix("http") || settings.fields[.posterURL] != nil) && !lacksPath
    }

    private func appendCredits(_ field: Field, ending: StaticString) {
        values.forEachName(in: field) { name in
            buffer.beginElement()
            buffer.append("[")
            buffer.append(jsonString: name)
            buffer.append(ending)
        }
    }

    private func readScores() {
        facts.scores.rating = read(.rating) { value throws(Unreadable) in
            try Numbers.rating(value.text, scale: plan.ratingScale)
        }
        facts.scores.votes = read(.votes) { value throws(Unreadable) in
            try Numbers.count(value.text, isJSON: value.isJSONNumber)
        }
        facts.scores.popularity = read(.popularity) { value throws(Unreadable) in
            try Numbers.decimal(value.text, value.isJSONNumber ? .small : decimalConvention)
        }
        // TMDB gives a film that nobody has rated a zero.
        if facts.scores.rating == 0, facts.scores.votes == 0 { facts.scores.rating = nil }
    }

    /// The record's rating shows how its file writes decimals.
    private var decimalConvention: Numbers.Convention {
        let rating = values[.rating]?.text ?? .empty
        if rating.contains(.comma) { return .decimalComma }
        if rating.contains(UInt8(ascii: ".")) { return .decimalPoint }
        return usesDecimalComma ? .small : .unknown
    }

    private func withoutMarkup(_ markup: Bytes) -> Bytes? {
        let text = HTML.text(of: markup.string)
        return text.isEmpty ? nil : values.arena.copy(text)
    }
}
