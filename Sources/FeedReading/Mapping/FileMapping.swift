import Configuration
import Encodings
import MovieModel

/// How one file's columns are read: a plan for each place where a record's subject can be, and the account of that.
struct FileMapping {
    /// A record is read by the first whose subject it has.
    private(set) var plans: [ColumnPlan] = []
    /// The guesses and doubts.
    private(set) var problems: [Problem] = []
    private(set) var precedent: Precedent = Precedent()
    private var choices: [ColumnChoice] = []
    private let sample: Sample

    /// Without `whole`, the sample is all that there is to go by.
    init(
        _ sample: Sample, settings: FeedSettings, provider: Provider?, after earlier: Precedent = Precedent(),
        whole: WholeFile?
    ) throws {
        self.sample = sample
        let places = SubjectPlaces(sample, settings: settings, provider: provider, precedent: earlier)
        for (wrapper, choice) in places.choices {
            let scales = try Self.scales(in: choice, provider: provider, whole: whole)
            let orders = try Self.dateOrders(in: choice, whole: whole)
            plans.append(ColumnPlan(choice, wrapper: wrapper, scales: scales.mapValues(\.value), dateOrders: orders))
            choices.append(choice)
            record(choice, scales: scales, dateOrders: orders)
        }
        for column in sample.columns where !column.values.isEmpty && precedent.uses[column.path] == nil {
            precedent.uses[column.path] = Precedent.Use()
        }
    }

    /// Whether any column gives a title or an id.
    var identifiesFilms: Bool { plans.contains { !$0.subjectColumns.isEmpty || !$0.links.isEmpty } }

    /// For each field that a plan maps, the column that says most plainly where its values are.
    func fields(of plan: ColumnPlan) -> [(field: String, column: String)] {
        guard let (_, choice) = zip(plans, choices).first(where: { $0.0 === plan }) else { return [] }
        let paths = sample.columns.map(\.path)
        let fields = Field.mapped.compactMap { field -> (String, String)? in
            let found = (choice[field] + choice.links(giving: field)).map(\.column)
            let leaf =
                found.first { !$0.values.isEmpty }
                ?? found.first { column in
                    !paths.contains { $0.hasPrefix("\(column.path)[]") || $0.hasPrefix("\(column.path).") }
                }
            return leaf.map { (field.name, $0.path) }
        }
        return fields + plan.extras.map { ("extra.\($0.name)", paths[$0.column]) }
    }

    /// The columns that have values of which nothing is kept.
    var unusedColumns: [String] {
        var used = Set(
            choices.flatMap { choice in Field.mapped.flatMap { choice[$0] + choice.links(giving: $0) } }.map(\.index))
        for plan in plans {
            let hasIDs = plan.has(.imdbID) || plan.has(.tmdbID) || plan.has(.wikidataID)
            used.formUnion(
                plan.extras.map(\.column)
                    + [plan.idSource, plan.chosenKey ?? (hasIDs ? nil : plan.idLikeKeys.first)].compactMap(\.self))
        }
        let unused = sample.columns.indices.filter { !used.contains($0) }.map { sample.columns[$0] }
        return unused.filter { !$0.values.isEmpty && Qualifier(path: $0.path) == nil }.map(\.path)
    }

    private static func scales(in choice: ColumnChoice, provider: Provider?, whole: WholeFile?) throws -> [Field:
        Scale]
    {
        let settings = choice.settings
        var scales: [Field: Scale] = [:]
        for field in [Field.rating, .myRating] {
            guard let ratings = choice[field].first else { continue }
            // With two columns of ratings, the key is meant for the one that it suits.
            let other = choice[field == .rating ? .myRating : .rating].first
            let isForOther =
                settings.ratingScale.map { scale in other?.suits(scale: scale) == true && !ratings.suits(scale: scale) }
                ?? false
            scales[field] = try Scale.ofRatings(
                ratings,
                known: (isForOther ? nil : settings.ratingScale) ?? provider?.ratingScale(at: ratings.column.path),
                earlier: choice.precedent.uses[ratings.column.path]?.scale
            ) { try whole?.passesFive(ratings.index) ?? true }
        }
        if let runtimes = choice[.runtimeMinutes].first {
            scales[.runtimeMinutes] = Scale.ofRuntimes(
                runtimes, known: settings.runtimeUnit ?? provider?.runtimeUnit,
                earlier: choice.precedent.uses[runtimes.column.path]?.scale)
        }
        return scales
    }

    private static func dateOrders(in choice: ColumnChoice, whole: WholeFile?) throws -> [Field: FeedSettings.DateOrder]
    {
        var orders: [Field: FeedSettings.DateOrder] = [:]
        for field in Field.mapped where field.form == .day {
            guard let dates = choice[field].first else { continue }
            orders[field] = choice.settings.dateOrder
            guard orders[field] == nil, dates.values.contains(where: { $0.withBytes(WrittenDate.init).needsOrder })
            else { continue }
            let earlier = choice.precedent.uses[dates.column.path]?.dateOrder
            orders[field] = try whole?.dateOrder(of: dates.index).order(after: earlier)
        }
        return orders
    }

    private mutating func record(
        _ choice: ColumnChoice, scales: [Field: Scale], dateOrders: [Field: FeedSettings.DateOrder]
    ) {
        for field in Field.mapped {
            for candidate in choice[field] {
                let column = candidate.column
                guard !column.values.isEmpty || choice.precedent.uses[column.path] != nil else { continue }
                var use = precedent.uses[column.path] ?? Precedent.Use()
                if !use.fields.contains(field) { use.fields.append(field) }
                use.isGuess = choice.guessed.contains(field)
                use.scale = scales[field]?.value
                use.dateOrder = dateOrders[field]
                use.isIndexed = choice.isIndexed(candidate, as: field)
                precedent.uses[column.path] = use
            }
            let guess = choice[field].first.flatMap { choice.guessed.contains(field) ? $0.column.path : nil }.map {
                path in
                "guessed to be in the column \(path.quoted()); field.\(field.name) = \(path.printable) confirms that, "
                    + "and another column or an empty value corrects it"
            }
            for case let message? in [guess, choice.doubts[field], scales[field]?.doubt] {
                problems.append(Problem(field: field.name, message: message))
            }
        }
    }
}
