//! Keeping a world's past, changing what was kept, and loading a story for it to go on under.

use super::saves::unsaved;
use super::types::*;
use super::{Answer, Session, lock, view};
use crate::edition::Edition;
use crate::history::check_year;
use crate::save::Stored;
use crate::syntax::ast::{DefinitionKind, Parameter};
use crate::{LoadError, LoadOptions, Save, Source, Story, ValueType, World, WorldOptions};

/// Loads a story for a saved world. The options' params are all that are set: any other goes back to its default.
///
/// `drafts` are all the texts that may differ from the save's, if the host has no story of its own to put in its place.
pub(super) fn load(
    save: &Save,
    source: Source,
    mut options: LoadOptions,
    drafts: Option<&[Draft]>,
) -> Result<Story, Box<LoadError>> {
    let Stored::Whole(contents) = save.replayed(options.limits, &mut ())?.0 else { unreachable!("it was replayed") };
    let mut kept = save.written().clone();
    // A story keeps its old language until it is edited.
    let is_saved = |text: &str| save.files().any(|(_, saved)| saved.lines().eq(text.lines()));
    let is_unedited = is_saved(source.text()) && drafts.is_some_and(|all| all.iter().all(|it| is_saved(&it.text)));
    let edition = if is_unedited { kept.edition } else { Edition::Current };
    // What is inherited is no error once the story has lost that param.
    kept.params.retain(|param| options.params.contains(param));
    options.params.retain(|param| !kept.params.contains(param));
    Story::inheriting(source, edition, &options, &contents, &kept)
}

pub(super) fn adjustments(story: &Story) -> Vec<Adjustment> {
    let view = |crate::Adjustment { change, kind, name, message, .. }| Adjustment {
        change: String::from(change),
        kind: String::from(kind),
        name,
        message,
    };
    story.adjustments().iter().cloned().map(view).collect()
}

/// Those that the story writes, in its order.
pub(super) fn events(story: &Story) -> Vec<EventInfo> {
    let program = &story.0.program;
    let parameter = |(written, &ty): (&Parameter, _)| {
        let ty = ValueType::of(&story.0, ty);
        let (kind, values) = (view::kind(ty), view::values(ty));
        ParameterInfo { name: written.name.text.clone(), kind, type_name: ty.to_string(), values }
    };
    let events = story.0.tree.borrow_owner().definitions.iter().filter_map(|definition| {
        let DefinitionKind::Event(event) = &definition.kind else { return None };
        let rule = program.rules.iter().find(|rule| rule.span == definition.name.span)?;
        let parameters = event.parameters.iter().zip(&program.routines[rule.routine.index()].locals).map(parameter);
        Some(EventInfo { name: rule.name.clone(), doc: rule.doc.clone(), parameters: parameters.collect() })
    });
    events.collect()
}

impl Session {
    pub(super) fn keep(&mut self, KeepRequest { world, year, call }: KeepRequest) -> Answer<Saved> {
        let held = self.world(world)?;
        let held = lock(&held);
        let (world, story) = (&held.world, held.world.story().clone());
        let year = year.unwrap_or(world.year());
        check_year(year, world.first_year(), world.year()).map_err(|error| unsaved(*error))?;
        if call.is_none() && year == world.year() && !world.is_halted() {
            return self.hand_over(&world.keep().map_err(|error| unsaved(*error.0))?);
        }
        // A world cannot go back, and a call may fault, so another runs the years since its save again.
        let (mut again, host) =
            (World::savable(&story, world.seed(), WorldOptions::default()), &mut self.cancel.clone());
        drop(held);
        again.run(0, host).map_err(|halt| Failure::halt(&story, halt))?;
        let Ok(years) = u64::try_from(year - again.year()) else {
            return Err(Failure::bad_request(format!("the years to {} are kept already: rewind them", again.year())));
        };
        again.run(years, host).map_err(|halt| Failure::halt(&story, halt))?;
        call.map_or(Ok(()), |call| again.call(&call, host))?;
        self.hand_over(&again.keep().map_err(|error| unsaved(*error.0))?)
    }

    pub(super) fn rewind(&mut self, RewindRequest { save, year }: RewindRequest) -> Answer<Saved> {
        self.hand_over(&self.held_save(&save)?.rewind(year, self.limits, &mut self.cancel.clone())?)
    }

    pub(super) fn amend(&mut self, AmendRequest { save, amendments }: AmendRequest) -> Answer<Saved> {
        let amendments = amendments.into_iter().map(|amendment| match amendment {
            Amendment::Rename { entity, name } => crate::Amendment::Rename { entity, name },
            Amendment::Reword { record, text } => crate::Amendment::Reword { record, text },
            Amendment::Replace { old, new } => crate::Amendment::Replace { old, new },
            Amendment::Hide { record } => crate::Amendment::Hide(record),
            Amendment::Reveal { record } => crate::Amendment::Reveal(record),
        });
        self.hand_over(&self.held_save(&save)?.amend(&Vec::from_iter(amendments), self.limits)?)
    }
}
