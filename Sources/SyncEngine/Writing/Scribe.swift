import Catalogue
import Configuration
import Encodings
import FoundationEssentials
import LinuxSystem
import MovieModel
import Queries
import SyncAPI

/// Takes down what people write. A note is safe once it is in its file, so no answer waits for a long import.
///
/// The importer then saves it at its next turn. The file and the store each have every note, and mend each other.
package actor Scribe {
    private static var retryInterval: Duration { .seconds(2) }
    private static var notesInOneTurn: Int { 2000 }

    /// Posted when the store has taken notes.
    nonisolated let didSave: Broadcast = Broadcast()
    /// Why the store has yet to take some.
    private(set) var failure: Failure?

    private let executor: ThreadExecutor = ThreadExecutor(name: "scribe")
    private let importer: BackgroundImporter
    private let clock: any DaemonClock
    private var file: NoteFile
    private var notebook: Notebook = Notebook()
    private var unsaved: [Note] = [] { didSet { importer.backlog.set(isEmpty: unsaved.isEmpty) } }
    /// Whether the file may lack notes that the store has.
    private var isFileBehind: Bool = true

    init(stateFolder: StateFolder, importer: BackgroundImporter, clock: any DaemonClock) {
        file = NoteFile(path: stateFolder.notes)
        self.importer = importer
        self.clock = clock
    }

    package nonisolated var unownedExecutor: UnownedSerialExecutor { executor.asUnownedSerialExecutor() }

    /// On a full disk the daemon starts all the same.
    func open() async throws {
        for note in try await importer.take(.metadata, { try $0.notes() }) { notebook.add(note) }
        let filed = try takeInFile()
        await Log().attempt("complete \(file.path)") { try completeFile(having: filed) }
        if !unsaved.isEmpty { Log().info("taking \(unsaved.count.counting("note")) from \(file.path)") }
        await saveBacklog()
    }

    /// Until it is cancelled.
    func run() async throws {
        while true {
            try await importer.backlog.waitUntil(isEmpty: false)
            await saveBacklog()
            if failure != nil { try await Task.sleep(for: Self.retryInterval) }
        }
    }

    nonisolated var today: String { clock.now.localDay }

    package func write(_ deed: Deed, about reference: String, by profile: String, reading context: MainContext)
        async throws
        -> Receipt
    {
        let topic = try await context.readAtOnce(in: .lookup) { try $0.topic(reference, for: profile) }
        let note = try take { try notebook.note(for: deed, by: profile, on: topic, id: $0, today: today) }
        return receipt(for: note, on: topic)
    }

    package func unlog(_ viewing: Int, by profile: String, reading context: MainContext) async throws -> Receipt {
        let film = notebook.notes[viewing]?.film
        let topic = try await context.readAtOnce(in: .lookup) { store in
            try film.flatMap { try store.topic(of: $0, for: profile) }
        }
        let note = try take { try notebook.note(unlogging: viewing, by: profile, id: $0) }
        return receipt(for: notebook.notes[viewing] ?? note, on: topic)
    }

    /// Makes a profile, and returns once it can be asked about.
    package func admit(_ profile: String) async throws {
        guard !notebook.notes.values.contains(where: { $0.profile == profile }) else { return }
        _ = try take { Note(id: $0, profile: profile, act: .join) }
        try await importer.backlog.waitBriefly(for: importer.settings.queryTimeout)
    }

    /// Nothing is awaited between making a note and adding it, so each sees all that came before it.
    private func take(_ make: (_ id: Int) throws -> Note) throws -> Note {
        if isFileBehind || file.isTamperedWith { try completeFile(having: takeInFile()) }
        let note = try make(notebook.nextID(atMillisecond: Int(clock.now.timeIntervalSince1970 * 1000)))
        try file.append([note])
        notebook.add(note)
        unsaved.append(note)
        return note
    }

    /// Returns the ids that the file has.
    private func takeInFile() throws -> Set<Int> {
        isFileBehind = true
        let filed = try file.read()
        let new = filed.filter { notebook.notes[$0.id] == nil }.distinct(by: \.id)
        for note in new { notebook.add(note) }
        unsaved += new
        return Set(filed.map(\.id))
    }

    private func completeFile(having filed: Set<Int>) throws {
        try file.append(notebook.notes.values.filter { !filed.contains($0.id) }.sorted { $0.id < $1.id })
        isFileBehind = false
    }

    /// No pause and no full WAL holds it up.
    private func saveBacklog() async {
        while case let notes = Array(unsaved.prefix(Self.notesInOneTurn)), !notes.isEmpty {
            let pages = notebook.pages(changedBy: notes)
            do {
                try await importer.take(.metadata) { try $0.save(notes, changing: pages) }
            } catch {
                let cause = Failure(error).located(at: "what was written is safe, but not yet in the catalogue")
                if exchange(&failure, with: cause) != cause { Log().error(cause.description) }
                return
            }
            failure = nil
            unsaved.removeFirst(notes.count)
            importer.didSave.post()
            didSave.post()
        }
    }

    private func receipt(for note: Note, on topic: Topic?) -> Receipt {
        var receipt = Receipt()
        receipt.id = note.act == .log ? note.id : nil
        receipt.profile = note.profile
        receipt.day = note.day
        receipt.rating = note.rating
        receipt.movie = topic?.movie
        if let topic { receipt.movie?.show(notebook.opinion(of: note.profile, on: topic)) }
        return receipt
    }
}
