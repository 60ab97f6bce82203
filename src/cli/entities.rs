//! Entities as a user names them: `Person:12`, or by a name that they have or had.

use moirai::{Entity, Story, World, WorldOptions};

use super::chronicler::Chronicler;
use super::failure::{Failure, Outcome};
use super::options::Plan;
use super::watch::Watch;
use super::wording::first_few;

/// How many entities are listed for a name that fits several, or none.
const CANDIDATES_SHOWN: usize = 20;

/// Whether the text is written the way that an entity's id prints.
fn is_id(text: &str) -> bool {
    text.split_once(':').is_some_and(|(kind, number)| {
        kind.chars().all(unicode_ident::is_xid_continue) && number.parse().is_ok_and(|n: u64| n.to_string() == number)
    })
}

pub(super) fn find(world: &World, wanted: &str) -> Outcome<Entity> {
    if let Some(entity) = world.entity(wanted) {
        return Ok(entity);
    }
    let line = |entity: &Entity| format!("{entity}  {} ({})", world.name(entity), world.life(entity));
    let list = |all: &[Entity]| first_few(all, CANDIDATES_SHOWN, line);
    Err(Failure::WrongCall(match world.entities_named(wanted).as_slice() {
        [entity] if !is_id(wanted) => return Ok(entity.clone()),
        _ if is_id(wanted) => {
            format!("there is no {wanted} in this world by the year {}; {}", world.year(), ids_in_use(world, wanted))
        }
        [] => {
            let missing = format!("nothing in this world has been called `{wanted}` by the year {}", world.year());
            let mut near: Vec<_> = world.story().types().flat_map(|ty| world.entities(ty)).collect();
            world.retain_named(&mut near, wanted);
            if near.is_empty() { missing } else { format!("{missing}; these names are near:{}", list(&near)) }
        }
        several => {
            format!("{} entities have been called `{wanted}`; name one by its id:{}", several.len(), list(several))
        }
    }))
}

/// What could stand in place of an id that names nothing.
fn ids_in_use(world: &World, id: &str) -> String {
    let (story, name) = (world.story(), id.split(':').next().unwrap_or_default());
    match story.entity_type(name).map(|ty| world.entities(ty).len()) {
        None => format!("its types are {}", Vec::from_iter(story.types().map(|ty| ty.name())).join(", ")),
        Some(0) => "it has nothing of that type".into(),
        Some(last) => format!("the ids run from 1 to {last}"),
    }
}

/// The id of each entity. A name may be given at any time in a history, so names cost a silent pass over all of it.
pub(super) fn identify(wanted: &[String], story: &Story, plan: &Plan, watch: Option<&Watch>) -> Outcome<Vec<String>> {
    if wanted.iter().all(|text| is_id(text)) {
        return Ok(wanted.to_vec());
    }
    let mut world = World::new(story, plan.seed, WorldOptions { keep_history: true, profile: None });
    let fault = Chronicler::silent(plan.years, watch).aside().run(&mut world)?;
    let ids: Outcome<_> = wanted.iter().map(|text| Ok(find(&world, text)?.to_string())).collect();
    match (ids, fault) {
        (Err(failure), Some(fault)) => {
            failure.report();
            Err(Failure::fault(story, &fault))
        }
        // With the names known, the real run will come to the fault, and print the history before it.
        (ids, _) => ids,
    }
}
