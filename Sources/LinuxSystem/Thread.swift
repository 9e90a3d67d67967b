import CLinux
import Glibc

/// A detached thread. It starts with the niceness of the thread that made it.
package enum Thread {
    private final class Start {
        let name: String
        let body: @Sendable () -> Void

        init(name: String, body: @escaping @Sendable () -> Void) {
            self.name = name
            self.body = body
        }
    }

    /// Raises the niceness, which on Linux is that of the calling thread alone.
    package static func giveWay(by steps: Int32) { _ = nice(steps) }

    package static func start(name: String, _ body: @escaping @Sendable () -> Void) {
        let main: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { argument in
            guard let argument else { return nil }
            let start = Unmanaged<Start>.fromOpaque(argument).takeRetainedValue()
            name_this_thread(start.name)
            start.body()
            return nil
        }
        var thread = pthread_t()
        let result = pthread_create(
            &thread, nil, main, Unmanaged.passRetained(Start(name: name, body: body)).toOpaque())
        precondition(result == 0, "cannot start the thread \(name)")
        pthread_detach(thread)
    }
}
