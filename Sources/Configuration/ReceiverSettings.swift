import Encodings
import MovieModel
import SyncAPI

/// The keys of a `[notify NAME]`: where notifications go, and of what.
package struct ReceiverSettings: Sendable, Equatable {
    package enum Service: String, CaseIterable, Sendable { case webhook, ntfy, discord, slack, gotify, apprise }

    package let name: String
    package var definedIn: String = ""
    package var secretsFolder: String = ""
    package var service: Service = .webhook
    package var url: String = ""
    package var headers: [FeedSettings.Header] = []
    package var caFile: String?
    package var signingSecret: String?
    package var queries: [String] = []
    package var tellsOfLeaving: Bool = false
    package var tellsOfFeeds: Bool = false

    package init(name: String) { self.name = name }

    /// The kinds of event that it gets. Of movies that enter or leave, it gets only its own queries'.
    package var kinds: [Event.Kind] {
        [.entered] + (tellsOfLeaving ? [.left] : [])
            + (tellsOfFeeds ? [.failed, .held, .recovered, .queryFailed, .queryRecovered] : [])
    }

    package static let keys: [Key<ReceiverSettings>] = [
        Key("type", "webhook, ntfy, discord, slack, gotify or apprise. Default webhook.") {
            $0.service = try $1.choice()
        },
        Key("url", "Where to post. It is a secret, and may be or have a ${secret:NAME}.") { receiver, setting in
            receiver.url = try setting.secretText() ?? ""
            guard ["http://", "https://", "${secret:"].contains(where: receiver.url.hasPrefix) else {
                throw setting.failure(
                    "this is not an address", hint: "Write an https:// or http:// address, or ${secret:NAME}.")
            }
        },
        Key("queries", "Tell when movies enter these saved queries.") { $0.queries = $1.words },
        Key("leaving", "yes: tell when movies leave them too. Default no.") { $0.tellsOfLeaving = try $1.flag() },
        Key("feeds", "yes: tell when a feed or a query fails, is held or recovers. Default no.") {
            $0.tellsOfFeeds = try $1.flag()
        },
        Key("header", "A request header, Name: value; may repeat.") { $0.headers.append(try $1.header()) },
        Key("ca-file", "The certificates to trust, in place of the system's.") { $0.caFile = $1.path },
        Key("signing-secret", "Signs a webhook as Standard Webhooks says: whsec_ and a key in Base64.") {
            $0.signingSecret = try $1.secretText()
        },
    ]
}

extension ReceiverSettings {
    init(name: String, section: Section, queries saved: [SavedQuery], secretsFolder: String) throws {
        self.init(name: name)
        definedIn = section.file
        self.secretsFolder = secretsFolder
        for setting in section.settings { try Self.keys.key(for: setting).apply(&self, setting) }
        guard !url.isEmpty else {
            throw Failure(.configuration, "\(section.place): the receiver \(name) has no url", hint: "Add url = …")
        }
        if let unknown = queries.first(where: { name in !saved.contains { $0.name == name } }),
            let setting = section.settings.last(where: { $0.key == "queries" })
        {
            let missing = SavedQuery.missing(unknown, among: saved)
            throw setting.failure(missing.message, hint: missing.hint ?? "")
        }
    }
}
