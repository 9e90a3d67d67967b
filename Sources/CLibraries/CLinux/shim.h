#include <iconv.h>
#include <malloc.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <systemd/sd-daemon.h>
#include <systemd/sd-journal.h>

// Swift cannot call variadic C functions.

static inline void name_this_thread(const char *name) { prctl(PR_SET_NAME, name); }
