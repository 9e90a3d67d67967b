import FoundationEssentials

/// A value that the daemon writes as JSON, that `syncctl` reads back, and that the API's description has a schema for.
package protocol WireValue: JSONRepresentable {
    init(decoding json: JSON) throws
    static var definition: JSON { get }
    /// Its name among the description's schemas; nil if it is written out wherever it occurs.
    static var schemaName: String? { get }
}

/// The JSON is not of the expected shape.
package struct WireMismatch: Error {}

extension WireValue {
    package static var schemaName: String? { nil }
    package static var schema: JSON { schemaName.map(JSON.schema) ?? definition }

    package init(required value: Self?) throws {
        guard let value else { throw WireMismatch() }
        self = value
    }
}

extension WireValue where Self: RawRepresentable<String> & CaseIterable {
    package init(decoding json: JSON) throws { try self.init(required: json.string.flatMap(Self.init(rawValue:))) }
    package var json: JSON { .string(rawValue) }
    package static var definition: JSON { .choice(allCases.map(\.rawValue)) }
}

extension String: WireValue {
    package init(decoding json: JSON) throws { try self.init(required: json.string) }
    package static var definition: JSON { .type("string") }
}

extension Int: WireValue {
    package init(decoding json: JSON) throws { try self.init(required: json.integer) }
    package static var definition: JSON { .type("integer") }
}

extension Double: WireValue {
    package init(decoding json: JSON) throws { try self.init(required: json.number) }
    package static var definition: JSON { .type("number") }
}

extension Bool: WireValue {
    package init(decoding json: JSON) throws { try self.init(required: json.boolean) }
    package static var definition: JSON { .type("boolean") }
}

extension Date: WireValue {
    package init(decoding json: JSON) throws { try self.init(required: json.date) }
    package static var definition: JSON { ["type": "string", "format": "date-time"] }
}

extension JSON: WireValue {
    package init(decoding json: JSON) { self = json }
    package static var definition: JSON { [:] }
}

extension Optional: WireValue where Wrapped: WireValue {
    package init(decoding json: JSON) throws { self = try json.nonNull.map(Wrapped.init(decoding:)) }
    package static var definition: JSON { Wrapped.schema.orNull }
}

extension Array: WireValue where Element: WireValue {
    package init(decoding json: JSON) throws { self = try json.elements.map(Element.init(decoding:)) }
    package static var definition: JSON { .list(of: Element.schema) }
}
