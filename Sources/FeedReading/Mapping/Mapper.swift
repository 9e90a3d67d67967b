import Configuration
import Encodings
import MovieModel

/// Turns one file's records into facts, and notes what it cannot read.
final class Mapper {
    enum Outcome {
        case listing, filtered, rejected
    }

    /// The facts of the last record, as far as they could be read. Their text lasts until the next record.
    private(set) var facts: Facts = Facts()
    let values: RecordValues
    var plan: ColumnPlan { values.plan }

    private let settings: FeedSettings
    private let provider: (any Provider)?
    private let log: FileLog
    private let format: FeedSettings.Format
    private let usesDecimalComma: Bool
    private let ratingScale: Int
    private let kinds: KindSet
    /// The plan for the top level, then one for each wrapper that the columns show.
    private(set) var plans: [ColumnPlan]
    private var subjects: SubjectCache = SubjectCache()
    private let buffer: ByteBuffer = ByteBuffer()

    init(
        record: Record, columns: [String], layout: FileLayout, settings: FeedSettings, provider: (any Provider)?,
        log: FileLog
    ) {
        self.settings = settings
        self.provider = provider
        self.log = log
        format = layout.format
        kinds = settings.filter.kinds
        usesDecimalComma = if case .table(let table) = layout { table.delimiter == ";" } else { false }
        ratingScale = settings.ratingScale ?? provider?.ratingScale ?? 10
        let wrappers = ColumnNames.wrappers.filter { name in columns.contains { $0.lowercased().hasPrefix("\(name).") }
        }
        plans = ([nil] + wrappers).map {
            ColumnPlan(columns: columns, wrapper: $0, settings: settings, provider: provider)
        }
        values = RecordValues(record: record, plan: plans[0])
    }

    /// Reads the record that `values` holds. Of the filters it applies only `kinds`.
    func map() -> Outcome {
        facts = Facts()
        if plans.count > 1 { choosePlan() }
        values.load()
        if let defect = values.record.defect {
            // Its key, if that is still legible, saves the stored listing from removal.
            identifyQuietly()
            return reject(defect)
        }
        switch subject {
        case .other: return .filtered
        case .title(let kind): facts.kind = kind
        case nil: break
        }
        guard kinds.contains(facts.kind ?? .movie) else { return .filtered }
        readIdentity()
        guard facts.title != nil || !facts.ids.isEmpty else {
            return reject("the record has neither a title nor an IMDb, TMDB or Wikidata id")
        }
        if let oddity = values.record.oddity { log.warn(oddity, field: nil) }
        readDetails()
        readScores()
        provider?.amend(&facts, from: values)
        return .listing
    }

    /// Reads the ids and title of a record that will be no listing.
    func identifyQuietly() { log.silently { readIdentity() } }

    private func reject(_ cause: String) -> Outcome {
        log.reject(cause)
        return .rejected
    }

    private func choosePlan() {
        values.plan = plans.first { $0.subjectColumns.contains { values.text(column: $0) != nil } } ?? plans[0]
    }

    private var subject: Subject? {
        if let word = values[.kind], let subject = subjects.subject(for: word.text) { return subject }
        if let wrapper = plan.wrapper { return wrapper.withBytes { subjects.subject(for: $0) } }
        return provider?.subject(of: values)
    }

    @inline(__always)
    private func read<Value>(_ field: Field, _ parse: (RecordValues.Value) throws(Unreadable) -> Value?) -> Value? {
        guard let value = values[field] else { return nil }
        do {
            return try parse(value)
        } catch {
            log.warn(error.cause, of: value.text, field: field)
            return nil
        }
    }

    @inline(__always)
    private func readID<ID>(_ field: Field, _ parse: (Bytes) -> ID?) -> ID? {
        read(field) { value throws(Unreadable) in
            if let id = parse(value.text) { return id }
            guard value.text.allSatisfy({ $0 == "0" || $0 == "t" || $0 == "." }) else {
                throw Unreadable("is not a valid id")
            }
            return nil
        }
    }

    private func readIdentity() {
        facts.ids = ExternalIDs(
            imdb: readID(.imdbID) { IMDbID($0) }, tmdb: readID(.tmdbID, ExternalIDs.tmdb(_:)),
            wikidata: readID(.wikidataID, ExternalIDs.wikidata))
        for column in plan.links {
            guard let link = values.text(column: column) else { continue }
            if facts.ids.imdb == nil, settings.fields[.imdbID] == nil { facts.ids.imdb = IMDbID(link: link) }
            if facts.ids.tmdb == nil, settings.fields[.tmdbID] == nil { facts.ids.tmdb = ExternalIDs.tmdb(link: link) }
        }
        // Films and shows reuse TMDB's numbers.
        if facts.kind?.isFilm == false { facts.ids.tmdb = nil }

        facts.originalTitle = values[.originalTitle]?.text.composed(in: values.arena)
        facts.title = values[.title]?.text.composed(in: values.arena) ?? facts.originalTitle
        facts.year = read(.year) { value throws(Unreadable) in
            try PartialDate.year(value.text, isJSON: value.isJSONNumber)
        }
        facts.releaseDate = read(.releaseDate) { value throws(Unreadable) in
            let date = try PartialDate(value.text, order: settings.dateOrder)
            facts.year = facts.year ?? date.year
            if let doubt = date.doubt { throw Unreadable(doubt) }
            return date.text.map(values.arena.copy)
        }
        if !plan.has(.year), !plan.has(.releaseDate) { takeYearFromTitle() }
    }

    private func takeYearFromTitle() {
        guard let title = facts.title, title.count > 6, title[title.count - 6] == "(", title[title.count - 1] == ")",
            let year = title.slice(title.count - 5, title.count - 1).wholeNumber, PartialDate.years.contains(year)
        else { return }
        facts.title = title.slice(0, title.count - 6).trimmed
        facts.year = year
    }

    private func readDetails() {
        facts.runtimeMinutes = read(.runtimeMinutes) { value throws(Unreadable) in
            try Numbers.minutes(value.text, isJSON: value.isJSONNumber)
        }
        facts.adult = read(.adult) { value throws(Unreadable) in try Numbers.flag(value.text) }
        facts.overview = values[.overview].flatMap { format == .rss ? withoutMarkup($0.text) : $0.text }?
            .composed(in: values.arena)
        facts.posterURL = values[.posterURL].flatMap {
            $0.text.hasPrefix("http") || settings.fields[.posterURL] != nil ? $0.text : nil
        }
        facts.certification = values[.certification]?.text
        facts.extra = values.extra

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
            try Numbers.rating(value.text, scale: ratingScale)
        }
        facts.myRating = read(.myRating) { value throws(Unreadable) in
            try Numbers.rating(value.text, scale: ratingScale)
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
        let pieces = markup.string.split(separator: "<", omittingEmptySubsequences: false)
        var text = pieces.enumerated().map { index, piece in
            index == 0 ? piece : piece.firstIndex(of: ">").map { piece[$0...].dropFirst() } ?? "<" + piece
        }.joined()
        for (entity, meaning) in [("nbsp", " "), ("quot", "\""), ("#39", "'"), ("lt", "<"), ("gt", ">"), ("amp", "&")] {
            text.replace("&\(entity);", with: meaning)
        }
        let words = text.split(whereSeparator: \.isWhitespace)
        return words.isEmpty ? nil : values.arena.copy(words.joined(separator: " "))
    }
}
