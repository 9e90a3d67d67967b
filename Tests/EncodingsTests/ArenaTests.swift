import Encodings
import Glibc
import Testing

private let isPoisoned = dlsym(nil, "__asan_address_is_poisoned").map {
    unsafeBitCast($0, to: (@Sendable @convention(c) (UnsafeRawPointer?) -> Int32).self)
}

@Suite struct ArenaTests {
    @Test(.enabled(if: isPoisoned != nil, "it needs the address sanitizer")) func aResetPoisonsWhatWasBorrowed() {
        let arena = Arena()
        let old = arena.copy("old")
        #expect(isPoisoned?(old.baseAddress) == 0)
        arena.reset()
        #expect(arena.copy("new").string == "new")
        #expect(isPoisoned?(old.baseAddress) == 1)
    }
}
