import Encodings
import MovieModel

/// Reads what tells a film from others: its ids, titles and year.
extension Mapper {
    func readIdentity() {
        readIDs()
        facts.year = read(.year) { value throws(Unreadable) in
            try PartialDate.year(value.text, isJSON: value.isJSONNumber)
        }
        facts[text: .releaseDate] = read(.releaseDate) { value throws(Unreadable) in
            let written = DayCell(value.text).written
            if written.hasShortYear, facts.year == nil {
                log.note(
                    "has no century, and is taken for the latest that it can be", of: value.text, field: .releaseDate)
            }
            let latestYear = facts.year.map { $0 + 50 } ?? PartialDate.thisYear + 2
            let date = try PartialDate(written, order: plan.dateOrders[.releaseDate], latestYear: latestYear)
            facts.year = facts.year ?? date.year
            if let doubt = date.doubt { throw Unreadable(doubt) }
            return date.text.map(values.arena.copy)
        }
        facts.originalTitle = values[.originalTitle].flatMap { title(from: $0.text) }
        facts.title = values[.title].flatMap { title(from: $0.text) } ?? facts.originalTitle
        // Films and shows reuse TMDB's numbers.
        if facts.kind?.isFilm == false { facts.ids.tmdb = nil }
    }

    private func readIDs() {
        facts.ids.imdb = readID(.imdbID) { plan.needsWholeIMDbIDs && $0.wholeNumber != nil ? nil : IMDbID($0) }
        facts.ids.wikidata = readID(.wikidataID, ExternalIDs.wikidata)
        if let column = plan.idSource {
            let site = values.text(column: column) ?? .empty
            if site.spells("tmdb") { facts.ids.tmdb = readID(.tmdbID, ExternalIDs.tmdb(_:)) }
            if site.spells("imdb") { facts.ids.imdb = facts.ids.imdb ?? readID(.tmdbID) { IMDbID($0) } }
        } else {
            facts.ids.tmdb = readID(.tmdbID, ExternalIDs.tmdb(_:))
        }
        if facts.ids.tmdb == nil, let link = values[.tmdbID]?.text { takeKind(from: link) }
        for column in plan.links { values.forEachText(in: column, takeIDs(from:)) }
    }

    private func takeIDs(from link: Bytes) {
        if facts.ids.imdb == nil, settings.fields[.imdbID] == nil {
            facts.ids.imdb = IMDbID(link: link) ?? (link.hasPrefix("tt") && link.count >= 9 ? IMDbID(link) : nil)
        }
        if facts.ids.tmdb == nil, settings.fields[.tmdbID] == nil {
            facts.ids.tmdb = link.hasPrefix("tmdb:") ? ExternalIDs.tmdb(link) : ExternalIDs.tmdb(link: link)
        }
        takeKind(from: link)
    }

    private func takeKind(from link: Bytes) {
        let isOfShow = link.find("themoviedb.org/tv/") != nil || link.find("criticker.com/tv/") != nil
        guard facts.kind == nil, settings.fields[.kind] != "", isOfShow else { return }
        facts.kind = link.find("/episode/") == nil ? .tvSeries : .tvEpisode
    }

    @inline(__always)
    func readID<ID>(_ field: Field, _ parse: (Bytes) -> ID?) -> ID? {
        read(field) { value throws(Unreadable) in
            if let id = parse(value.text) ?? laterID(field, parse) { return id }
            let isZero = value.text.allSatisfy { $0 == "0" || $0 == "t" || $0 == "." }
            // A column of links may lead to other sites too.
            guard isZero || value.text.find("://") != nil else { throw Unreadable("is not a valid id") }
            return nil
        }
    }

    /// In a list of several sites' ids, the wanted one need not be the first.
    private func laterID<ID>(_ field: Field, _ parse: (Bytes) -> ID?) -> ID? {
        var id: ID?
        for index in plan.range(of: field) {
            values.forEachText(in: plan.sources[index].column) { id = id ?? parse($0) }
        }
        return id
    }

    /// Also takes the link, the year and the kind that the text has beside the title.
    private func title(from text: Bytes) -> Bytes? {
        var title = cleaned(text)
        guard !hasCleanText else { return title }
        // Text that is pasted from a page has spaces that do not break.
        if title.find("\u{A0}") != nil || title.find("\u{202F}") != nil {
            title = values.arena.copy(title.string.split(whereSeparator: \.isWhitespace).joined(separator: " "))
        }
        if plan.hasNumberedTitles { title = title.withoutRank ?? title }
        // Python prints bytes so.
        if title.count > 3, title.hasPrefix("b'") || title.hasPrefix("b\""), title.last == title[1],
            title.find(.backslash) == nil
        {
            title = title.slice(2, title.count - 1)
        }
        if title.hasPrefix("<"), title.find("</") != nil {
            title = values.arena.copy(HTML.text(of: title.string))
        }
        if Markup.mayBeMarkdown(title), let (label, rest, link) = Markup.parts(ofMarkdown: title.string) {
            title = values.arena.copy(label + rest).trimmed
            link?.withBytes(takeIDs(from:))
        }
        // Wikidata labels an item that has no title with its id.
        if let id = facts.ids.wikidata, ExternalIDs.wikidata(title) == id { return nil }
        if let released = titleOfRelease(title) { return released }
        guard let bracketed = BracketedTitle(title), agreesWithYear(bracketed.year) else {
            return title.isEmpty ? nil : title
        }
        facts.year = facts.year ?? bracketed.year
        if settings.fields[.kind] != "" { facts.kind = facts.kind ?? bracketed.kind }
        return bracketed.title
    }

    /// Nil unless it is the name of a file or a release. A few films are called so, but their records have a year or an id.
    private func titleOfRelease(_ text: Bytes) -> Bytes? {
        let mayHaveEnding = text.suffix(5).contains(UInt8(ascii: ".")) && facts.year == nil && facts.ids.imdb == nil
        let digits = text.count(where: \.isDigit)
        guard mayHaveEnding || digits > 4 || (digits == 4 && text.last != UInt8(ascii: ")")),
            case let written = text.string,
            FilmName.isRelease(written), case let name = FilmName(written)
        else { return nil }
        if name.isEpisode, settings.fields[.kind] != "" { facts.kind = .tvEpisode }
        guard let reading = name.readings.first(where: { agreesWithYear($0.year) }) else { return nil }
        facts.year = facts.year ?? reading.year
        if settings.fields[.imdbID] == nil { facts.ids.imdb = facts.ids.imdb ?? name.ids.imdb }
        if settings.fields[.tmdbID] == nil { facts.ids.tmdb = facts.ids.tmdb ?? name.ids.tmdb }
        return values.arena.copy(reading.title)
    }

    /// A year that is far from the record's own is part of the title.
    private func agreesWithYear(_ year: Int?) -> Bool {
        guard let year, let stated = facts.year else { return true }
        return abs(year - stated) <= 1
    }
}

extension Bytes {
    /// `Pier`, of `12. Pier`.
    var withoutRank: Bytes? {
        let digits = prefix { $0.isDigit }.count
        return (1...5).contains(digits) && slice(from: digits).hasPrefix(". ") ? slice(from: digits + 2).trimmed : nil
    }

    var hasSeveralIMDbIDs: Bool {
        count >= 19
            && Set(
                split { !$0.isDigit && !$0.isLetter }.map(Bytes.init(rebasing:)).filter { $0.hasPrefix("tt") }
                    .compactMap { IMDbID($0) }
            ).count > 1
    }
}
