//! Keeping note of what a save will need, and taking a world through a save's past.

use std::collections::BTreeMap;

use super::digest::{Digest, Hash, Hashing};
use super::{Deed, Save, deeds};
use crate::diagnostic::{Diagnostic, Span};
use crate::history::{World, WorldOptions};
use crate::run::{Halt, Host};
use crate::story::Story;

/// What decides a world besides its story.
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) seed: u64,
    pub(crate) deeds: Vec<Deed>,
    /// By table: how often the host has drawn from it.
    pub(crate) draws: BTreeMap<String, u64>,
    pub(super) records: Option<Box<Hash>>,
    /// The save whose year the world has yet to reach, and how many of its deeds are done.
    replay: Option<(Save, usize)>,
}

impl Journal {
    pub(crate) fn new(story: &Story, seed: u64) -> Journal {
        let save = story.saved().filter(|save| save.seed() == seed);
        let replay = save.filter(|save| save.0.years.is_some()).map(|save| (save.clone(), 0));
        Journal { seed, records: save.map(|_| Box::default()), replay, ..Journal::default() }
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }
}

fn differs(save: &Save, how: &str) -> Halt {
    let message = format!("this save does not give the world that was saved: {how}");
    let note = format!("Moirai {} wrote it, and this is {}", save.0.release, env!("CARGO_PKG_VERSION"));
    let error = Diagnostic::error("save-differs", Span::NOWHERE, message).note(note);
    Halt::Fault(
        error.help("unless the save was edited, this is a fault in Moirai: keep the save, and report it").into(),
    )
}

impl World {
    /// Like [`new`](World::new), for a world that can be [saved](World::save) without keeping its history. It hashes
    /// each record as it is made.
    pub fn savable(story: &Story, seed: u64, options: WorldOptions) -> World {
        let mut world = World::new(story, seed, options);
        world.journal.records.get_or_insert_default();
        world
    }

    /// The saved world of a story that [`Save::story`] loaded. It runs all the saved years again, so it takes as long
    /// as they did, and the host hears their records. The world is [`savable`](World::savable).
    ///
    /// To restore in slices, make a world of that story with the save's seed, and run it for the save's years.
    ///
    /// # Errors
    ///
    /// If the story is from no save, the run passes a limit or is cancelled, or it gives another world than was saved.
    pub fn restore(story: &Story, options: WorldOptions, host: &mut dyn Host) -> Result<World, Halt> {
        let unsaved = || Diagnostic::error("not-a-save", Span::NOWHERE, "this story was not loaded from a save");
        let save = story.saved().ok_or_else(|| Halt::Fault(unsaved().into()))?;
        let mut world = World::new(story, save.seed(), options);
        save.0.years.map_or(Ok(()), |years| world.run(years, host))?;
        Ok(world)
    }

    /// Does work that makes records.
    #[inline]
    pub(crate) fn hashing<T>(&mut self, host: &mut dyn Host, work: impl FnOnce(&mut World, &mut dyn Host) -> T) -> T {
        let Some(mut hash) = self.journal.records.take() else { return work(self, host) };
        let done = work(self, &mut Hashing { hash: &mut hash, host });
        self.journal.records = Some(hash);
        done
    }

    /// Does what the save has for the end of this year, and tells in how many years there is more, if there is.
    pub(crate) fn replay_deeds(&mut self, host: &mut dyn Host) -> Result<Option<u64>, Halt> {
        let Some((save, mut done)) = self.journal.replay.take() else { return Ok(None) };
        let year = self.year();
        while let Some(deed) = save.0.deeds.get(done).filter(|deed| deed.year() == year) {
            self.redo(&save, deed, host)?;
            done += 1;
        }
        let (left, next) = (save.years() - self.machine.years, save.0.deeds.get(done).map(Deed::year));
        if next.is_some_and(|next| next < year || next.abs_diff(year) > left) {
            return Err(differs(&save, "a call or a draw lies outside its years"));
        } else if left > 0 {
            self.journal.replay = Some((save, done));
            return Ok(Some(next.map_or(left, |next| next.abs_diff(year))));
        }
        self.journal.draws.clone_from(&save.0.draws);
        match Digest::of(self) {
            Some(digest) if digest == save.0.digest => Ok(None),
            Some(digest) if digest.history == save.0.digest.history => Err(differs(&save, "its entities differ")),
            _ => Err(differs(&save, "its records differ")),
        }
    }

    fn redo(&mut self, save: &Save, deed: &Deed, host: &mut dyn Host) -> Result<(), Halt> {
        match deed {
            Deed::Call { text, event, arguments, .. } => {
                let call = deeds::resolve(self, event, arguments);
                let (rule, arguments) = call.ok_or_else(|| differs(save, "one of its calls cannot be made"))?;
                self.fire(text, rule, &arguments, host)
            }
            Deed::Draw { table, number, with, .. } => match self.draw_number(table, *number, with, host) {
                Ok(_) => Ok(()),
                Err(error) => Err(match error.diagnostics[0].code {
                    "cancelled" => Halt::Cancelled,
                    _ => differs(save, &format!("one of its draws fails, since {}", error.diagnostics[0].message)),
                }),
            },
        }
    }
}
