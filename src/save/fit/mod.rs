//! Fits a saved world to a story, which need not be the one that made it. Things are matched by name.
//!
//! It takes part in the story's load: before the check it hands down params and luck, after it what the story has left
//! out, and once there is code it puts the world in that story's terms.

mod days;
mod edits;
mod entities;
mod fates;
mod named;
mod names;
mod pending;
mod report;
mod rows;
mod rules;
mod schema;

pub use report::Adjustment;
use report::Adjustments;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::SaveError;
use super::archive::Places;
use super::files::Written;
use super::format::{Contents, Epoch};
use super::log::{self, Legend, Own, Read, Reading, Unread};
use super::shape::Ids;
use super::state::{Bygones, State};
use super::values::Meaning;
use crate::compile::Loaded;
use crate::diagnostic::{Diagnostic, Span};
use crate::run::coverage::Coverage;
use crate::run::{Lasting, Limit, Trap};
use crate::syntax::ast::{self, DefinitionKind};
use crate::world::Store;
use crate::world::table::Row;
use crate::world::texts::Texts;

/// A saved world on its way into a story.
pub(crate) struct Fitting {
    contents: Arc<Contents>,
    state: State,
    dropped: Vec<String>,
    report: Adjustments,
    errors: Vec<Diagnostic>,
}

/// A saved world in the terms of one story.
pub(crate) struct Fit {
    pub(crate) contents: Arc<Contents>,
    pub(crate) ids: Ids,
    /// A pending block's cause is here the number of an entry.
    pub(super) world: Lasting,
    pub(super) bygones: Bygones,
    pub(super) draws: BTreeMap<String, u64>,
    pub(super) dropped: Vec<String>,
    /// Whether the story is that of the last epoch.
    pub(super) is_same: bool,
    /// These two are by epoch.
    pub(crate) places: Vec<Places>,
    legends: Vec<Legend>,
    pub(crate) report: Adjustments,
}

/// All that the parts of a fitting share, once the story has its code.
struct Target<'a> {
    story: &'a Loaded,
    texts: &'a mut Texts,
    meaning: Meaning<'a>,
    /// Of the last epoch.
    places: &'a Places,
}

impl Fitting {
    /// There is none for a world that has not started. `dropped` are the rules whose pending blocks may be let go.
    pub(crate) fn new(contents: &Arc<Contents>, dropped: &[String]) -> Result<Option<Fitting>, SaveError> {
        let fitting = |state| {
            let (report, errors) = Default::default();
            Fitting { contents: contents.clone(), state, dropped: dropped.to_vec(), report, errors }
        };
        contents.last().state.as_ref().map(|state| state.value().map(fitting)).transpose()
    }

    fn last(&self) -> &Epoch {
        self.contents.last()
    }

    /// Puts the world in a story's terms, and adds to the story what the world's past refers to.
    pub(crate) fn finish(mut self, story: &mut Loaded, written: &Written, ids: Ids) -> Result<Fit, Vec<Diagnostic>> {
        let common = Arc::get_mut(&mut story.common).expect("the story is not shared yet");
        let places = Places::of_epochs(&self.contents, written, &mut common.source);
        let mut texts = std::mem::take(&mut common.blueprint.texts);
        let is_same = written.is_like(&self.last().story);
        let world = self.world(story, &mut texts, &ids, &places, is_same);
        let legends = self.legends(story, &mut texts, (written, &ids), &places);
        Arc::get_mut(&mut story.common).expect("the story is not shared yet").blueprint.texts = texts;
        let ((world, bygones, named), legends) =
            world.and_then(|world| Ok((world, legends?))).map_err(|error| vec![*error.0])?;
        if !is_same {
            self.note_edits(story, written);
        }
        let converts = self.converts(&story.program.schema, &ids);
        let Fitting { contents, state, dropped, report, mut errors } = self;
        let mut fit =
            Fit { contents, ids, world, bygones, draws: state.draws, dropped, is_same, places, legends, report };
        // The past must convert too, or it could no longer be read.
        if converts && errors.is_empty() {
            let mut store = Store::new(&story.program.schema, &story.blueprint, true);
            errors.extend(fit.read(story, &mut store, false).err().map(|error| *error));
        }
        if errors.is_empty() {
            errors.extend(fit.find_named(story, &named).err().map(|error| *error));
        }
        if errors.is_empty() { Ok(fit) } else { Err(errors) }
    }

    fn world(
        &mut self,
        story: &Loaded,
        texts: &mut Texts,
        ids: &Ids,
        places: &[Places],
        is_same: bool,
    ) -> Result<(Lasting, Bygones, Vec<Option<Row>>), SaveError> {
        let numbered = [0].into_iter().chain(self.state.texts.iter().map(|text| texts.intern(text))).collect();
        let meaning = Meaning { ids, texts: numbered, counts: self.state.types.iter().map(|it| it.count).collect() };
        let mut target = Target { story, texts, meaning, places: &places[places.len() - 1] };
        let (types, props) = self.entities(&mut target)?;
        let mut rules = self.rules(&target)?;
        let mut pending = self.pending(&mut target, &rules.of_saved)?;
        let (today, runs) = self.days(&story.program.schema, &rules.of_saved, &mut pending)?;
        self.note_past_dates(story, &rules.of_saved);
        let (tables, Epoch { seed, year, records, .. }) = (self.tables(story), self.last());
        let mut world = Lasting {
            seed: *seed,
            first_seed: self.contents.first_seed,
            year: *year,
            years: self.contents.start.map_or(0, |start| year.abs_diff(start.year)),
            today,
            runs,
            records: *records,
            firings: self.state.firings,
            types,
            props,
            pending,
            marks: rules.marks,
            due: rules.due,
            starts: rules.starts,
            imported: vec![],
            named: vec![],
            tables,
            fates: self.fates(story, &rules.of_saved),
            coverage: Coverage::resumed(story, is_same.then_some(&self.state.counts)),
        };
        self.rows(&target, &mut world, &mut rules.bygones)?;
        if !is_same && self.errors.is_empty() {
            self.refuse_shared_keys(&target, &world);
        }
        Ok((world, rules.bygones, self.named(&target)?))
    }

    fn legends(
        &self,
        story: &mut Loaded,
        texts: &mut Texts,
        (written, ids): (&Written, &Ids),
        places: &[Places],
    ) -> Result<Vec<Legend>, SaveError> {
        let own = Own::new(story, texts, &ids.numbers());
        let legends = self.contents.epochs.iter().zip(places).enumerate().map(|(at, (epoch, places))| {
            let own = Some(&own).filter(|_| epoch.story.is_like(written));
            Legend::new((at, &epoch.log, places), (&mut story.code, texts), ids, own)
        });
        legends.collect()
    }

    /// Reports an edit that the world cannot take.
    fn refuse(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }
}

/// The saved values of the params that a story still has, and then those given.
pub(crate) fn params(saved: &Written, tree: &ast::Story, given: &[(String, String)]) -> Vec<(String, String)> {
    let has = |name: &str| {
        tree.definitions.iter().any(|it| it.name.text == name && matches!(it.kind, DefinitionKind::Param(_)))
    };
    let kept = saved.params.iter().filter(|(name, _)| has(name) && given.iter().all(|(other, _)| other != name));
    kept.chain(given).cloned().collect()
}

impl Fit {
    /// Puts the whole past into the empty ledger of a store.
    pub(super) fn read(&self, story: &Loaded, store: &mut Store, continues: bool) -> Result<Read, Box<Diagnostic>> {
        let reading = Reading { contents: &self.contents, legends: &self.legends, story, ids: &self.ids, continues };
        let read = log::read(&reading, store).map_err(|unread| match unread {
            Unread::Damaged(error) => *error.0,
            Unread::TooLarge => Trap::Limit(Limit::Memory).describe(story, Span::NOWHERE, None),
            Unread::Lossy { prop, row, year, from, bits } => {
                entities::lossy(story, &store.texts, (prop, row), (from, bits), Some(year))
            }
        })?;
        let saved = self.ids.types.iter().zip(&read.counts).take(self.contents.last().shape.types.len());
        let has_first = |ty: usize| story.program.schema.types[ty].has_first;
        let mut agree =
            saved.map(|(ty, &count)| count.max(has_first(ty.index()).into()) == self.world.types[ty.index()].count);
        let has_causes = self.world.pending.iter().all(|block| (block.cause as usize) < read.offsets.len());
        super::format::ensure(agree.all(|it| it) && has_causes, "its world and its past do not agree")
            .map_err(|it| it.0)?;
        Ok(read)
    }
}
