//! Entities as a user names them: `Person:12`, or by a name that they have or had.

use moirai::{Entity, Story, World, WorldOptions};

use super::chronicler::Chronicler;
use super::watch::Watch;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::Plan;

/// How many bearers of an ambiguous name are listed.
const CANDIDATES_SHOWN: usize = 20;

/// Whether the text is written the way that an entity's id prints.
fn is_id(text: &str) -> bool {
    text.split_once(':').is_some_and(|(kind, number)| {
        kind.chars().all(unicode_ident::is_xid_continue) && number.parse().is_ok_and(|n: u64| n.to_string() == number)
    })
}

pub(crate) fn find(world: &World, wanted: &str) -> Outcome<Entity> {
    if let Some(entity) = world.entity(wanted) {
        return Ok(entity);
    }
    Err(Failure::WrongCall(match world.entities_named(wanted).as_slice() {
        [entity] if !is_id(wanted) => return Ok(entity.clone()),
        _ if is_id(wanted) => format!("there is no {wanted} in this world by the year {}", world.year()),
        [] => format!("nothing in this world has been called `{wanted}` by the year {}", world.year()),
        several => {
            let mut message = format!("{} entities have been called `{wanted}`; name one by its id:", several.len());
            for entity in several.iter().take(CANDIDATES_SHOWN) {
                message += &format!("\n  {entity}  {}", world.name(entity));
            }
            if several.len() > CANDIDATES_SHOWN {
                message += &format!("\n  and {} more", several.len() - CANDIDATES_SHOWN);
            }
            message
        }
    }))
}

/// The id of each entity. A name may be given at any time in a history, so names cost a silent pass over all of it.
pub(crate) fn identify(wanted: &[String], story: &Story, plan: &Plan, watch: Option<&Watch>) -> Outcome<Vec<String>> {
    if wanted.iter().all(|text| is_id(text)) {
        return Ok(wanted.to_vec());
    }
    let mut world = World::new(story, plan.seed, WorldOptions { keep_history: true, profile: None });
    let fault = Chronicler::silent(plan.years, watch).run(&mut world)?;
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
