import Configuration
import Encodings
import LinuxSystem
import MovieModel
import Notifying
import SyncAPI

/// Keeps a courier running for each receiver in the configuration.
package actor Notifier {
    private let services: Services
    private let activity: Broadcast
    private var couriers: [Courier] = []
    private let didChange: Broadcast = Broadcast()

    init(services: Services, activity: Broadcast) {
        self.services = services
        self.activity = activity
    }

    /// A receiver whose section is as it was keeps its courier, and with it its wait.
    func adopt(_ receivers: [ReceiverSettings]) {
        couriers = receivers.map { settings in
            couriers.first { $0.settings == settings } ?? Courier(settings, services: services, activity: activity)
        }
        didChange.post()
    }

    /// Until it is cancelled.
    func run() async {
        await withDiscardingTaskGroup { group in
            var running: [Courier] = []
            while !Task.isCancelled {
                let seen = didChange.generation
                for courier in couriers where !running.contains(where: { $0 === courier }) {
                    group.addTask { await self.run(courier) }
                }
                running = couriers
                // It throws only when cancelled, which the loop sees.
                try? await didChange.wait(after: seen)
            }
        }
    }

    func statuses(reading context: MainContext) async throws -> [ReceiverStatus] {
        var statuses: [ReceiverStatus] = []
        for courier in couriers { statuses.append(try await courier.status(reading: context)) }
        return statuses
    }

    /// Sends a test message at once, and gives the answer.
    package func test(_ name: String) async throws -> JSON {
        guard let courier = couriers.first(where: { $0.settings.name == name }) else {
            throw Failure(
                .notFound, "there is no receiver \(name.quoted())",
                hint: name.suggestion(from: couriers.map(\.settings.name)) ?? "Add one with: syncctl notify NAME URL")
        }
        return try await courier.test().json
    }

    private func run(_ courier: Courier) async {
        // The wait throws only if the daemon is stopping.
        try? await race {
            await courier.run()
        } against: {
            try await self.waitForEnd(of: courier)
        }
    }

    private func waitForEnd(of courier: Courier) async throws {
        try await didChange.wait { !couriers.contains { $0 === courier } }
    }
}
