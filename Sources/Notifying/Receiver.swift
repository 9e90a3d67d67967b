import Configuration
import Encodings
import FeedFetching
import FoundationEssentials
import MovieModel
import Signing

/// Posts notices to one address. It blocks, so it belongs on a thread of its own.
package struct Receiver: Sendable {
    package struct Answer: Sendable, JSONRepresentable {
        /// Nil if no answer came.
        package var status: Int?
        /// The start of the answer. It may quote the address, so it is only for whoever may read the configuration.
        package var body: String?
        package var retryAfter: Duration?
        /// Whether the message has gone as far as it can, though there is a failure.
        package var isFinal: Bool = false
        /// Whether the receiver wants no more messages at all.
        package var isGone: Bool = false
        /// It never has any part of the address.
        package var failure: Failure?

        package var json: JSON { ["delivered": failure == nil, "status": status, "answer": body, "error": failure] }
    }

    private static let timeLimit: Duration = .seconds(20)
    /// In bytes, as Standard Webhooks has it. A password that happens to be Base64 is mostly shorter.
    private static let shortestKey: Int = 24

    private let settings: ReceiverSettings

    package init(_ settings: ReceiverSettings) { self.settings = settings }

    /// Throws only if it is cancelled.
    package func send(_ notice: Notice, at time: Date) throws -> Answer {
        do {
            return try post(notice, at: time)
        } catch let failure as Failure {
            return Answer(failure: failure)
        } catch let error as HTTPClient.TransferError {
            return Answer(failure: diagnosis(of: notice).failure(for: error.cause))
        }
    }

    private func post(_ notice: Notice, at time: Date) throws -> Answer {
        let secrets = try Secrets(url: settings.url, headers: settings.headers, folder: settings.secretsFolder)
        let (body, headers) = notice.request(for: settings.service)
        var request = HTTPClient.Request(url: address(from: secrets.url))
        request.method = "POST"
        request.body = body
        // An empty Expect keeps curl from waiting for a go-ahead that few receivers give.
        request.headers =
            try headers + ["Expect:"] + webhookHeaders(for: notice, body: body, at: time) + secrets.headers
        request.caFile = settings.caFile
        request.deadline = .now + Self.timeLimit

        var text: [UInt8] = []
        let response = try HTTPClient().perform(request) { _, bytes in text += bytes.prefix(500 - text.count) }
        let wait = response.retryAfter(now: time).flatMap { $0 > 0 ? Duration.seconds(min($0, 6 * 3600)) : nil }
        let diagnosis = diagnosis(of: notice)
        return Answer(
            status: response.status, body: secrets.redact(String(decoding: text, as: UTF8.self).trimmed),
            retryAfter: wait, isFinal: diagnosis.isPartial(response.status), isGone: diagnosis.isGone(response.status),
            failure: diagnosis.failure(forStatus: response.status))
    }

    private func diagnosis(of notice: Notice) -> Diagnosis { Diagnosis(settings: settings, isTest: notice.isTest) }

    private func address(from url: String) -> String {
        guard let address = Address(url) else { return url }
        func adding(_ name: String, _ value: String) -> String {
            address.parameters.contains { $0.name.hasPrefix(name) } ? url : address.with(name, value).text
        }
        switch settings.service {
        // People give Gotify's own address as often as that of its messages.
        case .gotify where !address.path.hasSuffix("/message"):
            return address.appending("message").text
        // Otherwise Discord answers before it has the message, and says nothing if it loses it.
        case .discord: return adding("wait", "true")
        // Otherwise the targets that have a tag get nothing.
        case .apprise: return adding("tag", "all")
        default: return url
        }
    }

    private func webhookHeaders(for notice: Notice, body: String, at time: Date) throws -> [String] {
        guard settings.service == .webhook else { return [] }
        let timestamp = Int(time.timeIntervalSince1970)
        let headers = ["webhook-id: \(notice.id)", "webhook-timestamp: \(timestamp)"]
        guard let template = settings.signingSecret else { return headers }
        let secret = String(try Secrets.filling(template, folder: settings.secretsFolder).trimmingPrefix("whsec_"))
        guard let key = Data(base64Encoded: secret + String(repeating: "=", count: (4 - secret.count % 4) % 4)),
            key.count >= Self.shortestKey,
            let signature = SecretKey(key).signature(of: "\(notice.id).\(timestamp).\(body)".utf8)
        else {
            throw Failure(
                .secret, "the signing-secret is not a key of at least \(Self.shortestKey) bytes in Base64",
                hint: "Make one with: echo whsec_$(openssl rand -base64 32)")
        }
        return headers + ["webhook-signature: v1,\(Data(signature).base64EncodedString())"]
    }
}
