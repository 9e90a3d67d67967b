// swift-tools-version: 6.2

import PackageDescription

let settings: [SwiftSetting] = [
    .treatAllWarnings(as: .error),
    // The parsers touch class properties for every byte; debug builds, and so the tests, keep the checks.
    .unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release)),
]

func module(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .target(name: name, dependencies: dependencies, swiftSettings: settings)
}

func program(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .executableTarget(name: name, dependencies: dependencies, swiftSettings: settings)
}

func tests(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(name: name, dependencies: dependencies)
}

func library(_ name: String, debian: String) -> Target {
    .systemLibrary(name: name, path: "Sources/CLibraries/\(name)", providers: [.apt([debian])])
}

let package = Package(
    name: "moviesync",
    products: [
        .executable(name: "moviesyncd", targets: ["moviesyncd"]),
        .executable(name: "syncctl", targets: ["syncctl"]),
    ],
    targets: [
        program("moviesyncd", ["QueryServer", "SyncEngine", "CommandLineSyntax"]),
        program("syncctl", ["FeedFetching", "FeedReading", "SyncAPI", "CommandLineSyntax"]),
        module("QueryServer", ["SyncEngine", "CMicrohttpd"]),
        module("SyncEngine", ["MovieStore", "FeedFetching", "FeedReading"]),
        module("MovieStore", ["SyncAPI", "LinuxSystem", "CSQLite"]),
        module("FeedFetching", ["FeedReading", "CCurl"]),
        module("FeedReading", ["Configuration", "CISAL", "CArchive", "CExpat"]),
        module("Configuration", ["LinuxSystem"]),
        module("CommandLineSyntax", ["SyncAPI"]),
        module("SyncAPI", ["MovieModel"]),
        module("LinuxSystem", ["MovieModel", "CLinux"]),
        module("MovieModel", ["Encodings"]),
        module("Encodings", ["CUTF8Proc", "CXXHash"]),

        .target(name: "CSQLite", path: "Sources/CLibraries/CSQLite", linkerSettings: [.linkedLibrary("sqlite3")]),
        library("CArchive", debian: "libarchive-dev"),
        library("CCurl", debian: "libcurl4-openssl-dev"),
        library("CExpat", debian: "libexpat1-dev"),
        library("CISAL", debian: "libisal-dev"),
        library("CLinux", debian: "libsystemd-dev"),
        library("CMicrohttpd", debian: "libmicrohttpd-dev"),
        library("CUTF8Proc", debian: "libutf8proc-dev"),
        library("CXXHash", debian: "libxxhash-dev"),

        tests("MoviesyncTests", ["QueryServer"]),
    ]
)

// It links only with libFuzzer, so it exists only for `make fuzz`.
if Context.environment["MOVIESYNC_FUZZ"] != nil {
    package.targets.append(
        .executableTarget(
            name: "Fuzz", dependencies: ["FeedReading"], path: "Tests/Fuzz", exclude: ["run"],
            swiftSettings: [.enableExperimentalFeature("Extern")]))
}
