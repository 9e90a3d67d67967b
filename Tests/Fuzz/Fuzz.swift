import Encodings
import Glibc
import LinuxSystem
import MovieModel

@_extern(c, "LLVMFuzzerRunDriver")
private func runDriver(
    _ count: UnsafeMutablePointer<Int32>,
    _ arguments: UnsafeMutablePointer<UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>>,
    _ test: @convention(c) (UnsafeRawPointer?, Int) -> Int32
) -> Int32

/// Feeds libFuzzer's inputs to the parser that `FUZZ_PARSER` names. Only a `Failure` may come of them.
@main
enum Fuzz {
    private static let parser: Parser = environment("FUZZ_PARSER").flatMap(Parser.init) ?? .json

    static func main() {
        var count = CommandLine.argc
        var arguments = CommandLine.unsafeArgv
        exit(
            runDriver(&count, &arguments) { start, count in
                do {
                    try Fuzz.parser.read(Bytes(start, count: count))
                } catch {
                    precondition(error is Failure, "\(error)")
                }
                return 0
            })
    }
}
