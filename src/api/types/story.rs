//! A story's files, the editor's questions, and making and running worlds.

use std::collections::BTreeMap;

use super::{Adjustment, EventInfo, Place, Problem, SaveFile, ValueKind};

incoming! {
    pub struct FilesRequest {
        /// The `version` of the last answer. While it still holds, the answer lists no files, so polling is cheap.
        pub known: Option<String>,
    }

    pub struct SaveRequest {
        pub name: String,
        pub text: String,
        /// The version of the file that was edited. Without one it is a new part: a `.moi` file in or under the story's
        /// folder, which the story may then import.
        pub version: Option<String>,
    }

    pub struct Draft {
        pub name: String,
        pub text: String,
    }

    pub struct CheckRequest {
        /// The story first, then any imports. Those that are left out come from the host; with none, so does the story.
        pub files: Vec<Draft>,
    }

    pub struct FormatRequest {
        pub text: String,
    }

    pub struct CursorRequest {
        /// As for `check`.
        pub files: Vec<Draft>,
        /// The file that the cursor is in, if not the story's own.
        pub file: Option<String>,
        /// A query against that story. If it is given, the cursor is in it.
        pub query: Option<String>,
        /// In UTF-16 units.
        pub offset: u32,
    }

    pub struct OpenRequest {
        /// As for `check`.
        pub files: Vec<Draft>,
        /// A 64-bit number or any word. By default 42.
        pub seed: Option<String>,
        /// As for `--set`.
        pub params: Option<BTreeMap<String, String>>,
        /// As for `--call`.
        pub calls: Option<Vec<String>>,
        /// The save whose world goes on, by default with its own seed and params. Without it, any that the host serves.
        pub save: Option<String>,
        /// As for `--drop-pending`.
        pub drop_pending: Option<Vec<String>>,
        /// Times each rule, and finds the clause that stops a pick. The run is slower, and the history the same.
        pub profile: Option<bool>,
        /// The number to give the world, in place of the next from 1. A client that may outlive the host draws one at
        /// random, so that it never reads another's world under the number of its own.
        pub id: Option<u32>,
    }

    pub struct RunRequest {
        pub world: u32,
        /// How many years the world should have run in all. Ask again until `Status.years` is that, or it has a fault.
        pub years: u32,
        /// The slice ends with the first year that ends after this many milliseconds: 50 by default, at most 1,000.
        pub millis: Option<u32>,
    }
}

outgoing! {
    /// What the host has on disk. A host with no disk has no files.
    pub struct Files {
        /// Changes whenever any file does.
        pub version: String,
        /// The story first, then its imports. It is `null` if the request knew this version.
        pub files: Option<Vec<File>>,
        /// What the host was started with.
        pub settings: Settings,
        pub save: Option<SaveFile>,
    }

    pub struct File {
        pub name: String,
        /// With `\n` for line ends. A save restores those of the file.
        pub text: String,
        pub version: String,
    }

    pub struct Settings {
        pub seed: String,
        pub years: u32,
        pub params: BTreeMap<String, String>,
        pub calls: Vec<String>,
    }

    pub struct Checked {
        pub diagnostics: Vec<Problem>,
    }

    pub struct Formatted {
        pub text: String,
    }

    pub struct Completions {
        /// The word that an item replaces, in UTF-16 units.
        pub from: u32,
        pub to: u32,
        /// The likeliest first. They are not filtered by the letters typed so far.
        pub items: Vec<Completion>,
    }

    pub struct Completion {
        pub label: String,
        /// Such as `type`, `property`, `function`, `variable`, `keyword` or `snippet`.
        #[cfg_attr(test, ts(type = "string"))]
        pub kind: crate::ide::Kind,
        pub detail: Option<String>,
        pub doc: Option<String>,
        /// With tab stops as in TextMate: `${1:name}`, `$2`, and `$0` last. `\$` is a dollar sign.
        pub snippet: Option<String>,
    }

    pub struct Hover {
        pub from: u32,
        pub to: u32,
        pub code: String,
        pub doc: Option<String>,
        pub notes: Vec<String>,
        pub samples: Vec<String>,
    }

    /// A new world, whose start has run.
    pub struct Opened {
        pub status: Status,
        /// The seed as a number, in decimal.
        pub seed: String,
        pub warnings: Vec<Problem>,
        pub types: Vec<TypeInfo>,
        pub params: Vec<ParamInfo>,
        /// All that a record of this story may have, in alphabetical order.
        pub tags: Vec<String>,
        /// The names of its events and triggers.
        pub rules: Vec<String>,
        pub events: Vec<EventInfo>,
        /// What the story means for the save that it goes on from.
        pub adjustments: Vec<Adjustment>,
        /// The type that a census counts.
        pub population: Option<String>,
    }

    pub struct Status {
        pub world: u32,
        /// How many years have run.
        pub years: u32,
        /// The year on the story's clock when the start had run, and now.
        pub first_year: i64,
        pub year: i64,
        pub records: u64,
        pub firings: u64,
        pub changes: u64,
        /// By type, without singletons.
        pub entities: BTreeMap<String, u64>,
        pub bytes: u64,
        /// The time spent running.
        pub millis: f64,
        /// What ended the run. All that happened before it can still be read.
        pub fault: Option<Problem>,
        /// What the story's `@title` calls the world now, or else the fault that it met.
        pub title: Option<String>,
        pub title_fault: Option<Problem>,
    }

    pub struct TypeInfo {
        pub name: String,
        pub doc: Option<String>,
        pub singleton: bool,
        pub secret: bool,
        pub internal: bool,
        /// Whether it has parents or a partner.
        pub has_family: bool,
        /// Whether it has a `@summary`.
        pub has_summary: bool,
        /// Whether it has a place, or holds the `@territory`.
        pub on_map: bool,
        /// A predicate that holds if `$it` lives, if it can be alive.
        pub alive: Option<String>,
        pub properties: Vec<PropertyInfo>,
    }

    pub struct PropertyInfo {
        pub name: String,
        pub doc: Option<String>,
        /// What it holds, or for a set what its members are.
        pub kind: ValueKind,
        /// The same, as the story writes it: `number`, `Person`.
        pub type_name: String,
        pub set: bool,
        pub secret: bool,
        pub internal: bool,
        /// For an enum, its values as they print.
        pub values: Vec<String>,
    }

    pub struct ParamInfo {
        pub name: String,
        pub doc: Option<String>,
        /// As the story writes it.
        pub default: String,
        pub place: Place,
    }
}
