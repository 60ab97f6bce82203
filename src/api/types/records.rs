//! The chronicle, records, changesets and causes.

use super::{EntityRef, Place, RuleKind, Segment, ValueView};

incoming! {
    pub struct ChronicleRequest {
        pub world: u32,
        /// `false` leaves out what is secret.
        pub secrets: Option<bool>,
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }

    pub struct RecordsRequest {
        pub world: u32,
        pub filter: Option<RecordFilter>,
        pub newest_first: Option<bool>,
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }

    #[derive(Default)]
    pub struct RecordFilter {
        /// Any of these.
        pub tags: Option<Vec<String>>,
        pub exclude_tags: Option<Vec<String>>,
        pub min_weight: Option<f64>,
        pub from: Option<i64>,
        pub to: Option<i64>,
        /// As `Person:12`.
        pub entity: Option<String>,
        pub rule: Option<String>,
        /// Up to 32 words that the text holds, in any order and whatever their case and accents.
        pub text: Option<String>,
        /// `false` leaves out what is secret.
        pub secrets: Option<bool>,
    }

    pub struct FiringsRequest {
        pub world: u32,
        pub filter: Option<FiringFilter>,
        pub newest_first: Option<bool>,
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }

    #[derive(Default)]
    pub struct FiringFilter {
        pub rule: Option<String>,
        /// Firings that created it, changed it, or made a record about it.
        pub entity: Option<String>,
        pub from: Option<i64>,
        pub to: Option<i64>,
    }

    pub struct FiringRequest {
        pub world: u32,
        pub id: u32,
        /// These page its effects.
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }

    /// Give a record, an entity, an entity and a property, or a change.
    pub struct WhyRequest {
        pub world: u32,
        pub record: Option<u64>,
        pub entity: Option<String>,
        pub property: Option<String>,
        /// As `reads` gives it. It asks why that property held what it did then.
        pub change: Option<u32>,
    }
}

outgoing! {
    pub struct Chapter {
        pub title: String,
        /// The period that it tells of, as `Era:2`.
        pub period: Option<String>,
        /// All the years of that period, of which the chapter may have only some.
        pub period_years: Option<super::Years>,
        /// Whether an earlier chapter tells of that period too.
        pub continued: bool,
        pub from: i64,
        pub to: i64,
        /// How many records it has. `records` lists them, given its years.
        pub records: u32,
        pub turning_points: Vec<RecordView>,
        /// Its first three records.
        pub opening: Vec<RecordView>,
    }

    pub struct RecordView {
        pub id: u64,
        pub year: i64,
        /// As the story's `@date` prints it, or else the year.
        pub date: String,
        pub text: Vec<Segment>,
        pub weight: f64,
        pub tags: Vec<String>,
        pub secret: bool,
        pub rule: String,
        /// The id of the firing that made it.
        pub firing: u32,
    }

    /// One run of an event, a trigger or a schedule block.
    pub struct FiringView {
        pub id: u32,
        pub year: i64,
        pub rule: String,
        pub kind: RuleKind,
        pub doc: Option<String>,
        pub secret: bool,
        pub place: Place,
        pub cause: CauseKind,
        /// The firing that called it, scheduled it, or made the change that set it off.
        pub parent: Option<u32>,
    }

    #[derive(Copy)]
    pub enum CauseKind {
        /// The start, or its frequency.
        Calendar,
        Call,
        Schedule,
        Change,
        /// A call from outside the story.
        Host,
    }

    /// What a firing did itself, in order.
    pub struct Changeset {
        pub firing: FiringView,
        /// In a list of firings, the first 20.
        pub effects: Vec<Effect>,
        pub total: u32,
    }

    #[serde(tag = "kind")]
    pub enum Effect {
        Created { entity: EntityRef },
        Changed { change: Box<ChangeView> },
        Recorded { record: RecordView },
    }

    pub struct ChangeView {
        pub year: i64,
        pub firing: u32,
        pub rule: String,
        pub entity: EntityRef,
        pub property: String,
        /// The value before, or the member that a set lost. It is `null` when a set gained one.
        pub old: Option<ValueView>,
        /// The value after, or the member that a set gained. It is `null` when a set lost one.
        pub new: Option<ValueView>,
    }

    pub struct Why {
        /// The record that was asked about.
        pub record: Option<RecordView>,
        /// The entity that was asked about, and any property.
        pub entity: Option<EntityRef>,
        pub property: Option<String>,
        /// For a property: what it holds, and up to eight changes before its last.
        pub value: Option<ValueView>,
        pub earlier: Vec<ChangeView>,
        /// The firing that made it so, then the one that led to that, back to the calendar.
        pub steps: Vec<WhyStep>,
        pub gap: Option<WhyGap>,
        /// All of it in words, as `moirai why` prints it.
        pub lines: Vec<String>,
    }

    pub struct WhyStep {
        pub firing: FiringView,
        /// What it did that led to the step before, or to what was asked about.
        pub deeds: Vec<Deed>,
        pub more_deeds: u32,
        /// Up to three of its records.
        pub records: Vec<RecordView>,
        pub more_records: u32,
    }

    /// One step of a `why`, run again and watched. Of the start, only a first step is.
    pub struct StepReads {
        pub firing: u32,
        /// Those that best tell why it did what it did.
        pub reads: Vec<WhyRead>,
        pub arguments: Vec<TracedValue>,
        /// The first 300.
        pub lines: Vec<TracedLine>,
        pub more_lines: u32,
        /// How it ended and what it set off, in sentences.
        pub epilogue: Vec<String>,
    }

    /// A property that a firing read.
    pub struct WhyRead {
        /// That of the change which had last set it.
        pub id: u32,
        pub change: ChangeView,
        /// The record that best tells of that.
        pub record: Option<RecordView>,
    }

    pub struct TracedLine {
        /// A call and a turn of a loop have none.
        pub place: Option<Place>,
        /// How many lines it lies within.
        pub depth: u32,
        pub code: String,
        pub values: Vec<TracedValue>,
        /// What came of it, in words.
        pub outcomes: Vec<String>,
    }

    pub struct TracedValue {
        pub code: String,
        pub value: String,
        /// For a property, the change that had last set it before the firing.
        pub change: Option<u32>,
    }

    pub struct Deed {
        pub act: Act,
        /// The statements that could have done it.
        pub places: Vec<Place>,
    }

    #[serde(tag = "kind")]
    pub enum Act {
        Recorded,
        Created { entity: EntityRef },
        Changed { change: Box<ChangeView> },
        SetClock,
        Called,
        Scheduled,
    }

    /// The middle of a chain that is too long to tell.
    pub struct WhyGap {
        /// How many steps come before it.
        pub after: u32,
        pub steps: u32,
        pub from: i64,
        pub to: i64,
        /// Each rule with its number of steps, most first.
        pub rules: Vec<(String, u32)>,
    }
}
