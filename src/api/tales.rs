//! Tales.

use super::failure::place;
use super::records::record;
use super::types::*;
use super::view::{self, Window};
use super::worlds::Held;
use super::{Answer, Session, lock};
use crate::maps::Set;
use crate::program::{Prop, Type};
use crate::{Entity, History, RecordSearch, Tale, TaleSearch, Value};

const RANKED: usize = 200;
const RECORDS_SHOWN: usize = 50;
const PLACES_SHOWN: usize = 6;

/// A reference of one of these names leads to a place, even with no `@place`.
const WHEREABOUTS: [&str; 8] = ["home", "place", "birthplace", "location", "site", "capital", "town", "region"];

/// Whether others are placed in its type, or that has a position and is no kind of person.
fn is_place(world: &History, entity: &Entity) -> bool {
    let schema = &world.story.0.program.schema;
    let leads_here = |prop: &Prop| prop.ty == Type::Entity(entity.ty) && !prop.is_set;
    let own = &schema.types[entity.ty.index()];
    let is_person = !own.parents.is_empty() || own.roles.born.is_some() && own.roles.alive.is_some();
    schema.types.iter().filter_map(|ty| ty.roles.place).any(|prop| leads_here(&schema.props[prop.index()]))
        || !is_person && schema.axes(entity.ty).is_some()
        || !is_person && schema.props.iter().any(|prop| leads_here(prop) && WHEREABOUTS.contains(&&*prop.name))
}

fn tale(world: &History, tale: &Tale, secrets: bool) -> TaleView {
    let shown = &tale.records[..tale.records.len().min(RECORDS_SHOWN)];
    let named = shown.iter().filter_map(|&id| world.record(id)).flat_map(|record| record.public_entities());
    let places = Set::from_iter(tale.cast.iter().cloned().chain(named).filter(|it| is_place(world, it)));
    let player = |entity: &Entity| {
        let role = tale.roles.iter().find(|(_, value)| matches!(value, Value::Entity(it) if it == entity));
        let role = role.filter(|_| world.story().defines_tales()).map(|(name, _)| name.replace('_', " "));
        Player { role, entity: view::entity(world, entity) }
    };
    TaleView {
        shape: tale.shape.into(),
        title: view::segments(&tale.title, &tale.links),
        from: tale.from,
        to: tale.to,
        open: tale.open,
        secret: tale.secret,
        cast: tale.cast.iter().filter(|it| !places.contains(*it)).map(player).collect(),
        places: places.iter().take(PLACES_SHOWN).map(|it| view::entity(world, it)).collect(),
        records: shown.iter().filter_map(|&id| record(world, id, secrets)).collect(),
        more_records: (tale.records.len() - shown.len()) as u32,
    }
}

impl Session {
    pub(super) fn tales(&mut self, request: TalesRequest) -> Answer<Tales> {
        let held = self.world(request.world)?;
        let Held { world, .. } = &*lock(&held);
        let (story, secrets) = (world.story(), request.secrets != Some(false));
        let search = TaleSearch {
            open: request.open == Some(true),
            top: Some(RANKED),
            shape: request.shape,
            cast: request.entity.iter().map(|id| view::find(world, id)).collect::<Answer<_>>()?,
            records: RecordSearch { public: !secrets, to: request.to, ..RecordSearch::default() },
        };
        let failure = |halt| Failure::halt(story, halt);
        let (all, reports) = (world.tales(&search).map_err(failure)?, world.tale_reports().map_err(failure)?);
        let shape = |(at, name): (usize, &str)| {
            let stuck = reports.get(at).and_then(|report| report.steps.iter().find(|step| step.taken == 0));
            TaleShape { name: name.into(), stuck: stuck.map(|step| place(story.source(), step.span)) }
        };
        Ok(Tales {
            tales: Window::new(request.offset, request.limit, None).page(&all, |it| Some(tale(world, it, secrets))),
            shapes: story.tale_names().into_iter().enumerate().map(shape).collect(),
            defined: story.defines_tales(),
        })
    }
}
