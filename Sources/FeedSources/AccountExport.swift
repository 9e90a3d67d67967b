import Configuration
import Encodings
import FeedReading
import LinuxSystem
import MovieModel

/// The lists in an export of a Letterboxd or Trakt account, from its zip or the folder that it was unpacked to.
package struct AccountExport {
    package struct List {
        /// The end of its feed's name, such as `diary`.
        package fileprivate(set) var name: String
        package let fileName: String
        /// Writes its text, which is never in memory as a whole.
        package let write: (File) throws -> Void
        package let isEmpty: Bool
        /// Its feed's keys, each as `key=value`.
        package let keys: [String]
    }

    package private(set) var lists: [List] = []

    /// By their paths within the export.
    private let files: [(path: String, file: FeedFile)]
    private var settings: FeedSettings

    package init(at path: String, settings: FeedSettings) throws {
        self.settings = settings
        self.settings.maxSize = min(settings.maxSize, 256 << 20)
        let isFolder = FileSystem.isFolder(path)
        files =
            isFolder
            ? try Self.files(in: path, below: [])
            : try FeedFile(path: path, name: path.fileName).members().map { ($0.member ?? "", $0) }
        try addLetterboxdLists()
        if lists.isEmpty { try addTraktLists() }
        guard !lists.isEmpty else {
            throw Failure(
                .usage, "\(path) is not an export of Letterboxd or Trakt",
                hint: "Give the zip that the site made, or add a single list without --all-lists.")
        }
    }

    private static func files(in root: String, below folder: [String]) throws -> [(path: String, file: FeedFile)] {
        try FileSystem.names(in: ([root] + folder).joined(separator: "/")).filter { !$0.hasPrefix(".") }.flatMap {
            name in
            let path = (folder + [name]).joined(separator: "/")
            guard FileSystem.isFolder("\(root)/\(path)") else {
                return [(path, FeedFile(path: "\(root)/\(path)", name: name))]
            }
            return folder.count < 2 ? try files(in: root, below: folder + [name]) : []
        }
    }

    /// `reviews.csv` is left out, since its viewings are the diary's again.
    private mutating func addLetterboxdLists() throws {
        let own = [
            "watched.csv": "watched", "ratings.csv": "ratings", "diary.csv": "diary", "watchlist.csv": "watchlist",
        ]
        let current = files.filter { !["deleted", "orphaned"].contains(where: $0.path.split(separator: "/").contains) }
        guard let first = current.first(where: { own[$0.file.name] != nil }) else { return }
        let root = first.path.dropLast(first.file.name.count)
        let named = current.filter { $0.path.hasPrefix(root) }.map {
            (path: String($0.path.dropFirst(root.count)), file: $0.file)
        }

        for (path, file) in named {
            guard let name = path == "likes/films.csv" ? "likes" : own[path] else { continue }
            try addLetterboxdList(file, named: name, isSeen: name == "watched" || name == "diary")
        }
        for (path, file) in named where path.hasPrefix("lists/") && path.hasSuffix(".csv") {
            try addLetterboxdList(file, named: unusedName(for: file.name.dropLast(".csv".count)), isSeen: false)
        }
    }

    private mutating func addLetterboxdList(_ file: FeedFile, named name: String, isSeen: Bool) throws {
        let count = try located(at: file) {
            // A damaged member should show before anything is written.
            try file.forEachChunk(settings) { _ in }
            return try file.recordCount(settings, upTo: 1)
        }
        lists.append(
            List(
                name: name, fileName: "\(name).csv", write: { [settings] in try file.forEachChunk(settings, $0.write) },
                isEmpty: count == 0,
                keys: ["preset=letterboxd"] + (isSeen ? ["watched=yes"] : [])))
    }

    /// Trakt has written both `watched/history.json` and `watched-history.json`.
    private mutating func addTraktLists() throws {
        let stems = files.filter { $0.path.hasSuffix(".json") }.map { path, file in
            (stem: String(path.dropLast(".json".count).replacing("/", with: "-")), file: file)
        }
        func pages(of list: String) -> [FeedFile] {
            let numbered = stems.compactMap { stem, file -> (page: Int, file: FeedFile)? in
                guard let end = stem.ranges(of: list).last?.upperBound else { return nil }
                return (end == stem.endIndex ? 0 : Int(stem[end...].trimmingPrefix("-"))).map { ($0, file) }
            }
            return numbered.sorted { $0.page < $1.page }.map(\.file)
        }
        let history = pages(of: "watched-history")
        try addTraktList(history, named: "history", keys: ["watched=yes"])
        // Its one day for each film is in the history too.
        try addTraktList(
            pages(of: "watched-movies"), named: "watched",
            keys: ["watched=yes"] + (history.isEmpty ? [] : ["field.watched="]))
        try addTraktList(pages(of: "ratings-movies"), named: "ratings")
        try addTraktList(pages(of: "lists-watchlist"), named: "watchlist")
        try addTraktList(pages(of: "lists-favorites"), named: "favorites")
        try addTraktList(pages(of: "collection-movies"), named: "collection")

        // A list of one's own is `lists-list-ID-NAME`. Only its id tells a further page from a name that ends in a number.
        let own = stems.compactMap { stem, file in
            stem.firstRange(of: "lists-list-").map { (words: stem[$0.upperBound...].split(separator: "-"), file: file) }
        }
        for (_, pages) in Dictionary(grouping: own, by: { $0.words.first ?? "" }).sorted(by: { $0.key < $1.key }) {
            let ordered = pages.sorted { ($0.file.name.count, $0.file.name) < ($1.file.name.count, $1.file.name) }
            let isNumbered = pages.count > 1 && pages.allSatisfy { $0.words.count == pages[0].words.count }
            let title = ordered[0].words.dropFirst().dropLast(isNumbered ? 1 : 0).joined(separator: "-")
            try addTraktList(ordered.map(\.file), named: unusedName(for: title))
        }
    }

    private mutating func addTraktList(_ pages: [FeedFile], named name: String, keys: [String] = []) throws {
        guard !pages.isEmpty else { return }
        let arrays = try pages.map { page in try located(at: page) { try ArrayPage(page, settings: settings) } }
        lists.append(
            List(
                name: name, fileName: "\(name).json", write: { try ArrayPage.join(arrays, into: $0) },
                isEmpty: arrays.allSatisfy(\.isEmpty),
                keys: ["match=best", "priority=-10"] + keys))
    }

    /// A list of one's own never takes the name of one that every account has, whether or not this export has it.
    private func unusedName(for title: some StringProtocol) -> String {
        let words = title.split { !$0.isLetter && !$0.isNumber }.map { $0.plain.filter(\.isASCII) }.filter {
            !$0.isEmpty
        }
        let slug = String(words.joined(separator: "-").prefix(100))
        let reserved = ["", "watched", "ratings", "diary", "watchlist", "likes", "history", "favorites", "collection"]
        let wanted =
            reserved.contains(slug) ? "list-\(slug.isEmpty ? Digest.of(String(title)).prefix(6) : slug[...])" : slug
        return lists.contains { $0.name == wanted } ? "\(wanted)-\(Digest.of(String(title)).prefix(6))" : wanted
    }

    private func located<Value>(at file: FeedFile, _ body: () throws -> Value) throws -> Value {
        do {
            return try body()
        } catch let failure as Failure {
            throw failure.located(at: file.member ?? file.name)
        }
    }
}
