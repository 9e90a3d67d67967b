import Configuration
import Encodings
import MovieModel

/// Finds where a file's records have their subject: at the top, or inside an object such as `movie` or `mediaItem`.
struct SubjectPlaces {
    /// The choice of columns for each place, in the order in which they are tried. The top has no wrapper.
    private(set) var choices: [(wrapper: String?, choice: ColumnChoice)] = []

    private let sample: Sample
    private let settings: FeedSettings
    private let provider: Provider?
    private let precedent: Precedent

    init(_ sample: Sample, settings: FeedSettings, provider: Provider?, precedent: Precedent) {
        self.sample = sample
        self.settings = settings
        self.provider = provider
        self.precedent = precedent
        let wrappers = self.wrappers
        let top = choice(inside: nil, among: wrappers)
        choices = wrappers.map { ($0, choice(inside: $0, among: wrappers)) }
        // Beside a wrapped film, a `name` at the top is that of a list or a user. An episode has its show there.
        let wrapsFilms = !wrappers.contains { ["person", "season", "episode", "show"].contains($0) }
        let isTopALastResort = wrapsFilms && top.hasOnlyVagueTitle && !top.isDated
        choices.insert((nil, top), at: isTopALastResort ? choices.count : 0)
        complete()
    }

    /// The well-known ones that the records have, or else another object that holds their film.
    private var wrappers: [String] {
        let known = ColumnNames.wrappers.filter(holdsSubject)
        guard known.isEmpty, settings.fields[.title] == nil else { return known }
        let top = choice(inside: nil, among: [])
        let hadTitle = top[.title].contains { precedent.uses[$0.column.path]?.fields.isEmpty == false }
        let isTopAFilm =
            hadTitle || !top.hasOnlyVagueTitle || !top[.originalTitle].isEmpty || (top.identifiesFilms && top.isDated)
        return isTopAFilm ? [] : unknownWrapper(needsDetails: top.identifiesFilms).map { [$0] } ?? []
    }

    /// Nothing is guessed at the top if the films are in a wrapper, since the top would then claim every record.
    private mutating func complete() {
        let first = choices.firstIndex { $0.choice.identifiesFilms } ?? 0
        for index in choices.indices {
            let holdsFilms = index == first || choices[index].wrapper != nil
            if holdsFilms, provider?.allowsGuesses != false { choices[index].choice.guess() }
            if holdsFilms, provider == nil { choices[index].choice.guessPersonalColumns() }
            if provider?.hasPlayState != true { choices[index].choice.takeRatingAsOwn() }
            choices[index].choice.fallBackOnNames()
            choices[index].choice.completeEntries()
        }
    }

    private func names(inside wrapper: String) -> [String] {
        sample.columns.compactMap { Self.path($0.path, inside: wrapper) }
    }

    private func fields(inside wrapper: String, allowingVague: Bool) -> Set<Field> {
        Set(
            names(inside: wrapper).flatMap {
                ColumnNames.fields(for: $0, settings: settings, allowingVague: allowingVague)
            })
    }

    private func holdsSubject(_ wrapper: String) -> Bool {
        guard !names(inside: wrapper).isEmpty else { return false }
        let isChosen = settings.fields.contains { $0.key.identifies && Self.path($0.value, inside: wrapper) != nil }
        return Subject(word: wrapper) == .other || isChosen
            || fields(inside: wrapper, allowingVague: true).contains(where: \.identifies)
    }

    /// The object that has a title and the most other fields. If the top has a subject, it takes more than a title.
    private func unknownWrapper(needsDetails: Bool) -> String? {
        let parents = sample.columns.filter { !$0.isElement }.compactMap { column in
            column.path.lastIndex(of: ".").map { column.path[..<$0].lowercased() }
        }
        let objects = parents.distinct().prefix(50).filter { !ColumnName($0).mentions(Clue.otherThings) }.map {
            parent in
            (
                parent: parent, fields: fields(inside: parent, allowingVague: true),
                isNamed: fields(inside: parent, allowingVague: false).contains(.title)
            )
        }
        let films = objects.filter { object in
            let isDated = !object.fields.isDisjoint(with: [.year, .releaseDate])
            return needsDetails
                ? object.isNamed && isDated : object.isNamed || (object.fields.contains(.title) && isDated)
        }
        return films.sorted { $0.fields.count > $1.fields.count }.first?.parent
    }

    private func choice(inside wrapper: String?, among wrappers: [String]) -> ColumnChoice {
        func candidate(_ index: Int, path: String, isOutside: Bool) -> ColumnChoice.Candidate {
            let name = ColumnName(path)
            let proposals = ColumnNames.proposals(for: name)
            return ColumnChoice.Candidate(
                index: index, column: sample.columns[index], name: name,
                proposals: provider?.amend(proposals, at: sample.columns[index].path) ?? proposals, isOutside: isOutside
            )
        }
        func candidate(_ index: Int) -> ColumnChoice.Candidate {
            let path = sample.columns[index].path
            let inner = wrapper.flatMap { Self.path(path, inside: $0) }
            return candidate(index, path: inner ?? path, isOutside: wrapper != nil && inner == nil)
        }
        let foreign = wrappers.filter { $0 != wrapper }
        let own = sample.columns.indices.filter { index in
            !foreign.contains { Self.path(sample.columns[index].path, inside: $0) != nil }
        }
        let chosen = settings.fields.map { field, path in
            (field, sample.columns(at: path, isList: field.isList).map(candidate))
        }
        return ColumnChoice(
            own.map(candidate), of: sample, chosen: Dictionary(uniqueKeysWithValues: chosen), settings: settings,
            precedent: precedent)
    }

    private static func path(_ path: String, inside wrapper: String) -> String? {
        path.lowercased().hasPrefix("\(wrapper).") ? String(path.dropFirst(wrapper.count + 1)) : nil
    }
}
