import CommandLineSyntax
import Configuration
import Encodings
import Glibc
import LinuxSystem
import MovieModel
import SyncAPI

extension Command {
    static let add: Command = Command(
        Syntax(
            "add", operands: "NAME [URL]", completion: .files, summary: "Add a feed; a NAME without a URL is a preset",
            parameters: [FeedDraft.parameter],
            examples: [
                "syncctl add imdb --set min-votes=100", "syncctl add cinema https://example.org/programme.json",
                "syncctl add watched ~/Downloads/watched.csv", "syncctl add owned /srv/films",
            ],
            details:
                "It checks the settings, writes conf.d/NAME.conf and reloads; the daemon then fetches the feed. A file "
                + "that the service could not read, such as one in a home folder, is copied beside the drop-in. "
                + "A folder or an export that it recognises gets its preset, and any other list gets match = best.")
    ) { invocation in
        let name = invocation.operands[0]
        var draft = try FeedDraft(name: name, url: invocation.operands.dropFirst().first, flags: invocation.flags)
        let choice = try draft.chooseHowToRead()
        let settings = try draft.checked()
        let status = try invocation.daemon.status()
        let dropIn = DropIn(feed: name, status: status)
        try dropIn.requireControl()
        if let other = status.feeds.first(where: { $0.name == name && !$0.definedIn.isEmpty })?.definedIn
            ?? (FileSystem.exists(dropIn.path) ? dropIn.path : nil)
        {
            throw Failure(
                .conflict, "the feed \(name) is already defined in \(other)",
                hint: "Edit that file, or choose another name.")
        }
        var copy: String?
        do {
            if !settings.isRemote, settings.reader != .folder, !settings.url.contains("{") {
                copy = try dropIn.copyIfUnreadable(settings.url)
            }
            if let copy { draft.replaceURL(with: copy) }
            try dropIn.write(draft)
            _ = try invocation.daemon.request("POST", "/v1/reload")
        } catch {
            try dropIn.delete()
            throw error
        }
        if let copy {
            Console.note("The service cannot read \(settings.url), so it was copied to \(copy).".printable)
            Console.note("To update the feed, replace that copy.")
        }
        if settings.reader == .folder {
            for line in dropIn.stepsToShare(folder: settings.url) { Console.note(line.printable) }
        }
        invocation.present(["feed": name, "file": dropIn.path, "copied_to": copy, "chose": choice] as JSON) {
            let next =
                settings.interval == nil
                ? "Run it with: syncctl sync \(name)" : "It is syncing now; follow it with: syncctl status --watch"
            return [
                "Added \(name) in \(dropIn.path)\(choice.map { ", with \($0)" } ?? "").",
                draft.preset.map { "Terms: \($0.terms)" }, next,
            ].compactMap(
                \.self)
        }
    }
}
