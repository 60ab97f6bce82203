//! Which fates bind, whether a cascade has broken one, and what each has undone.

use super::fault::NO_UNIT;
use super::launch::{Occasion, TRIES, report};
use super::{Halt, Host, Machine};
use crate::compile::Loaded;
use crate::compile::code::FateCode;
use crate::diagnostic::Diagnostic;
use crate::program::RuleId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// All of a fate that lasts. Saves hold it, so its shape may not change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub binds: bool,
    /// By the name of the rule.
    pub tolls: BTreeMap<String, Toll>,
}

/// What one fate has done to the firings of one rule, and of the blocks that it schedules.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Toll {
    pub undone: u64,
    /// The first is warned of.
    pub skipped: u64,
    pub put_off: u64,
    pub refused: u64,
    /// If the history is kept: how many tries were undone in each year that had any. A refused call is none.
    pub years: Vec<(i64, u64)>,
}

/// What a condition gave, and the version of what it reads. No version is 0.
#[derive(Clone, Copy, Default)]
struct Verdict {
    version: u64,
    holds: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Fate {
    pub standing: Standing,
    known: Verdict,
    /// After a cascade that does not stand yet.
    fresh: Verdict,
    /// Whether its condition faulted when it was last tested, and the world went on.
    is_faulty: bool,
}

impl From<Standing> for Fate {
    fn from(standing: Standing) -> Fate {
        Fate { standing, ..Fate::default() }
    }
}

impl Fate {
    fn accept(&mut self, may_bind: bool) {
        self.known = self.fresh;
        self.standing.binds |= self.known.holds && may_bind;
    }
}

/// What is to be said once a firing has given way.
pub(super) enum Outcome {
    Nothing,
    Warning(Diagnostic),
    Fault(Diagnostic),
}

impl Machine {
    /// Gives a fate's version, if its verdict may have changed.
    #[inline(always)]
    fn news_of(&self, code: &FateCode, at: usize) -> Option<u64> {
        let Some(reads) = &code.reads else { return Some(0) };
        Some(self.version(reads)).filter(|&version| version != self.fates[at].known.version)
    }

    /// A fate does not hold before all that it names exists.
    #[inline(never)]
    fn test_fate(&mut self, story: &Loaded, host: &mut dyn Host, code: &FateCode) -> Result<bool, Halt> {
        if code.named.iter().any(|&(ty, name)| self.named(ty, name).is_err()) {
            return Ok(false);
        }
        self.new_cascade(NO_UNIT, RuleId(u32::MAX), false);
        (self.firing.key, self.firing.prose, self.firing.stamp) = (self.first_seed, None, self.counters.stamp());
        self.execute(story, host, code.entry).map(|()| self.registers[0] != 0)
    }

    /// Catches up with the clock, between two cascades. It tells whether that has used the registers.
    #[inline]
    pub(super) fn review_fates(&mut self, story: &Loaded, host: &mut dyn Host, may_bind: bool) -> Result<bool, Halt> {
        let mut has_tested = false;
        for (at, code) in story.code.fates.iter().enumerate() {
            self.fates[at].fresh = self.fates[at].known;
            if let Some(version) = self.news_of(code, at) {
                let tested = self.test_fate(story, host, code);
                let was_faulty = std::mem::replace(&mut self.fates[at].is_faulty, tested.is_err());
                let holds = tested.or_else(|halt| self.lapse(story, host, (at, was_faulty), halt).map(|()| false))?;
                (self.fates[at].fresh, has_tested) = (Verdict { version, holds }, true);
            }
            self.fates[at].accept(may_bind);
        }
        Ok(has_tested)
    }

    /// In a world that survives faults, a fate that is at fault lets go until it next holds.
    #[cold]
    fn lapse(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        (at, is_told): (usize, bool),
        halt: Halt,
    ) -> Result<(), Halt> {
        self.abandon();
        match halt {
            Halt::Fault(fault) if self.undo.survives_faults && !self.is_spent(story) => {
                self.fates[at].standing.binds = false;
                if !is_told {
                    report(story, host, fault.note("the fate does not bind until it holds again"));
                }
                Ok(())
            }
            halt => Err(halt),
        }
    }

    /// The first that the last cascade has turned from true to false.
    #[inline]
    pub(super) fn broken_fate(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<Option<usize>, Halt> {
        for (at, code) in story.code.fates.iter().enumerate() {
            // No cascade is to blame for a condition that was faulting before it.
            let Some(version) = self.news_of(code, at).filter(|_| !self.fates[at].is_faulty) else {
                self.fates[at].fresh = self.fates[at].known;
                continue;
            };
            let (holds, fate) = (self.test_fate(story, host, code)?, &mut self.fates[at]);
            if fate.standing.binds && fate.known.holds && !holds {
                return Ok(Some(at));
            }
            fate.fresh = Verdict { version, holds };
        }
        Ok(None)
    }

    /// Follows a [`Machine::broken_fate`] that found none.
    #[inline]
    pub(super) fn accept_fates(&mut self, may_bind: bool) {
        self.fates.iter_mut().for_each(|fate| fate.accept(may_bind));
    }

    /// Sees at the end of a year that no fate is left false.
    #[inline(never)]
    pub(super) fn settle_fates(&mut self, story: &Loaded, host: &mut dyn Host) -> Result<(), Halt> {
        self.review_fates(story, host, true)?;
        for (at, fate) in story.program.fates.iter().enumerate() {
            if self.fates[at].standing.binds && !self.fates[at].known.holds {
                let (name, year) = (&fate.name, self.year());
                let fault = Diagnostic::error(
                    "broken-fate",
                    fate.span,
                    format!("the fate `{name}` is false at the end of {year}"),
                )
                .label("no rule broke it, so there was nothing to undo")
                .help(format!(
                    "a fate only forbids. To bring something about, write an event with `@at({year})` that does it"
                ));
                self.lapse(story, host, (at, false), Halt::Fault(fault.into()))?;
            }
        }
        Ok(())
    }

    fn toll(&mut self, story: &Loaded, fate: usize, rule: RuleId) -> &mut Toll {
        self.fates[fate].standing.tolls.entry(story.program.rules[rule.index()].name.clone()).or_default()
    }

    #[cold]
    pub(super) fn count_undone(&mut self, story: &Loaded, fate: usize, rule: RuleId, why: Occasion) {
        let (year, is_kept) = (self.year(), self.store.ledger.is_kept());
        let toll = self.toll(story, fate, rule);
        toll.undone = toll.undone.saturating_add(1);
        match toll.years.last_mut() {
            _ if !is_kept || matches!(why, Occasion::Call(_)) => {}
            Some((last, tries)) if *last == year => *tries = tries.saturating_add(1),
            _ => toll.years.push((year, 1)),
        }
    }

    /// For a firing that is out of tries. `fate` is the one that it broke last.
    #[cold]
    pub(super) fn give_way(&mut self, story: &Loaded, fate: usize, rule: RuleId, why: Occasion) -> Outcome {
        let (year, toll) = (self.year(), self.toll(story, fate, rule));
        let count = match why {
            Occasion::Block(_) => &mut toll.put_off,
            Occasion::Call(_) => &mut toll.refused,
            Occasion::Start | Occasion::Date | Occasion::Frequency => &mut toll.skipped,
        };
        let is_first = std::mem::replace(count, count.saturating_add(1)) == 0;
        let (event, fate) = (&story.program.rules[rule.index()], &story.program.fates[fate]);
        let breaks = format!("broke the fate `{}` in each of {TRIES} tries", fate.name);
        let name = &event.name;
        let about = |it: Diagnostic| it.related(fate.span, "this must stay true").note(format!("in year {year}"));
        let fault = |message: String| about(Diagnostic::error("broken-fate", event.span, message));
        match why {
            Occasion::Frequency if is_first => {
                let warning =
                    Diagnostic::warning("skipped-event", event.span, format!("`{name}` is skipped, since it {breaks}"));
                Outcome::Warning(about(warning).help(
                    "if it should still happen, let it choose what the fate leaves free. `--coverage` counts every skip",
                ))
            }
            Occasion::Frequency | Occasion::Block(_) => Outcome::Nothing,
            Occasion::Call(_) => Outcome::Fault(
                fault(format!("the call of `{name}` is refused, since it would break the fate `{}`", fate.name))
                    .help("nothing has changed. To allow it, loosen the fate"),
            ),
            Occasion::Start | Occasion::Date => Outcome::Fault(
                fault(format!("`{name}` must run in {year}, but it {breaks}"))
                    .help("the two say different things of this year: change the event, its year, or the fate"),
            ),
        }
    }
}
