import Catalogue
import Encodings
import LinuxSystem
import MovieModel
import Queries
import SyncAPI

/// A list that follows the store. However many watch it and however many saves come, one fetch runs and one is owed.
package actor LiveQuery {
    /// One result, as the line that watchers are sent.
    package struct Result: Sendable {
        package let line: [UInt8]
        /// Of the movies alone, since the token moves with every save.
        let digest: UInt64
    }

    /// Takes the time that the last fetch took, if there was one, and gives that of this one.
    typealias Fetch = @Sendable (_ lastTime: Duration?) async throws -> (result: Result, time: Duration)

    /// The least time between fetches, which is what makes a burst of saves cost one.
    private static let spacing: Duration = .milliseconds(100)
    private static let maximumMovies: Int = 10_000

    private let didSave: Broadcast
    private let fetch: Fetch
    private var lastFetchTime: Duration?
    private var latest: (result: Result, save: Int, time: ContinuousClock.Instant)?
    private var isFetching: Bool = false
    private let didFetch: Broadcast = Broadcast()

    init(didSave: Broadcast, fetch: @escaping Fetch) {
        self.didSave = didSave
        self.fetch = fetch
    }

    /// The current result at once, or if it is `previous`, the next one that differs.
    package func result(differingFrom previous: Result?) async throws -> Result {
        while true {
            let save = didSave.generation
            do {
                let result = try await result(asOf: save)
                if result.digest != previous?.digest { return result }
            } catch let failure as Failure where failure.code == .notReady && previous != nil {
                // The watcher keeps the last list that was right.
            }
            try await didSave.wait(after: save)
        }
    }

    private func result(asOf save: Int) async throws -> Result {
        while true {
            if let latest, latest.save >= save { return latest.result }
            guard !isFetching else {
                try await didFetch.wait { !isFetching }
                continue
            }
            // Whoever finds it stale fetches for all; if that watcher leaves, the next takes over.
            isFetching = true
            defer {
                isFetching = false
                didFetch.post()
            }
            if let latest { try await Task.sleep(until: latest.time + Self.spacing) }
            let current = didSave.generation
            let (result, time) = try await fetch(lastFetchTime)
            lastFetchTime = time
            latest = (result, current, .now)
        }
    }

    static func fetch(_ query: MovieQuery, from store: StoreReader) throws -> Result {
        guard !query.isCounting else {
            let answer = try store.count(query)
            return result(token: answer.token, warnings: answer.warnings) {
                $0.append(text: "\"count\":\(answer.count)")
            }
        }
        let page = try store.list(query, after: nil, limit: min(query.limit, maximumMovies), budget: 16 << 20)
        guard page.next == nil || page.movies.count == query.limit else {
            throw Failure(
                .usage, "the result is too large to watch: over \(maximumMovies.grouped) movies or 16 MiB",
                hint: "Lower the limit, or follow the whole catalogue with changes --follow.")
        }
        return result(token: page.token, warnings: page.warnings) { text in
            text.append("\"movies\":[")
            for (index, movie) in page.movies.enumerated() {
                if index > 0 { text.append(.comma) }
                movie.json.write(to: text)
            }
            text.append("]")
        }
    }

    private static func result(token: Token, warnings: [String], writingAnswer write: (ByteBuffer) -> Void) -> Result {
        let text = ByteBuffer()
        text.append(text: "{\"token\":\(token.description.json.text),")
        let start = text.count
        write(text)
        text.append(text: ",\"warnings\":\(warnings.json.text)}\n")
        return withExtendedLifetime(text) {
            Result(line: Array(text.bytes), digest: text.bytes.slice(from: start).stableHash)
        }
    }
}
