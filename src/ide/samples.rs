//! A few draws from a table, for its hover.

use super::symbols::{Kind, Symbol};
use super::{Analysis, Hover};
use crate::check::index::Meaning;
use crate::syntax::ast::{Definition, DefinitionKind};
use crate::{DrawOptions, Draws, Limits, Severity, Source, Span};

const SAMPLES: usize = 5;
/// How many draws are made to find that many different ones.
const TRIES: usize = 20;
/// The most characters of a sample that are shown.
const MAX_SHOWN: usize = 200;
/// The age of the world that a table's guards and holes read.
const YEARS: u64 = 20;
/// The seed that the command line has by default, so that the draws are those of `moirai words`.
pub(super) const SEED: u64 = 42;

impl Analysis {
    /// Limits under which a whole run is a short wait.
    pub(super) fn small_limits(&self, steps: u64) -> Limits {
        let Limits { text_bytes, memory_bytes, .. } = self.limits;
        Limits {
            steps: steps.min(self.limits.steps),
            text_bytes: text_bytes.min(1 << 16),
            memory_bytes: memory_bytes.min(256 << 20),
            ..self.limits
        }
    }

    pub(super) fn sample(&self, table: &Symbol, hover: &mut Hover) {
        // A draw can lend only entities and text, so any other variable that is no parameter prints as its own name.
        let is_entity = |ty: &str| self.symbols.of_kinds(&[Kind::Type, Kind::Singleton]).any(|it| it.name == ty);
        let mut with: Vec<(String, String)> = vec![];
        for (_, (name, ty)) in self.names().lent.iter().filter(|lent| lent.0 == table.span) {
            if let Some(ty) = ty.as_ref().filter(|_| with.iter().all(|given| given.0 != *name)) {
                let is_parameter =
                    table.parameters.iter().any(|&it| self.text(it)[1..].split([':', ' ']).next() == Some(name));
                let value = match &**ty {
                    _ if is_entity(ty) => format!("{ty}:1"),
                    "bool" if is_parameter => "true".into(),
                    _ if is_parameter && ty != "string" => {
                        self.symbols.members(ty).next().map_or("2", |it| &it.name).into()
                    }
                    _ => format!("${name}"),
                };
                with.push((name.clone(), value));
            }
        }
        let options = DrawOptions { table: table.name.clone(), seed: SEED, distinct: false, with, years: YEARS };
        let source = if self.is_sound() { &self.source } else { &self.sound_tables() };
        let draws = self.reload(source, self.small_limits(100_000), |source, load| Draws::load(source, load, &options));
        let story = draws.as_ref().map(Draws::story).ok().or_else(|| self.story());
        hover.notes.extend(story.and_then(|story| story.capacity(&table.name)).map(|capacity| match capacity {
            u64::MAX => format!("Capacity: more than {capacity} results."),
            1 => "Capacity: 1 result.".to_owned(),
            _ => format!("Capacity: up to {capacity} results."),
        }));
        let Ok(mut draws) = draws else {
            return hover.notes.push(match self.is_sound() {
                true => {
                    "There are no samples, since it needs variables or a world that a short run does not give.".into()
                }
                false => "There are no samples while the story has errors.".into(),
            });
        };
        for _ in 0..TRIES {
            let Some(draw) = draws.draw().ok().filter(|_| hover.samples.len() < SAMPLES) else { break };
            let shown =
                draw.char_indices().nth(MAX_SHOWN).map_or(draw.to_owned(), |(end, _)| format!("{}…", &draw[..end]));
            if !hover.samples.contains(&shown) {
                hover.samples.push(shown);
            }
        }
        let given: Vec<_> = options
            .with
            .iter()
            .filter(|it| !it.1.starts_with('$'))
            .map(|(name, value)| format!("`${name}` as `{value}`"))
            .collect();
        if !given.is_empty() {
            hover.notes.push(format!("Drawn after {YEARS} years, with {}.", given.join(" and ")));
        }
    }

    /// A story of the tables, enums and params that hold no error. It loads while a rule is half typed.
    fn sound_tables(&self) -> Source {
        let errors = self.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        let is_kept = |it: &&Definition| {
            matches!(it.kind, DefinitionKind::Table(..) | DefinitionKind::Enum(_) | DefinitionKind::Param(_))
                && !it.incomplete
                && errors.clone().all(|error| !(it.span.start..it.span.end).contains(&error.span.start))
        };
        let mut kept: Vec<_> = self.tree.definitions.iter().filter(is_kept).map(|it| it.span).collect();
        kept.sort();
        Source::new(
            self.source.name(),
            self.self_contained(kept).map(|span| self.text(span)).collect::<Vec<_>>().join("\n"),
        )
    }

    /// Those of these definitions that name nothing outside them, at any depth.
    fn self_contained(&self, definitions: Vec<Span>) -> impl Iterator<Item = Span> {
        let holder = |at: u32| {
            let index = definitions.partition_point(|span| span.start <= at).checked_sub(1)?;
            (at < definitions[index].end).then_some(index)
        };
        let (mut users, mut dropped) = (vec![vec![]; definitions.len()], vec![]);
        for mention in &self.names().mentions {
            if let (Some(user), Meaning::Defined(name)) = (holder(mention.span.start), &mention.meaning) {
                holder(name.start).map_or(&mut dropped, |used| &mut users[used]).push(user);
            }
        }
        let mut is_kept = vec![true; definitions.len()];
        while let Some(index) = dropped.pop() {
            is_kept[index] = false;
            dropped.append(&mut users[index]);
        }
        definitions.into_iter().zip(is_kept).filter_map(|(span, is_kept)| is_kept.then_some(span))
    }
}
