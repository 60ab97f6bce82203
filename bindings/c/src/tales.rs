//! Hearing of a story's tales as its world runs.

use moirai::{Halt, Story, Tale, TaleTurn};

use crate::arguments::result;
use crate::data::{Arena, MoiraiText, MoiraiValue};
use crate::guard::{Failure, MoiraiStatus, guard};
use crate::records::MoiraiLink;
use crate::world::{MoiraiWorld, halted, lend, lock};

/// What has become of a tale.
#[repr(C)]
pub enum MoiraiTurn {
    /// Its first step has happened, and it waits for its last.
    Opened,
    /// Its last step has happened.
    Ended,
    /// An `unless` has ended it, or its time has run out.
    Dropped,
}

/// A variable that a tale's steps have bound.
#[repr(C)]
pub struct MoiraiRole {
    /// Without `$`.
    pub name: MoiraiText,
    pub value: MoiraiValue,
}

/// A match of one of the story's `tale`s, as far as it has come.
#[repr(C)]
pub struct MoiraiTale {
    /// It stays the same from turn to turn, and through a save.
    pub id: u64,
    pub turn: MoiraiTurn,
    /// The name of its `tale`.
    pub shape: MoiraiText,
    /// Its title if it has ended, and otherwise its heading.
    pub title: MoiraiText,
    pub links: *const MoiraiLink,
    pub link_count: usize,
    /// The years of its first step, and of its last so far.
    pub from: i64,
    pub to: i64,
    pub roles: *const MoiraiRole,
    pub role_count: usize,
    /// Their ids, for `moirai_world_records_by_id`. Some may be secret where the tale is not.
    pub records: *const u64,
    pub record_count: usize,
    pub is_secret: bool,
}

fn tale(arena: &mut Arena, turn: TaleTurn, tale: Tale) -> MoiraiTale {
    let links = tale.links.iter();
    let links =
        links.map(|it| MoiraiLink { start: it.range.start, end: it.range.end, entity: arena.entity(&it.entity) });
    let links = links.collect();
    let roles = tale.roles.iter().map(|(name, it)| MoiraiRole { name: arena.text(name), value: arena.value(it) });
    let roles = roles.collect();
    let ((links, link_count), (roles, role_count)) = (arena.array(links), arena.array(roles));
    let (records, record_count) = arena.array(tale.records);
    MoiraiTale {
        id: tale.id,
        turn: match turn {
            TaleTurn::Opened => MoiraiTurn::Opened,
            TaleTurn::Ended => MoiraiTurn::Ended,
            TaleTurn::Dropped => MoiraiTurn::Dropped,
        },
        shape: arena.text(tale.shape),
        title: arena.text(&tale.title),
        links,
        link_count,
        from: tale.from,
        to: tale.to,
        roles,
        role_count,
        records,
        record_count,
        is_secret: tale.secret,
    }
}

/// A fault in a tale does not stop its world.
fn refused(story: &Story) -> impl Fn(Halt) -> Failure {
    move |halt| Failure { status: MoiraiStatus::Refused, ..halted(story, halt) }
}

/// Watches the story's `tale`s from now on, in a world that keeps its history. It reads that once, to know which are
/// open, so call it again for a restored world. News gathers until it is taken, and a save holds none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_watch_tales(world: *mut MoiraiWorld) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let state = &mut *lock(world)?;
        state.tales = Some(state.world.watch_tales().map_err(refused(state.world.story()))?);
        Ok(())
    })
}

/// Takes what has become of tales since the last time, in order. Only one with an `open` line is told of as it opens
/// or is dropped. There is none before `moirai_world_watch_tales`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_tale_news(
    world: *mut MoiraiWorld,
    tales: *mut *const MoiraiTale,
    count: *mut usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (tales, count) = (result(tales, "tales")?, result(count, "count")?);
        (*tales, *count) = lend(&mut *lock(world)?, "tale_news", |state, arena| {
            let news = state.tales.as_mut().map_or(Ok(vec![]), |watcher| watcher.news(&state.world));
            let news = news.map_err(refused(state.world.story()))?;
            let news = news.into_iter().map(|(turn, it)| tale(arena, turn, it)).collect();
            Ok(arena.array(news))
        })?;
        Ok(())
    })
}

/// The tales that are open now, in the order of opening. It takes no news. Unless tales are watched, each call reads
/// the whole history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_open_tales(
    world: *mut MoiraiWorld,
    tales: *mut *const MoiraiTale,
    count: *mut usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (tales, count) = (result(tales, "tales")?, result(count, "count")?);
        (*tales, *count) = lend(&mut *lock(world)?, "open_tales", |state, arena| {
            let open = match &mut state.tales {
                Some(watcher) => watcher.open(&state.world),
                None => state.world.watch_tales().and_then(|mut watcher| watcher.open(&state.world)),
            };
            let open = open.map_err(refused(state.world.story()))?;
            let open = open.into_iter().map(|it| tale(arena, TaleTurn::Opened, it)).collect();
            Ok(arena.array(open))
        })?;
        Ok(())
    })
}
