extension Bytes {
    /// Walks a JSON array that this program wrote, giving each element or, of an inner array, the first.
    package func forEachLeadingValue(unescapingIn buffer: ByteBuffer, _ body: (_ text: Bytes, _ isNumber: Bool) -> Void)
    {
        var cursor = JSONCursor(self)
        var isFirst = true
        do throws(JSONCursor.Fault) {
            _ = try cursor.peek()
            cursor.open()
            while try cursor.hasElement(isFirst: isFirst) {
                isFirst = false
                let isArray = try cursor.peek() == "["
                if isArray { cursor.open() }
                if try cursor.peek() == .quote {
                    body(try cursor.string().unescaped(in: buffer), false)
                } else if case .number(let digits) = try cursor.scalar() {
                    body(digits, true)
                }
                while isArray, try cursor.hasElement(isFirst: false) { try cursor.skipValue() }
            }
        } catch {
            // Only a damaged store has a list that does not parse; what came before the damage has been given.
        }
    }
}
