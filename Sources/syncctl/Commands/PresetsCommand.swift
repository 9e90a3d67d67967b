import CommandLineSyntax
import Configuration
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let presets: Command = Command(
        Syntax(
            "presets", operands: "[NAME]", completion: .words(Preset.all.map(\.name)),
            summary: "Show the built-in providers, with their download sizes and terms",
            examples: ["syncctl presets", "syncctl presets imdb"])
    ) { invocation in
        guard let name = invocation.operands.first else {
            return invocation.present(Preset.all) { Array(Preset.all.map(describe).joined(separator: [""])) }
        }
        guard let preset = Preset.named(name) else {
            throw Failure(.notFound, "there is no preset \(name.quoted())", hint: Preset.hint(forUnknown: name))
        }
        invocation.present(preset) {
            describe(preset) + ["", "Its keys, which a feed's own replace:"] + preset.lines.map { "  \($0)" }
        }
    }

    private static func describe(_ preset: Preset) -> [String] {
        let texts = ["\(preset.summary).", "Download: \(preset.download).", "Terms: \(preset.terms)"]
        return [preset.name.styled(.bold)]
            + texts.flatMap { $0.wrapped(to: (Console.size?.columns ?? 200) - 2) }.map { "  \($0)" }
    }
}
