import CommandLineSyntax
import Encodings
import FeedFetching
import MovieModel
import SyncAPI

extension Command {
    static let profiles: Command = Command(
        Syntax("profiles", summary: "Show the people of the home, with their counts", examples: ["syncctl profiles"])
    ) { invocation in
        let profiles: [ProfileSummary] = try invocation.daemon.get("/v1/profiles")
        invocation.present(profiles) {
            let counts = ["SEEN", "VIEWINGS", "RATINGS", "WANTED", "FEEDS"].map { Table.Column($0, isNumeric: true) }
            return Table.lines(
                [.init("PROFILE")] + counts + [.init("KEY")],
                profiles.map { profile in
                    let numbers = [
                        profile.seen, profile.viewings, profile.ratings, profile.wanted, profile.feeds.count,
                    ]
                    return [profile.name] + numbers.map(\.grouped) + [profile.hasKey ? "yes" : "no"]
                })
        }
    }

    static let profile: Command = Command(
        Syntax(
            "profile", operands: "NAME [off]", summary: "Make a profile if need be, and give it a new key",
            examples: ["syncctl profile anna", "syncctl profile anna off"],
            details:
                "The key writes that profile's viewings, ratings and watchlist over the port, and reads as the token does. "
                + "It is shown once, and ends the one before it. off takes it away, and leaves the profile as it is.")
    ) { invocation in
        let isOff = invocation.operands.count == 2
        guard !isOff || invocation.operands[1] == "off" else {
            throw Failure(
                .usage, "\(invocation.operands[1].quoted()) is not off", hint: "A profile's name is one word.")
        }
        let path = "/v1/profiles/\(invocation.operands[0].percentEncoded)/key"
        let answer = try ProfileKey(decoding: invocation.daemon.request(isOff ? "DELETE" : "POST", path))
        invocation.present(answer) {
            guard let key = answer.key else { return ["\(answer.name) has no key any more."] }
            let first = "The key of \(answer.name), which is shown only now, is \(key)"
            guard let url = answer.url else {
                return [first, "It is for the port. To open one: sudo syncctl listen 0.0.0.0:8087"]
            }
            return [first, "Its link is \(url)"] + (Console.size == nil ? [] : QRCode(url)?.lines ?? [])
        }
    }
}
