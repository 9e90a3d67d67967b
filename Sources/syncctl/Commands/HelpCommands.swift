import CommandLineSyntax
import Encodings
import MovieModel
import SyncAPI

extension Command {
    static let help: Command = Command(
        Syntax(
            "help", operands: "[COMMAND]", summary: "Show the commands, or one command's help",
            examples: ["syncctl help list"])
    ) { Console.print(try $0.operands.first.map(named)?.helpText ?? overview) }

    static let completions: Command = Command(
        Syntax(
            "completions", operands: "SHELL", completion: .words(Completions.Shell.allCases.map(\.rawValue)),
            summary: "Print the completion script for bash, zsh or fish",
            examples: ["source <(syncctl completions bash)"])
    ) { invocation in
        guard let shell = Completions.Shell(rawValue: invocation.operands[0]) else {
            throw Failure(
                .usage, "there is no script for \(invocation.operands[0].quoted())", hint: "Give bash, zsh or fish.")
        }
        Console.print(
            Completions(program: "syncctl", commands: all.map(\.syntax), common: commonParameters).script(for: shell))
    }

    static let manual: Command = Command(
        Syntax("manual", summary: "Print the man page", examples: ["syncctl manual | man -l -"])
    ) { _ in
        var page = ManualPage("syncctl", section: 1, summary: "query and control moviesyncd")
        page.heading("Synopsis")
        page.paragraph("syncctl [--socket PATH] COMMAND [FLAGS]")
        page.heading("Options")
        page.flags(commonParameters)
        page.heading("Commands")
        for syntax in all.map(\.syntax) {
            page.subheading(syntax.usage(title: syntax.name))
            page.paragraph("\(syntax.summary). \(syntax.details ?? "")")
            page.code(syntax.examples)
            page.flags(syntax.parameters)
        }
        page.heading("Exit status")
        page.list(Main.exitCodes.map { (String($0.code), $0.meaning) })
        page.heading("See also")
        page.paragraph("moviesyncd(8), moviesync.conf(5)")
        Console.print(page.text, terminator: "")
    }

    static var overview: String {
        let rows = Syntax.columns(all.map { ($0.syntax.name, $0.syntax.summary) }).split(separator: "\n")
        var rest = rows[...]
        let sections = groups.map { group in
            defer { rest = rest.dropFirst(group.commands.count) }
            return "\(group.title):\n" + rest.prefix(group.commands.count).joined(separator: "\n")
        }
        let opening =
            "Examples:\n  syncctl status\n  sudo syncctl add imdb\n  syncctl search the matrix\n\nUsage: syncctl [--socket PATH] COMMAND [FLAGS]"
        return ([opening] + sections + ["Every command takes --json and --help."]).joined(separator: "\n\n")
    }
}
