import Glibc

/// The process at the other end of a Unix socket, as the kernel knows it.
package struct Peer: Sendable {
    /// `SO_PEERGROUPS`, which Swift does not import.
    private static let groupsOption: Int32 = 59
    private static let mostGroups: Int = 1024

    package let user: uid_t
    private let groups: [gid_t]

    package init?(of descriptor: Int32) {
        // The fields of `struct ucred`, which Swift does not import either.
        var credentials: (pid: pid_t, uid: uid_t, gid: gid_t) = (0, 0, 0)
        var length = socklen_t(MemoryLayout.size(ofValue: credentials))
        guard getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &credentials, &length) == 0 else { return nil }
        var others = [gid_t](repeating: 0, count: Self.mostGroups)
        length = socklen_t(others.count * MemoryLayout<gid_t>.size)
        if getsockopt(descriptor, SOL_SOCKET, Self.groupsOption, &others, &length) != 0 { length = 0 }
        user = credentials.uid
        groups = [credentials.gid] + others.prefix(Int(length) / MemoryLayout<gid_t>.size)
    }

    /// Whether it is root, or the user that this process runs as.
    package var isOwner: Bool { user == 0 || user == geteuid() }

    package var userName: String? { account?.name }

    /// A process keeps the groups of its login, so the user is looked up too.
    package func isMember(of group: gid_t) -> Bool {
        if groups.contains(group) { return true }
        guard let account else { return false }
        var listed = [gid_t](repeating: 0, count: Self.mostGroups)
        var count = Int32(listed.count)
        return getgrouplist(account.name, account.group, &listed, &count) >= 0
            && listed.prefix(Int(count)).contains(group)
    }

    private var account: (name: String, group: gid_t)? {
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: 16 << 10) { buffer in
            var entry = passwd()
            var found: UnsafeMutablePointer<passwd>?
            guard let start = buffer.baseAddress, getpwuid_r(user, &entry, start, buffer.count, &found) == 0,
                found != nil
            else { return nil }
            return (String(cString: entry.pw_name), entry.pw_gid)
        }
    }
}
