//! A world between two cascades, as a save holds it: by numbers and by names, and by nothing that a compiler chose.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::rows::Imported;
use super::shape::{Ids, Kind, Names, Numbers};
use super::values::{Marked, Spelling};
use crate::compile::Loaded;
use crate::diagnostic::Span;
use crate::maps::Set;
use crate::program::{RuleId, RuleKind, Schema, Type};
use crate::run::{Captured, Due, Lasting, Pending, Standing};
use crate::syntax::fingerprint;
use crate::words::Kept;
use crate::world::ledger::Offset;
use crate::world::table::Row;
use crate::world::texts::Texts;

#[derive(Serialize, Deserialize)]
pub(super) struct State {
    /// A string in a save is a place here, from 1.
    pub texts: Vec<String>,
    /// By number.
    pub types: Vec<Entities>,
    /// By number.
    pub props: Vec<Column>,
    pub rules: Vec<Rule>,
    /// The story's schedule blocks, in written order.
    pub blocks: Vec<Block>,
    /// In the order of running.
    pub pending: Vec<Waiting>,
    /// Each with the name that its luck comes from.
    pub tables: Vec<(Names, String)>,
    pub drawn: Kept,
    /// By table: how often the host has drawn from it.
    pub draws: BTreeMap<String, u64>,
    /// The rows of data files that have been created, under any story.
    pub rows: Vec<Imported>,
    /// Each type and name that the story calls an entity by, with that entity, or 0.
    pub named: Vec<(u32, String, Row)>,
    pub firings: u64,
    pub days: Days,
    /// By places in the epoch's story.
    pub counts: crate::run::coverage::Counts,
    pub fates: Vec<Fate>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Fate {
    pub name: String,
    /// A hash of its condition, without layout or comments.
    pub text: u64,
    pub standing: Standing,
}

/// A day is one of the year, from 1, or 0 for none.
#[derive(Serialize, Deserialize)]
pub(super) struct Days {
    /// Each with its length. There are none with no calendar.
    pub months: Vec<(String, u32)>,
    /// What the clock shows.
    pub today: u32,
    /// The events that the rest of the year will run, in that order.
    pub runs: Vec<Run>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    pub rule: u32,
    pub day: u32,
    pub key: u64,
    /// Whether it is for an `@at`.
    pub is_dated: bool,
}

pub(super) fn months(schema: &Schema) -> Vec<(String, u32)> {
    let months = schema.calendar.iter().flat_map(|it| schema.enums[it.months.index()].values.iter().zip(&it.days));
    months.map(|(name, days)| (name.clone(), days.end - days.start)).collect()
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entities {
    pub count: Row,
    pub created: bool,
    pub tangled: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Column {
    pub writes: u64,
    /// One for each entity. A set is its size and then its members.
    pub values: Vec<i64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Rule {
    pub names: Names,
    pub is_trigger: bool,
    /// Whether only an earlier story had it.
    pub gone: bool,
    /// The name that its luck comes from.
    pub luck: String,
    /// Whether it has `@start`, and whether it has ever run for that.
    pub starts: bool,
    pub has_started: bool,
    pub due: Option<Due>,
    /// The years of its `@at`s.
    pub dates: Vec<i64>,
    /// Each a type, an entity and a year.
    pub marks: Vec<(u32, Row, i64)>,
    /// If any of them is pending, the blocks that it can come to.
    pub blocks: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Block {
    /// The rule or function that it is written in.
    pub home: String,
    /// A hash of its text, without layout or comments.
    pub text: u64,
    pub span: Span,
    /// The type of `$self`.
    pub entity: u32,
    pub variables: Vec<Variable>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Variable {
    /// As `$heir` or `$old.coin`.
    pub name: String,
    pub kind: Kind,
    pub is_set: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Waiting {
    pub year: i64,
    pub day: u32,
    pub block: u32,
    pub rule: u32,
    pub secret: bool,
    /// A hash of what was secret about its variables, or 0 if nothing was.
    pub guise: u64,
    pub row: Row,
    /// The entry of the log that is the firing which scheduled it.
    pub cause: u32,
    pub key: u64,
    pub variables: Vec<Held>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Held {
    /// For a set, its size.
    Value(i64),
    Text(Marked),
    Members(Vec<i64>),
}

/// What a state holds that a machine does not.
#[derive(Clone, Default)]
pub(crate) struct Bygones {
    /// The rules that only earlier stories had.
    pub(super) rules: Vec<Rule>,
    /// The events that have run at the start, even if they no longer would.
    pub(super) started: BTreeSet<RuleId>,
    /// The rows that only earlier data files had.
    pub(super) rows: Vec<Imported>,
}

impl State {
    /// `entry` gives the number in the log of the firing at an offset.
    pub(super) fn new(
        (story, texts, mut world): (&Loaded, &Texts, Lasting),
        (ids, numbers): (&Ids, &Numbers),
        (bygones, draws): (&Bygones, &BTreeMap<String, u64>),
        entry: impl Fn(Offset) -> u32,
    ) -> State {
        let (program, schema) = (&story.program, &story.program.schema);
        let (mut spelling, blocks) = (Spelling::new(texts), Blocks::new(story));
        let types = ids.types.iter().map(|ty| world.types[ty.index()]);
        let props = ids.props.iter().map(|prop| {
            let (declared, held) = (&schema.props[prop.index()], std::mem::take(&mut world.props[prop.index()]));
            let mut members = 0;
            let value = |word: u64| match declared.is_set && members == 0 {
                true => {
                    members = word;
                    word as i64
                }
                false => {
                    members -= u64::from(declared.is_set);
                    spelling.saved(declared.ty, word, numbers)
                }
            };
            Column { writes: held.writes, values: held.words.into_iter().map(value).collect() }
        });
        let props = props.collect();
        let waiting = |block: &Pending| {
            let (place, routine) = blocks.of_unit(block.block);
            let variables = block.captures.iter().zip(&routine.locals[1..]).map(|(captured, &ty)| {
                let member = if let Type::OldSet(prop) = ty { Some(schema.props[prop.index()].ty) } else { None };
                let mut saved = |ty, word| spelling.saved(ty, word, numbers);
                match captured {
                    &Captured::Word(word) => Held::Value(saved(member.map_or(ty, |_| Type::Number), word)),
                    Captured::Members(all) => {
                        Held::Members(all.iter().map(|&it| saved(member.unwrap_or(ty), it)).collect())
                    }
                    Captured::Text(text) => {
                        let mut marked = Marked::default();
                        marked.hold(text, numbers);
                        Held::Text(marked)
                    }
                }
            });
            let Pending { year, day, rule, secret, row, key, .. } = *block;
            let (guise, cause, variables) = (blocks.guise(block.block), entry(block.cause), variables.collect());
            Waiting { year, day, block: place, rule: rule.0, secret, guise, row, cause, key, variables }
        };
        let pending = world.pending.iter().map(waiting).collect();
        let owners: Set<_> = world.pending.iter().map(|block| block.rule).collect();
        let rules = (0..).map(RuleId).zip(&program.rules).zip(world.due).map(|((id, rule), due)| {
            let starts = matches!(rule.kind, RuleKind::Event { start: true, .. });
            Rule {
                names: Names { name: rule.name.clone(), was: rule.was.clone() },
                is_trigger: matches!(rule.kind, RuleKind::Trigger(_)),
                gone: false,
                luck: rule.luck.clone(),
                starts,
                has_started: starts && !world.starts.contains(&id) || bygones.started.contains(&id),
                due,
                dates: program.dates.iter().filter(|date| date.rule == id).map(|date| date.year).collect(),
                marks: vec![],
                blocks: if owners.contains(&id) { blocks.within(id) } else { vec![] },
            }
        });
        let mut rules: Vec<_> = rules.chain(bygones.rules.iter().cloned()).collect();
        for (rule, ty, row, year) in world.marks {
            rules[rule.index()].marks.push((numbers.types[ty.index()], row, year));
        }
        rules.iter_mut().for_each(|rule| rule.marks.sort());
        let table =
            |it: &crate::program::Table| (Names { name: it.name.clone(), was: it.was.clone() }, it.luck.clone());
        let fates = program.fates.iter().zip(world.fates).map(|(fate, standing)| Fate {
            name: fate.name.clone(),
            text: fingerprint(story.source.text(), fate.text),
            standing,
        });
        let runs = world.runs.iter().flatten();
        let runs = runs.map(|it| Run { rule: it.rule.0, day: it.day, key: it.key, is_dated: it.is_dated }).collect();
        State {
            texts: spelling.met.into_iter().map(Into::into).collect(),
            types: types.map(|it| Entities { count: it.count, created: it.created, tangled: it.tangled }).collect(),
            props,
            rules,
            blocks: blocks.described(numbers),
            pending,
            tables: program.tables.iter().map(table).collect(),
            drawn: world.tables,
            draws: draws.clone(),
            rows: Imported::all(program, &world.imported, numbers).chain(bygones.rows.iter().cloned()).collect(),
            named: schema
                .named()
                .zip(world.named)
                .map(|((ty, name), row)| (numbers.types[ty.index()], name.into(), row))
                .collect(),
            firings: world.firings,
            days: Days { months: months(schema), today: world.today, runs },
            counts: world.coverage.counts(story),
            fates: fates.collect(),
        }
    }
}
