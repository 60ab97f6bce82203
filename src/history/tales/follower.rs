//! Hearing of tales as a world runs.

use super::Tale;
use super::gather::gather;
use super::lobby::Thread;
use super::sifter::{Sifter, TaleTurn};
use super::teller::{Teller, finish};
use crate::diagnostic::{Diagnostic, Span};
use crate::history::History;
use crate::history::roster::GrowingRoster;
use crate::maps::Map;
use crate::run::Halt;
use crate::story::Story;
use crate::words::Text;

/// A place in one world's history, and the tales that are under way there. Each look costs only what has happened since
/// the last. It needs no saving: one that is made for a restored world finds the same tales, with the same ids.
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
    unheard: Vec<(TaleTurn, Thread, Text)>,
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
        let (mut sifter, mut teller, mut headings) = (Sifter::new(self), Teller::new(self), Map::default());
        sifter.catch_up(self)?;
        (sifter.turns, sifter.tells_all) = (vec![], true);
        for thread in self.open_threads(&sifter) {
            headings.insert(thread.id, teller.title(self, &thread)?);
        }
        let (story, roster) = (self.story.clone(), GrowingRoster::new(self));
        Ok(TaleWatcher { story, sifter, teller, roster, headings, unheard: vec![], fault: None })
    }
}

impl TaleWatcher {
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
        let (turns, told): (Vec<_>, Vec<_>) = self.unheard.drain(..).map(|it| (it.0, (it.1, it.2))).unzip();
        Ok(turns.into_iter().zip(self.told(world, told)).collect())
    }

    /// The tales that are open now, in the order of opening. Asking loses no news.
    ///
    /// # Errors
    ///
    /// As [`news`](TaleWatcher::news).
    pub fn open<'w>(&mut self, world: &'w History) -> Result<Vec<Tale<'w>>, Halt> {
        self.catch_up(world)?;
        let open =
            world.open_threads(&self.sifter).into_iter().map(|thread| (self.headings[&thread.id].clone(), thread));
        let open = open.map(|(heading, thread)| (thread, heading)).collect();
        Ok(self.told(world, open))
    }

    fn told<'w>(&mut self, world: &'w History, all: Vec<(Thread, Text)>) -> Vec<Tale<'w>> {
        let (threads, titles): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let roster = self.roster.catch_up(world);
        let drafts = gather(world, threads.into_iter(), roster);
        drafts.iter().zip(&titles).map(|(draft, title)| finish(world, draft, title, roster, true)).collect()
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
        self.sifter.catch_up(world)?;
        for (turn, thread) in std::mem::take(&mut self.sifter.turns) {
            let heading = self.headings.swap_remove(&thread.id).filter(|_| turn == TaleTurn::Dropped);
            let title = heading.map_or_else(|| self.teller.title(world, &thread), Ok)?;
            self.headings.extend((turn == TaleTurn::Opened).then(|| (thread.id, title.clone())));
            self.unheard.push((turn, thread, title));
        }
        Ok(())
    }
}
