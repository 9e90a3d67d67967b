/// An object on the wire. One table of members gives its JSON, its reading and its schema, so the three cannot differ.
///
/// `Codable` would leave out the nulls and lose the order, and has no schema.
package protocol Shape: WireValue {
    init()
    static var members: [WireMember<Self>] { get }
    /// The keys that some answers leave out.
    static var optionalKeys: [String] { get }
}

extension Shape {
    package static var optionalKeys: [String] { [] }
    package static var definition: JSON { .record(.object(members.flatMap { $0.schemas() }), optional: optionalKeys) }

    package init(decoding json: JSON) throws {
        self.init()
        for member in Self.members { try member.read(&self, json) }
    }

    package var allMembers: [JSON.Member] {
        var written: [JSON.Member] = []
        written.reserveCapacity(Self.members.count)
        for member in Self.members { member.write(self, &written) }
        return written
    }

    package var json: JSON { .object(allMembers) }
}

/// Sendable because it holds only key paths, and closures that capture nothing else.
package struct WireMember<Root>: @unchecked Sendable {
    fileprivate let write: (Root, inout [JSON.Member]) -> Void
    /// It is given the whole object.
    fileprivate let read: (inout Root, JSON) throws -> Void
    fileprivate let schemas: () -> [JSON.Member]

    package static func key<Value: WireValue>(_ key: String, _ path: WritableKeyPath<Root, Value>) -> WireMember {
        WireMember(
            write: { $1.append(JSON.Member(key, $0[keyPath: path].json)) },
            read: { $0[keyPath: path] = try Value(decoding: $1[key]) }, schemas: { [JSON.Member(key, Value.schema)] })
    }

    /// One that follows from the others, and so is not read.
    package static func derived<Value: WireValue>(_ key: String, _ value: @escaping (Root) -> Value) -> WireMember {
        WireMember(
            write: { $1.append(JSON.Member(key, value($0).json)) }, read: { _, _ in },
            schemas: { [JSON.Member(key, Value.schema)] })
    }

    /// All the members of another object, as if they were this one's.
    package static func inline<Value: WireValue>(_ path: WritableKeyPath<Root, Value>) -> WireMember {
        WireMember(
            write: { $1 += $0[keyPath: path].json.members }, read: { $0[keyPath: path] = try Value(decoding: $1) },
            schemas: { Value.definition["properties"].members })
    }

    /// Some of this one's members, in an object of their own.
    package static func group(_ key: String, _ members: [WireMember]) -> WireMember {
        WireMember(
            write: { root, written in
                var inner: [JSON.Member] = []
                for member in members { member.write(root, &inner) }
                written.append(JSON.Member(key, .object(inner)))
            },
            read: { root, json in for member in members { try member.read(&root, json[key]) } },
            schemas: { [JSON.Member(key, .record(.object(members.flatMap { $0.schemas() })))] })
    }
}
