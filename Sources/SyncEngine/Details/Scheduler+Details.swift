import Configuration
import Encodings
import FeedRecords
import FoundationEssentials
import LinuxSystem
import MovieModel
import SyncAPI

/// When feeds of details have to run ahead of their schedule.
extension Scheduler {
    /// Brings forward the run of each feed of details whose query has films that it has never asked for.
    func lookForNewcomers() async {
        for (name, feed) in feeds {
            let isWaiting = feed.state.failures == 0 && feed.state.unfinished == nil && feed.state.plan?.nextRun != nil
            guard isWaiting, let settings = feed.settings,
                let query = settings.detailQuery(among: savedQueries, today: clock.now.localDay)
            else {
                continue
            }
            let look = NewcomerLook(query: query, save: importer.didSave.generation)
            guard newcomerLooks.updateValue(look, forKey: name) != look else { continue }
            await Log(feed: name).attempt("look for new films") {
                let rules = DetailRules(settings, at: clock.now)
                guard
                    try await services.eventReader.read({
                        try $0.planDetails(of: query, feed: name, rules: rules).hasNewcomers
                    })
                else { return }
                feeds[name]?.bringForward(to: clock.now)
                changed()
            }
        }
    }

    /// This does not wait for a run, since the feed may be failing, paused or no longer configured.
    func expireDetails() async {
        let now = Int(clock.now.timeIntervalSince1970)
        await Log().attempt("remove old details") {
            try await importer.take(.metadata) { try $0.emptyOldEvents(at: now) }
            while let (feed, keys) = try await importer.take(.metadata, { try $0.expiredDetails(at: now) }).first {
                feeds[feed]?.state.imported.isPartWay = true
                if feeds[feed]?.state.plan?.nextRun != nil { feeds[feed]?.bringForward(to: clock.now) }
                try await store(feed)
                let removed = try await importer.take(.catalogue) { try $0.removeDetails(keys, feed: feed) }
                Log(feed: feed).warning(
                    "removed the details of \(removed.counting("film")), which may be kept no longer")
                try await settle(shownFor: [])
            }
        }
    }
}

/// As long as these stay the same, a query has no new films.
struct NewcomerLook: Equatable {
    let query: MovieQuery
    let save: Int
}
