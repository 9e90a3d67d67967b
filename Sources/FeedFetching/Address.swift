import CCurl
import Configuration
import Encodings
import MovieModel

/// An HTTP or HTTPS address, parsed by libcurl so that what is checked here is what it will fetch.
package struct Address: Equatable {
    package let text: String
    let isSecure: Bool
    /// The host and port.
    let host: String
    package let path: String
    let password: String?
    private let query: String?
    private let user: String?

    package init?(_ url: String) { self.init(url, base: nil) }

    init(_ url: String, of feed: FeedSettings) throws {
        guard let address = Address(url) else {
            throw Failure(.configuration, "the url is not a valid address", hint: "Correct it in \(feed.definedIn).")
        }
        self = address
    }

    /// Nil unless `reference`, taken relative to `base`, is HTTP or HTTPS.
    private init?(_ reference: String, base: Address?, setting changes: [(part: CURLUPart, value: String?)] = []) {
        let handle = curl_url()
        defer { curl_url_cleanup(handle) }
        func get(_ part: CURLUPart, flags: Int32 = 0) -> String? {
            var value: UnsafeMutablePointer<CChar>?
            defer { curl_free(value) }
            return curl_url_get(handle, part, &value, UInt32(flags)) == CURLUE_OK
                ? value.map { String(cString: $0) } : nil
        }
        for url in [base?.text, reference.replacing(" ", with: "%20")].compactMap(\.self) {
            guard curl_url_set(handle, CURLUPART_URL, url, 0) == CURLUE_OK else { return nil }
        }
        for (part, value) in [(CURLUPART_FRAGMENT, nil)] + changes { curl_url_set(handle, part, value, 0) }
        guard let scheme = get(CURLUPART_SCHEME), scheme == "http" || scheme == "https", let text = get(CURLUPART_URL),
            let name = get(CURLUPART_HOST), let port = get(CURLUPART_PORT, flags: CURLU_DEFAULT_PORT)
        else { return nil }
        self.text = text
        isSecure = scheme == "https"
        host = "\(name.lowercased()):\(port)"
        path = get(CURLUPART_PATH) ?? "/"
        query = get(CURLUPART_QUERY)
        user = get(CURLUPART_USER)
        password = get(CURLUPART_PASSWORD)
    }

    func hasOrigin(of other: Address) -> Bool { host == other.host && isSecure == other.isSecure }

    /// As they are written.
    package var parameters: [(name: Substring, value: Substring)] {
        (query ?? "").split(separator: "&").map { pair in
            let name = pair.prefix { $0 != "=" }
            return (name, pair.dropFirst(name.count + 1))
        }
    }

    /// With this parameter at the end of its query, in place of any of that name.
    package func with(_ name: String, _ value: String) -> Address {
        let others = (query ?? "").split(separator: "&").filter { !$0.hasPrefix("\(name)=") }
        return setting([(CURLUPART_QUERY, (others + ["\(name)=\(value.percentEncoded)"]).joined(separator: "&"))])
    }

    /// With more at the end of its path, and of its query. The query that it has may hold a key, and stays.
    package func appending(_ subpath: String, query more: String? = nil) -> Address {
        let queries = [query, more].compactMap(\.self).filter { !$0.isEmpty }
        let longer = path + (path.hasSuffix("/") ? "" : "/") + subpath
        return setting([
            (CURLUPART_PATH, longer), (CURLUPART_QUERY, queries.isEmpty ? nil : queries.joined(separator: "&")),
        ])
    }

    private func setting(_ changes: [(part: CURLUPart, value: String?)]) -> Address {
        Address(text, base: nil, setting: changes) ?? self
    }

    /// Where a redirect or a next-page link leads, if a feed that began at `origin` may go there.
    package func following(_ reference: String, from origin: Address, secrets: Secrets) throws -> Address {
        func refuse(_ target: String) -> Failure {
            Failure(
                .redirect, "the server points to \(target), which is refused",
                hint: "If you trust that address, make it the url.")
        }
        guard let next = Address(reference, base: self) else { throw refuse("an address that is not HTTP or HTTPS") }
        guard next.isSecure || !isSecure else { throw refuse("plain HTTP from HTTPS") }
        guard next.hasOrigin(of: origin) || !secrets.appear(in: next.text) else {
            throw refuse("another origin with a secret in the address")
        }
        guard next.hasOrigin(of: origin), next.user == nil else { return next }
        return next.setting([(CURLUPART_USER, origin.user), (CURLUPART_PASSWORD, origin.password)])
    }
}
