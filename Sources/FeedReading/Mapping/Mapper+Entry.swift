import Encodings
import FoundationEssentials
import MovieModel

/// Reads what a record says as a row of a person's list.
extension Mapper {
    func readEntry(number: Int?) {
        var entry = Entry()
        entry.rating = read(.myRating) { value throws(Unreadable) in
            let rating = try Numbers.rating(value.text, scale: plan.myRatingScale)
            return rating > 0 || isRating(zero: value.text) ? rating : nil
        }
        let times = quirks?.viewings(in: values)?.map(values.arena.copy)
        if let times {
            if let first = times.first { takeViewing(on: first, into: &entry) }
        } else {
            readViewing(into: &entry)
        }
        entry.position = position(ofRecord: number)
        guard !entry.isEmpty else { return }

        // The day only decides which rating is the latest, so one that is unclear is worth no warning.
        if entry.rating != nil, entry.watched == nil, let day = values[.ratedOn]?.text {
            entry.ratedOn = try? DayCell(day).day(order: plan.dateOrders[.ratedOn], in: zone)
        }
        if entry.watched != nil, settings.isWindow(format: format) {
            entry.row = plan.rowID.flatMap(values.text(column:)).map { String($0.string.prefix(200)) }
        }
        var entries = [entry]
        for time in times?.dropFirst() ?? [] {
            var viewing = Entry()
            takeViewing(on: time, into: &viewing)
            if !viewing.isEmpty { entries.append(viewing) }
        }
        facts.entries = entries.encoded(in: values.arena)
    }

    /// Many programs write a zero for a film that their user has not rated.
    private func isRating(zero text: Bytes) -> Bool {
        if let known = provider?.isZeroARating { return known }
        let isSpelledOut = text.contains { $0 == "/" || $0 == "%" }
        if isSpelledOut || values[.ratedOn] != nil || plan.hasZeroRatings { return true }
        log.note("is taken for no rating; if it is one, write 0/10", of: text, field: .myRating)
        return false
    }

    private func readViewing(into entry: inout Entry) {
        let isSeen = read(.seen) { value throws(Unreadable) in try SeenMark.isSeen(value.text) }
        // A media server also has a day for a film that was only begun.
        guard isSeen ?? (provider?.hasPlayState != true) else { return }
        entry.isSeen = isSeen == true
        if let text = values[.watched]?.text { takeViewing(on: text, into: &entry) }
    }

    /// Whatever is unclear about the day, the film has been seen.
    private func takeViewing(on text: Bytes, into entry: inout Entry) {
        if text.count < 4 || text.wholeNumber == nil, let isSeen = try? SeenMark.isSeen(text) {
            entry.isSeen = entry.isSeen || isSeen
            return
        }
        // Databases and spreadsheets write these for a day that was never set.
        guard !["0000-", "0001-", "1899-12-3"].contains(where: text.string.hasPrefix) else { return }
        do {
            // Trakt writes this for a viewing whose day is not known.
            let isUnknown = text.hasPrefix("1970-01-01")
            entry.watched = isUnknown ? nil : try DayCell(text).day(order: plan.dateOrders[.watched], in: zone)
            entry.isSeen = entry.watched == nil
            guard entry.isSeen, !isUnknown else { return }
            let cause =
                "is not a certain day, so the film is only marked as seen; write it as 1999-03-31, or set date-order"
            log.warn(cause, of: text, field: .watched)
        } catch {
            log.warn(error.cause, of: text, field: .watched)
        }
    }

    private func position(ofRecord number: Int?) -> Int? {
        if plan.has(.position) {
            return read(.position) { value throws(Unreadable) in try Numbers.position(value.text) }
        }
        if let isRanked = settings.isRanked { return isRanked ? number : nil }
        guard plan.hasNumberedTitles, let title = values[.title]?.text, title.withoutRank != nil else { return nil }
        return title.slice(0, title.prefix { $0.isDigit }.count).wholeNumber
    }
}
