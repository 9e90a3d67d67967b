import Configuration
import MovieModel

extension ImportShape {
    /// A field that the settings turn off is left out, since its loss is wanted.
    init(_ census: FieldCensus, format: FeedSettings.Format, mappedFields: Set<String>, settings: FeedSettings) {
        self.init()
        self.settings = settings.fingerprint
        self.format = format.rawValue
        self.mappedFields = mappedFields
        records = census.records
        filled = census.filled
        for name in settings.extras.keys.map({ "extra.\($0)" }) where filled[name] == nil { filled[name] = 0 }
        for (field, column) in settings.fields where column.isEmpty { filled[field.name] = nil }
        if settings.profile != nil, !mappedFields.contains(Field.rating.name) { filled[Field.rating.name] = nil }
    }
}
