import Encodings
import FoundationEssentials
import MovieModel

// The column `feed.state`. Its keys and words are stored, so they are only ever added to. Times are seconds since 1970.

extension FeedState {
    private static let stageNames: [Stage: String] = [
        .new: "new", .partlyImported: "partly-imported", .imported: "imported", .beingRemoved: "being-removed",
    ]

    init(stored json: JSON) {
        self.init()
        stage = Self.stageNames.first { $0.value == json["stage"].string }?.key ?? .new
        isPaused = json["paused"].boolean ?? false
        plan = json["plan"].nonNull.map(Plan.init(stored:))
        failures = json["failures"].integer ?? 0
        deaths = json["deaths"].integer ?? 0
        lastSuccess = json["last_success"].time
        unfinished = json["unfinished"].nonNull.map {
            SyncOptions(force: $0["force"].boolean ?? false, acceptRemovals: $0["accept_removals"].boolean ?? false)
        }
        imported = Imported(
            reading: json["reading"].string, digests: json["digests"].dictionary(of: \.string),
            memo: json["memo"].dictionary(of: \.string),
            gap: json["gap"].string,
            baseline: json["baseline"].nonNull.map(ImportGuard.Baseline.init(stored:)),
            held: json["held"].elements.map(Loss.init(stored:)), isPartWay: json["part_way"].boolean ?? false)
    }

    var stored: JSON {
        [
            "stage": Self.stageNames[stage], "paused": isPaused, "plan": plan?.stored, "failures": failures,
            "deaths": deaths, "last_success": lastSuccess?.timeIntervalSince1970,
            "unfinished": unfinished.map { ["force": $0.force, "accept_removals": $0.acceptRemovals] as JSON },
            "reading": imported.reading, "digests": imported.digests, "memo": imported.memo, "gap": imported.gap,
            "baseline": imported.baseline?.stored, "held": imported.held.map(\.stored), "part_way": imported.isPartWay,
        ]
    }
}

extension FeedState.Plan {
    fileprivate init(stored json: JSON) {
        self.init(
            nextRun: json["next_run"].time, madeAt: json["made_at"].time ?? .distantPast,
            reading: json["reading"].string ?? "", schedule: json["schedule"].string ?? "")
    }

    fileprivate var stored: JSON {
        [
            "next_run": nextRun?.timeIntervalSince1970, "made_at": madeAt.timeIntervalSince1970, "reading": reading,
            "schedule": schedule,
        ]
    }
}

extension ImportGuard.Baseline {
    fileprivate init(stored json: JSON) {
        var shape = ImportShape()
        shape.settings = json["settings"].string
        shape.format = json["format"].string
        shape.records = json["records"].integer ?? 0
        shape.mappedFields = Set(json["mapped"].strings)
        shape.filled = json["filled"].dictionary(of: \.integer)
        shape.goodRows = json["good_rows"].dictionary(of: \.integer)
        self.init(shape: shape, listings: json["listings"].integer ?? 0)
    }

    fileprivate var stored: JSON {
        [
            "listings": listings, "settings": shape.settings, "format": shape.format, "records": shape.records,
            "mapped": shape.mappedFields.sorted(), "filled": shape.filled, "good_rows": shape.goodRows,
        ]
    }
}

extension Loss {
    fileprivate init(stored json: JSON) {
        let name = json["name"].string ?? ""
        let subject: Subject =
            switch json["of"].string {
            case "field": .field(name)
            case "part": .part(name)
            case "format": .format(from: name, to: json["to"].string ?? "")
            case "films": .films
            case "viewings": .viewings
            default: .listings
            }
        self.init(subject, count: json["count"].integer ?? 0, of: json["total"].integer ?? 0)
    }

    fileprivate var stored: JSON {
        var json: JSON =
            switch subject {
            case .listings: ["of": "listings"]
            case .films: ["of": "films"]
            case .viewings: ["of": "viewings"]
            case .field(let name): ["of": "field", "name": name]
            case .part(let name): ["of": "part", "name": name]
            case .format(let from, let to): ["of": "format", "name": from, "to": to]
            }
        json["count"] = count.json
        json["total"] = total.json
        return json
    }
}

extension JSON {
    fileprivate var time: Date? { number.map(Date.init(timeIntervalSince1970:)) }
}
