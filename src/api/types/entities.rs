//! Entities, families and queries. Where a request has a `year`, the answer is as of the end of that year.

use std::collections::BTreeMap;

use super::{EntityRef, Page, Problem, Segment, ValueView};

incoming! {
    pub struct EntitiesRequest {
        pub world: u32,
        /// Without it, entities of every type that is not `@internal` are listed, with no columns.
        pub type_name: Option<String>,
        /// Words of a name, of a former one, or of a link in a record. With no `sort`, the closest come first.
        pub search: Option<String>,
        /// `true` gives each row its `@summary`.
        pub summaries: Option<bool>,
        pub year: Option<i64>,
        pub sort: Option<Sort>,
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }

    pub struct CountsRequest {
        pub world: u32,
        pub year: Option<i64>,
    }

    pub struct Sort {
        /// A property, or `id`.
        pub column: String,
        pub descending: Option<bool>,
    }

    pub struct EntityRequest {
        pub world: u32,
        /// As `Person:12`.
        pub entity: String,
        pub year: Option<i64>,
    }

    pub struct ChangesRequest {
        pub world: u32,
        pub entity: String,
        pub property: Option<String>,
        /// The last year.
        pub to: Option<i64>,
        pub newest_first: Option<bool>,
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }

    pub struct FamilyRequest {
        pub world: u32,
        pub entity: String,
        /// Generations of ancestors, and of descendants. Each is 2 by default.
        pub up: Option<u32>,
        pub down: Option<u32>,
    }

    pub struct QueryRequest {
        pub world: u32,
        pub query: String,
        pub year: Option<i64>,
        pub sort: Option<Sort>,
        pub offset: Option<u32>,
        pub limit: Option<u32>,
    }
}

outgoing! {
    pub struct Table {
        /// The type of the entities, if they have one type.
        pub type_name: Option<String>,
        /// Its properties other than `name`.
        pub columns: Vec<String>,
        pub rows: Page<Row>,
    }

    pub struct Row {
        pub entity: EntityRef,
        pub cells: Vec<ValueView>,
        /// As the whole history knows it, whatever the year.
        pub life: Life,
        /// What else it has been called, if a search found it by that.
        pub alias: Option<String>,
        /// Its `@summary`, if the request asked for those and it has one that does not fault.
        pub summary: Option<Summary>,
    }

    pub struct Counts {
        /// How many had been created, by type.
        pub entities: BTreeMap<String, u32>,
    }

    pub struct EntityView {
        pub entity: EntityRef,
        pub type_name: String,
        /// Whether it had been created by that year. If not, it has no properties or lists.
        pub exists: bool,
        /// As the whole history knows it, whatever the year.
        pub life: Life,
        pub summary: Option<Summary>,
        pub properties: Vec<PropertyValue>,
        pub displays: Vec<DisplayList>,
        /// What kept the summary or the `@display` lists from being made.
        pub fault: Option<Problem>,
    }

    /// What `@summary` says.
    pub struct Summary {
        pub text: Vec<Segment>,
        pub secret: bool,
    }

    pub struct Life {
        pub created: Option<i64>,
        pub born: Option<i64>,
        pub died: Option<i64>,
        pub alive: Option<bool>,
        /// If its type is a `@period`.
        pub period: Option<Years>,
    }

    pub struct Years {
        pub from: i64,
        /// It is `null` while they go on.
        pub to: Option<i64>,
    }

    pub struct PropertyValue {
        pub name: String,
        pub value: ValueView,
    }

    pub struct DisplayList {
        pub label: String,
        pub secret: bool,
        /// The first 200, each with the list's format as its name.
        pub items: Vec<EntityRef>,
        pub total: u32,
    }

    /// An entity with its ancestors, siblings and descendants, and the partners and other parents that go with them.
    pub struct Family {
        /// Each once, and the entity first. There are at most 400.
        pub people: Vec<Kin>,
        /// Each pair that were partners or have a child here, once.
        pub couples: Vec<Couple>,
        /// Whether that limit left anyone out.
        pub truncated: bool,
    }

    pub struct Kin {
        pub entity: EntityRef,
        /// 0 for the entity, -1 for a parent, 1 for a child. Someone related in two ways has the first that was found.
        pub generation: i32,
        pub life: Life,
        /// Those of its parents that are in `people`.
        pub parents: Vec<String>,
        /// Whether it has parents, or children, that are not.
        pub more_parents: bool,
        pub more_children: bool,
    }

    pub struct Couple {
        pub partners: (String, String),
        /// The times when they were partners. There are none if they only had a child.
        pub unions: Vec<Union>,
    }

    pub struct Union {
        pub from: i64,
        pub to: Option<i64>,
        pub ended_by_death: bool,
    }

    #[serde(tag = "kind")]
    pub enum QueryResult {
        Value { value: ValueView },
        Table { table: Table },
    }
}
