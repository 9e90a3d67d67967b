/// What has been told of one movie in one saved query. Its times are seconds of the store's age.
package struct Standing: Equatable, Sendable {
    /// A movie's entering is told once in this time at most, and so is its leaving. So one that hovers is mostly silent.
    package static var quietSeconds: Int { 30 * 86400 }

    /// Whether whoever has followed the events takes it for a member.
    package private(set) var isMember: Bool
    package private(set) var enteredAt: Int?
    package private(set) var leftAt: Int?

    package init(isMember: Bool, enteredAt: Int? = nil, leftAt: Int? = nil) {
        self.isMember = isMember
        self.enteredAt = enteredAt
        self.leftAt = leftAt
    }

    /// Returns whether there is something to tell. A change that has to wait is told later, if it still holds then.
    package mutating func follow(isMemberNow: Bool, at now: Int) -> Bool {
        guard isMemberNow != isMember, !Self.isRecent(isMemberNow ? enteredAt : leftAt, at: now) else { return false }
        isMember = isMemberNow
        if isMember { enteredAt = now } else { leftAt = now }
        return true
    }

    /// Whether it says no more than having no standing would.
    package func isSpent(at now: Int) -> Bool {
        !isMember && !Self.isRecent(enteredAt, at: now) && !Self.isRecent(leftAt, at: now)
    }

    /// For two movies that have turned out to be one.
    package func merged(with other: Standing?) -> Standing {
        Standing(
            isMember: isMember || other?.isMember == true,
            enteredAt: [enteredAt, other?.enteredAt].compactMap(\.self).max(),
            leftAt: [leftAt, other?.leftAt].compactMap(\.self).max())
    }

    private static func isRecent(_ time: Int?, at now: Int) -> Bool { time.map { now - $0 < quietSeconds } ?? false }
}
