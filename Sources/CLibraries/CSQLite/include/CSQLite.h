#include <sqlite3.h>

/// Sets SQLite up for this process. Call it before any other SQLite function.
int sqlite_configure(void);

/// Fails SQLite's allocations on the calling thread once they exceed `bytes`. Zero lifts the limit.
void sqlite_limit_thread_memory(sqlite3_int64 bytes);

/// `sqlite3_db_config` for on/off options: Swift cannot call variadic C functions.
int sqlite_set_option(sqlite3 *connection, int option, int value);
