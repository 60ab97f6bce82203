//! Tales.

use super::{EntityRef, Page, Place, RecordView, Segment};

incoming! {
    /// The best come first, and there are at most 200.
    pub struct TalesRequest {
        pub world: u32,
        /// The open ones, and not those that have ended.
        pub open: Option<bool>,
        pub shape: Option<String>,
        /// One of the cast, as `Person:12`.
        pub entity: Option<String>,
        /// Only those whose last step is in this year or earlier.
        pub to: Option<i64>,
        /// `false` leaves out what is secret.
        pub secrets: Option<bool>,
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }
}

outgoing! {
    pub struct Tales {
        pub tales: Page<TaleView>,
        pub shapes: Vec<TaleShape>,
        /// Whether the story defines them. If not they are found, and none is open.
        pub defined: bool,
    }

    pub struct TaleShape {
        pub name: String,
        /// If none has ended, the first step that none took.
        pub stuck: Option<Place>,
    }

    pub struct TaleView {
        pub shape: String,
        pub title: Vec<Segment>,
        pub from: i64,
        pub to: i64,
        pub open: bool,
        pub secret: bool,
        pub cast: Vec<Player>,
        /// The places that its records name, or that its cast is in.
        pub places: Vec<EntityRef>,
        /// Its first 50.
        pub records: Vec<RecordView>,
        pub more_records: u32,
    }

    /// One of a tale's cast.
    pub struct Player {
        /// Its variable, if the story defines the tale.
        pub role: Option<String>,
        pub entity: EntityRef,
    }
}
