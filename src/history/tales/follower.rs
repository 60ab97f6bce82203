//! Hearing of tales as a world runs.

use super::gather::gather;
use super::sifter::{Progress, Sifter, TaleTurn};
use super::teller::{Teller, finish};
use super::{Draft, Tale};
use crate::diagnostic::{Diagnostic, Span};
use crate::history::History;
use crate::history::roster::GrowingRoster;
use crate::maps::Map;
use crate::run::Halt;
use crate::story::Story;
use crate::words::Text;

/// A place in one world's history, and the tales that are under way there. Each look costs only what has happened since
/// the last. It needs no saving: one that is made for a restored world finds the same tales, with the same ids.
/// A tale whose first step is [forgotten](crate::World::keep_years) is gone, with no news of that.
///
/// ```
/// use moirai::{LoadOptions, Source, Story, TaleTurn, World, WorldOptions};
///
/// let text = "
///     entity Relic { prop lost: bool }
///     @start event forging { create Relic $r: 'the Grail' { lost := true } }
///     @at(7) event finding { each Relic $r { set $r.lost = false } }
///     tale quest {
///         when created Relic $r: (lost)
///         when Relic $r: (not lost)
///         open '{$r|cap} is lost'
///         '{$r|cap} is found'
///     }";
/// let story = Story::load(Source::new("grail.moi", text), &LoadOptions::default())?;
/// let mut world = World::savable(&story, 42, WorldOptions::default());
/// let mut watcher = world.watch_tales()?;
/// world.run(1, &mut ())?;
/// assert_eq!(watcher.news(&world)?[0].0, TaleTurn::Opened);
/// assert_eq!(watcher.open(&world)?[0].title, "The Grail is lost");
/// world.run(9, &mut ())?;
/// assert_eq!(watcher.news(&world)?[0].1.title, "The Grail is found");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TaleWatcher {
    story: Story,
    sifter: Sifter,
    teller: Teller,
    roster: GrowingRoster,
    /// By id, those of the open tales.
    headings: Map<u64, Text>,
    /// What it has seen and not yet told.
    unheard: Vec<(TaleTurn, Draft, Text)>,
    /// When the world forgets, this moves, and so does every entry.
    first_year: i64,
    fault: Option<Halt>,
}

fn refusal(message: &str, help: &str) -> Halt {
    Halt::Fault(Diagnostic::error("bad-watch", Span::NOWHERE, message).help(help.to_owned()).into())
}

impl History {
    /// Watches the story's `tale`s from now on. It reads the history so far, to know which are open.
    ///
    /// # Errors
    ///
    /// If the history is not kept, and as [`tales`](History::tales).
    pub fn watch_tales(&self) -> Result<TaleWatcher, Halt> {
        if !self.ledger().is_kept() {
            return Err(refusal("this world keeps no history to find tales in", "make it with its history kept"));
        }
        TaleWatcher::new(self, None)
    }
}

impl TaleWatcher {
    /// It passes over all that has happened, or so much of it.
    fn new(world: &History, heard: Option<Progress>) -> Result<TaleWatcher, Halt> {
        let (mut sifter, mut teller, mut headings) = (Sifter::new(world), Teller::new(world), Map::default());
        match heard {
            Some(progress) => sifter.retrace(world, progress)?,
            None => sifter.catch_up(world)?,
        }
        (sifter.turns, sifter.tells_all) = (vec![], true);
        for thread in world.open_threads(&sifter) {
            headings.insert(thread.id, teller.title(world, &thread)?);
        }
        let (story, roster, first_year) = (world.story.clone(), GrowingRoster::new(world), world.first_year());
        Ok(TaleWatcher { story, sifter, teller, roster, headings, unheard: vec![], first_year, fault: None })
    }

    /// What has become of tales since the last look, in order. Only one with an `open` line is told of as it opens or
    /// is dropped. Secret tales are among them.
    ///
    /// # Errors
    ///
    /// As [`History::tales`], after which it gives that again, and for a world of another story.
    ///
    /// # Panics
    ///
    /// May panic for another world of the same story.
    pub fn news<'w>(&mut self, world: &'w History) -> Result<Vec<(TaleTurn, Tale<'w>)>, Halt> {
        self.catch_up(world)?;
        let roster = self.roster.catch_up(world, self.sifter.next.offset);
        Ok(self
            .unheard
            .drain(..)
            .map(|(turn, draft, title)| (turn, finish(world, &draft, &title, roster, true)))
            .collect())
    }

    /// The tales that are open now, in the order of opening. Asking loses no news.
    ///
    /// # Errors
    ///
    /// As [`news`](TaleWatcher::news).
    pub fn open<'w>(&mut self, world: &'w History) -> Result<Vec<Tale<'w>>, Halt> {
        self.catch_up(world)?;
        let (roster, open) = (self.roster.catch_up(world, self.sifter.next.offset), world.open_threads(&self.sifter));
        let headings = Vec::from_iter(open.iter().map(|thread| &self.headings[&thread.id]));
        let drafts = gather(world, open.into_iter(), roster);
        Ok(drafts.iter().zip(headings).map(|(draft, heading)| finish(world, draft, heading, roster, true)).collect())
    }

    fn catch_up(&mut self, world: &History) -> Result<(), Halt> {
        if !self.story.is(&world.story) {
            return Err(refusal("this watcher is of another story's world", "make a new one with `watch_tales`"));
        }
        if self.fault.is_none() {
            self.fault = self.read_on(world).err();
        }
        self.fault.clone().map_or(Ok(()), Err)
    }

    fn read_on(&mut self, world: &History) -> Result<(), Halt> {
        if self.first_year != world.first_year() && world.has_forgotten() {
            let again = TaleWatcher::new(world, Some(self.sifter.progress))?;
            *self = TaleWatcher { unheard: std::mem::take(&mut self.unheard), ..again };
        }
        self.first_year = world.first_year();
        self.sifter.catch_up(world)?;
        let (mut told, mut threads) = (vec![], vec![]);
        for (turn, thread) in self.sifter.turns.drain(..) {
            let heading = self.headings.swap_remove(&thread.id).filter(|_| turn == TaleTurn::Dropped);
            let title = heading.map_or_else(|| self.teller.title(world, &thread), Ok)?;
            self.headings.extend((turn == TaleTurn::Opened).then(|| (thread.id, title.clone())));
            told.push((turn, title));
            threads.push(thread);
        }
        let drafts = gather(world, threads.into_iter(), self.roster.catch_up(world, self.sifter.next.offset));
        self.unheard.extend(told.into_iter().zip(drafts).map(|((turn, title), draft)| (turn, draft, title)));
        Ok(())
    }
}
