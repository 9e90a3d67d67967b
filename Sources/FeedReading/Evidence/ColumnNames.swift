import Configuration
import Encodings
import MovieModel

/// The well-known names of columns. A name only proposes a field; its values have to bear that out.
enum ColumnNames {
    typealias Proposals = [Field: Proposal]

    struct Proposal {
        enum Strength {
            case firm
            /// Things other than films have this name too.
            case vague
            /// The name means other things as often, so nearly all of its values have to fit.
            case weak
        }

        /// From zero for the best.
        var rank: Int
        let strength: Strength
    }

    /// For each field, its names from the best.
    private static let firm: [Field: Vocabulary] = [
        .imdbID: """
        imdb id, tconst, const, ids imdb, imdb title id, imdb const, id imdb, imdb code, imdb number, uniqueid imdb, \
        provider ids imdb
        """,
        .tmdbID: "tmdb id, ids tmdb, tmdb movie id, themoviedb id, id tmdb, uniqueid tmdb, provider ids tmdb",
        .tvdbID: "tvdb id, ids tvdb, thetvdb id, uniqueid tvdb, provider ids tvdb",
        .wikidataID: "wikidata id, ids wikidata, wikidata, qid",
        .kind: "title type, kind, type, media type, content type",
        .title: """
        letterboxd film title, title, primary title, title text, series title, movie, film, Titel, titre, título, \
        titolo, tytuł, název, naslov, película, filme, название, фильм, 片名, 电影名, 电影名称, 電影名稱, 标题, タイトル, 作品名, \
        제목, 영화명, item label
        """,
        .originalTitle: """
        original title, original name, title original, Originaltitel, titre original, título original, \
        titolo originale, tytuł oryginalny, оригинальное название, 原名, 原片名, 外文名, 原題, 원제
        """,
        .year: """
        letterboxd film year, year, start year, release year, released year, year released, year of release, \
        title year, production year, release year year, Jahr, Erscheinungsjahr, année, año, anno, jaar, rok, rok produkcji, yıl, год, \
        年份, 年代, 年, 公開年, 제작연도, 연도
        """,
        .releaseDate: """
        release date, released, date released, date of release, publication date, date published, premiered, \
        premiere date, first air date, first aired, originally available at, in cinemas, date de sortie, \
        fecha de estreno, Kinostart, 上映日期, 上映时间, 公開日, 개봉일
        """,
        .runtimeMinutes: """
        runtime minutes, runtime, runtime mins, runtime min, runtime in minutes, running time, running time min, \
        running time minutes, duration, duration minutes, duration mins, duration min, length, length min, \
        length minutes, minutes, runtime ticks, runtime seconds, Laufzeit, Dauer, Länge, durée, duración, duração, \
        durata, trajanje, czas trwania, długość, süre, продолжительность, 片长, 时长, 上映時間, 상영시간
        """,
        .genres: """
        genres, genre, major genre, listed in, genres genre, género, géneros, genere, generi, gatunek, жанр, жанры, \
        ジャンル, 장르
        """,
        .cast: """
        cast, actors, actor, stars, star, starring, cast member, cast members, actors actor, cast actor, Darsteller, \
        Schauspieler, Besetzung, acteurs, reparto, actores, elenco, atores, attori, obsada, aktor, aktorzy, oyuncular, актёры, \
        в ролях, 主演, 演员, 出演, 배우, 출연
        """,
        .directors: """
        directors, director, directed by, directors director, Regie, Regisseur, réalisateur, réalisateurs, \
        réalisation, dirección, diretor, direção, regia, regista, reżyser, reżyseria, yönetmen, режиссёр, 导演, 導演, \
        監督, 감독
        """,
        .overview: """
        overview, plot, synopsis, extract, summary, description, storyline, Handlung, Inhalt, Beschreibung, descripción, descrição, descrizione, résumé, sinopsis, \
        sinopse, trama, opis, описание, 简介, 剧情简介, あらすじ, 줄거리
        """,
        .posterURL: """
        poster url, poster, poster link, thumbnail, thumbnail url, media thumbnail url, image url, image, cover url, \
        remote poster
        """,
        .rating: """
        letterboxd member rating, imdb rating, rating imdb, ratings imdb, ratings rating imdb, average rating, \
        vote average, community rating, rating, rating average, avg rating, avg vote, imdb score, \
        aggregate rating rating value, ratings rating, ratings, score, Bewertung, puntuación, valoración, valutazione, avaliação, ocena, \
        рейтинг, 评分, 評分, 豆瓣评分, 평점
        """,
        .votes: """
        num votes, votes, vote count, imdb votes, no of votes, number of votes, rating count, num voted users, \
        ratings imdb votes, ratings rating votes, ratings votes, rating votes, aggregate rating rating count, \
        Stimmen, votos, voti, głosy, liczba ocen, votes imdb, 评价人数, 评分人数
        """,
        .popularity: "popularity",
        .adult: "adult, is adult",
        .certification: """
        certification, certificate, mpaa rating, mpaa, mpa rating, content rating, official rating, age rating, \
        age certification, FSK, Altersfreigabe
        """,
        .myRating: """
        your rating, you rated, my rating, my score, personal rating, own rating, meine Bewertung, ma note, mi nota, \
        minha nota, моя оценка, 我的评分
        """,
        .watched:
            "letterboxd watched date, watched date, date watched, watched at, watch date, date seen, viewing date, date viewed",
        .position:
            "position, rank, ranking, list position, list rank, Platz, Platzierung, Rang, posición, posizione, 排名, 順位, 순위",
        .seen: "is seen, is watched, has seen, has watched",
        .ratedOn: "date rated, rated at, rated on, rating date",
        .originalLanguage: "original language, language, Originalsprache, Sprache, langue, idioma",
        .countries:
            "countries, country, origin country, production countries, production country, country of origin, Land, pays, país",
        .digitalDate: "digital date, digital release, digital release date",
        .collection: "collection, belongs to collection, franchise",
        .services: "services, streaming services, streaming on, watch providers",
    ]

    private static let vague: [Field: Vocabulary] = [
        .title: "name, label, titles, movies, films, nom, nombre, nome, naam, nazwa, 名称, 名稱"
    ]

    /// Such a column has either days or ticks.
    private static let seenWords: String = """
        watched, seen, viewed, gesehen, geschaut, vu, visto, vista, assistido, gezien, obejrzane, sett, izlendi, просмотрено, \
        看过, 已看, 視聴済み
        """

    private static let weak: [Field: Vocabulary] = [
        .imdbID: "imdb", .tmdbID: "tmdb",
        .kind: "category, format, media, Typ, tipo, Art, тип, 类型",
        .releaseDate: "pub date, release, premiere",
        .genres: "categories, category, type, tags, tür, 类型, 類型",
        .cast: "role", .seen: Vocabulary(stringLiteral: "played, finished, completed, done, \(seenWords)"),
        .watched: Vocabulary(
            stringLiteral: """
                watched on, seen on, viewed on, last watched, last watched at, last seen, gesehen am, vu le, date de visionnage, \
                visto el, fecha de visionado, visto il, assistido em, gezien op, data obejrzenia, дата просмотра, 观看日期, \
                观影日期, 鑑賞日, 視聴日, 관람일, \(seenWords)
                """),
        .rating:
            """
        imdb, tmdb, stars, star, user rating, user score, audience score, rating num, rate, grade, note, nota, voto, puan, \
        Wertung, Sterne, Punkte, étoiles, estrellas, estrelas, stelle, cijfer, betyg, hodnocení, оценка, 評価, 星级, 별점
        """,
        .certification: "rated, rating, media rating, classification",
    ]

    private static let keys: Vocabulary = "id, ids trakt, guid, uuid, uid, key, ref, show id, slug"

    /// The objects in which a record may wrap its subject. Trakt names an episode's show too, hence the order.
    static let wrappers: [String] = [
        "person", "season", "episode", "show", "movie", "film", "node", "attributes", "fields", "item",
    ]

    private static let proposals: [String: Proposals] = {
        var proposals: [String: Proposals] = [:]
        for (table, strength, offset) in [(firm, Proposal.Strength.firm, 0), (vague, .vague, 100), (weak, .weak, 500)] {
            for (field, names) in table {
                for (index, name) in names.words.enumerated().reversed() {
                    proposals[name, default: [:]][field] = Proposal(rank: offset + index * 2, strength: strength)
                }
            }
        }
        return proposals
    }()

    /// The fields that a name proposes. A simpler form of it ranks behind every name that is known as it stands.
    static func proposals(for name: ColumnName) -> Proposals {
        guard !name.isBookkeeping else { return [:] }
        var found: Proposals = [:]
        for (index, form) in name.forms.enumerated() {
            for (field, var proposal) in proposals(for: form) where found[field] == nil {
                if index > 0 { proposal.rank += 200 }
                found[field] = proposal
            }
        }
        let numbered = name.unnumbered.map(proposals(for:))?.filter { $0.key.isList && $0.value.strength == .firm }
        return found.merging(numbered ?? [:]) { own, _ in own }
    }

    /// `movie_title` ranks as `title` does, and `movie_name` ahead of a mere `name`.
    private static func proposals(for plain: String) -> Proposals {
        if let known = proposals[plain] { return known }
        if let prefix = ["movie", "film"].first(where: plain.hasPrefix),
            let known = proposals[String(plain.dropFirst(prefix.count))]
        {
            return known.mapValues { proposal in
                proposal.strength == .vague
                    ? Proposal(rank: 99, strength: .firm)
                    : Proposal(rank: proposal.rank + 1, strength: proposal.strength)
            }
        }
        guard let suffix = ["name", "names", "label", "list"].first(where: plain.hasSuffix) else { return [:] }
        return proposals(for: String(plain.dropLast(suffix.count))).filter { $0.key.isList }
    }

    /// Whether it names a field, a key or a link.
    static func isKnown(_ name: ColumnName) -> Bool {
        !proposals(for: name).isEmpty || keyRank(of: name) != nil || isLink(name.plain)
    }

    static func keyRank(of name: ColumnName) -> Int? {
        let bare = ["movie", "film"].first(where: name.plain.hasPrefix).map { String(name.plain.dropFirst($0.count)) }
        return keys.words.firstIndex(of: name.plain).map { $0 * 2 }
            ?? bare.flatMap(keys.words.firstIndex).map { $0 * 2 + 1 }
    }

    /// Whether a column may hold a link from which an id can be taken.
    static func isLink(_ plainName: String) -> Bool {
        ["url", "link", "uri", "href", "guid", "guidid", "homepage", "website"].contains(where: plainName.hasSuffix)
    }

    static func unwrapped(_ column: String) -> String {
        wrappers.first { column.lowercased().hasPrefix("\($0).") }.map { String(column.dropFirst($0.count + 1)) }
            ?? column
    }

    /// The fields that a column's name alone speaks for.
    static func fields(for column: String, settings: FeedSettings, allowingVague: Bool = true) -> [Field] {
        guard column.utf8.count < 500, case let name = ColumnName(column), !name.plain.isEmpty else { return [] }
        let proposals = proposals(for: name)
        return Field.mapped.filter { field in
            if let chosen = settings.fields[field] { return chosen.plain == name.plain }
            guard let strength = proposals[field]?.strength else { return false }
            return strength == .firm || (strength == .vague ? allowingVague : field == .imdbID || field == .tmdbID)
        }
    }

    /// How many fields a row would fill if it were the header; zero unless one of them identifies a film.
    static func fieldCount(in row: [String], settings: FeedSettings) -> Int {
        let short = row.prefix(300).filter { $0.utf8.count < 100 && $0.contains(where: \.isLetter) }
        let found = Set(short.flatMap { fields(for: $0, settings: settings) })
        let hasIMDbLink = short.map(\.plain).contains { $0.hasPrefix("imdb") && isLink($0) }
        return found.contains(where: \.identifies) || hasIMDbLink ? max(1, found.count) : 0
    }
}
