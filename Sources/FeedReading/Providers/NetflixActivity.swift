import Configuration
import Encodings
import MovieModel

/// Netflix's full history, with a row for each sitting of each person of an account, the latest first.
final class NetflixActivity: Quirks {
    /// A sitting that ends before this minute of a film is no viewing.
    private static var leastMinutes: Int { 45 }
    /// Sittings within so many days are one viewing.
    private static var longestViewing: Int { 30 }

    /// Nil if all rows are wanted.
    private var viewer: String?
    /// For each title so far, the day of its last viewing, counted from 1970; nil for one that was only begun.
    private var days: [Int: Int?] = [:]
    private let log: FileLog

    /// One person's viewings must not become another's, so a file of several has to be told whose are wanted.
    init(_ file: QuirkyFile) throws {
        log = file.log
        let isChosen = file.settings.filter.only.keys.contains { $0.plain == "profilename" }
        guard !isChosen, let column = file.sample.columns(at: "Profile Name").first else { return }
        var viewers: Set<String> = []
        try file.whole.read { record in
            viewers.insert(record[column]?.bytes.trimmed.string ?? "")
            return viewers.count < 20
        }
        guard viewers.count > 1 else { return }
        viewer = viewers.sorted().first { $0.plain == file.settings.profile?.plain }
        guard viewer == nil else { return }
        let names = viewers.sorted().map { $0.quoted() }.joined(separator: ", ")
        throw Failure(
            .unmapped, "this history is that of several people: \(names)",
            hint: "Add a feed for each, with only = Profile Name: NAME and with their profile.")
    }

    func subject(of values: RecordValues) -> Subject? {
        let title = values[.title]?.text.string ?? ""
        let isClip = values.texts(named: "supplementalvideotype").contains { !$0.isEmpty }
        let isOthers = viewer.map { !values.texts(named: "profilename").contains($0) } ?? false
        if isClip || isOthers { return .other }
        if NetflixHistory.namesSeason(title) { return .title(.tvEpisode) }
        let day = isViewing(values) ? day(of: values) : nil
        if let known = days[title.hashValue] {
            guard let day, known.map({ abs($0 - day) > Self.longestViewing }) != false else { return .other }
        }
        if days.count < 100_000 { days[title.hashValue] = .some(day) }
        return nil
    }

    /// Its times are in UTC, and do not say so.
    func viewings(in values: RecordValues) -> [String]? {
        guard isViewing(values) else {
            let cause = "was left before its \(Self.leastMinutes)th minute, so it is not marked as seen"
            log.note(cause, of: values[.title]?.text, field: .watched)
            return []
        }
        return values[.watched].map { ["\($0.text.string) UTC"] }
    }

    private func isViewing(_ values: RecordValues) -> Bool {
        (values.texts(named: "bookmark") + values.texts(named: "duration")).contains { time in
            let minutes = time.withBytes { try? Numbers.minutes($0, isJSON: false) } ?? 0
            return minutes >= Self.leastMinutes
        }
    }

    private func day(of values: RecordValues) -> Int? {
        guard let text = values[.watched]?.text, let date = try? PartialDate(text, order: nil), let month = date.month,
            let day = date.day
        else { return nil }
        return Gregorian.seconds(year: date.year, month: month, day: day) / Gregorian.secondsPerDay
    }
}
