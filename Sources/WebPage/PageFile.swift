/// One file of the page for browsers. The files are compiled in, so that the daemon needs nothing beside it.
package struct PageFile: Sendable {
    package let contentType: String
    package let bytes: [UInt8]

    /// Posters may come from anywhere, and all else only from the daemon. No text can become a script or markup.
    package static let headers: [String: String] = [
        "Content-Security-Policy": [
            "default-src 'none'", "script-src 'self'", "style-src 'self'", "connect-src 'self'",
            "img-src 'self' http: https:", "base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'",
            "require-trusted-types-for 'script'", "trusted-types 'none'",
        ].joined(separator: "; "),
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-cache",
    ]

    package static let byPath: [String: PageFile] = [
        "/": PageFile(contentType: "text/html; charset=utf-8", bytes: PackageResources.index_html),
        "/page/icon.svg": PageFile(contentType: "image/svg+xml", bytes: PackageResources.icon_svg),
        "/page/style.css": PageFile(contentType: "text/css; charset=utf-8", bytes: PackageResources.style_css),
        "/page/address.js": script(PackageResources.address_js),
        "/page/api.js": script(PackageResources.api_js),
        "/page/browse.js": script(PackageResources.browse_js),
        "/page/card.js": script(PackageResources.card_js),
        "/page/dom.js": script(PackageResources.dom_js),
        "/page/episodes.js": script(PackageResources.episodes_js),
        "/page/filters.js": script(PackageResources.filters_js),
        "/page/grid.js": script(PackageResources.grid_js),
        "/page/main.js": script(PackageResources.main_js),
        "/page/movie.js": script(PackageResources.movie_js),
        "/page/person.js": script(PackageResources.person_js),
        "/page/pulse.js": script(PackageResources.pulse_js),
        "/page/queries.js": script(PackageResources.queries_js),
        "/page/status.js": script(PackageResources.status_js),
        "/page/token.js": script(PackageResources.token_js),
        "/page/words.js": script(PackageResources.words_js),
    ]

    private static func script(_ bytes: [UInt8]) -> PageFile {
        PageFile(contentType: "text/javascript; charset=utf-8", bytes: bytes)
    }
}
