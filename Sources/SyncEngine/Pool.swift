import LinuxSystem
import Synchronization

/// Lends each of a few things to one task at a time.
final class Pool<Element: Sendable>: Sendable {
    private let idle: Mutex<[Element]>
    private let returned: Broadcast = Broadcast()

    init(_ elements: [Element]) { idle = Mutex(elements) }

    /// The one used last comes first, since its caches are warm.
    nonisolated(nonsending) func borrow<Result>(_ body: (Element) async throws -> Result) async throws -> Result {
        while true {
            let seen = returned.generation
            guard let element = idle.withLock({ $0.popLast() }) else {
                try await returned.wait(after: seen)
                continue
            }
            defer {
                idle.withLock { $0.append(element) }
                returned.post()
            }
            return try await body(element)
        }
    }
}
