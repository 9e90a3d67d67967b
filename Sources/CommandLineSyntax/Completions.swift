import SyncAPI

/// Completion scripts for a program with commands.
package struct Completions {
    package enum Shell: String, CaseIterable { case bash, zsh, fish }

    private let program: String
    private let commands: [Syntax]
    private let common: [Parameter]

    package init(program: String, commands: [Syntax], common: [Parameter]) {
        self.program = program
        self.commands = commands
        self.common = common
    }

    package func script(for shell: Shell) -> String {
        switch shell {
        case .bash: bash
        case .zsh: zsh
        case .fish: fish
        }
    }

    /// Prints the feeds' names, in any of the three shells.
    private var feeds: String { #"\#(program) status --json 2>/dev/null | grep -o '"name": "[^"]*' | cut -c10-"# }

    private func values(of parameter: Parameter) -> Syntax.Completion {
        switch parameter.placeholder {
        case "FEED": .feeds
        case "PATH", "FILE": .files
        default: parameter.choices.isEmpty ? .nothing : .words(parameter.choices)
        }
    }

    private func quoted(_ text: String) -> String { "'\(text.replacing("'", with: #"'\''"#))'" }

    private var bash: String {
        func offer(_ completion: Syntax.Completion) -> String {
            switch completion {
            case .nothing: ":"
            case .files: "compopt -o default"
            case .feeds: "words=$(\(feeds))"
            case .words(let words): "words=\(quoted(words.joined(separator: " ")))"
            }
        }
        let cases = ([nil] + commands).map { command in
            let parameters = (command?.parameters ?? []) + common
            let valued = parameters.filter { $0.placeholder != nil }.map {
                "        \($0.flag):*) \(offer(values(of: $0))) ;;\n"
            }
            return """
                    \(quoted(command?.name ?? "")))
                        case $previous:$current in
                \(valued.joined())        *:-*) \(offer(.words(parameters.map(\.flag)))) ;;
                        *) \(offer(command?.completion ?? .words(commands.map(\.name)))) ;;
                        esac ;;
                """
        }
        return """
            _\(program)() {
                local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' words='' word
                for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
                    case $word in \(commands.map(\.name).joined(separator: "|"))) command=$word; break ;; esac
                done
                case $command in
            \(cases.joined(separator: "\n"))
                esac
                mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
            }
            complete -F _\(program) \(program)
            """
    }

    private var zsh: String {
        func action(_ completion: Syntax.Completion) -> String {
            switch completion {
            case .nothing: "( )"
            case .files: "_files"
            case .feeds: "_\(program)_feeds"
            case .words(let words): "(\(words.joined(separator: " ")))"
            }
        }
        func specifications(_ parameters: [Parameter]) -> String {
            parameters.map { parameter in
                let value = parameter.placeholder.map { _ in ":value:\(action(values(of: parameter)))" } ?? ""
                return quoted("*\(parameter.flag)[\(parameter.help)]\(value)")
            }.joined(separator: " ")
        }
        let cases = commands.map {
            "    operands:\($0.name)) _arguments \(specifications($0.parameters + common)) \(quoted("*:operand:\(action($0.completion))")) ;;"
        }
        return """
            #compdef \(program)
            _\(program)_feeds() { compadd -- $(\(feeds)) }
            local context state state_descr line
            local -A opt_args
            local -a subcommands=(\(commands.map { quoted("\($0.name):\($0.summary)") }.joined(separator: " ")))
            _arguments \(specifications(common)) '1: :->command' '*:: :->operands'
            case $state:$words[1] in
                command:*) _describe command subcommands ;;
            \(cases.joined(separator: "\n"))
            esac
            """
    }

    private var fish: String {
        func offer(_ completion: Syntax.Completion) -> String {
            switch completion {
            case .nothing: " -f"
            case .files: " -F"
            case .feeds: " -f -a '(__\(program)_feeds)'"
            case .words(let words): " -f -a \(quoted(words.joined(separator: " ")))"
            }
        }
        func line(_ parameter: Parameter, start: String) -> String {
            let value = parameter.placeholder == nil ? "" : " -r\(offer(values(of: parameter)))"
            return "\(start) -l \(parameter.flag.dropFirst(2))\(value) -d \(quoted(parameter.help))"
        }
        let start = "complete -c \(program)"
        var lines =
            ["function __\(program)_feeds", "    \(feeds)", "end", "\(start) -f"]
            + common.map { line($0, start: start) }
        for command in commands {
            let within = "\(start) -n '__fish_seen_subcommand_from \(command.name)'"
            lines += [
                "\(start) -n __fish_use_subcommand -a \(command.name) -d \(quoted(command.summary))",
                within + offer(command.completion),
            ]
            lines += command.parameters.map { line($0, start: within) }
        }
        return lines.joined(separator: "\n")
    }
}
