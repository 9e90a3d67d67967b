import Encodings
import FoundationEssentials
import MovieModel

/// Reads what a record says as a row of a person's list.
extension Mapper {
    func readEntry(number: Int?) {
        var entry = Entry()
        entry.rating = read(.myRating) { value throws(Unreadable) in
            // Programs write a zero for a film that their user has not rated.
            let rating = try Numbers.rating(value.text, scale: plan.myRatingScale)
            return rating == 0 ? nil : rating
        }
        readViewing(into: &entry)
        entry.position = position(ofRecord: number)
        guard !entry.isEmpty else { return }

        // The day only decides which rating is the latest, so one that is unclear is worth no warning.
        if entry.rating != nil, entry.watched == nil, let day = values[.ratedOn]?.text {
            entry.ratedOn = try? PartialDate(day, order: settings.dateOrder).text
        }
        if entry.watched != nil, settings.isWindow(format: format) {
            entry.row = plan.rowID.flatMap(values.text(column:)).map { String($0.string.prefix(200)) }
        }
        facts.entries = [entry].encoded(in: values.arena)
    }

    private func readViewing(into entry: inout Entry) {
        let isSeen = read(.seen) { value throws(Unreadable) in try Numbers.isSeen(value.text) }
        // A media server also has a day for a film that was only begun.
        guard isSeen ?? (provider?.hasPlayState != true) else { return }
        let time = values[.watched]?.text.string
        let isDayUnknown = provider?.unknownDay.map { time?.hasPrefix($0) == true } ?? false
        if !isDayUnknown { entry.watched = time.flatMap { provider?.instant(of: $0) }?.localDay ?? readDay(.watched) }
        entry.isSeen = entry.watched == nil && (isDayUnknown || isSeen == true)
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
