#include <sqlite3.h>

/// Sets SQLite up for this process. Call it before any other SQLite function.
int sqlite_configure(void);

/// Fails SQLite's allocations on the calling thread once they exceed `bytes`. Zero lifts the limit.
void sqlite_limit_thread_memory(sqlite3_int64 bytes);

/// Makes `sqlite_limit_thread_temporary_files` work. `sqlite_configure` calls it.
int sqlite_count_temporary_files(void);

/// Fails the calling thread's writes to temporary files once they hold more than `bytes`. Zero lifts the limit.
void sqlite_limit_thread_temporary_files(sqlite3_int64 bytes);

/// `sqlite3_db_config` for on/off options: Swift cannot call variadic C functions.
int sqlite_set_option(sqlite3 *connection, int option, int value);
