import Configuration
import FeedFetching
import FeedReading

/// What a page says of its place in its list. Any of it may be missing or wrong.
struct PagePosition {
    /// TMDB serves no later page, whatever its `total_pages` says.
    static let lastPageOfTMDB: Int = 500

    let page: Int?
    let pageCount: Int?
    let recordCount: Int?

    var isNumbered: Bool { page != nil || pageCount != nil }

    /// From Trakt's headers.
    init?(traktHeadersOf response: HTTPClient.Response) {
        func number(_ name: String) -> Int? {
            response["x-pagination-\(name)"].flatMap { Int($0) }.flatMap { (0..<1 << 40).contains($0) ? $0 : nil }
        }
        page = number("page")
        pageCount = number("page-count")
        recordCount = number("item-count")
        guard page != nil || pageCount != nil || recordCount != nil else { return nil }
    }

    /// From the numbers beside TMDB's `results`. A `page` alone is too common a key to mean paging elsewhere.
    init?(tmdbBodyOf file: FeedFile, settings: FeedSettings) {
        // What is wrong with a page's content is for its reader to say.
        guard let (numbers, recordsPath) = try? file.envelope(settings) else { return nil }
        pageCount = numbers["total_pages"]
        page = pageCount != nil || recordsPath == ["results"] ? numbers["page"] : nil
        recordCount = numbers["total_results"]
        guard page != nil || pageCount != nil || recordCount != nil else { return nil }
    }
}
