import MovieModel

/// Each row of its history is a viewing, also one that has no day.
struct Movary: Quirks {
    func viewings(in values: RecordValues) -> [String]? {
        values.has("watchedat") && values[.watched] == nil ? ["yes"] : nil
    }
}
