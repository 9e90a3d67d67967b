/// The files in the daemon's folder that a backup has to know of.
package struct StateFolder: Sendable {
    package let path: String

    package init(_ path: String) { self.path = path }

    package var store: String { "\(path)/movies.db" }
    /// What people have written.
    package var notes: String { "\(path)/written.jsonl" }
    package var portToken: String { "\(path)/port-token" }
    package var profileKeys: String { "\(path)/profile-keys" }

    /// A backup that has been checked, and that the daemon takes when it next starts.
    package var restored: StateFolder { StateFolder("\(path)/restore") }
}
