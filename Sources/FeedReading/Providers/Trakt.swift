/// Its ratings are out of 10, however low they all are.
struct Trakt: Provider {
    let allowsGuesses: Bool = true

    /// Other services give a film's Trakt id too, beside scores of their own.
    static func wrote(_ names: Set<String>) -> Bool {
        names.contains { $0.hasSuffix("idstrakt") }
            && names.contains { $0.hasSuffix("idsslug") || ["ratedat", "watchedat", "lastwatchedat"].contains($0) }
    }
}
