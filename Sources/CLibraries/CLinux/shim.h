#include <fcntl.h>
#include <iconv.h>
#include <malloc.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <systemd/sd-daemon.h>
#include <systemd/sd-journal.h>

// Swift cannot call variadic C functions.

static inline void name_this_thread(const char *name) { prctl(PR_SET_NAME, name); }

// glibc declares this only with _GNU_SOURCE, without which Swift imports its headers.
int sync_file_range(int descriptor, off_t offset, off_t count, unsigned flags);

static inline void start_writing_back(int descriptor) { sync_file_range(descriptor, 0, 0, 2 /* …_WRITE */); }
