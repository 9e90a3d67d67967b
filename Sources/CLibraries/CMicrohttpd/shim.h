#include <microhttpd.h>

// Swift cannot call variadic C functions.

static inline struct MHD_Daemon *mhd_start(int listener, unsigned connections, unsigned idle_seconds,
                                           size_t request_bytes, MHD_AccessHandlerCallback on_request,
                                           MHD_RequestCompletedCallback on_completed,
                                           MHD_NotifyConnectionCallback on_connection, void *context) {
    // Suspending implies MHD_USE_ITC, without which stopping would shut down the listener that systemd holds.
    return MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                            on_request, context,
                            MHD_OPTION_LISTEN_SOCKET, listener,
                            MHD_OPTION_CONNECTION_LIMIT, connections,
                            MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, request_bytes,
                            MHD_OPTION_NOTIFY_COMPLETED, on_completed, context,
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, context,
                            MHD_OPTION_END);
}

static inline int mhd_descriptor(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}
