import Encodings

/// What a file's name, a path, an address or a typed title says of a film. It is the one parser of such texts.
package struct FilmName: Sendable {
    /// One way to read it.
    package struct Reading: Sendable, Hashable {
        package let title: String
        package let year: Int?

        package init(title: String, year: Int?) {
            self.title = title
            self.year = year
        }
    }

    package private(set) var ids: ExternalIDs = ExternalIDs()
    /// The likeliest first. Years, editions and languages are all in some titles too, so there can be several.
    package private(set) var readings: [Reading] = []
    /// Whether it has a season or an episode, as in `S01E02`.
    package private(set) var isEpisode: Bool = false

    package init(title: String, year: Int?) { readings = [Reading(title: title, year: year)] }

    package init(_ input: String) {
        let text = String(input.trimmed.prefix(1000))
        ids = Self.ids(in: text)
        guard text.withBytes({ $0.find("://") == nil }), ExternalIDs(parsing: text) == nil else { return }
        let parts = Self.names(in: text)
        let names = parts.map { ReleaseName($0) }
        isEpisode = names.contains(where: \.isEpisode)
        // A name with a year says more than one without, whether it is the file's or its folder's.
        let dated = names.filter { $0.readings.first?.year != nil }
        readings = (dated.isEmpty ? Array(names.prefix(2)) : dated).flatMap(\.readings).distinct()
        // Some keep a folder for each year. It may be the year of the download, so the bare title stays a reading.
        if dated.isEmpty, let title = readings.first?.title,
            let year = parts.dropFirst().compactMap({ ReleaseName.year($0[...]) }).first
        {
            readings.insert(Reading(title: title, year: year), at: 0)
        }
    }

    /// Whether it is plainly the name of a file or of a release, and so no title as it stands.
    package static func isRelease(_ name: String) -> Bool {
        !name.contains("://") && (isVideo(name) || ReleaseName.isRelease(String(name.prefix(1000))))
    }

    /// Whether it is the name of a poster, of subtitles or of another file that lies beside a film.
    package static func isCompanion(_ name: String) -> Bool {
        companionEndings.contains(ending(of: name))
            || (isVideo(name) && isExtra(String(name.split(separator: "/").last ?? "")))
    }

    package static func isVideo(_ name: String) -> Bool { videoEndings.contains(ending(of: name)) }

    private static let videoEndings: Set<String> = [
        "mkv", "mp4", "avi", "m4v", "mov", "wmv", "mpg", "mpeg", "webm", "iso", "img", "ts", "m2ts", "vob", "divx",
        "flv",
        "ogm", "ogv", "rmvb", "strm",
    ]
    private static let companionEndings: Set<String> = [
        "srt", "sub", "idx", "ass", "ssa", "vtt", "nfo", "jpg", "jpeg", "png", "tbn", "txt", "xml", "sfv", "par2",
        "bif", "db", "ds_store",
    ]
    private static let otherEndings: Set<String> = companionEndings.union(["nzb", "torrent", "rar"])

    private static func ending(of name: String) -> String {
        name.lastIndex(of: ".").map { name[$0...].dropFirst().lowercased() } ?? ""
    }

    /// The file's name without its ending, and then those of the nearest folders that may be the film's.
    private static func names(in text: String) -> [String] {
        let hasEnding = isVideo(text) || otherEndings.contains(ending(of: text))
        let bare = hasEnding ? text.dropLast(ending(of: text).count + 1) : text[...]
        // "Face/Off" and "Frost/Nixon" are titles.
        let isPath = hasEnding || text.hasPrefix("/") || text.hasSuffix("/") || text.contains("\\")
        let parts = bare.split { $0 == "/" || $0 == "\\" }.reversed().prefix(4).map(String.init)
        guard isPath else { return [text] + (parts.count > 1 ? parts.filter { ReleaseName($0).hasTags } : []) }
        let films = parts.filter { part in
            !genericNames.contains(part.plain.filter(\.isLetter)) || part.allSatisfy(\.isNumber)
        }
        return films.isEmpty ? Array(parts.prefix(1)) : films
    }

    private static let genericNames: Vocabulary = """
        movie, movies, films, Filme, video, videos, media, mnt, srv, data, home, share, volume, downloads, complete, \
        torrents, cd, dvd, disc, disk, part, VIDEO_TS, VTS, BDMV, stream, subs, sample, title, title t
        """

    /// From tags such as `{imdb-tt0133093}` and `[tmdbid-603]`, from addresses, and from bare ids.
    private static func ids(in text: String) -> ExternalIDs {
        if let id = ExternalIDs(parsing: text), !isVideo(text) { return id }
        // Most names have no id, and taking them apart is slow.
        guard text.lowercased().withBytes({ $0.find("tt") != nil || $0.find("tmdb") != nil }) else {
            return ExternalIDs()
        }
        var imdb: Set<IMDbID> = []
        var tmdb: Set<Int> = []
        let words = text.lowercased().split { !$0.isLetter && !$0.isNumber }
        for (index, word) in words.enumerated() {
            if word.hasPrefix("tt"), word.count >= 9, let id = String(word).withBytes({ IMDbID($0) }) {
                imdb.insert(id)
            }
            if word == "tmdb" || word == "tmdbid", index + 1 < words.count,
                let id = String(words[index + 1]).withBytes(ExternalIDs.tmdb(_:))
            {
                tmdb.insert(id)
            }
        }
        // Of two ids of one kind, either may be the film's.
        var ids = ExternalIDs()
        if imdb.count == 1 { ids.imdb = imdb.first }
        if tmdb.count == 1 { ids.tmdb = tmdb.first }
        return ids
    }

    /// Media servers mark an extra with a word after a dash. "The Interview" has none.
    private static func isExtra(_ name: String) -> Bool {
        let stem = name[..<(name.lastIndex(of: ".") ?? name.endIndex)].lowercased()

        let afterDash = stem.lastIndex(of: "-").map { stem[$0...].dropFirst().filter { !$0.isNumber } }
        let isMarked = afterDash.map { extraMarks.contains(String($0)) } ?? false
        return isMarked || stem.hasPrefix("sample-") || endsInMark(stem)
    }

    private static let extraMarks: Vocabulary =
        "trailer, sample, featurette, behindthescenes, deleted, deletedscene, interview, scene, short, clip, extra, other"

    /// A release's "trailer" follows the film's year, and a title's own comes before it.
    private static func endsInMark(_ stem: String) -> Bool {
        guard stem.withBytes({ $0.find("sample") != nil || $0.find("trailer") != nil }) else { return false }
        let words = stem.split { !$0.isLetter && !$0.isNumber }
        guard let last = words.lastIndex(where: { $0.contains(where: \.isLetter) }),
            ["sample", "trailer"].contains(words[last].filter(\.isLetter))
        else { return false }
        func isYear(_ word: Substring) -> Bool { Int(word).map((1880...2100).contains) ?? false }
        return words[..<last].contains(where: isYear) || !words[last...].contains(where: isYear)
    }
}
