import CSQLite
import Encodings

extension Connection {
    /// Makes a function of one text known to this connection's statements. It leaves a null as it is.
    package func define(_ name: String, _ transform: @escaping (Bytes) -> String) throws {
        let code = sqlite3_create_function_v2(
            handle, name, 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
            Unmanaged.passRetained(TextFunction(transform)).toOpaque(),
            { context, _, values in
                guard let text = sqlite3_value_text(values?[0]) else { return }
                let function = Unmanaged<TextFunction>.fromOpaque(sqlite3_user_data(context)).takeUnretainedValue()
                let result = function.transform(Bytes(start: text, count: Int(sqlite3_value_bytes(values?[0]))))
                let transient = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
                sqlite3_result_text(context, result, Int32(clamping: result.utf8.count), transient)
            }, nil, nil, { if let function = $0 { Unmanaged<TextFunction>.fromOpaque(function).release() } })
        guard code == SQLITE_OK else { throw Self.error(of: handle) }
    }
}

private final class TextFunction {
    let transform: (Bytes) -> String

    init(_ transform: @escaping (Bytes) -> String) { self.transform = transform }
}
