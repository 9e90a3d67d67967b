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

        /// The baseline once `new` has been accepted, which leaves the feed with so many listings.
        ///
        /// Listings stay without being read when pages are missing or records are rejected. They keep their share of
        /// this baseline, so that a thin answer does not disarm the guard.
        package func succeeded(by new: ImportShape, listings: Int, wasApproved: Bool) -> Baseline {
            let unread = min(listings, shape.records) - new.records
            guard unread > 0, !wasApproved || new.records == 0 else { return Baseline(shape: new, listings: listings) }
            var whole = new.records == 0 ? shape : new
            whole.records = new.records + unread
            for (name, count) in new.filled {
                whole.filled[name] = count + (shape.filled[name] ?? 0) * unread / shape.records
            }
            for (name, count) in new.goodRows {
                whole.goodRows[name] = max(count, (shape.goodRows[name] ?? 0) * whole.records / shape.records)
            }
            return Baseline(shape: whole, listings: listings)
        }
    }

    /// What comparing a snapshot with the store has shown.
    package struct Removal: Sendable {
        let absent: Int
        /// The feed's listings before this run.
        let stored: Int
        /// The listings that the snapshot gave.
        let listed: Int
        /// The titles of a few that are absent.
        let examples: [String]

        package init(absent: Int, stored: Int, listed: Int, examples: [String] = []) {
            self.examples = examples
            self.absent = absent
            self.stored = stored
            self.listed = listed
        }

        var isEmpty: Bool { listed == 0 }
    }

    /// So few may always go, unless they are all that there is.
    private static let smallLoss: Int = 10
    /// In lines.
    private static let longestMessage: Int = 50

    private let share: Double

    /// `maxRemoval` is a share from 0 to 1.
    package init(maxRemoval: Double) { share = maxRemoval }

    /// Ask before an import's first write, and again with its `removal` once that is known.
    ///
    /// Shapes also differ when films that have a field leave and others arrive. `blanking` tells that from a loss.
    package func decide(
        on shape: ImportShape, blanking: [String: Blanking]? = nil, removal: Removal? = nil, after baseline: Baseline?,
        approval: Approval
    ) -> Decision {
        let values = baseline.map { lostValues(in: shape, blanking: blanking, since: $0) } ?? []
        let viewings = viewingsOfAbsentListings(blanking, since: baseline)
        let listings = removal.flatMap { lostListings($0, withViewings: viewings != nil, since: baseline) }
        let losses = values + [listings].compactMap(\.self)
        let corrected = approval == .ofCorrections ? correctable(in: shape, removal: removal, since: baseline) : []
        let unapproved = losses.filter { !isApproved($0, by: approval) && !corrected.contains($0.subject) }
        guard let first = unapproved.first else { return .proceed }

        if first.subject == .listings {
            let isEmpty = removal?.isEmpty == true
            let excess = viewings.map { "films with \($0.count.grouped) of its \($0.total.counting("viewing"))" }
            let cause = isEmpty ? "the feed is empty" : "the feed has dropped \(excess ?? "more than max-removal")"
            let code: Failure.Code = isEmpty ? .emptySnapshot : .tooManyRemovals
            let message = "\(cause), so \(first.text)\(Self.naming(removal?.examples ?? []))"
            return .holdRemovals(Hold(losses: losses, code: code, message: message, count: first.count))
        }
        let examples = first.tallyName.flatMap { blanking?[$0]?.examples } ?? []
        let message = values.map(\.text).joined(separator: "; ") + ", so nothing is imported\(Self.naming(examples))"
        let count = unapproved.map(\.count).max() ?? 0
        return .holdEverything(Hold(losses: losses, code: first.code, message: message, count: count))
    }

    /// For films that are asked for one by one. An answer that lacks a whole part may take nothing away.
    package func hold(ofDetails blanking: [String: Blanking], lacksParts: Bool, approval: Approval) -> Hold? {
        let losses = blanking.sorted { $0.key < $1.key }.compactMap { name, found -> Loss? in
            let takesAll = found.wouldLose == found.had && found.had > 1
            let isSuspect = lacksParts || takesAll || isLarge(found.wouldLose, of: found.had)
            return found.wouldLose > 0 && isSuspect ? Loss(.field(name), count: found.wouldLose, of: found.had) : nil
        }
        guard let first = losses.first(where: { !isApproved($0, by: approval) }) else { return nil }
        let examples = first.tallyName.flatMap { blanking[$0]?.examples } ?? []
        let message = losses.map(\.text).joined(separator: "; ") + ", so those films stay as they were"
        return Hold(losses: losses, code: .fieldLost, message: message + Self.naming(examples), count: first.count)
    }

    private static func naming(_ titles: [String]) -> String {
        titles.isEmpty ? "" : "; it concerns \(titles.map { $0.quoted() }.joined(separator: ", ")), for example"
    }

    private func isLarge(_ count: Int, of total: Int) -> Bool {
        count > Self.smallLoss && share < 1 && Double(count) > share * Double(total)
    }

    private func isApproved(_ loss: Loss, by approval: Approval) -> Bool {
        switch approval {
        case .none, .ofCorrections: false
        case .ofAnything: true
        case .of(let shown): shown.contains { $0.subject == loss.subject && !isMuchWorse(loss, than: $0) }
        }
    }

    /// What is no loss if the feed is read in a new way, since about as much takes its place.
    private func correctable(in shape: ImportShape, removal: Removal?, since baseline: Baseline?) -> [Loss.Subject] {
        guard let baseline, !isLarge(baseline.shape.viewings - shape.viewings, of: baseline.shape.viewings) else {
            return []
        }
        let ofDays: [Loss.Subject] = [.viewings, .field(Field.watched.name)]
        guard let removal, !removal.isEmpty else { return ofDays }
        return isLarge(baseline.listings - removal.listed, of: baseline.listings) ? ofDays : ofDays + [.listings]
    }

    /// It is judged against what the approval would have left.
    private func isMuchWorse(_ loss: Loss, than shown: Loss) -> Bool {
        let takesTheRest = loss.count >= loss.total && shown.count < shown.total
        return takesTheRest || isLarge(loss.count - shown.count, of: loss.total - shown.count)
    }

    private func lostListings(_ removal: Removal, withViewings: Bool, since baseline: Baseline?) -> Loss? {
        // What a held or interrupted run has added must not make the same removals look smaller.
        let total = min(removal.stored, baseline?.listings ?? removal.stored)
        let isSuspect = removal.isEmpty || withViewings || isLarge(removal.absent, of: total)
        return removal.absent > 0 && isSuspect ? Loss(.listings, count: removal.absent, of: total) : nil
    }

    /// Nil unless they are a large loss. A few films can have most of a diary's viewings.
    private func viewingsOfAbsentListings(_ blanking: [String: Blanking]?, since baseline: Baseline?) -> Loss? {
        guard let blanking, let total = baseline?.shape.filled[Field.watched.name] else { return nil }
        let count = total - (blanking[Blanking.viewings]?.had ?? 0)
        return isLarge(count, of: total) ? Loss(.viewings, count: count, of: total) : nil
    }

    /// A film stays listed when it loses entries, and the records shrink with them, so only the store can tell.
    private func lostEntries(_ blanking: [String: Blanking]?) -> [Loss] {
        [(Blanking.viewings, Loss.Subject.viewings), (Field.myRating.name, .field(Field.myRating.name))].compactMap {
            name, subject in
            guard let found = blanking?[name], isLarge(found.wouldLose, of: found.had) else { return nil }
            return Loss(subject, count: found.wouldLose, of: found.had)
        }
    }

    private func lostValues(in new: ImportShape, blanking: [String: Blanking]?, since baseline: Baseline) -> [Loss] {
        let old = baseline.shape
        // With no listings there is nothing to blank, and no records blank nothing.
        guard baseline.listings > 0, new.records > 0 else { return [] }
        // What shrinks along with the records is judged as their removal.
        func expected(_ count: Int) -> Int { new.records < old.records ? count * new.records / old.records : count }

        var losses: [Loss] = []
        if let from = old.format, let to = new.format, hasChangedFormat(from: old, to: new) {
            losses.append(Loss(.format(from: from, to: to), count: old.records, of: old.records))
        }
        if mayBeMessage(new, blanking: blanking, after: old) {
            losses.append(Loss(.films, count: baseline.listings, of: baseline.listings))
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
            let hasVanished = count == 0 && total > 0
            let isCertain = hasVanished && cannotVanishByChance(name, from: old, in: new)
            let isLikely = (hasVanished && total > Self.smallLoss) || isLarge(total - count, of: total)
            guard isCertain || (isLikely && confirms(blanking, field: name)) else { continue }
            losses.append(Loss(.field(name), count: total - count, of: total))
        }
        return losses + lostEntries(blanking).filter { loss in !losses.contains { $0.subject == loss.subject } }
    }

    private func hasChangedFormat(from old: ImportShape, to new: ImportShape) -> Bool {
        // Whoever edits a feed's settings may well point it at another sort of file.
        guard old.settings == new.settings, old.format != new.format else { return false }
        // One line of JSON Lines is JSON too.
        let isOneLine = Set([old.format, new.format]) == ["json", "jsonl"] && min(old.records, new.records) == 1
        return !isOneLine
    }

    /// Any text reads as a plain list, so a short one has to show a year, an id or a film that was there before.
    private func mayBeMessage(_ new: ImportShape, blanking: [String: Blanking]?, after old: ImportShape) -> Bool {
        guard new.format == "text", old.format == new.format, old.settings == new.settings else { return false }
        let hasOnlyTitles = [Field.year, .imdbID, .tmdbID].allSatisfy {
            new.filled[$0.name, default: 0] * 2 <= new.records
        }
        let hasKnownFilm = blanking?[Field.title.name].map { $0.had > 0 } ?? false
        return new.records <= Self.longestMessage && hasOnlyTitles && !hasKnownFilm
    }

    private func confirms(_ blanking: [String: Blanking]?, field: String) -> Bool {
        guard let blanking else { return true }
        let found = blanking[field] ?? Blanking()
        return isLarge(found.wouldLose, of: found.had) || (found.wouldLose > 0 && found.wouldLose == found.had)
    }

    /// Whether a field that no record has any more is a fault, and not the few that had it leaving or being edited.
    private func cannotVanishByChance(_ field: String, from old: ImportShape, in new: ImportShape) -> Bool {
        let count = old.filled[field] ?? 0
        let isTable = new.format == "csv" || new.format == "tsv"
        let hasLostColumn = isTable && old.mappedFields.contains(field) && !new.mappedFields.contains(field)
        let wasUsual = count > 1 && count * 2 >= old.records
        return hasLostColumn || wasUsual
    }
}

extension Loss {
    fileprivate var text: String {
        switch subject {
        case .listings: "the removal of \(count.grouped) of its \(max(count, total).counting("listing")) is held"
        case .field(let name): "\(name) has lost \(count.grouped) of its \(total.counting("value"))"
        case .part(let name): "\(name) has lost \(count.grouped) of its \(total.counting("good row"))"
        case .format(let from, let to): "the format has changed from \(from.uppercased()) to \(to.uppercased())"
        case .viewings:
            "the films that are still listed have lost \(count.grouped) of their \(total.counting("viewing"))"
        case .films: "the answer has none of the feed's \(total.counting("film")), and may be an error's text"
        }
    }

    fileprivate var tallyName: String? {
        switch subject {
        case .field(let name): name
        case .viewings: Blanking.viewings
        default: nil
        }
    }

    fileprivate var code: Failure.Code {
        switch subject {
        case .listings, .part, .viewings: .tooManyRemovals
        case .field: .fieldLost
        case .format, .films: .formatChanged
        }
    }
}
