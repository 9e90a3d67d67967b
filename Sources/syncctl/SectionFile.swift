import Configuration
import Encodings
import LinuxSystem
import MovieModel
import SyncAPI

/// A file in `conf.d` with one section that a command looks after, such as `tonight.query.conf`.
struct SectionFile {
    let path: String
    private let heading: String
    private let access: DaemonAccess
    private let daemon: DaemonClient

    /// No feed has a dot in its name, so no feed's drop-in has such a path.
    init(_ section: String, named name: String?, fileName: String? = nil, daemon: DaemonClient) throws {
        if let name { try Section.checkGiven(name: name) }
        let status = try daemon.status()
        path =
            "\(Configuration.dropInFolder(beside: status.configurationPath))/\(fileName ?? name ?? "").\(section).conf"
        heading = "[\([section, name].compactMap(\.self).joined(separator: " "))]"
        access = DaemonAccess(status)
        self.daemon = daemon
        try access.requireControl()
    }

    /// Writes the section, or with nil deletes it, and reloads.
    /// If the daemon refuses that, or `fault` finds one in its status, the file is put back as it was.
    @discardableResult
    func apply(
        _ keys: [(name: String, value: String)]?, fault: (Status) -> Failure? = { _ in nil }
    ) throws -> Status {
        try daemon.editingConfiguration { _ in try change(to: keys, fault: fault) }
    }

    private func change(to keys: [(name: String, value: String)]?, fault: (Status) -> Failure?) throws
        -> Status
    {
        let earlier = FileSystem.exists(path) ? try FileSystem.contents(of: path) : nil
        try set(keys.map(text))
        let refusal: Failure
        do {
            let status = try daemon.reload()
            guard let failure = fault(status) else { return status }
            refusal = failure
        } catch let failure as Failure where failure.code == .configuration {
            refusal = failure
        }
        try set(earlier.map { String(decoding: $0, as: UTF8.self) })
        try daemon.reload()
        throw refusal
    }

    /// The keys that the file has now.
    func keys() throws -> [(name: String, value: String)] {
        guard FileSystem.exists(path) else { return [] }
        let sections = try Section.parse(FileSystem.contents(of: path), file: path)
        return sections.flatMap(\.settings).map { ($0.key, $0.value) }
    }

    /// Throws if the section is in a file that a person wrote.
    func requireOwn(_ definedIn: String?) throws {
        guard let definedIn, definedIn != path else { return }
        throw Failure(
            .conflict, "\(heading) is defined in \(definedIn)", hint: "Edit that file, and run: syncctl reload")
    }

    private func set(_ text: String?) throws {
        guard let text else { return try FileSystem.remove(path) }
        try access.write(text, to: path)
    }

    private func text(of keys: [(name: String, value: String)]) throws -> String {
        let lines = try keys.map { name, value in
            guard let line = Setting(key: name, value: value, place: "", folder: "").line else {
                throw Failure(
                    .usage, "\(name.printable): this cannot be written on one line", hint: "Leave out line breaks.")
            }
            return line
        }
        return ([heading] + lines).map { "\($0)\n" }.joined()
    }
}
