//! Saving a world, taking it up again under any story, and changing a save.

use std::ffi::{c_char, c_void};

use moirai::{Adjustment, Amendment, Cancel, Limits, LoadError, LoadOptions, Save, World, WorldOptions};

use crate::arguments::{array, handle, result, string, strings};
use crate::data::{Arena, MoiraiText};
use crate::guard::{Failure, MoiraiStatus, Outcome, guard};
use crate::records::Records;
use crate::story::{MoiraiLimits, MoiraiLoadOptions, MoiraiStory, load_with, source};
use crate::world::{MoiraiCancel, MoiraiWorld, boxed, halted, lend, lock, switch};

/// What a saved world is to go on under. Start from all zeros.
#[repr(C)]
pub struct MoiraiResumption {
    /// With `bytes` and `length`, a story as for `moirai_story_load`. If it is NULL, the save's own story goes on.
    pub name: *const c_char,
    pub bytes: *const c_void,
    pub length: usize,
    /// The rules whose pending blocks are let go if they do not fit.
    pub drop_pending: *const *const c_char,
    pub drop_pending_count: usize,
}

/// One way in which a story differs from the one that a world was saved under.
#[repr(C)]
pub struct MoiraiAdjustment {
    /// `added`, `edited`, `renamed`, `converted`, `removed`, `returned`, `starts`, `moved` or `dropped`.
    pub change: MoiraiText,
    /// `type`, `property`, `enum`, `value`, `event`, `trigger`, `function`, `table`, `param` or `block`.
    pub kind: MoiraiText,
    /// As in `Person.alive`. A pending block goes by its rule.
    pub name: MoiraiText,
    /// All of that as a sentence.
    pub message: MoiraiText,
}

impl MoiraiAdjustment {
    pub(crate) fn new(arena: &mut Arena, it: &Adjustment) -> MoiraiAdjustment {
        let [change, kind, name, message] = [it.change, it.kind, &it.name, &it.message].map(|text| arena.text(text));
        MoiraiAdjustment { change, kind, name, message }
    }
}

/// What a `MoiraiAmendment` does, and which of its fields it reads.
#[allow(dead_code, reason = "C makes them")]
#[repr(C)]
pub enum MoiraiAmend {
    /// The entity `subject` has always had the name `text`. Give it as `Person:12`, or by a name that only it has had.
    Rename,
    /// The `record` has the `text`.
    Reword,
    /// `text` stands for `subject` in every record so far.
    Replace,
    /// The `record` is secret.
    Hide,
    /// The `record` is public.
    Reveal,
}

/// One change to how a past reads.
#[repr(C)]
pub struct MoiraiAmendment {
    pub kind: MoiraiAmend,
    /// Its id.
    pub record: u64,
    pub subject: *const c_char,
    pub text: *const c_char,
}

/// The bytes of a save, which are yours until `moirai_save_free`.
#[repr(C)]
pub struct MoiraiSave {
    pub bytes: *const u8,
    pub length: usize,
}

impl MoiraiSave {
    fn new(save: &Save) -> MoiraiSave {
        let bytes = Box::into_raw(save.to_bytes().into_boxed_slice());
        MoiraiSave { bytes: bytes.cast(), length: bytes.len() }
    }
}

/// For work that may have run saved years again.
fn replay_failure(error: Box<LoadError>) -> Failure {
    let status = match error.diagnostics[0].code {
        "cancelled" => MoiraiStatus::Cancelled,
        "limit" | "save-differs" => MoiraiStatus::Fault,
        _ => MoiraiStatus::Refused,
    };
    let mut failure = Failure::from(error);
    failure.status = status;
    failure
}

/// A save in the present version.
fn open(bytes: &[u8], limits: Limits, cancel: &mut Cancel) -> Outcome<Save> {
    Save::read(bytes)?.replayed(limits, cancel).map_err(replay_failure)
}

/// Each pointer is null or valid.
unsafe fn story_of(
    save: &[u8],
    resumption: *const MoiraiResumption,
    options: *const MoiraiLoadOptions,
    cancel: &mut Cancel,
) -> Outcome<MoiraiStory> {
    // SAFETY: each is null or valid, and so is what it points to.
    unsafe {
        let given = resumption.as_ref();
        let source = given.filter(|it| !it.name.is_null() || it.length > 0);
        let source = source.map(|it| self::source(it.name, it.bytes, it.length)).transpose()?;
        let dropped = given.map_or(Ok(vec![]), |it| strings(it.drop_pending, it.drop_pending_count, "drop_pending"))?;
        load_with(options, |options| {
            let save = open(save, options.limits, cancel)?;
            let options = &LoadOptions { drop_pending: dropped.into_iter().map(String::from).collect(), ..options };
            Ok(source.map_or_else(|| save.story(options), |source| save.revise(source, options))?)
        })
    }
}

fn resumed(
    story: &MoiraiStory,
    seed: Option<u64>,
    [keep_history, retell]: [bool; 2],
    cancel: &Cancel,
) -> Outcome<*mut MoiraiWorld> {
    let (mut records, options) =
        (Records::new(&story.story, cancel), WorldOptions { keep_history, ..Default::default() });
    match World::resumed(&story.story, seed, options, retell, &mut records.unread) {
        Ok(world) => Ok(boxed(world, story, records)),
        Err(halt) => Err(records.overflow().unwrap_or_else(|| halted(&story.story, halt))),
    }
}

/// The world as a self-contained save. One that a fault or a cancel has stopped cannot be saved. One that has kept no
/// history first runs its years again, and keeps it from then on. If that fails, the world is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_save(
    world: *mut MoiraiWorld,
    bytes: *mut *const u8,
    length: *mut usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (bytes, length) = (result(bytes, "bytes")?, result(length, "length")?);
        (*bytes, *length) = lend(&mut *lock(world)?, "save", |state, arena| {
            state.recall()?;
            Ok(arena.array(state.world.save()?))
        })?;
        Ok(())
    })
}

/// The world that `moirai_world_save` saved, under its own story, with no unread records. It is
/// `moirai_story_from_save` and then `moirai_world_resume`. `options` and `cancel` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_restore(
    bytes: *const c_void,
    length: usize,
    options: *const MoiraiLoadOptions,
    keep_history: bool,
    cancel: *const MoiraiCancel,
    world: *mut *mut MoiraiWorld,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (world, mut cancel) = (result(world, "world")?, switch(cancel));
        let story = story_of(array(bytes.cast(), length, "bytes")?, std::ptr::null(), options, &mut cancel)?;
        *world = resumed(&story, None, [keep_history, false], &cancel)?;
        Ok(())
    })
}

/// Loads a story for a saved world to go on under, with the `options`' params in place of the saved ones. Each edit
/// that would lose something of the world is an error. It runs nothing, but for a save of version 1. `resumption`,
/// `options` and `cancel` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_from_save(
    save: *const c_void,
    length: usize,
    resumption: *const MoiraiResumption,
    options: *const MoiraiLoadOptions,
    cancel: *const MoiraiCancel,
    story: *mut *mut MoiraiStory,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (story, save) = (result(story, "story")?, array(save.cast(), length, "save")?);
        *story = Box::into_raw(Box::new(story_of(save, resumption, options, &mut switch(cancel))?));
        Ok(())
    })
}

/// How a story differs from the one that its save was made under. They last as long as the story.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_adjustments(
    story: *const MoiraiStory,
    adjustments: *mut *const MoiraiAdjustment,
    count: *mut usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (adjustments, count) = (result(adjustments, "adjustments")?, result(count, "count")?);
        (*adjustments, *count) = handle(story, "story")?.adjustments;
        Ok(())
    })
}

/// The saved world of a story from `moirai_story_from_save`. It goes on with `seed`, or with the save's if that is
/// NULL. Its unread records are those of any new `@start` event. With `retell` the past ones come before them, and
/// the history is kept. `cancel` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_world_resume(
    story: *const MoiraiStory,
    seed: *const u64,
    keep_history: bool,
    retell: bool,
    cancel: *const MoiraiCancel,
    world: *mut *mut MoiraiWorld,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (world, story) = (result(world, "world")?, handle(story, "story")?);
        if story.story.saved().is_none() {
            return Err(Failure::argument("`story` was not loaded from a save".into()));
        }
        *world = resumed(story, seed.as_ref().copied(), [keep_history, retell], &switch(cancel))?;
        Ok(())
    })
}

/// The save as it would have been at the end of a year. It may run the years since the last edit before then.
/// `limits` and `cancel` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_save_rewind(
    bytes: *const c_void,
    length: usize,
    year: i64,
    limits: *const MoiraiLimits,
    cancel: *const MoiraiCancel,
    save: *mut MoiraiSave,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (save, limits) = (result(save, "save")?, limits.as_ref().map(MoiraiLimits::get).unwrap_or_default());
        let (bytes, cancel) = (array(bytes.cast(), length, "bytes")?, &mut switch(cancel));
        *save = MoiraiSave::new(&open(bytes, limits, cancel)?.rewind(year, limits, cancel).map_err(replay_failure)?);
        Ok(())
    })
}

/// `given` is valid, but for its kind, which C may have set to any number.
unsafe fn amendment(given: *const MoiraiAmendment) -> Outcome<Amendment> {
    // SAFETY: the kind is the first field, and is known to be one before anything refers to the whole.
    unsafe {
        let kind = given.cast::<std::ffi::c_uint>().read();
        if kind > MoiraiAmend::Reveal as _ {
            return Err(Failure::argument(format!("{kind} is no `MoiraiAmend`")));
        }
        let MoiraiAmendment { ref kind, record, subject, text } = *given;
        let [subject, text] = [(subject, "subject"), (text, "text")].map(|(it, name)| move || string(it, name));
        Ok(match kind {
            MoiraiAmend::Rename => Amendment::Rename { entity: subject()?.into(), name: text()?.into() },
            MoiraiAmend::Reword => Amendment::Reword { record, text: text()?.into() },
            MoiraiAmend::Replace => Amendment::Replace { old: subject()?.into(), new: text()?.into() },
            MoiraiAmend::Hide => Amendment::Hide(record),
            MoiraiAmend::Reveal => Amendment::Reveal(record),
        })
    }
}

/// The save with changes to how its past reads. Each is to the past as those before it have left it. `limits` and
/// `cancel` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_save_amend(
    bytes: *const c_void,
    length: usize,
    amendments: *const MoiraiAmendment,
    count: usize,
    limits: *const MoiraiLimits,
    cancel: *const MoiraiCancel,
    save: *mut MoiraiSave,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (save, limits) = (result(save, "save")?, limits.as_ref().map(MoiraiLimits::get).unwrap_or_default());
        let given = array(amendments.cast::<std::mem::MaybeUninit<MoiraiAmendment>>(), count, "amendments")?;
        let amendments = given.iter().map(|it| amendment(it.as_ptr())).collect::<Outcome<Vec<_>>>()?;
        let opened = open(array(bytes.cast(), length, "bytes")?, limits, &mut switch(cancel))?;
        *save = MoiraiSave::new(&opened.amend(&amendments, limits)?);
        Ok(())
    })
}

/// Frees what `moirai_save_rewind` or `moirai_save_amend` gave, and zeroes it. It may be NULL, or zeroed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_save_free(save: *mut MoiraiSave) {
    // SAFETY: the header's rules for pointers, and `MoiraiSave::new` made it of a box.
    unsafe {
        if let Some(save) = save.as_mut().filter(|save| !save.bytes.is_null()) {
            drop(Box::from_raw(std::ptr::slice_from_raw_parts_mut(save.bytes.cast_mut(), save.length)));
            *save = MoiraiSave { bytes: std::ptr::null(), length: 0 };
        }
    }
}
