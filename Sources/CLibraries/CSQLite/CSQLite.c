#include "CSQLite.h"

#include <malloc.h>
#include <stdlib.h>

// SQLite's own heap limit is for the whole process and takes a global lock for each allocation.
// This one is for a thread, so a caller's query runs out of memory while the import does not.
static _Thread_local sqlite3_int64 limit, used;

static int size_of(void *memory) { return (int)malloc_usable_size(memory); }

static void *reallocate(void *memory, int size) {
    if (!limit) return realloc(memory, size);
    int before = size_of(memory);
    if (used - before + size > limit) return NULL;
    void *moved = realloc(memory, size);
    if (moved) used += size_of(moved) - before;
    return moved;
}

static void *allocate(int size) { return limit ? reallocate(NULL, size) : malloc(size); }

static void release(void *memory) {
    if (limit) used -= size_of(memory);
    free(memory);
}

static int round_up(int size) { return (size + 7) & ~7; }
static int start(void *unused) { return SQLITE_OK; }
static void stop(void *unused) {}

int sqlite_configure(void) {
    static const sqlite3_mem_methods methods = {allocate, release, reallocate, size_of, round_up, start, stop, NULL};
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
    int code = sqlite3_initialize();
    return code == SQLITE_OK ? sqlite_count_temporary_files() : code;
}

void sqlite_limit_thread_memory(sqlite3_int64 bytes) {
    limit = bytes;
    used = 0;
}

int sqlite_set_option(sqlite3 *connection, int option, int value) {
    return sqlite3_db_config(connection, option, value, NULL);
}
