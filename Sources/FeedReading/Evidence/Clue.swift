import MovieModel

/// A word in a name that is not known as a whole, such as `Año de estreno`, with the values that bear it out.
struct Clue {
    let field: Field
    private let words: Vocabulary
    /// The name must have one of these too, if there are any.
    private var alongWith: Vocabulary = ""
    /// Words that make the column something else.
    private let unless: [Vocabulary]
    private let fits: @Sendable (String) -> Bool

    func points(to candidate: ColumnChoice.Candidate) -> Bool {
        let name = candidate.name
        guard name.mentions(words), alongWith.words.isEmpty || name.mentions(alongWith) else { return false }
        let isInArray = candidate.column.repeats || candidate.column.isElement
        return (field.isList || !isInArray) && !unless.contains(where: name.mentions)
            && candidate.values.mostly(0.7, fits)
    }

    /// Words for what a record may mention beside its own film.
    static let otherThings: Vocabulary = """
        similar, recommend, related, collection, franchise, parent, sequel, prequel, remake, known, next, previous, \
        trailer, videos, soundtrack, book, song, award, awards, file
        """

    static let notTitles: Vocabulary = """
        note, notes, comment, review, reason, why, remark, tag, tags, keyword, tagline, quote, country, language, studio, \
        company, distributor, network, writer, author, producer, composer, category, status, location, place, where, with, \
        by, who, user, owner, friend, format, source, service, platform, error, message, detail, id, slug, path, sort, \
        job, role, character, subtitle, episode, season, list
        """

    static let otherTimes: Vocabulary = """
        watched, seen, viewed, viewing, added, created, modified, updated, rated, logged, review, ceremony, birth, born, death, \
        end, dvd, bluray, digital, physical, streaming, home, video, gesehen, vu, visto
        """

    static let counts: Vocabulary =
        "id, rank, position, index, votes, count, gross, budget, number, no, theaters, screens"

    private static let titleWords: Vocabulary = """
        title, Titel, titre, título, titolo, tytuł, název, название, 片名, 名称, 名稱, タイトル, 제목
        """
    private static let filmWords: Vocabulary = "movie, film, filme, película, фильм, 电影, 電影, 影片, 映画, 영화"
    private static let originalWords: Vocabulary = "original, orig, org, oryginalny, оригинальное, native"
    private static let otherCrew: Vocabulary =
        "assistant, art, photography, casting, music, gender, id, character, country"

    static let all: [Clue] = [
        Clue(
            field: .originalTitle, words: titleWords, alongWith: originalWords, unless: [notTitles],
            fits: ValueShape.words.fits),
        Clue(
            field: .title, words: titleWords, unless: [notTitles, "type, alternative, alternate, aka"],
            fits: isShortText),
        Clue(
            field: .title, words: filmWords, alongWith: "name, nm, nom, nombre, nome, naam, nazwa, adı, 名",
            unless: [notTitles, "director, actor"], fits: isShortText),
        Clue(
            field: .year, words: "year, yr, Jahr, année, año, anno, jaar, rok, yıl, год, 年份, 年度, 연도",
            unless: [otherTimes], fits: ValueShape.year.fits),
        Clue(
            field: .releaseDate,
            words: "release, premiere, estreno, sortie, lançamento, uscita, Veröffentlichung, премьера, 上映",
            unless: [otherTimes], fits: { ValueShape.date.fits($0) && $0.hasNoTimeOfDay }),
        Clue(
            field: .runtimeMinutes,
            words:
                "runtime, running, duration, length, minutes, mins, min, Minuten, minutos, durée, duración, Laufzeit",
            unless: ["watched, total, title, age, votes"], fits: ValueShape.runtime.fits),
        Clue(
            field: .directors, words: "director, Regie, Regisseur, réalisateur, diretor, regista, reżyser, режиссёр",
            unless: [otherCrew], fits: ValueShape.people.fits),
        Clue(
            field: .cast, words: "cast, actor, stars, starring, Darsteller, acteur", unless: [otherCrew],
            fits: ValueShape.people.fits),
        Clue(
            field: .overview, words: "plot, synopsis, overview, summary", unless: ["keyword, review"],
            fits: ValueShape.prose.fits),
        Clue(field: .posterURL, words: "poster, cover", unless: [], fits: { $0.hasPrefix("http") }),
        Clue(
            field: .rating, words: "rating, score, note, nota, Bewertung, рейтинг, 评分, 評分",
            alongWith: "imdb, tmdb, douban, kinopoisk, letterboxd, average, avg, mean, audience, review",
            unless: [counts, "director, actor, num"], fits: ValueShape.rating.fits),
        Clue(
            field: .rating, words: "imdb", unless: [counts, "director, actor"], fits: { $0.withBytes(\.tenths) != nil }),
        Clue(field: .votes, words: "votes, voters, vote count", unless: ["male, age, us, up, down"], fits: isCount),
        Clue(
            field: .votes, words: "rating, score", alongWith: "num, number, count, people", unless: ["critic"],
            fits: isCount),
    ]

    @Sendable private static func isCount(_ value: String) -> Bool {
        value.withBytes { (try? Numbers.count($0, isJSON: false)) != nil }
    }

    @Sendable private static func isShortText(_ value: String) -> Bool {
        value.count <= 100 && ValueShape.words.fits(value)
    }
}
