//! Tales: the stories in a history. A story's `tale`s are matched against the ledger, and with none they are found.
//!
//! Steps that share variables, and `unless`, are ideas of the story sifters Felt and Winnow (Kreminski and others).

mod cascade;
mod follower;
mod found;
mod gather;
mod lobby;
mod mirror;
mod ranking;
mod report;
mod runs;
mod sifter;
mod teller;
mod touches;

use std::sync::OnceLock;

pub use follower::TaleWatcher;
pub use report::{StepReport, TaleReport};
pub use sifter::TaleTurn;

use super::{Entity, History, Link, RecordSearch, Roster, Value};
use crate::program::TypeId;
use crate::run::Halt;
use crate::story::Story;
use crate::world::table::Row;
use lobby::Thread;
use sifter::Sifter;
use teller::Teller;

/// A story in the history.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tale<'a> {
    /// It tells a history's tales apart. One that a story defines keeps it as the world goes on, and through a save.
    pub id: u64,
    /// The name of its `tale`, or in a story with none one of [`Story::tale_names`].
    pub shape: &'a str,
    /// Its title, or while it is open its heading.
    pub title: String,
    /// The links in that, as a [record's](super::Record::links).
    pub links: Vec<Link>,
    /// The year of its first step.
    pub from: i64,
    /// The year of its last step so far.
    pub to: i64,
    /// Whether it has not come to its last step.
    pub open: bool,
    /// The variables that its steps have bound, by name.
    pub roles: Vec<(&'a str, Value<'a>)>,
    /// The entities among those, each once.
    pub cast: Vec<Entity>,
    /// The ids of its records, in order, for [`History::record`]. Some may be secret where the tale is not.
    pub records: Vec<u64>,
    /// Whether it is to be kept from players.
    pub secret: bool,
}

/// What tales to find. The default finds all that have ended, in the order of ending.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaleSearch {
    /// Finds the open ones instead, in the order of opening.
    pub open: bool,
    /// Only so many: the best, and the best first.
    pub top: Option<usize>,
    /// The name of its shape.
    pub shape: Option<String>,
    /// Any of these is in its cast, if there are any.
    pub cast: Vec<Entity>,
    /// It lies within these years, has a record that [fits](RecordSearch::admits), and has none with an excluded tag.
    /// With `public` it is as players may read it: no secret tale, no secret record, and no part for those in the ranking.
    pub records: RecordSearch,
}

/// An entity, as one number. None is 0.
type Key = u64;

#[inline]
fn key(ty: TypeId, row: Row) -> Key {
    u64::from(ty.0) << 32 | u64::from(row)
}

#[inline]
fn unkey(key: Key) -> (TypeId, Row) {
    (TypeId((key >> 32) as u32), key as Row)
}

/// A record in a tale.
#[derive(Clone, Copy)]
struct Cited {
    id: u32,
    weight: f32,
    secret: bool,
}

/// A tale with no title yet. Only the chosen ones get that.
struct Draft {
    shape: u32,
    from: i64,
    to: i64,
    /// The first is its lead.
    cast: Vec<Key>,
    records: Vec<Cited>,
    secret: bool,
    matter: Matter,
}

enum Matter {
    Matched(Thread),
    Found(found::Found),
}

impl Draft {
    fn read(&self, secrets: bool) -> impl Iterator<Item = &Cited> {
        self.records.iter().filter(move |record| secrets || !record.secret)
    }
}

/// All the tales of a history as it stands. Each part is made when it is first wanted.
#[derive(Default)]
pub(super) struct Sifted {
    matches: OnceLock<Result<Matches, Halt>>,
    /// Those that have ended, and the open ones.
    drafts: [OnceLock<Vec<Draft>>; 2],
    /// For players, and with secrets.
    found: [OnceLock<Vec<Draft>>; 2],
    roster: OnceLock<Roster>,
}

struct Matches {
    /// As for [`Sifted::drafts`], which takes them.
    threads: [std::sync::Mutex<Vec<Thread>>; 2],
    reports: Vec<TaleReport>,
}

impl Story {
    /// Whether it has a `tale`.
    pub fn defines_tales(&self) -> bool {
        !self.0.program.tales.is_empty()
    }

    /// The names of its `tale`s or, if it has none, of the shapes that are found in any history.
    pub fn tale_names(&self) -> Vec<&str> {
        let own = self.0.program.tales.iter().map(|tale| &*tale.name);
        if self.defines_tales() { own.collect() } else { found::SHAPES.into() }
    }
}

impl History {
    /// The tales in a kept history.
    ///
    /// ```
    /// use moirai::{LoadOptions, Source, Story, TaleSearch, World, WorldOptions};
    ///
    /// let text = "
    ///     entity Town { prop burnt: bool }
    ///     @at(1) event founding { create Town $t: 'Ash' }
    ///     @at(9) event fire { each Town $t { set $t.burnt = true } }
    ///     tale ruin {
    ///         when created Town $t
    ///         when Town $t: (burnt)
    ///         'The end of {$t}'
    ///     }";
    /// let story = Story::load(Source::new("towns.moi", text), &LoadOptions::default())?;
    /// let mut world = World::savable(&story, 42, WorldOptions::default());
    /// world.run(10, &mut ())?;
    /// let best = world.tales(&TaleSearch { top: Some(10), ..TaleSearch::default() })?;
    /// assert_eq!((&*best[0].title, best[0].from, best[0].to), ("The end of Ash", 1, 9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Gives a fault in a tale's code, or the limit that the tales pass. The world can still run.
    pub fn tales(&self, search: &TaleSearch) -> Result<Vec<Tale<'_>>, Halt> {
        let (secrets, names) = (!search.records.public, self.story.tale_names());
        let roster = self.sifted().roster.get_or_init(|| self.tale_roster());
        let mut drafts = Vec::from_iter(self.drafts(search.open, secrets)?.iter().filter(|it| secrets || !it.secret));
        let mut scores = if search.top.is_some() { ranking::scores(self, &drafts, secrets) } else { vec![] };
        let fits = |it: &&Draft| search.shape.as_ref().is_none_or(|name| name == names[it.shape as usize]);
        let fitting = Vec::from_iter(drafts.iter().map(|draft| fits(draft) && self.fits(draft, search)));
        let mut verdicts = fitting.iter().chain(&fitting);
        drafts.retain(|_| verdicts.next() == Some(&true));
        if let Some(count) = search.top {
            scores.retain(|_| verdicts.next() == Some(&true));
            drafts = ranking::best(&drafts, &scores, secrets, count).into_iter().map(|at| drafts[at]).collect();
        }
        let mut tales = Teller::new(self).tell(self, &drafts, roster, secrets)?;
        tales.retain(|tale| secrets || !tale.secret);
        Ok(tales)
    }

    fn sifted(&self) -> &Sifted {
        &self.index.passing().tales
    }

    /// It takes a pass over the history, which most stories can do without.
    fn tale_roster(&self) -> Roster {
        if self.story.creates_in_secret() { self.roster() } else { Roster::default() }
    }

    fn matches(&self) -> Result<&Matches, Halt> {
        let sift = || {
            let mut sifter = Sifter::new(self);
            sifter.catch_up(self)?;
            let mut ended = Vec::from_iter(std::mem::take(&mut sifter.turns).into_iter().map(|(_, thread)| thread));
            ended.sort_by_key(|thread| (thread.last().sight.firing, thread.id));
            Ok(Matches {
                threads: [ended.into(), self.open_threads(&sifter).into()],
                reports: report::reports(self, &sifter),
            })
        };
        self.sifted().matches.get_or_init(sift).as_ref().map_err(Halt::clone)
    }

    /// In the order of opening.
    fn open_threads(&self, sifter: &Sifter) -> Vec<Thread> {
        let is_shown = |thread: &&Thread| self.story.0.program.tales[thread.shape as usize].heading.is_some();
        let mut open = Vec::from_iter(sifter.waiting().filter(is_shown).cloned());
        open.sort_by_key(|thread| thread.id);
        open
    }

    fn drafts(&self, open: bool, secrets: bool) -> Result<&[Draft], Halt> {
        let sifted = self.sifted();
        let roster = sifted.roster.get_or_init(|| self.tale_roster());
        if !self.story.defines_tales() {
            let find = || found::find(self, roster, secrets);
            return Ok(if open { &[] } else { sifted.found[usize::from(secrets)].get_or_init(find) });
        }
        let threads = &self.matches()?.threads[usize::from(open)];
        let take = || std::mem::take(&mut *threads.lock().unwrap_or_else(std::sync::PoisonError::into_inner));
        Ok(sifted.drafts[usize::from(open)].get_or_init(|| gather::gather(self, take().into_iter(), roster)))
    }

    fn fits(&self, draft: &Draft, TaleSearch { cast, records: wanted, .. }: &TaleSearch) -> bool {
        let has = |entity: &Entity| self.holds(entity) && draft.cast.contains(&key(entity.ty, entity.row));
        let records = || draft.read(!wanted.public).filter_map(|record| self.record(record.id.into()));
        let is_excluded =
            |record: super::Record| record.tags().any(|tag| wanted.exclude_tags.iter().any(|it| it == tag));
        let asks_for_record = !wanted.tags.is_empty() || wanted.min_weight.is_some() || wanted.rule.is_some();
        wanted.from.is_none_or(|year| draft.from >= year)
            && wanted.to.is_none_or(|year| draft.to <= year)
            && (cast.is_empty() || cast.iter().any(has))
            && wanted.entity.iter().all(has)
            && (wanted.exclude_tags.is_empty() || !records().any(is_excluded))
            && (!asks_for_record || records().any(|record| wanted.admits(&record)))
    }
}
