import Configuration
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI

extension Route {
    static let control: [Route] = [
        Route(
            method: "POST", path: "/v1/feeds/{name}/sync", summary: "Run a feed now; with wait, answer with the run",
            access: .owner, parameters: Parameter.sync, response: (.json, .oneOf(.schema("Run"), .schema("Queued")))
        ) { call in
            let options = SyncOptions(
                force: try call.arguments.isOn("force"), acceptRemovals: try call.arguments.isOn("accept_removals"))
            let waits = try call.arguments.isOn("wait")
            let promise = try await call.engine.scheduler.sync(call.subject, options: options)
            guard waits else { return call.reply(["feed": call.subject, "queued": true] as JSON) }
            try await race {
                call.reply(try await promise.value)
            } against: {
                try await call.exchange.waitUntilClosed()
            }
        },
        pausing(true, path: "/v1/feeds/{name}/pause", summary: "Stop a feed between batches"),
        pausing(false, path: "/v1/feeds/{name}/resume", summary: "Let a paused feed go on"),
        Route(
            method: "DELETE", path: "/v1/feeds/{name}",
            summary: "Delete the data of a feed that has left the configuration",
            access: .owner, parameters: Parameter.removal, response: (.json, .schema("Removed"))
        ) { call in
            let removed = try await call.engine.scheduler.remove(call.subject, isForced: call.arguments.isOn("force"))
            call.reply(["feed": call.subject, "removed": removed] as JSON)
        },
        Route(
            method: "POST", path: "/v1/reload", summary: "Read the configuration again", access: .owner,
            response: (.json, .schema("Status"))
        ) { call in
            try await call.engine.reload()
            call.reply(try await call.engine.status())
        },
        Route(
            method: "POST", path: "/v1/notify/{name}/test",
            summary: "Send a test message, and give the receiver's answer",
            access: .owner, response: (.json, .schema("Delivery"))
        ) { call in
            call.reply(try await call.engine.notifier.test(call.subject))
        },
        Route(
            method: "POST", path: "/v1/restore",
            summary: "Start again, with the backup that syncctl restore has checked",
            access: .owner, response: (.json, .schema("Restarting"))
        ) { call in
            guard FileSystem.exists(StateFolder(call.engine.stateFolder).restored.path) else {
                throw Failure(.conflict, "no backup waits to be restored", hint: "Run: syncctl restore FILE")
            }
            call.reply(["restarting": true] as JSON)
            // Stopping would break the answer off.
            try? await call.exchange.waitUntilClosed()
            call.engine.didStageRestore.post()
        },
        Route(
            method: "GET", path: "/v1/backup", summary: "A consistent copy of the store", access: .owner,
            response: (.database, .type("string"))
        ) { call in
            let file = try await call.context.backup()
            call.reply(.file(file, size: try file.size()), as: .database)
        },
    ]

    private static func pausing(_ isPaused: Bool, path: String, summary: String) -> Route {
        Route(method: "POST", path: path, summary: summary, access: .owner, response: (.json, .schema("Paused"))) {
            call in
            try await call.engine.scheduler.setPaused(isPaused, feed: call.subject)
            call.reply(["feed": call.subject, "paused": isPaused] as JSON)
        }
    }
}
