import Configuration
import Encodings
import FeedReading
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
    private static let parser: String = environment("FUZZ_PARSER") ?? "json"
    private static let folder: String = environment("FUZZ_FOLDER") ?? "."

    static func main() {
        var (count, arguments) = (CommandLine.argc, CommandLine.unsafeArgv)
        exit(
            runDriver(&count, &arguments) { start, count in
                do {
                    try Fuzz.read(Bytes(start, count: count))
                } catch {
                    precondition(error is Failure, "\(error)")
                }
                return 0
            })
    }

    private static func read(_ input: Bytes) throws {
        guard parser != "configuration" else {
            _ = try Configuration(path: "/fuzz.conf", sections: Section.parse(Array(input), file: "/fuzz.conf"))
            return
        }
        try FileSystem.remove("\(folder)/input")
        let file = try File(appending: "\(folder)/input")
        try file.write(input)
        let keys = ["url": file.path, "format": parser == "json" ? "json" : "csv", "extra.kept": "genres"]
        let settings = try FeedSettings(
            name: "fuzz", place: "", own: keys.map { Setting(key: $0, value: $1, place: "", folder: "/") })
        let contents = try FeedContents(
            lists: [FeedFile(path: file.path, name: "input")],
            context: ReadContext(settings: settings, scratchFolder: folder))
        let preview = try Preview(contents, limit: .max)
        let counts = preview.summary.counts
        precondition(
            counts.read == [preview.listings, counts.duplicates, counts.filtered, counts.rejected].reduce(0, +))
        precondition(JSON(parsing: preview.json.text) != nil)
    }
}
