import SQLite

/// The store knows which feeds it has only a part of.
enum Format3 {
    static let migration: Migration = Migration(name: "settled lists") { connection, _ in
        try connection.execute(partWay)
    }

    /// Format 2 forgot a feed's digests before its first write, and also when it held an import.
    private static let partWay: String = """
        UPDATE feed SET state = json_set(state, '$.part_way', json('true'))
        WHERE ifnull(state ->> 'digests', '{}') = '{}' AND state ->> 'stage' != 'new' AND (
            state ->> 'unfinished' IS NOT NULL
            OR state ->> 'reading' IS NOT NULL AND ifnull(state ->> 'held', '[]') = '[]');

        """
}
