import Configuration
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI

/// A feed as the command line describes it, before it is in any file.
struct FeedDraft {
    static let parameter: Parameter = Parameter("set", "KEY=VALUE", "A configuration key for the feed; may repeat")
    /// It is not the other commands' flag, since no variable of the environment should decide whose a feed is.
    static let owner: Parameter = Parameter("profile", "PROFILE", "The person whose own list it is")

    let name: String
    private var settings: [Setting] = []

    /// A feed that is named after a preset has that preset, unless it sets another.
    init(name: String, url: String?, flags: Arguments) throws {
        self.name = name
        settings = try flags.settings().map(Self.setting)
        if let profile = flags[Self.owner.name] { settings.insert(Self.setting("profile", profile), at: 0) }
        if let url { settings.insert(Self.setting("url", url), at: 0) }
        guard !settings.contains(where: { $0.key == "preset" }) else { return }
        if Preset.named(name) != nil {
            settings.insert(Self.setting("preset", name), at: 0)
        } else if !settings.contains(where: { $0.key == "url" }) {
            throw Failure(
                .usage, "\(name.quoted()) is no preset, so it needs a URL", hint: Preset.hint(forUnknown: name))
        }
    }

    /// Gives a feed without a preset the one that its content calls for, or else `match`. Returns the line, if any.
    mutating func chooseHowToRead() throws -> String? {
        guard preset == nil else { return nil }
        let checked = try checked()
        var choice = checked.recognisedPreset.map { Self.setting("preset", $0) }
        if choice == nil, checked.reader == nil, !settings.contains(where: { $0.key == "match" }) {
            choice = Self.setting("match", "best")
            // One person's spelling of a title must not replace the catalogue's for the whole home.
            if checked.profile != nil, !settings.contains(where: { $0.key == "priority" }) {
                settings.append(Self.setting("priority", "-10"))
            }
        }
        guard let choice else { return nil }
        settings.insert(choice, at: 0)
        return choice.line
    }

    var preset: Preset? { settings.last { $0.key == "preset" }.flatMap { Preset.named($0.value) } }

    func checked() throws -> FeedSettings {
        do {
            return try FeedSettings(name: name, place: Self.place, own: settings)
        } catch let failure as Failure {
            throw Failure(.usage, String(failure.message.trimmingPrefix("\(Self.place): ")), hint: failure.hint)
        }
    }

    mutating func replaceURL(with path: String) {
        settings = settings.map { $0.key == "url" ? Self.setting("url", path) : $0 }
    }

    /// The drop-in's text.
    func text() throws -> String {
        try (["[feed \(name)]"] + settings.map(Self.line)).map { "\($0)\n" }.joined()
    }

    /// A path becomes absolute, since in a drop-in it would be relative to another folder.
    static func line(for setting: Setting) throws -> String {
        let isPath =
            ["url", "ca-file"].contains(setting.key) && !setting.value.isEmpty && !setting.value.contains("://")
        guard let line = (isPath ? Self.setting(setting.key, setting.value.absolutePath()) : setting).line else {
            throw Failure(
                .usage, "\(setting.key.printable): this cannot be written on one line", hint: "Leave out line breaks.")
        }
        return line
    }

    private static let place: String = "the command line"

    static func setting(_ key: String, _ value: String) -> Setting {
        Setting(key: key, value: value, place: place, folder: FileSystem.workingFolder)
    }
}

extension Arguments {
    /// The keys and values of each `--set`.
    func settings() throws -> [(String, String)] {
        try Self.settings(in: all("set"))
    }

    static func settings(in pairs: some Sequence<String>) throws -> [(String, String)] {
        try pairs.map { pair in
            guard let equals = pair.firstIndex(of: "=") else {
                throw Failure(.usage, "a setting needs KEY=VALUE", hint: "For example: interval=6h")
            }
            return (pair[..<equals].trimmed, pair[equals...].dropFirst().trimmed)
        }
    }
}
