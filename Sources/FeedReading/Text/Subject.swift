import Encodings
import MovieModel

/// What a record is about.
enum Subject: Equatable {
    case title(Kind)
    /// A person, a season, a list or another medium, which is never kept.
    case other
    /// Something for which no word is known. It is not kept either.
    case unknown

    /// Nil for a word that says nothing about the kind, such as `3D` or `Comedy`.
    init?(word: String) {
        let plain = word.plain
        if let kind = Kind(name: plain) {
            self = .title(kind)
        } else if let subject = Self.words[plain] {
            self = subject
        } else if plain.isEmpty || Self.neutral.contains(plain) || NameList.hasGenres(word) {
            return nil
        } else {
            self = .unknown
        }
    }

    private static let neutral: Vocabulary = """
        2D, 3D, 4K, UHD, HD, IMAX, 35mm, DVD, Blu-ray, VHS, digital, streaming, cinema, theatrical, live action, \
        other, unknown, none
        """

    private static let words: [String: Subject] = Vocabulary.index([
        (
            .title(.movie),
            """
            film, films, movies, feature, feature film, motion picture, documentary, documentary film, Spielfilm, \
            Kinofilm, Filme, Dokumentarfilm, long métrage, película, películas, largometraje, longa-metragem, \
            lungometraggio, speelfilm, långfilm, elokuva, фильм, мультфильм, фільм, 电影, 電影, 映画, 영화, फ़िल्म
            """
        ),
        (
            .title(.tvMovie),
            """
            TV film, television film, made for TV, Fernsehfilm, téléfilm, película de TV, película para TV, \
            filme para TV, filme para televisão, filme de TV, film TV, film per la TV, телефильм, 电视电影, テレビ映画
            """
        ),
        (
            .title(.short),
            """
            shorts, short film, Kurzfilm, court métrage, corto, cortometraje, curta, curta-metragem, cortometraggio, \
            korte film, kortfilm, короткометражка, 短片, 短編
            """
        ),
        (.title(.tvShort), "Fernsehkurzfilm, TV-Kurzfilm, court-métrage télévisé, corto de TV, corto TV, curta de TV"),
        (.title(.video), "music video, Musikvideo, clip, clip vidéo, video musical, video musicale, OVA, ONA, видео"),
        (
            .title(.tvSpecial),
            "special, Fernsehspecial, TV-Spezial, émission spéciale, spécial télé, especial de TV, speciale TV"
        ),
        (
            .title(.tvSeries),
            """
            TV, show, shows, series, TV show, TV shows, television, television series, web series, docuseries, serie, \
            Serien, Fernsehserie, TV-Serie, série télévisée, série télé, série TV, serie de TV, serie de televisión, \
            serial, seriál, dizi, sarja, сериал, мультсериал, серіал, 电视剧, 電視劇, 剧集, テレビシリーズ, TVシリーズ
            """
        ),
        (
            .title(.tvMiniSeries),
            """
            miniseries, limited series, Miniserie, TV-Miniserie, Fernsehminiserie, mini-série télévisée, minissérie, \
            miniserie de TV, minissérie de TV, minissérie de televisão, mini serie TV, miniserial, мини-сериал
            """
        ),
        (
            .title(.tvEpisode),
            """
            episode, episode details, Folge, Fernsehepisode, TV-Folge, épisode télévisé, épisode TV, episodio, \
            episodio de TV, episodio TV, aflevering, odcinek, эпизод, серия
            """
        ),
        (
            .title(.videoGame),
            "game, games, Videospiel, jeu vidéo, videojuego, videogioco, jogo, videogame, gra, игра, 游戏, ゲーム"
        ),
        (.title(.podcastSeries), "podcast, Podcast-Serie"),
        (
            .other,
            """
            person, people, season, TV season, Staffel, saison, temporada, stagione, сезон, list, collection, box set, \
            playlist, folder, book, books, Buch, livre, libro, livro, книга, novel, manga, comic, album, artist, song, \
            track, photo, trailer
            """
        ),
    ])
}

/// Remembers the few words that a file uses for kinds, so that millions of rows need no strings.
struct SubjectCache {
    private var known: [(hash: UInt64, subject: Subject?)] = []

    mutating func subject(for word: Bytes) -> Subject? {
        let hash = word.stableHash
        for entry in known where entry.hash == hash { return entry.subject }
        let subject = Subject(word: word.string)
        if known.count < 32 { known.append((hash, subject)) }
        return subject
    }
}
