/// A JSON value whose objects keep their order and their nulls.
package enum JSON: Sendable, Equatable {
    case null
    case boolean(Bool)
    case integer(Int)
    case number(Double)
    case string(String)
    case array([JSON])
    case object([Member])

    package struct Member: Sendable, Equatable {
        package let key: String
        package var value: JSON

        package init(_ key: String, _ value: JSON) {
            self.key = key
            self.value = value
        }
    }

    /// A member's value; null where there is none.
    package subscript(key: String) -> JSON {
        get { members.first { $0.key == key }?.value ?? .null }
        set {
            var members = members
            if let index = members.firstIndex(where: { $0.key == key }) {
                members[index].value = newValue
            } else {
                members.append(Member(key, newValue))
            }
            self = .object(members)
        }
    }

    /// An element; null where there is none.
    package subscript(index: Int) -> JSON { elements.indices.contains(index) ? elements[index] : .null }

    package var string: String? { if case .string(let value) = self { value } else { nil } }
    package var integer: Int? { if case .integer(let value) = self { value } else { nil } }
    package var boolean: Bool? { if case .boolean(let value) = self { value } else { nil } }
    package var number: Double? { if case .number(let value) = self { value } else { integer.map(Double.init) } }
    package var elements: [JSON] { if case .array(let values) = self { values } else { [] } }
    package var members: [Member] { if case .object(let members) = self { members } else { [] } }
    package var strings: [String] { elements.compactMap(\.string) }
    package var nonNull: JSON? { if case .null = self { .none } else { .some(self) } }

    /// The members of which `value` makes something.
    package func dictionary<Value>(of value: (JSON) -> Value?) -> [String: Value] {
        members.reduce(into: [:]) { $0[$1.key] = value($1.value) }
    }
}

package protocol JSONRepresentable {
    var json: JSON { get }
}

extension JSON: JSONRepresentable, ExpressibleByDictionaryLiteral {
    package var json: JSON { self }

    package init(dictionaryLiteral elements: (String, any JSONRepresentable)...) {
        self = .object(elements.map { Member($0, $1.json) })
    }
}

extension String: JSONRepresentable {
    package var json: JSON { .string(self) }
}

extension Int: JSONRepresentable {
    package var json: JSON { .integer(self) }
}

extension Double: JSONRepresentable {
    package var json: JSON { isFinite ? .number(self) : .null }
}

extension Bool: JSONRepresentable {
    package var json: JSON { .boolean(self) }
}

extension Optional: JSONRepresentable where Wrapped: JSONRepresentable {
    package var json: JSON { self?.json ?? .null }
}

extension Array: JSONRepresentable where Element: JSONRepresentable {
    package var json: JSON { .array(map { $0.json }) }
}

extension Dictionary: JSONRepresentable where Key == String, Value: JSONRepresentable {
    package var json: JSON { .object(sorted { $0.key < $1.key }.map { JSON.Member($0.key, $0.value.json) }) }
}
