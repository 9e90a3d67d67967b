import Encodings

/// The fields that rules about films ask for by name. Any other is reached by its `Field`.
extension Facts {
    package var ids: ExternalIDs {
        get {
            ExternalIDs(
                imdb: self[number: .imdbID].map(IMDbID.init), tmdb: self[number: .tmdbID],
                wikidata: self[number: .wikidataID])
        }
        set {
            self[number: .imdbID] = newValue.imdb?.number
            self[number: .tmdbID] = newValue.tmdb
            self[number: .wikidataID] = newValue.wikidata
        }
    }

    package var kind: Kind? {
        get { self[number: .kind].flatMap(Kind.init) }
        set { self[number: .kind] = newValue?.rawValue }
    }

    package var title: Bytes? {
        get { self[text: .title] }
        set { self[text: .title] = newValue }
    }

    package var originalTitle: Bytes? {
        get { self[text: .originalTitle] }
        set { self[text: .originalTitle] = newValue }
    }

    package var year: Int? {
        get { self[number: .year] }
        set { self[number: .year] = newValue }
    }

    package var runtimeMinutes: Int? {
        get { self[number: .runtimeMinutes] }
        set { self[number: .runtimeMinutes] = newValue }
    }

    package var adult: Bool? {
        get { self[number: .adult].map { $0 == 1 } }
        set { self[number: .adult] = newValue.map { $0 ? 1 : 0 } }
    }

    package var genres: Bytes? {
        get { self[text: .genres] }
        set { self[text: .genres] = newValue }
    }

    /// A JSON array of `[person, role, character]`; a person is a name, or the number of an IMDb id.
    package var credits: Bytes? {
        get { self[text: .credits] }
        set { self[text: .credits] = newValue }
    }

    /// A JSON array of `[title, region, language]`.
    package var alternateTitles: Bytes? {
        get { self[text: .alternateTitles] }
        set { self[text: .alternateTitles] = newValue }
    }

    /// A JSON array with each `Entry`.
    package var entries: Bytes? {
        get { self[text: .entries] }
        set { self[text: .entries] = newValue }
    }

    package var series: IMDbID? { self[number: .series].map(IMDbID.init) }
    package var hasEpisode: Bool { !present.isDisjoint(with: .episode) }
}

extension FieldSet {
    /// An episode's place, whose parts mean something only together.
    static let episode: FieldSet = FieldSet(.series, .season, .episodeNumber)
}
