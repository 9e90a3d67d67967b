internal import CGLib

/// A time zone of the system's database. GLib reads it, since libc knows only the one zone of the whole process.
package final class Zone {
    private let zone: OpaquePointer

    /// Nil unless it is a name such as `Europe/Berlin`, or an offset such as `+02:00`.
    package init?(named name: String) {
        // GLib would also take the path of any file.
        guard !name.hasPrefix("/"), !name.contains("."), !name.hasPrefix(":"),
            let zone = g_time_zone_new_identifier(name)
        else { return nil }
        self.zone = zone
    }

    deinit { g_time_zone_unref(zone) }

    /// The seconds by which its clocks are ahead of UTC, so many seconds after 1970 began.
    package func offset(at instant: Int) -> Int {
        let interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, gint64(instant))
        return Int(g_time_zone_get_offset(zone, interval))
    }
}
