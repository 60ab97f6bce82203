//! Draws from tables, which the words generator makes, calling back for guards and holes.

use super::fault::Trap;
use super::meter::{BYTES_IN_A_STEP, cost};
use super::temps::is_temp;
use super::wording::marked;
use super::{Halt, Machine};
use crate::compile::Loaded;
use crate::compile::op::{Pc, Supply};
use crate::program::value::to_float;
use crate::words::{DrawError, Drawer, Fix, Grammar, PoolId, Rng, Step};
use crate::world::texts::TextId;

/// Starts a draw that the host asks for, which if `distinct` differs from all such draws before.
pub(crate) fn begin_request(drawer: &mut Drawer, grammar: &Grammar, pool: PoolId, (key, distinct): (Rng, bool)) {
    if distinct { drawer.begin_member(grammar, pool, key, &[]) } else { drawer.begin(grammar, pool, key, Fix::Fresh) }
}

impl Machine {
    #[inline(never)]
    pub(super) fn draw_plain(&mut self, story: &Loaded, pool: PoolId, counter: u32, values: u32) -> u64 {
        let entry = story.program.grammar.choose(pool, self.fork(&story.code, counter));
        story.code.values[values as usize + entry]
    }

    #[inline(never)]
    pub(super) fn begin_draw(&mut self, story: &Loaded, pool: PoolId, counter: u32, fix: Fix) {
        let (key, grammar) = (self.fork(&story.code, counter), &story.program.grammar);
        match self.request.take() {
            Some(request) => begin_request(&mut self.drawer, grammar, pool, request),
            None => self.drawer.begin(grammar, pool, key, fix),
        }
    }

    /// Lets the generator work on the steps that the year has left.
    #[inline(always)]
    fn metered<T>(&mut self, work: impl FnOnce(&mut Drawer) -> Result<T, DrawError>) -> Result<T, Trap> {
        let left = self.meter.left() / cost::TABLE_EXPANSION;
        self.drawer.set_steps(left);
        let result = work(&mut self.drawer);
        self.meter.spend(((left - self.drawer.steps_left()) * cost::TABLE_EXPANSION) as usize);
        result.map_err(Trap::from)
    }

    /// Gives the code of the hole that the draw waits for, unless it is done.
    #[inline(never)]
    pub(super) fn resume_draw(&mut self, story: &Loaded, context: u32) -> Result<Option<Pc>, Trap> {
        let step = self.metered(|drawer| drawer.resume(&story.program.grammar))?;
        let hole = match step {
            Step::Done => return Ok(None),
            Step::Text(hole) | Step::Guard(hole) | Step::Count(hole) | Step::Arguments(hole) | Step::Rewrite(hole) => {
                hole
            }
        };
        let holes = &story.code.contexts[context as usize];
        Ok(Some(holes[holes.partition_point(|&(known, _)| known < hole)].1))
    }

    #[inline(never)]
    pub(super) fn enter_hole(&mut self, story: &Loaded) {
        self.holes.push((self.firing, self.counters.enter()));
        let key = self.drawer.hole_key(&story.program.grammar);
        (self.firing.key, self.firing.prose, self.firing.stamp) = (key, None, self.counters.stamp());
    }

    #[inline(never)]
    pub(super) fn supply(&mut self, story: &Loaded, what: Supply, value: u64, entered: bool) {
        if entered {
            self.leave_hole();
        }
        match what {
            Supply::Text if is_temp(value) => self.drawer.supply_text(self.texts.get(value)),
            Supply::Text => self.drawer.supply_str(self.store.texts.get(value as TextId)),
            Supply::Guard => self.drawer.supply_guard(value != 0),
            Supply::Count => self.drawer.supply_count(to_float(value)),
            Supply::Arguments => self.drawer.supply_arguments(&story.program.grammar),
        }
    }

    #[inline(always)]
    fn leave_hole(&mut self) {
        if let Some((firing, nest)) = self.holes.pop() {
            self.firing = firing;
            self.counters.leave(nest);
        }
    }

    /// Stands for the draws in progress.
    pub(super) fn drawing(&self) -> (usize, usize) {
        (self.drawer.depth(), self.holes.len())
    }

    /// Drops those that were begun since [`Machine::drawing`], which a fault has cut short.
    pub(super) fn abort_draws(&mut self, (depth, holes): (usize, usize)) {
        self.drawer.abort_since(depth);
        (holes..self.holes.len()).for_each(|_| self.leave_hole());
    }

    #[inline(never)]
    pub(super) fn draw_argument(&mut self, value: u64, is_text: bool) {
        if !is_text || value == 0 {
            return self.drawer.note_argument(value);
        }
        let (text, _) = marked(&self.store, &self.texts, value);
        self.meter.spend(text.len() / BYTES_IN_A_STEP);
        self.drawer.note_argument(text);
    }

    #[inline(never)]
    pub(super) fn draw_loan(&mut self, story: &Loaded, loan: Option<u32>) -> u64 {
        self.page.clear();
        match loan {
            Some(loan) => self.drawer.append_loan(&story.program.grammar, loan, &mut self.page),
            None => self.drawer.append_subject(&mut self.page),
        }
        self.keep_page()
    }

    #[inline(never)]
    pub(super) fn begin_look(&mut self, story: &Loaded, pool: PoolId) {
        self.drawer.begin_look(&story.program.grammar, pool);
    }

    #[inline(never)]
    pub(super) fn end_look(&mut self) -> bool {
        self.drawer.end_look()
    }

    #[inline(never)]
    pub(super) fn draw_form(&mut self, form: PoolId) -> u64 {
        self.page.clear();
        self.drawer.append_form(form, &mut self.page);
        self.keep_page()
    }

    #[inline(never)]
    pub(super) fn end_draw(&mut self, story: &Loaded, values: Option<u32>) -> u64 {
        let value = match values {
            Some(start) => story.code.values[start as usize + self.drawer.entry()],
            None => {
                self.page.clear();
                self.drawer.append_result(&mut self.page);
                self.keep_page()
            }
        };
        self.drawer.finish();
        value
    }

    #[inline(never)]
    pub(super) fn exhausted(&mut self, story: &Loaded, pool: PoolId) -> Result<bool, Trap> {
        self.metered(|drawer| drawer.exhausted(&story.program.grammar, pool))
    }

    /// Draws for the host from a table that has no guards or holes.
    pub(crate) fn draw_alone(&mut self, story: &Loaded, pool: PoolId, key: Rng) -> Result<String, Halt> {
        let (grammar, drawer) = (&story.program.grammar, &mut self.drawer);
        drawer.set_steps(story.limits.steps);
        begin_request(drawer, grammar, pool, (key, false));
        if let Err(error) = drawer.resume(grammar) {
            drawer.abort();
            let span = story.program.tables[pool.0 as usize].span;
            return Err(Halt::Fault(Trap::from(error).describe(story, span, None).into()));
        }
        let text = drawer.result().to_owned();
        drawer.finish();
        Ok(text)
    }

    /// Grows whenever a draw uses up a result of a `@distinct` table, or a card of a deck.
    pub(crate) fn used_up(&self) -> usize {
        self.drawer.claimed()
    }
}
