import LinuxSystem
import SyncAPI

extension DaemonClient {
    /// Runs `edit` while no other command changes the configuration, so that none undoes what another has written.
    func editingConfiguration<Result>(_ edit: (Status) throws -> Result) throws -> Result {
        let before = try status()
        try DaemonAccess(before).requireControl()
        // Nobody else can open the spool, so nobody else can hold its lock.
        let turn = try File.locking(folder: "\(before.databasePath.parentFolder)/spool")
        return try withExtendedLifetime(turn) { try edit(status()) }
    }
}
