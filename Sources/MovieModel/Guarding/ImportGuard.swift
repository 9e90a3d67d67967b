import Encodings

/// Decides whether an import may take away what it would. It is a pure function of its arguments.
package struct ImportGuard: Sendable {
    package enum Decision: Sendable, Equatable {
        case proceed
        /// Additions and edits apply, and the removals wait.
        case holdRemovals(Hold)
        /// Nothing is imported, since the edits themselves would blank values.
        case holdEverything(Hold)
    }

    /// The last import that was not held.
    package struct Baseline: Sendable, Equatable {
        package let shape: ImportShape
        /// The feed's listings after it.
        package let listings: Int

        package init(shape: ImportShape, listings: Int) {
            self.shape = shape
            self.listings = listings
        }
    }

    /// What comparing a snapshot with the store has shown.
    package struct Removal: Sendable {
        let absent: Int
        /// The feed's listings before this run.
        let stored: Int
        /// Whether the snapshot gave no listing at all.
        let isEmpty: Bool

        package init(absent: Int, stored: Int, isEmpty: Bool) {
            self.absent = absent
            self.stored = stored
            self.isEmpty = isEmpty
        }
    }

    /// So few may always go, unless they are all that there is.
    private static let smallLoss: Int = 10
    /// A window's records come and go, and with them the share that has a field.
    private static let leastShareInWindow: Double = 0.75

    private let share: Double

    /// `maxRemoval` is a share from 0 to 1.
    package init(maxRemoval: Double, isWindow: Bool) {
        share = isWindow ? max(maxRemoval, Self.leastShareInWindow) : maxRemoval
    }

    /// Ask before an import's first write, and again with its `removal` once that is known.
    package func decide(on shape: ImportShape, removal: Removal? = nil, after baseline: Baseline?, approval: Approval)
        -> Decision
    {
        let values = baseline.map { lostValues(in: shape, since: $0) } ?? []
        let listings = removal.flatMap { lostListings($0, since: baseline) }
        let losses = values + [listings].compactMap(\.self)
        let unapproved = losses.filter { !isApproved($0, by: approval) }
        guard let first = unapproved.first else { return .proceed }

        if first.subject == .listings {
            let isEmpty = removal?.isEmpty == true
            let cause = isEmpty ? "the feed is empty" : "the feed has dropped more than max-removal"
            let code: Failure.Code = isEmpty ? .emptySnapshot : .tooManyRemovals
            return .holdRemovals(
                Hold(losses: losses, code: code, message: "\(cause), so \(first.text)", count: first.count))
        }
        let message = values.map(\.text).joined(separator: "; ") + ", so nothing is imported"
        let count = unapproved.map(\.count).max() ?? 0
        return .holdEverything(Hold(losses: losses, code: first.code, message: message, count: count))
    }

    private func isLarge(_ count: Int, of total: Int) -> Bool {
        count > Self.smallLoss && share < 1 && Double(count) > share * Double(total)
    }

    private func isApproved(_ loss: Loss, by approval: Approval) -> Bool {
        switch approval {
        case .none: false
        case .ofAnything: true
        case .of(let shown):
            shown.contains { $0.subject == loss.subject && !isLarge(loss.count - $0.count, of: loss.total) }
        }
    }

    private func lostListings(_ removal: Removal, since baseline: Baseline?) -> Loss? {
        // What a held or interrupted run has added must not make the same removals look smaller.
        let total = min(removal.stored, baseline?.listings ?? removal.stored)
        let isEmptied = removal.absent > 0 && removal.isEmpty
        return isEmptied || isLarge(removal.absent, of: total) ? Loss(.listings, count: removal.absent, of: total) : nil
    }

    private func lostValues(in new: ImportShape, since baseline: Baseline) -> [Loss] {
        let old = baseline.shape
        // With no listings there is nothing to blank, and no records blank nothing.
        guard baseline.listings > 0, new.records > 0 else { return [] }
        // What shrinks along with the records is judged as their removal.
        func expected(_ count: Int) -> Int { new.records < old.records ? count * new.records / old.records : count }

        var losses: [Loss] = []
        if let from = old.format, let to = new.format, hasChangedFormat(from: old, to: new) {
            losses.append(Loss(.format(from: from, to: to), count: old.records, of: old.records))
        }
        for (name, rows) in new.goodRows.sorted(by: <) {
            let total = expected(old.goodRows[name] ?? 0)
            let isEmptied = rows == 0 && total > 0
            if isEmptied || isLarge(total - rows, of: total) {
                losses.append(Loss(.part(name), count: total - rows, of: total))
            }
        }
        for (name, count) in new.filled.sorted(by: <) {
            let total = expected(old.filled[name] ?? 0)
            let hasVanished = count == 0 && total > 0 && isTelling(vanishing: name, from: old, in: new)
            if hasVanished || isLarge(total - count, of: total) {
                losses.append(Loss(.field(name), count: total - count, of: total))
            }
        }
        return losses
    }

    private func hasChangedFormat(from old: ImportShape, to new: ImportShape) -> Bool {
        // Whoever edits a feed's settings may well point it at another sort of file.
        guard old.settings == new.settings, old.format != new.format else { return false }
        // One line of JSON Lines is JSON too.
        let isOneLine = Set([old.format, new.format]) == ["json", "jsonl"] && min(old.records, new.records) == 1
        return !isOneLine
    }

    /// Whether a field that no record has any more is a sign of a fault, and not of the few that had it being edited.
    private func isTelling(vanishing field: String, from old: ImportShape, in new: ImportShape) -> Bool {
        let count = old.filled[field] ?? 0
        let isTable = new.format == "csv" || new.format == "tsv"
        let hasLostColumn = isTable && old.mappedFields.contains(field) && !new.mappedFields.contains(field)
        let wasUsual = count > 1 && count * 2 >= old.records
        return hasLostColumn || wasUsual || count > Self.smallLoss
    }
}

extension Loss {
    fileprivate var text: String {
        switch subject {
        case .listings: "the removal of \(count.grouped) of its \(max(count, total).counting("listing")) is held"
        case .field(let name): "\(name) has lost \(count.grouped) of its \(total.counting("value"))"
        case .part(let name): "\(name) has lost \(count.grouped) of its \(total.counting("good row"))"
        case .format(let from, let to): "the format has changed from \(from.uppercased()) to \(to.uppercased())"
        }
    }

    fileprivate var code: Failure.Code {
        switch subject {
        case .listings, .part: .tooManyRemovals
        case .field: .fieldLost
        case .format: .formatChanged
        }
    }
}
