#include "CSQLite.h"

// SQLite has no limit on the size of its temporary files, so this file system wraps the usual one and counts them.
// The count is for a thread, as the limit on memory is.
static _Thread_local sqlite3_int64 limit, used;
static _Thread_local sqlite3_io_methods counting_methods;
static _Thread_local const sqlite3_io_methods *usual_methods;
static sqlite3_vfs *usual_vfs, counting_vfs;

static sqlite3_int64 size_of(sqlite3_file *file) {
    sqlite3_int64 size = 0;
    usual_methods->xFileSize(file, &size);
    return size;
}

static int write_file(sqlite3_file *file, const void *bytes, int count, sqlite3_int64 offset) {
    sqlite3_int64 growth = offset + count - size_of(file);
    if (growth > 0) {
        if (used + growth > limit) return SQLITE_FULL;
        used += growth;
    }
    return usual_methods->xWrite(file, bytes, count, offset);
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size) {
    used += size - size_of(file);
    return usual_methods->xTruncate(file, size);
}

static int close_file(sqlite3_file *file) {
    used -= size_of(file);
    return usual_methods->xClose(file);
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted) {
    int code = usual_vfs->xOpen(usual_vfs, name, file, flags, granted);
    if (code != SQLITE_OK || !limit || !(flags & SQLITE_OPEN_DELETEONCLOSE)) return code;
    usual_methods = file->pMethods;
    counting_methods = *usual_methods;
    // Later versions let the sorter grow a file by mapping it, which no write would show.
    counting_methods.iVersion = 1;
    counting_methods.xWrite = write_file;
    counting_methods.xTruncate = truncate_file;
    counting_methods.xClose = close_file;
    file->pMethods = &counting_methods;
    return SQLITE_OK;
}

int sqlite_count_temporary_files(void) {
    usual_vfs = sqlite3_vfs_find(0);
    counting_vfs = *usual_vfs;
    counting_vfs.zName = "counting";
    counting_vfs.xOpen = open_file;
    return sqlite3_vfs_register(&counting_vfs, 1);
}

void sqlite_limit_thread_temporary_files(sqlite3_int64 bytes) {
    limit = bytes;
    used = 0;
}
