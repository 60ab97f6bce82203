//! What a kept history tells: an entity's records, records by id, and a record's causes.

use std::ffi::c_char;

use crate::arguments::{array, result, string};
use crate::data::MoiraiText;
use crate::guard::{Failure, MoiraiStatus, Outcome, guard};
use crate::records::MoiraiBatch;
use crate::values::entity_type;
use crate::world::{MoiraiWorld, lend, lock};

/// One firing in a chain of causes.
#[repr(C)]
pub struct MoiraiCause {
    pub year: i64,
    /// Its event or trigger, or for a schedule block the one that scheduled it.
    pub rule: MoiraiText,
}

/// Why a record was made. It tells secrets too.
#[repr(C)]
pub struct MoiraiWhy {
    /// As `moirai why` prints it.
    pub text: MoiraiText,
    /// The firing that made it, then the one that led to that, and so on.
    pub causes: *const MoiraiCause,
    pub count: usize,
}

/// The records in which an entity takes part, if the history is kept. They take the place of those that were last taken,
/// and the unread ones go on gathering.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_records_of(
    world: *mut MoiraiWorld,
    type_name: *const c_char,
    id: u32,
    batch: *mut MoiraiBatch,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (batch, state) = (result(batch, "batch")?, &mut *lock(world)?);
        let entity = entity_type(state.world.story(), string(type_name, "type_name")?)?.entity(id);
        state.world.type_of(&entity).ok_or_else(|| Failure::argument(format!("there is no {entity}")))?;
        *batch = state.records.show(state.world.records_of(&entity));
        Ok(())
    })
}

/// The records with these ids, which the history must hold. They take the place of those that were last taken, and the
/// unread ones go on gathering.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_records_by_id(
    world: *mut MoiraiWorld,
    ids: *const u64,
    count: usize,
    batch: *mut MoiraiBatch,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (batch, ids, state) = (result(batch, "batch")?, array(ids, count, "ids")?, &mut *lock(world)?);
        let records = ids.iter().map(|&id| state.world.record(id).ok_or_else(|| no_record(id)));
        *batch = state.records.show(records.collect::<Outcome<Vec<_>>>()?.into_iter());
        Ok(())
    })
}

fn no_record(id: u64) -> Failure {
    Failure::argument(format!("the history holds no record {id}"))
}

/// Why the record with this id was made, if the history holds it. A chain of more than `most_steps` loses its middle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_why(
    world: *mut MoiraiWorld,
    record: u64,
    most_steps: usize,
    why: *mut MoiraiWhy,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let why = result(why, "why")?;
        *why = lend(&mut *lock(world)?, "why", |state, arena| {
            let told = state.world.why_record(record, most_steps).ok_or_else(|| no_record(record))?;
            let firings = told.steps.iter().map(|step| step.firing);
            let causes = firings.map(|it| MoiraiCause { year: it.year, rule: arena.text(it.rule) }).collect();
            let (causes, count) = arena.array(causes);
            Ok(MoiraiWhy { text: arena.text(&told.lines().join("\n")), causes, count })
        })?;
        Ok(())
    })
}
