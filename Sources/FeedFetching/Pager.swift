import Encodings
import MovieModel

/// Finds a feed's next page: by a `Link` header, Trakt's headers or TMDB's body.
struct Pager {
    let origin: Address
    let secrets: Secrets
    /// The number of pages, once the server has said it.
    private(set) var total: Int?
    private var lastPage: Int?
    private var seen: Set<String> = []

    init(origin: Address, secrets: Secrets) {
        self.origin = origin
        self.secrets = secrets
    }

    mutating func next(
        after address: Address, servedFrom final: Address, response: HTTPClient.Response,
        body: (page: Int, total: Int)?, digest: String
    ) throws -> Address? {
        let trakt = response["x-pagination-page-count"].flatMap { Int($0) }
            .map { (page: response["x-pagination-page"].flatMap { Int($0) } ?? (lastPage ?? 0) + 1, total: $0) }
        let position = trakt ?? body
        guard seen.insert(digest).inserted, seen.insert(address.text).inserted,
            lastPage.map({ position?.page ?? $0 + 1 == $0 + 1 }) ?? true
        else { throw failure("the server repeats or skips a page") }

        if let lastPage, let total, position.map({ $0.total < $0.page }) ?? (lastPage < total) {
            throw failure("the page is not one of the \(total) that the server announced")
        }
        if let position { (lastPage, total) = (min(position.page, 1 << 40), position.total) }
        if let link = Self.nextLink(in: response["link"] ?? "") {
            return try final.following(link, from: origin, secrets: secrets)
        }
        return position.flatMap { $0.page < $0.total ? address.withPage($0.page + 1) : nil }
    }

    /// Whether the headers alone say that there is a second page.
    static func announcesMore(_ response: HTTPClient.Response) -> Bool {
        nextLink(in: response["link"] ?? "") != nil || response["x-pagination-page-count"].flatMap { Int($0) } ?? 1 > 1
    }

    private func failure(_ message: String) -> Failure { Failure(.paging, message, hint: FetchFailure.triedAgainLater) }

    /// The target of `<…>; rel="next"`.
    private static func nextLink(in header: String) -> String? {
        header.split(separator: "<").lazy.compactMap { link -> String? in
            let target = link.prefix { $0 != ">" }
            let relations = link.dropFirst(target.count).lowercased().split(separator: ";")
                .map { $0.split { !$0.isLetter && $0 != "-" } }.first { $0.first == "rel" }
            return relations?.contains("next") == true ? String(target) : nil
        }.first
    }
}
