import CCurl
import Encodings
import MovieModel

/// An HTTP or HTTPS address, parsed by libcurl so that what is checked here is what it will fetch.
package struct Address: Equatable {
    package let text: String
    let isSecure: Bool
    /// The host and port.
    let host: String
    private let query: String?
    private let user: String?
    private let password: String?

    /// Nil unless `reference`, taken relative to `base`, is HTTP or HTTPS.
    ///
    /// It takes the user and password of `signedIn`, if that is given.
    init?(_ reference: String, base: Address? = nil, signedIn: Address? = nil) {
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
        curl_url_set(handle, CURLUPART_FRAGMENT, nil, 0)
        if let signedIn {
            curl_url_set(handle, CURLUPART_USER, signedIn.user, 0)
            curl_url_set(handle, CURLUPART_PASSWORD, signedIn.password, 0)
        }
        guard let scheme = get(CURLUPART_SCHEME), scheme == "http" || scheme == "https", let text = get(CURLUPART_URL),
            let name = get(CURLUPART_HOST), let port = get(CURLUPART_PORT, flags: CURLU_DEFAULT_PORT)
        else { return nil }
        self.text = text
        isSecure = scheme == "https"
        host = "\(name.lowercased()):\(port)"
        query = get(CURLUPART_QUERY)
        user = get(CURLUPART_USER)
        password = get(CURLUPART_PASSWORD)
    }

    func hasOrigin(of other: Address) -> Bool { host == other.host && isSecure == other.isSecure }

    package func withPage(_ page: Int) -> Address? {
        let others = (query ?? "").split(separator: "&").filter { !$0.hasPrefix("page=") }
        return Address(text.prefix { $0 != "?" } + "?" + (others + ["page=\(page)"]).joined(separator: "&"))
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
        return Address(next.text, signedIn: origin) ?? next
    }
}
