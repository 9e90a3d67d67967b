import Configuration

/// What lets a browser hand the port's answers to a page of another origin.
struct CrossOrigin {
    private let origin: String

    /// Nil unless the request is from a page that `allow-origin` names.
    init?(_ request: Request, settings: DaemonSettings) {
        guard let origin = request.origin, origin.utf8.allSatisfy({ (0x21...0x7E).contains($0) }),
            settings.allowedOrigins.contains(where: ["*", origin.lowercased()].contains)
        else { return nil }
        self.origin = origin
    }

    var headers: [String: String] {
        ["Access-Control-Allow-Origin": origin, "Access-Control-Expose-Headers": "Retry-After", "Vary": "Origin"]
    }

    /// For the question that a browser asks first, without the token.
    static let preflightHeaders: [String: String] = [
        "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE",
        "Access-Control-Allow-Headers": "Authorization, Content-Type",
        "Access-Control-Max-Age": "600",
    ]
}
