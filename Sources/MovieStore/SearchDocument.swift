import Encodings
import MovieModel

/// What the two full-text indexes hold for a movie. They keep no text, so removing a movie takes the same terms again.
final class SearchDocument {
    struct Terms {
        fileprivate let text: Bytes
        fileprivate let titlesEnd: Int

        var titles: Bytes { text.slice(0, titlesEnd) }
        var people: Bytes { text.slice(from: titlesEnd) }
    }

    private let words: TitleWords = TitleWords()
    private let terms: ByteBuffer = ByteBuffer()
    private let scratch: ByteBuffer = ByteBuffer()

    /// The low bits of a row id in `title_search` are the movie's id; the bits above are its tier.
    static var movieBits: Int { 36 }
    static var movieMask: Int { 1 << movieBits - 1 }
    private static var unratedEpisodeTier: Int { 31 }

    /// Smaller for a better-known movie. The index gives matches in that order, so a search can stop early.
    static func tier(scores: Scores, kind: Kind?) -> Int {
        func bits(_ number: Int) -> Int { Int.bitWidth - number.leadingZeroBitCount }
        if let votes = scores.votes, votes > 0 { return max(0, 24 - bits(votes)) }
        // In coarser steps, since popularity changes daily and each change of tier is a write.
        if let popularity = scores.popularity, popularity >= 2 { return 26 - bits(Int(min(popularity, 1e4))) / 2 * 2 }
        return kind == .tvEpisode ? unratedEpisodeTier : 30
    }

    static func rowID(of movie: Int, facts: Facts) -> Int {
        tier(scores: facts.scores, kind: facts.kind) << movieBits | movie
    }

    /// Whether two rows are sure to have the same terms in the same place.
    static func isSame(_ left: MovieRow, _ right: MovieRow) -> Bool {
        let hasSameTitles =
            left.facts.title.equals(right.facts.title) && left.facts.originalTitle.equals(right.facts.originalTitle)
            && left.losingTitles.equals(right.losingTitles)
            && left.facts.alternateTitles.equals(right.facts.alternateTitles)
        let hasSameTier = rowID(of: 0, facts: left.facts) == rowID(of: 0, facts: right.facts)
        return hasSameTitles && hasSameTier && left.facts.credits.equals(right.facts.credits)
    }

    func terms(of row: MovieRow, in arena: Arena) -> Terms {
        terms.removeAll()
        appendTitleTerms(of: row)
        let end = terms.count
        if let credits = row.facts.credits { appendPersonTerms(of: credits) }
        return Terms(text: arena.copy(terms.bytes), titlesEnd: end)
    }

    /// Each word; words that only punctuation parts, joined; and a term for each whole title.
    private func appendTitleTerms(of row: MovieRow) {
        let hasOnlyWords = Self.tier(scores: row.facts.scores, kind: row.facts.kind) == Self.unratedEpisodeTier
        row.forEachTitle(unescapingIn: scratch) { title, _ in
            words.split(title)
            var runStart = 0
            for index in words.words.indices {
                append(words[words.words[index]])
                if !words.words[index].isAttached { runStart = index }
                let endsRun = index + 1 == words.words.count || !words.words[index + 1].isAttached
                if endsRun, runStart < index, !hasOnlyWords { append(words[words.words[runStart], words.words[index]]) }
            }
            // A title with no letter or digit stands for itself.
            let whole = words.words.isEmpty ? title : words.squashed
            if !hasOnlyWords, !whole.isEmpty { Self.appendTerm(wholeTitle: whole, to: terms) }
        }
    }

    /// A term for each credited person: the number of an IMDb id, or the hash of a name.
    private func appendPersonTerms(of credits: Bytes) {
        credits.forEachLeadingValue(unescapingIn: scratch) { person, isNumber in
            if isNumber { append(person) } else { Self.appendTerm(hash: words.nameHash(person), to: terms) }
        }
    }

    static func term(wholeTitle squashed: String) -> String {
        term { buffer in squashed.withBytes { appendTerm(wholeTitle: $0, to: buffer) } }
    }

    /// For the hash of a name or of a whole title.
    static func term(hash: Int) -> String { term { appendTerm(hash: hash, to: $0) } }

    /// Thirty bits are enough, since every match is checked against the title itself.
    static func hash(ofWholeTitle squashed: Bytes) -> Int { Int(squashed.stableHash >> 34) }

    private static func term(_ write: (ByteBuffer) -> Void) -> String {
        let buffer = ByteBuffer(capacity: 16)
        write(buffer)
        return withExtendedLifetime(buffer) { buffer.bytes.trimmed.string }
    }

    private func append(_ term: Bytes) {
        terms.append(term)
        terms.append(.space)
    }

    private static func appendTerm(wholeTitle squashed: Bytes, to buffer: ByteBuffer) {
        appendTerm(hash: hash(ofWholeTitle: squashed), to: buffer)
    }

    private static func appendTerm(hash: Int, to buffer: ByteBuffer) {
        let digits = Bytes("0123456789abcdefghijklmnopqrstuv")
        buffer.append("=")
        var rest = hash
        repeat {
            buffer.append(digits[rest & 31])
            rest >>= 5
        } while rest > 0
        buffer.append(.space)
    }
}
