import Encodings
import MovieModel

/// The ways in which a cell says whether a film has been seen.
enum SeenMark {
    /// Yes, a tick, a word such as "finished", or how often it was played.
    static func isSeen(_ text: Bytes) throws(Unreadable) -> Bool {
        if let plays = text.wholeNumber { return plays > 0 }
        if let flag = try? Numbers.flag(text) { return flag }
        let word = text.slice(0, min(text.count, 60)).string
        let sign = word.unicodeScalars.filter { $0 != "\u{FE0F}" }
        if sign.count == 1, let isTick = sign.first.flatMap(isTick) { return isTick }
        guard let isSeen = answers[word.plain] ?? states[word.plain] else {
            throw Unreadable("says neither that it was seen nor that it was not; write yes or no")
        }
        return isSeen
    }

    /// Nil for a character that is neither a tick nor its opposite.
    static func isTick(_ sign: Unicode.Scalar) -> Bool? {
        if "✓✔✅☑☒√".unicodeScalars.contains(sign) { return true }
        return "✗✘❌☐⬜□".unicodeScalars.contains(sign) ? false : nil
    }

    /// Whether it can only be about watching, whatever its column is called.
    static func isState(_ word: String) -> Bool { states[word.plain] != nil }

    private static let answers: [String: Bool] = Vocabulary.index([
        (
            true,
            "x, ja, oui, sí, sim, tak, ano, evet, да, 是, はい, 済, 예, wahr, vrai, verdadero, vero, verdadeiro, waar, истина"
        ),
        (
            false,
            "nein, non, não, nie, nee, nej, ne, hayır, нет, 否, いいえ, 아니오, falsch, faux, falso, onwaar, ложь, not yet"
        ),
    ])

    private static let states: [String: Bool] = Vocabulary.index([
        (
            true,
            """
            seen, watched, viewed, finished, completed, complete, done, rewatch, rewatched, rewatching, repeating, gesehen, \
            geschaut, vu, terminé, visto, vista, terminado, assistido, gezien, obejrzane, obejrzany, sett, izlendi, \
            просмотрено, просмотрен, 看过, 看過, 已看, 視聴済み, 見た, 봤음
            """
        ),
        (
            false,
            """
            unseen, unwatched, not seen, not watched, not started, planned, planning, plan to watch, to watch, to see, \
            want to watch, want to see, want, watchlist, wishlist, backlog, to do, watching, in progress, started, paused, \
            hold, on hold, dropped, abandoned, DNF, not interesting, ungesehen, nicht gesehen, geplant, à voir, en cours, \
            pendiente, por ver, da vedere, quero ver, do obejrzenia, буду смотреть, 想看, 在看, 未看, 未視聴, 見たい
            """
        ),
    ])
}
