import Encodings
import FoundationEssentials
import MovieModel

extension Run: Shape {
    package init() { self.init(id: 0, feed: "", started: .distantPast) }

    package static var schemaName: String? { "Run" }

    package static let members: [WireMember<Run>] = [
        .key("id", \.id), .key("feed", \.feed), .key("outcome", \.outcome), .key("started", \.started),
        .key("seconds", \.roundedSeconds), .inline(\.counts), .key("changed", \.changed), .key("error", \.error),
        .key("parts", \.parts), .key("gap", \.gap),
    ]

    private var roundedSeconds: Double {
        get { seconds.rounded(places: 3) }
        set { seconds = newValue }
    }
}

extension Run.Part: Shape {
    package init() { self.init(name: "", isModified: false, counts: Counts()) }

    package static let members: [WireMember<Run.Part>] = [
        .key("file", \.name), .key("outcome", \.outcome), .inline(\.counts),
    ]

    private var outcome: Run.Outcome {
        get { isModified ? .imported : .notModified }
        set { isModified = newValue == .imported }
    }
}
