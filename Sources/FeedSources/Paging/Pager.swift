import Encodings
import MovieModel

/// Follows the pages of one fetch, without any I/O: it says where the list goes on, and whether it has a gap.
struct Pager {
    struct Page {
        let digest: String
        let position: PagePosition?
        let nextLink: String?
        /// How many records it has. If the list announces no total, any number above zero will do.
        /// Nil if it cannot be read, which fails the run later if it is kept.
        let records: Int?

        var isEmpty: Bool { records == 0 }
    }

    enum Step: Equatable {
        case follow(link: String)
        case ask(page: Int)
        case end
        /// The server has ignored the page's number, so this page is no part of the list.
        case endWithoutThisPage
    }

    private(set) var gap: Gap?
    /// The number of the page that came last.
    private(set) var number: Int = 0
    private(set) var pageCount: Int?
    private var recordCount: Int?
    private var pagesSeen: Int = 0
    private(set) var recordsSeen: Int = 0
    private var emptyPagesInARow: Int = 0
    private var digests: Set<String> = []
    private var isNumbered: Bool = false
    private var followsLinks: Bool = false
    /// Whether the last import had several numbered pages.
    private let hadNumberedPages: Bool

    init(hadNumberedPages: Bool) { self.hadNumberedPages = hadNumberedPages }

    /// What `hadNumberedPages` should be at the next fetch.
    var hasNumberedPages: Bool {
        let hasSeveral = isNumbered && pagesSeen > 1
        return pageCount == nil ? hasSeveral || hadNumberedPages : hasSeveral
    }

    /// Whether the next page is asked for only because nothing says that there is none.
    private var isGuessing: Bool { pagesSeen > 0 && pageCount == nil && !followsLinks }

    mutating func step(after page: Page) throws -> Step {
        let isNoPage = isGuessing && page.records == nil
        guard follows(page), !isNoPage else {
            guard isGuessing else {
                throw Failure(.paging, "the server repeats or skips a page", hint: Failure.triedAgainLater)
            }
            endGuessing()
            return .endWithoutThisPage
        }
        take(page)
        if let link = page.nextLink {
            followsLinks = true
            return .follow(link: link)
        }
        // A count that is far too high should not cost a request for every page.
        if let pageCount, number < pageCount, emptyPagesInARow < 2 { return .ask(page: number + 1) }
        if isNumbered, isGuessing, !page.isEmpty { return .ask(page: number + 1) }
        noteGapsAtEnd(of: page)
        return .end
    }

    /// Returns whether a server's failure to give the next page ends the list, rather than failing the fetch.
    mutating func ends(withStatus status: Int, isTransient: Bool) -> Bool {
        if isGuessing {
            if isTransient { note(Self.uncounted) }
            endGuessing()
        } else if number == PagePosition.lastPageOfTMDB, [400, 422].contains(status) {
            cutOffAtLastPageOfTMDB()
        } else if pageCount != nil, status == 404 {
            note(Gap("page \(number + 1) is announced but missing", isLasting: true))
        } else {
            return false
        }
        return true
    }

    mutating func cutOffAtLastPageOfTMDB() {
        note(
            Gap(
                "the list goes on beyond page \(PagePosition.lastPageOfTMDB), the last that TMDB serves",
                isLasting: true))
    }

    /// A lasting gap outweighs the others, since it allows no removal at all.
    mutating func note(_ new: Gap) {
        if gap == nil || (new.isLasting && gap?.isLasting == false) { gap = new }
    }

    private static let uncounted: Gap = Gap("the server does not say how many pages there are")

    /// One file that only calls itself page 1 is whole.
    private mutating func endGuessing() {
        if pagesSeen > 1 || hadNumberedPages { note(Self.uncounted) }
        noteShortfall()
    }

    private func follows(_ page: Page) -> Bool {
        if !page.isEmpty, digests.contains(page.digest) { return false }
        // Where links lead the way and nothing counts the pages, their numbers mean little.
        guard isNumbered, pageCount != nil || !followsLinks, let stated = page.position?.page else { return true }
        return stated == number + 1
    }

    private mutating func take(_ page: Page) {
        if pagesSeen > 0, isNumbered, page.position?.pageCount != pageCount || page.position?.recordCount != recordCount
        {
            note(Gap("the list's size changed between its pages"))
        }
        if emptyPagesInARow > 0, !page.isEmpty { note(Gap("a page before the last is empty", isLasting: true)) }
        digests.insert(page.digest)
        number = page.position?.page ?? number + 1
        pageCount = page.position?.pageCount ?? pageCount
        recordCount = page.position?.recordCount ?? recordCount
        isNumbered = isNumbered || page.position?.isNumbered == true
        pagesSeen += 1
        recordsSeen += page.records ?? 0
        emptyPagesInARow = page.isEmpty ? emptyPagesInARow + 1 : 0
    }

    private mutating func noteGapsAtEnd(of page: Page) {
        if isGuessing, isNumbered || hadNumberedPages { note(Self.uncounted) }
        if page.isEmpty, pagesSeen > 1, pageCount != nil {
            note(Gap("the server announces more pages than it fills"))
        }
        noteShortfall()
    }

    private mutating func noteShortfall() {
        // An address that starts at a later page never sees every record.
        let startedAtFirstPage = number <= pagesSeen
        if let recordCount, startedAtFirstPage, recordsSeen < recordCount {
            note(Gap(recordsSeen, ofAnnounced: recordCount))
        }
    }
}
