//! What many requests and answers share.

incoming! {
    pub struct WorldRequest {
        pub world: u32,
    }
}

outgoing! {
    /// Why a request has no answer.
    pub struct Failure {
        pub code: FailureCode,
        /// One sentence, as plain text.
        pub message: String,
        pub diagnostics: Vec<Problem>,
    }

    #[derive(Copy)]
    pub enum FailureCode {
        /// The request is malformed, or past a limit.
        BadRequest,
        /// The world was closed, or gave way to newer ones. Open it again.
        NoWorld,
        /// The session does not hold that save, or no longer does. Upload it.
        NoSave,
        /// There is no such entity, record, firing, type, year or file.
        NotFound,
        /// The story or the query has errors, or faulted. See the diagnostics.
        Story,
        /// The file has changed since the version that was edited, or holds a past that a save would lose.
        Conflict,
        /// The host could not, or will not, read or write a file.
        File,
        /// A fault in Moirai itself.
        Internal,
    }

    /// An error or a warning.
    pub struct Problem {
        pub severity: Severity,
        pub code: String,
        pub message: String,
        pub place: Place,
        pub label: Option<String>,
        pub help: Option<String>,
        pub notes: Vec<String>,
        pub related: Vec<Related>,
    }

    #[derive(Copy)]
    pub enum Severity {
        Error,
        Warning,
    }

    pub struct Related {
        pub place: Place,
        pub label: String,
    }

    /// A stretch of a file, or of `<query>`. Lines and columns count from 1, and columns count UTF-16 units.
    pub struct Place {
        pub file: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        /// Just past the last character.
        pub end_column: u32,
        /// Its first line, trimmed and cut short if it is long.
        pub code: String,
    }

    /// A part of a list. A request's `limit` is 100 by default, and at most 1,000.
    pub struct Page<T> {
        pub total: u32,
        pub offset: u32,
        pub items: Vec<T>,
    }

    pub struct EntityRef {
        /// As `Person:12`.
        pub id: String,
        pub name: String,
    }

    /// A stretch of plain text, which may stand for an entity.
    pub struct Segment {
        pub text: String,
        pub entity: Option<String>,
    }

    pub struct ValueView {
        pub kind: ValueKind,
        /// As the story prints it. For a `number` these are its exact digits, which a double may not hold.
        pub text: String,
        /// For a reference, as `Person:12`.
        pub entity: Option<String>,
        /// For a set, its first 100 members.
        pub members: Vec<ValueView>,
        /// How many members are left out.
        pub more: u32,
    }

    #[derive(Copy)]
    pub enum ValueKind {
        Null,
        Bool,
        Number,
        Float,
        Percentage,
        Text,
        Enum,
        Entity,
        Set,
    }

    #[derive(Copy)]
    pub enum RuleKind {
        Event,
        Trigger,
        /// A `schedule` block.
        Block,
    }
}
