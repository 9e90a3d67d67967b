import Encodings
import MovieModel

/// What the full-text indexes hold for a movie. They keep no text, so removing a movie takes the same terms again.
package final class SearchDocument {
    /// A title is found with and without one of these in front.
    package static let articles: [String] = ["the", "a", "an"]

    struct Terms {
        fileprivate let text: Bytes
        fileprivate let titlesEnd: Int
        fileprivate let peopleEnd: Int

        var titles: Bytes { text.slice(0, titlesEnd) }
        var people: Bytes { text.slice(titlesEnd, peopleEnd) }
        /// The words of the names that have no id.
        var names: Bytes { text.slice(from: peopleEnd) }
    }

    private let words: TitleWords = TitleWords()
    private let terms: ByteBuffer = ByteBuffer()
    private let nameTerms: ByteBuffer = ByteBuffer()
    private let scratch: ByteBuffer = ByteBuffer()

    /// The low bits of a row id in `title_search` are the movie's id; the bits above are its tier.
    package static var movieBits: Int { 36 }
    package static var movieMask: Int { 1 << movieBits - 1 }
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

    /// In `name_search` a movie's row is its id, and the rows of each feed's people lie above those.
    static func rowID(ofPerson person: Int, feed: Int) -> Int { (feed + 1) << movieBits | person }

    /// Whether two rows are sure to have the same terms in the same place.
    static func isSame(_ left: MovieRow, _ right: MovieRow) -> Bool {
        let hasSameTitles =
            left.facts.title.equals(right.facts.title) && left.facts.originalTitle.equals(right.facts.originalTitle)
            && left.losingTitles.equals(right.losingTitles)
            && left.facts.alternateTitles.equals(right.facts.alternateTitles)
        let hasSameTier = rowID(of: 0, facts: left.facts) == rowID(of: 0, facts: right.facts)
        let hasSamePeople =
            left.facts.credits.equals(right.facts.credits) && left.losingCredits.equals(right.losingCredits)
        return hasSameTitles && hasSameTier && hasSamePeople
    }

    func terms(of row: MovieRow, in arena: Arena) -> Terms {
        terms.removeAll()
        nameTerms.removeAll()
        appendTitleTerms(of: row)
        let titlesEnd = terms.count
        if let credits = row.facts.credits { appendPersonTerms(of: credits) }
        if let credits = row.losingCredits { appendPersonTerms(of: credits) }
        return Terms(text: arena.copy(terms.bytes, and: nameTerms.bytes), titlesEnd: titlesEnd, peopleEnd: terms.count)
    }

    func terms(ofName name: Bytes, in arena: Arena) -> Bytes {
        nameTerms.removeAll()
        words.split(name)
        appendWords(to: nameTerms, joiningRuns: true)
        return arena.copy(nameTerms.bytes)
    }

    /// The words of each title, and a term for it as a whole.
    private func appendTitleTerms(of row: MovieRow) {
        let hasOnlyWords = Self.tier(scores: row.facts.scores, kind: row.facts.kind) == Self.unratedEpisodeTier
        row.forEachTitle(unescapingIn: scratch) { title, _ in
            words.split(title)
            appendWords(to: terms, joiningRuns: !hasOnlyWords)
            // A title with no letter or digit stands for itself.
            let whole = words.words.isEmpty ? title : words.squashed
            if !hasOnlyWords, !whole.isEmpty { Self.appendTerm(wholeTitle: whole, to: terms) }
        }
    }

    /// Each word that `words` has. A run is words that only punctuation parts, as in "Spider-Man".
    private func appendWords(to buffer: ByteBuffer, joiningRuns: Bool) {
        var runStart = 0
        for index in words.words.indices {
            buffer.append(term: words[words.words[index]])
            if !words.words[index].isAttached { runStart = index }
            let endsRun = index + 1 == words.words.count || !words.words[index + 1].isAttached
            if joiningRuns, endsRun, runStart < index {
                buffer.append(term: words[words.words[runStart], words.words[index]])
            }
        }
    }

    /// A term for each credited person: the number of an IMDb id, or the hash of a name.
    private func appendPersonTerms(of credits: Bytes) {
        credits.forEachLeadingValue(unescapingIn: scratch) { person, isNumber in
            guard !isNumber else { return terms.append(term: person) }
            Self.appendTerm(hash: words.nameHash(person), to: terms)
            words.split(person)
            appendWords(to: nameTerms, joiningRuns: true)
        }
    }

    package static func term(wholeTitle squashed: String) -> String {
        term { buffer in squashed.withBytes { appendTerm(wholeTitle: $0, to: buffer) } }
    }

    /// For the hash of a name or of a whole title.
    package static func term(hash: Int) -> String { term { appendTerm(hash: hash, to: $0) } }

    /// Thirty bits are enough, since every match is checked against the title itself.
    static func hash(ofWholeTitle squashed: Bytes) -> Int { Int(squashed.stableHash >> 34) }

    private static func term(_ write: (ByteBuffer) -> Void) -> String {
        let buffer = ByteBuffer(capacity: 16)
        write(buffer)
        return withExtendedLifetime(buffer) { buffer.bytes.trimmed.string }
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

extension ByteBuffer {
    fileprivate func append(term: Bytes) {
        append(term)
        append(.space)
    }
}
