//! Keeping a world. A save never changes: each of these gives another, under a name of its own.

use std::collections::BTreeMap;

use super::ValueKind;

incoming! {
    pub struct KeepRequest {
        pub world: u32,
        /// The last year to keep. By default, the world's present.
        pub year: Option<i64>,
        /// An event to run first, at the end of that year, as `event(arguments)`. The world itself stays as it is.
        pub call: Option<String>,
    }

    pub struct RewindRequest {
        pub save: String,
        pub year: i64,
    }

    pub struct AmendRequest {
        pub save: String,
        pub amendments: Vec<Amendment>,
    }

    #[serde(tag = "kind")]
    pub enum Amendment {
        Rename { entity: String, name: String },
        Reword { record: u64, text: String },
        Replace { old: String, new: String },
        Hide { record: u64 },
        Reveal { record: u64 },
    }

    /// A save, or a piece of one that is too large for a request.
    pub struct UploadRequest {
        /// The name to hold it by, which must never have stood for other bytes.
        pub save: String,
        /// In Base64.
        pub data: String,
        /// For a piece: where it begins in the whole text, and how long that is.
        pub offset: Option<u32>,
        pub length: Option<u32>,
    }

    pub struct DownloadRequest {
        /// Without it, the one in the host's file.
        pub save: Option<String>,
    }

    pub struct WriteRequest {
        pub save: String,
        /// The version of the host's file that may be replaced even if this save does not hold all its past.
        pub over: Option<String>,
    }
}

outgoing! {
    pub struct Saved {
        /// Its name in requests.
        pub id: String,
        /// Its file, in Base64.
        pub data: String,
        /// The last year that it holds, and how many have run.
        pub year: i64,
        pub years: u64,
        /// The id of its last record.
        pub records: u64,
        /// These are what it goes on with.
        pub seed: String,
        pub params: BTreeMap<String, String>,
        /// Its latest story, and then that story's imports.
        pub files: Vec<SavedFile>,
    }

    pub struct SavedFile {
        pub name: String,
        pub text: String,
    }

    /// The one file in which a host keeps a save.
    pub struct SaveFile {
        pub name: String,
        /// Stands for its place on the machine, in every run of the host.
        pub key: String,
        /// Changes whenever the file does. It is `null` if there is no file.
        pub version: Option<String>,
        /// Whether the host was started on it, and not on a story beside it.
        pub served: bool,
        /// Stands for the save that the host's settings were given for, until the file changes. The host may have rewound it.
        pub original: Option<String>,
        pub writable: bool,
    }

    /// One way in which a story differs from the one that its save was made under.
    pub struct Adjustment {
        /// Such as `added`, `edited`, `renamed` or `dropped`.
        pub change: String,
        /// Such as `type`, `property`, `event` or `block`.
        pub kind: String,
        pub name: String,
        pub message: String,
    }

    pub struct EventInfo {
        pub name: String,
        pub doc: Option<String>,
        pub parameters: Vec<ParameterInfo>,
    }

    pub struct ParameterInfo {
        /// Without its `$`.
        pub name: String,
        pub kind: ValueKind,
        pub type_name: String,
        /// For an enum, its values as they print.
        pub values: Vec<String>,
    }
}
