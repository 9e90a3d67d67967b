/// The words for genres in the main languages. A movie keeps its feed's word, and a query finds it by any.
package enum Genres {
    package static func isKnown(_ name: some StringProtocol) -> Bool {
        let plain = name.plain
        return groups[plain] != nil || others.contains(plain)
    }

    /// The plain forms of all the words that mean this genre.
    package static func synonyms(of name: String) -> [String] { groups[name.plain]?.words ?? [name.plain] }

    private static let groups: [String: Vocabulary] = Vocabulary.index(translations.map { ($0, $0) })

    private static let others: Vocabulary = """
        adult, anime, biopic, children, children's, foreign, historical, IMAX, kids, romantic comedy, short, superhero, \
        suspense, TV movie
        """

    private static let translations: [Vocabulary] = [
        "Action, acción, ação, acção, azione, actie, akcja, aksiyon, боевик, 动作, 動作, アクション, 액션",
        """
        Adventure, 어드벤처, Abenteuer, aventure, aventura, aventuras, avventura, avontuur, przygodowy, macera, \
        приключения, 冒险, 冒險, アドベンチャー, 모험
        """,
        """
        Animation, animated, Zeichentrick, Trickfilm, animación, animação, animazione, animatie, animacja, \
        animasyon, мультфильм, 动画, 動畫, アニメーション, 애니메이션
        """,
        "Biography, Biografie, biographie, biografía, biografico, biograficzny, biyografi, биография, 传记, 傳記, 伝記",
        "Comedy, Komödie, comédie, comedia, commedia, komedie, komedia, komedi, комедия, 喜剧, 喜劇, コメディ, 코미디",
        "Crime, Krimi, policier, crimen, policial, poliziesco, misdaad, kryminał, suç, криминал, 犯罪, 범죄",
        """
        Documentary, Dokumentation, Dokumentarfilm, documentaire, documental, documentário, dokumentalny, \
        belgesel, документальный, 纪录片, 紀錄片, ドキュメンタリー, 다큐멘터리
        """,
        "Drama, drame, drammatico, dramma, dramat, dram, драма, 剧情, 劇情, ドラマ, 드라마",
        """
        Family, Familie, famille, familial, familia, familiar, famiglia, familijny, aile, семейный, 家庭, ファミリー, \
        가족
        """,
        "Fantasy, fantastique, fantasía, fantástico, fantastik, фэнтези, 奇幻, ファンタジー, 판타지",
        """
        History, Geschichte, Historie, histoire, historique, historia, histórico, storia, storico, historyczny, \
        tarih, история, 历史, 歷史, 歴史, 역사
        """,
        "Horror, horreur, épouvante-horreur, terror, orrore, korku, ужасы, 恐怖, ホラー, 공포",
        "Music, Musik, musique, música, muziek, muzyczny, müzik, музыка, 音乐, 音樂, 音楽, 음악",
        "Musical, comédie musicale, musicale, müzikal, мюзикл, 歌舞, ミュージカル, 뮤지컬",
        "Mystery, mystère, misterio, mistero, mysterie, gizem, детектив, 悬疑, 懸疑, ミステリー, 미스터리",
        """
        Romance, Liebesfilm, Romanze, Romantik, romantique, romántico, romántica, sentimentale, romantiek, \
        romans, мелодрама, 爱情, 愛情, ロマンス, 로맨스
        """,
        """
        Sci-Fi, science fiction, SF, ciencia ficción, ficção científica, fantascienza, bilim kurgu, фантастика, \
        科幻
        """,
        "Sport, sports, deporte, deportes, esporte, sportivo, sportowy, spor, спорт, 运动, 運動, スポーツ",
        "Thriller, gerilim, триллер, 惊悚, 驚悚, スリラー, 스릴러",
        "War, Krieg, Kriegsfilm, guerre, guerra, bélico, bélica, oorlog, wojenny, savaş, военный, 战争, 戰爭, 戦争, 전쟁",
        "Western, faroeste, вестерн, 西部, 西部劇",
        "Film-Noir, noir",
    ]
}
