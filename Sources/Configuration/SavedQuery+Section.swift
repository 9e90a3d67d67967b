import Encodings
import FoundationEssentials
import MovieModel
import SyncAPI

extension SavedQuery {
    /// A feed that is not configured is no error here: the daemon has to start, and the query then answers 503.
    static func all(in sections: [Section]) throws -> [SavedQuery] {
        let found = try sections.compactMap { section -> (query: SavedQuery, section: Section)? in
            guard case .query(let name) = section.heading else { return nil }
            let arguments = Arguments(try section.settings.map(argument), areFlags: true)
            return (SavedQuery(name: name, arguments: arguments, definedIn: section.file), section)
        }
        let queries = found.map(\.query)
        for (query, section) in found {
            for (setting, pair) in zip(section.settings, query.arguments.pairs) {
                try located(at: setting.place) {
                    _ = try MovieQuery.feeds(namedBy: Arguments([pair], areFlags: true), saved: queries)
                }
            }
            try located(at: section.place) { _ = try query.resolved(among: queries, today: Date.now.localDay) }
        }
        return queries
    }

    static func missingFeed(in sections: [Section], of queries: [SavedQuery], among feeds: [String]) -> Failure? {
        for section in sections {
            guard case .query = section.heading else { continue }
            for setting in section.settings {
                let named = try? MovieQuery.feeds(
                    namedBy: Arguments([argument(for: setting)], areFlags: true), saved: queries)
                guard let name = named?.first(where: { !feeds.contains($0) }) else { continue }
                return setting.failure(
                    "there is no feed \(name.quoted())",
                    hint: name.suggestion(from: feeds) ?? "Add that feed, or take it out of the query.")
            }
        }
        return nil
    }

    private static func argument(for setting: Setting) throws -> (name: String, value: String) {
        let keys = MovieQuery.savedParameters.map { String($0.flag.dropFirst(2)) }
        guard let index = keys.firstIndex(of: setting.key.replacing("_", with: "-")) else {
            let hint = setting.key.suggestion(from: keys) ?? "The keys are \(keys.joined(separator: ", "))."
            throw setting.failure("unknown key", hint: hint)
        }
        let parameter = MovieQuery.savedParameters[index]
        guard parameter.placeholder != nil else { return (parameter.name, try setting.flag() ? "yes" : "no") }
        guard let value = setting.text else {
            throw setting.invalid("Write \(keys[index]) = \(parameter.placeholder ?? "").")
        }

        return (parameter.name, value)
    }

    private static func located(at place: String, _ body: () throws -> Void) throws {
        do {
            try body()
        } catch let failure as Failure {
            throw Failure(.configuration, "\(place): \(failure.message)", hint: failure.hint)
        }
    }
}
