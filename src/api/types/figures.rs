//! Charts, coverage and the profile.

use super::{Place, RuleKind};

incoming! {
    pub struct SeriesRequest {
        pub world: u32,
        /// Up to 16 measures, which give up to 64 lines.
        pub measures: Vec<Measure>,
        pub from: Option<i64>,
        pub to: Option<i64>,
        /// The most years to sample: 200 by default, at most 2,000.
        pub points: Option<u32>,
    }

    /// Give a `query`, or a `typeName` with or without a `property`.
    pub struct Measure {
        /// Any expression that gives a number.
        pub query: Option<String>,
        /// Alone, it counts the entities.
        pub type_name: Option<String>,
        /// A number gives its average, a bool how many have it, an enum a count for each value, a set its average size,
        /// and anything else how many have it set.
        pub property: Option<String>,
        /// For a number: `avg`, `sum`, `min` or `max`.
        pub aggregate: Option<String>,
        /// `false` takes in the dead too.
        pub living: Option<bool>,
    }
}

outgoing! {
    pub struct Chart {
        /// Evenly spaced, and ending with the last year.
        pub years: Vec<i64>,
        pub series: Vec<Series>,
    }

    pub struct Series {
        pub label: String,
        /// The query that gives these values.
        pub query: String,
        /// One for each year, as of its end.
        pub values: Vec<Option<f64>>,
    }

    pub struct Rules {
        /// In written order.
        pub rules: Vec<Rule>,
        /// The picks that were tried and never matched.
        pub picks: Vec<FailingPick>,
        /// The holes that printed `unknown`.
        pub unknowns: Vec<Unknown>,
    }

    pub struct Rule {
        pub name: String,
        pub kind: RuleKind,
        pub place: Place,
        pub firings: u64,
        pub completed: u64,
        /// The `pick`, or the write through `null`, that last stopped it.
        pub stopped_at: Option<Place>,
        /// If the world was opened with `profile`.
        pub cost: Option<Cost>,
    }

    pub struct Cost {
        pub own_millis: f64,
        /// With the events that it called, and the triggers that those set off.
        pub inclusive_millis: f64,
        pub bytes: u64,
    }

    pub struct FailingPick {
        pub place: Place,
        pub tries: u64,
        /// With `profile`, the clause that no candidate passed.
        pub clause: Option<Place>,
    }

    pub struct Unknown {
        pub place: Place,
        pub count: u64,
    }
}
