import Configuration
import FeedFetching
import FeedReading
import MovieModel

/// Downloads a remote list, with as many pages as it has.
struct PagedFetch {
    private static let numberedPagesKey: String = "numbered-pages"

    private let first: Address
    private let fileName: String
    private let settings: FeedSettings
    private let fetcher: Fetcher
    private let last: LastImport
    private var pager: Pager
    private var files: [FetchedFile] = []
    private var asked: Set<String> = []
    private var hasStoppedEarly: Bool = false

    init(from location: Location, settings: FeedSettings, fetcher: Fetcher, last: LastImport) throws {
        first = try fetcher.address(location.url)
        fileName = location.fileName
        self.settings = settings
        self.fetcher = fetcher
        self.last = last
        pager = Pager(hadNumberedPages: last.memo[Self.numberedPagesKey] != nil)
    }

    mutating func perform() throws -> Snapshot {
        var answer = try download(first, mayBeCached: last.trustsSpool)
        if answer.response.status == 304 {
            guard announcesMorePages(answer.response) else { return Snapshot(files: [answer.file]) }
            answer = try download(first)
        }
        var current = first
        var number = 1
        do {
            while let next = try take(answer, from: current), mayGoOn() {
                number += 1
                guard let following = try downloadUnlessListEnds(next) else { break }
                answer = following
                current = next
            }
        } catch {
            try fetcher.spool.discard(files)
            guard number > 1, !(error is CancellationError) else { throw error }
            throw ((error as? FetchFailure)?.failure ?? Failure(error)).located(at: "page \(number)")
        }
        if files.count == 1, pager.gap == nil, !hasStoppedEarly { try fetcher.spool.markAsWholeFeed(files[0]) }
        var snapshot = Snapshot(files: files)
        snapshot.gap = pager.gap
        snapshot.hasStoppedEarly = hasStoppedEarly
        if pager.hasNumberedPages { snapshot.memo[Self.numberedPagesKey] = "yes" }
        return snapshot
    }

    private func download(_ address: Address, mayBeCached: Bool = false) throws -> Fetcher.Answer {
        let number = files.count + 1
        var request = Fetcher.Request(
            address, name: number == 1 ? fileName : "\(fileName) page \(number)", slot: String(number))
        request.origin = first
        request.position = (files.count, min(pager.pageCount ?? number, settings.maxPages))
        request.accepts = { copy in
            let isAtHand = copy.isInSpool || last.digests == [fileName: copy.digest]
            return mayBeCached && copy.isWholeFeed && isAtHand
        }
        return try fetcher.download(request)
    }

    private mutating func downloadUnlessListEnds(_ address: Address) throws -> Fetcher.Answer? {
        do {
            return try download(address)
        } catch let error as FetchFailure {
            guard let status = error.status, pager.ends(withStatus: status, isTransient: error.isTransient) else {
                throw error
            }
            return nil
        }
    }

    /// Adds a page to the snapshot, and returns the address of the next.
    private mutating func take(_ answer: Fetcher.Answer, from address: Address) throws -> Address? {
        files.append(answer.file)
        guard asked.insert(address.text).inserted else {
            throw Failure(.paging, "the server's links lead in a circle", hint: Failure.triedAgainLater)
        }
        let page = describe(answer)
        try Task.checkCancellation()
        switch try pager.step(after: page) {
        case .follow(let link): return try answer.address.following(link, from: first, secrets: fetcher.secrets)
        case .ask(let number): return address.with("page", String(number))
        case .end: return nil
        case .endWithoutThisPage:
            files.removeLast()
            return nil
        }
    }

    private func describe(_ answer: Fetcher.Answer) -> Pager.Page {
        let file = FeedFile(path: answer.file.path, name: answer.file.name)
        let position =
            PagePosition(traktHeadersOf: answer.response) ?? PagePosition(tmdbBodyOf: file, settings: settings)
        let link = answer.response.nextLink
        let isPaged = position != nil || link != nil || files.count > 1
        let needsCount = position?.recordCount != nil || settings.enoughRecords != nil
        let records = isPaged ? try? file.recordCount(settings, upTo: needsCount ? .max : 1) : 1
        return Pager.Page(digest: answer.file.digest, position: position, nextLink: link, records: records)
    }

    private mutating func mayGoOn() -> Bool {
        if let enough = settings.enoughRecords, pager.recordsSeen >= enough {
            hasStoppedEarly = true
            return false
        }
        if settings.reader == .tmdb, pager.number >= PagePosition.lastPageOfTMDB {
            pager.cutOffAtLastPageOfTMDB()
            return false
        }
        if files.count >= settings.maxPages {
            pager.note(Gap(beyondPages: settings.maxPages))
            return false
        }
        return true
    }

    private func announcesMorePages(_ response: HTTPClient.Response) -> Bool {
        let pageCount = PagePosition(traktHeadersOf: response)?.pageCount ?? 1
        return response.nextLink != nil || pageCount > 1
    }
}
