#include <archive.h>
#include <archive_entry.h>

// Swift does not import a macro that has a cast.
static const mode_t ARCHIVE_REGULAR_FILE = AE_IFREG;
