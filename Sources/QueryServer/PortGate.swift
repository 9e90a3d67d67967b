import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel
import Signing

/// Decides who may read over the port.
struct PortGate: Sendable {
    static let tokenParameter: String = "token"

    let token: SecretKey?

    func admit(_ request: Request, needsToken: Bool) throws {
        guard let token else {
            guard request.host.map(PortAddress.isLocal(host:)) != false else {
                throw Failure(
                    .forbidden, "without a token, the port answers only to localhost and loopback addresses",
                    hint: "Ask for one of those, or take out listen-token = none.")
            }
            return
        }
        guard !needsToken || Self.offers(in: request).contains(where: { token.matches($0) }) else {
            throw Failure(
                .unauthorized, "the token is missing or wrong",
                hint:
                    "Give it as Authorization: Bearer TOKEN, as the password of Basic authentication, or as ?token=TOKEN."
            )
        }
    }

    /// Some clients send a password only when they are asked for Basic, and at that a browser would open a dialogue.
    static func challenge(for request: Request) -> String {
        request.authorization?.lowercased().hasPrefix("bearer") == true ? "Bearer" : #"Basic realm="moviesync""#
    }

    private static func offers(in request: Request) -> [[UInt8]] {
        var offers = request.query.filter { $0.name == tokenParameter }.prefix(1).map { Array($0.value.utf8) }
        let words = request.authorization?.split(separator: " ", maxSplits: 1).map(\.trimmed) ?? []
        guard words.count == 2 else { return offers }
        if words[0].lowercased() == "bearer" { offers.append(Array(words[1].utf8)) }
        if words[0].lowercased() == "basic", let pair = Data(base64Encoded: words[1]) {
            offers.append(Array(pair.drop { $0 != UInt8(ascii: ":") }.dropFirst()))
        }
        return offers
    }
}
