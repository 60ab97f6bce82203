//! The loop that carries out instructions.
//!
//! All but the simplest are calls that are not inlined, so that the loop's own state stays in machine registers.

use super::arithmetic;
use super::cascade::After;
use super::fault::{Limit, Trap};
use super::meter::{BYTES_IN_A_STEP, cost};
use super::{Frame, Halt, Host, Machine};
use crate::compile::Loaded;
use crate::compile::op::{Op, Pc, REGISTERS, list};
use crate::compile::span;
use crate::program::value::{compare_mixed, from_float, to_float};
use crate::world::table::Row;

impl Machine {
    /// Runs the firing that has just begun, and all that it sets off.
    #[inline(always)]
    pub(super) fn execute(&mut self, story: &Loaded, host: &mut dyn Host, entry: Pc) -> Result<(), Halt> {
        self.execute_from(story, host, Frame { pc: entry, base: 0 })
    }

    #[inline(always)]
    pub(super) fn execute_from(&mut self, story: &Loaded, host: &mut dyn Host, from: Frame) -> Result<(), Halt> {
        let mut registers = std::mem::take(&mut self.registers);
        let trapped = self.interpret(story, host, &mut registers, from);
        self.registers = registers;
        let result = trapped.map_or(Ok(()), |trapped| self.meet_trap(story, host, trapped));
        if let Some(profile) = &mut self.profile {
            profile.switch(&self.store, None);
        }
        result
    }

    #[cold]
    fn meet_trap(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        (mut trap, mut at): (Trap, Frame),
    ) -> Result<(), Halt> {
        loop {
            let from = match matches!(trap, Trap::Paused).then(|| self.after_pause(story, at)) {
                Some((next, true)) => {
                    self.park(next);
                    return Err(Halt::Cancelled);
                }
                Some((next, false)) => next,
                None => self.recover(trap).ok_or_else(|| self.tell_fault(story, host, trap, at))?,
            };
            let mut registers = std::mem::take(&mut self.registers);
            let trapped = self.interpret(story, host, &mut registers, from);
            self.registers = registers;
            let Some(next) = trapped else { return Ok(()) };
            (trap, at) = next;
        }
    }

    /// Gives the fault that ended it, if any, and the place just past the instruction at fault.
    #[inline(never)]
    fn interpret(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        all: &mut Vec<u64>,
        from: Frame,
    ) -> Option<(Trap, Frame)> {
        let code = &story.code;
        let (ops, mut base) = (&code.ops[..], from.base as usize);
        let (mut next, mut frame) = (ops[from.pc as usize..].iter(), window(all, base));

        macro_rules! r {
            ($reg:expr) => {
                frame[usize::from($reg as u16)]
            };
        }
        macro_rules! inputs {
            ($ask:expr) => {
                self.search(story, &frame[$ask.inputs as usize..])
            };
        }
        // The place of the next instruction.
        macro_rules! here {
            () => {
                Frame::at(ops.len() - next.len(), base)
            };
        }
        macro_rules! fault {
            ($trap:expr) => {{
                unlikely();
                return Some(($trap, here!()));
            }};
        }
        macro_rules! sure {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(trap) => fault!(trap),
                }
            };
        }
        macro_rules! whole {
            ($result:expr) => {
                match $result {
                    Some(number) => number as u64,
                    None => fault!(Trap::Overflow),
                }
            };
        }
        macro_rules! jump {
            ($then:expr) => {
                next = ops[$then as usize..].iter()
            };
        }
        macro_rules! jump_if {
            ($holds:expr, $then:expr) => {
                if $holds {
                    jump!($then);
                }
            };
        }
        // Spends a step. Only here are limits checked, the host polled and temporary values freed. An instruction that
        // does more before this must tell `after_pause` where to go on.
        macro_rules! step {
            () => {{
                self.meter.fuel -= 1;
                if self.meter.fuel < 0 {
                    sure!(self.checkpoint(story, host, &all[..base + code.frame_size]));
                    frame = window(all, base);
                }
            }};
        }
        macro_rules! push_frame {
            ($args:expr) => {{
                sure!(self.push_frame(story, host, here!(), all, base + $args as usize));
                base += $args as usize;
                frame = window(all, base);
            }};
        }
        macro_rules! pop_frame {
            () => {{
                let caller = self.frames.pop()?;
                jump!(caller.pc);
                base = caller.base as usize;
                frame = window(all, base);
            }};
        }
        // The entity of a write, which stops if that is `null`.
        macro_rules! target {
            ($entity:expr, $stop:expr) => {
                match r!($entity) as Row {
                    0 => {
                        unlikely();
                        self.coverage.stop = Some(here!().pc - 1);
                        jump!($stop);
                        continue;
                    }
                    row => row,
                }
            };
        }

        loop {
            match *next.next()? {
                Op::Const { to, value } => r!(to) = value,
                Op::Move { to, from } => r!(to) = r!(from),
                Op::Get { to, entity, ref column } => r!(to) = self.store.get(r!(entity) as Row, column),
                Op::GetFar { to, entity, ref hop, ref column } => {
                    r!(to) = self.store.get(self.store.get(r!(entity) as Row, hop) as Row, column);
                }
                Op::GetScaled { to, entity, ref column, by } => {
                    let number = self.store.tables[usize::from(column.table)].word(r!(entity) as Row, column.word);
                    r!(to) = whole!((number as i64).checked_mul(by));
                }
                Op::GetOnly { to, ref column } => r!(to) = self.store.get(1, column),

                Op::Add { to, a, b } => r!(to) = whole!((r!(a) as i64).checked_add(r!(b) as i64)),
                Op::Sub { to, a, b } => r!(to) = whole!((r!(a) as i64).checked_sub(r!(b) as i64)),
                Op::Mul { to, a, b } => r!(to) = whole!((r!(a) as i64).checked_mul(r!(b) as i64)),
                Op::Rem { to, a, b } => r!(to) = sure!(arithmetic::remainder(r!(a) as i64, r!(b) as i64)),
                Op::AddConst { to, a, b } => r!(to) = whole!((r!(a) as i64).checked_add(b)),
                Op::MulConst { to, a, b } => r!(to) = whole!((r!(a) as i64).checked_mul(b)),
                Op::AddBoth { to, a, b, c } => {
                    r!(to) = whole!((r!(a) as i64).checked_add(r!(b) as i64).and_then(|sum| sum.checked_add(c)));
                }
                Op::Min { to, a, b } => r!(to) = (r!(a) as i64).min(r!(b) as i64) as u64,
                Op::Max { to, a, b } => r!(to) = (r!(a) as i64).max(r!(b) as i64) as u64,
                Op::Clamp { to, a, high } => r!(to) = (r!(a) as i64).min(high).max(0) as u64,
                Op::Float { op, to, a, b } => r!(to) = sure!(arithmetic::float(op, r!(a), r!(b))),
                Op::Unary { op, to, a } => r!(to) = sure!(arithmetic::unary(op, r!(a))),
                Op::ToFloat { to, a } => r!(to) = from_float(r!(a) as i64 as f64),
                Op::Truncate { to, a, exact } => r!(to) = sure!(arithmetic::convert(to_float(r!(a)), exact)),
                Op::CompareMixed { to, number, float } => {
                    r!(to) = compare_mixed(r!(number) as i64, to_float(r!(float))) as i64 as u64;
                }
                Op::CompareText { to, a, b } => r!(to) = self.compare_text(r!(a), r!(b)) as u64,

                Op::Jump { then } => jump!(then),
                Op::JumpIn { a, range, then } => jump_if!(range.holds(r!(a)), then),
                Op::JumpFieldIn { entity, ref column, range, then } => {
                    jump_if!(range.holds(self.store.get(r!(entity) as Row, column)), then);
                }
                Op::JumpLess { a, b, when, then } => jump_if!(((r!(a) as i64) < r!(b) as i64) == when, then),
                Op::JumpEqual { a, b, when, then } => jump_if!((r!(a) == r!(b)) == when, then),
                Op::JumpChance { stream, odds, when, then } => {
                    jump_if!((self.firing.rng(stream).next_u64() >> 11 < odds) == when, then);
                }
                Op::Again { count, then } => {
                    if r!(count) as i64 > 0 {
                        r!(count) -= 1;
                        step!();
                        jump!(then);
                    }
                }
                Op::Spend => step!(),
                Op::Note { .. } => {
                    sure!(self.note(story, host, here!(), all));
                    frame = window(all, base);
                }

                Op::Call { entry, args, .. } => {
                    push_frame!(args);
                    jump!(entry);
                }
                Op::Return { value } => {
                    r!(0) = r!(value);
                    pop_frame!();
                }
                Op::Unwind => {
                    pop_frame!();
                    if let Op::Call { stop, .. } = ops[here!().pc as usize - 1] {
                        jump!(stop);
                    }
                }
                Op::Fire { rule, entry, secret, args, secret_args } => {
                    push_frame!(args);
                    self.fire(code, (rule, secret), frame, secret_args);
                    jump!(entry);
                }
                Op::Schedule { block, in_days, args } => self.schedule(story, block, in_days, &frame[args as usize..]),
                Op::Accept => sure!(self.accept(story)),
                ref op @ (Op::End { .. } | Op::Reject) => {
                    step!();
                    match self.after(code, op, frame) {
                        After::Trigger(entry) => jump!(entry),
                        After::Caller => pop_frame!(),
                        After::Calendar => return None,
                    }
                }
                Op::Excuse => self.coverage.stop = None,
                Op::Leave => return None,
                Op::Fail { .. } => fault!(Trap::Assertion),
                Op::Try { id, then } => jump_if!(!self.attempt(id, Frame::at(then as usize, base)), then),
                Op::EndTry { free } => self.succeed(free),

                Op::Create { to, ty, stance } => r!(to) = sure!(self.create(story, ty, stance)).into(),
                Op::Set { ref field, entity, value, stop } => self.set(field, target!(entity, stop), r!(value)),
                Op::SetConst { ref field, entity, value, stop } => self.set(field, target!(entity, stop), value),
                Op::Increase { ref field, entity, by, stop } => {
                    sure!(self.increase(field, target!(entity, stop), r!(by) as i64));
                }
                Op::IncreaseConst { ref field, entity, by, stop } => {
                    sure!(self.increase(field, target!(entity, stop), by));
                }
                Op::IncreasePercentage { ref field, entity, by, stop } => {
                    self.increase_percentage(field, target!(entity, stop), by);
                }
                Op::SetYear { ref field, entity, value, stop } => {
                    target!(entity, stop);
                    sure!(self.write_year(story, field, r!(value)));
                }
                Op::NoteParent { ty, entity, parent } => self.kin.note_parent(ty, r!(entity), r!(parent)),
                Op::Put { ref field, entity, member, add, nullable, stop } => {
                    let row = target!(entity, stop);
                    if r!(member) != 0 || !nullable {
                        self.put_member(field, row, r!(member), add);
                    }
                }
                Op::Contains { to, prop, entity, member } => {
                    r!(to) = self.store.sets(prop).contains(r!(entity) as Row, r!(member)).into();
                }
                Op::Size { to, prop, entity } => r!(to) = self.store.sets(prop).len(r!(entity) as Row) as u64,
                Op::ContainsOld { to, set, member } => {
                    let members = self.old_sets.get(r!(set));
                    self.meter.spend(8 * members.len() / BYTES_IN_A_STEP);
                    r!(to) = members.contains(&r!(member)).into();
                }
                Op::SizeOld { to, set } => r!(to) = self.old_sets.get(r!(set)).len() as u64,
                Op::Related { to, ty, a, b, steps } => {
                    let (table, pair) = (&self.store.tables[ty.index()], [r!(a) as Row, r!(b) as Row]);
                    r!(to) = self.kin.related(ty, table, pair, r!(steps) as i64, &mut self.meter).into();
                }
                Op::Distance { to, a, b, spots } => {
                    r!(to) = from_float(self.store.distance(&code.spots[spots as usize], [r!(a) as Row, r!(b) as Row]));
                }
                Op::SetOut { route, ends } => {
                    r!(ends) = self.set_out(&code.routes[route as usize], [r!(ends) as Row, r!(ends + 1) as Row]);
                }
                Op::GoOn { route, ends, step, cost, then } => {
                    match self.go_on(&code.routes[route as usize], r!(ends), r!(cost)) {
                        Ok(answer) => r!(ends) = answer,
                        Err([from, to]) => {
                            (r!(step[0]), r!(step[1])) = (from.into(), to.into());
                            step!();
                            jump!(then);
                        }
                    }
                }
                Op::MakeLand => sure!(self.make_land(story)),
                Op::Keyed { to, ty, key } => r!(to) = self.keyed(story, ty, &frame[key as usize..]).into(),
                Op::Taken { ty, entity } => {
                    if r!(entity) != 0 {
                        fault!(Trap::Taken(ty));
                    }
                }
                Op::Named { to, ty, name } => r!(to) = sure!(self.named(ty, name)).into(),
                Op::NoteName { ty, entity, name } => self.named.note(ty, r!(name), r!(entity) as Row),
                Op::Import => sure!(self.import(story)),
                Op::Mark { ty, entity } => {
                    self.meter.spend(cost::LOOKUP);
                    let key = (self.firing.rule, ty, r!(entity) as Row);
                    self.marks.mark(key, self.year(), self.store.has_checkpoint());
                }
                Op::SinceLast { to, ty, entity } => {
                    r!(to) = self.marks.since((self.firing.rule, ty, r!(entity) as Row), self.year()) as u64;
                }

                Op::Random { stream, to, low, high } => {
                    r!(to) = r!(low).wrapping_add(self.firing.rng(stream).below(span(r!(low) as i64, r!(high) as i64)));
                }
                Op::RandomFixed { stream, to, low, span } => {
                    r!(to) = (low as u64).wrapping_add(self.firing.rng(stream).below(span));
                }
                Op::AddRandom { stream, to, a, low, span } => {
                    let drawn = low.wrapping_add(self.firing.rng(stream).below(span) as i64);
                    r!(to) = whole!((r!(a) as i64).checked_add(drawn));
                }
                Op::Fraction { stream, to } => r!(to) = self.firing.rng(stream).unit().to_bits(),

                Op::Gather { ask, list, oldest_first } => {
                    let start = self.finder.rows.len() as u64;
                    inputs!(ask).list(ask.plan, oldest_first, false);
                    (r!(list + list::START), r!(list + list::AT), r!(list + list::KEPT)) = (start, start, start);
                    r!(list + list::END) = self.finder.rows.len() as u64;
                }
                Op::GatherBest { ask, list, count, column, aim } => {
                    let start = self.finder.rows.len() as u64;
                    r!(count) = inputs!(ask).best(ask.plan, column, aim, r!(count) as i64);
                    (r!(list + list::START), r!(list + list::AT), r!(list + list::KEPT)) = (start, start, start);
                    r!(list + list::END) = self.finder.rows.len() as u64;
                }
                Op::Next { list, to, then } => {
                    let at = r!(list + list::AT);
                    if at < r!(list + list::END) {
                        (r!(list + list::AT), r!(to)) = (at + 1, self.finder.rows[at as usize].into());
                        step!();
                        jump!(then);
                    }
                }
                Op::Keep { list, row } => {
                    self.finder.rows[r!(list + list::KEPT) as usize] = r!(row) as Row;
                    r!(list + list::KEPT) += 1;
                }
                Op::KeepBest { list, row, value, best } => {
                    if r!(list + list::KEPT) == r!(list + list::START) || r!(value) as i64 > r!(best) as i64 {
                        (r!(list + list::KEPT), r!(best)) = (r!(list + list::START), r!(value));
                    }
                    if r!(value) == r!(best) {
                        self.finder.rows[r!(list + list::KEPT) as usize] = r!(row) as Row;
                        r!(list + list::KEPT) += 1;
                    }
                }
                Op::KeepValue { list, row, value } => {
                    self.finder.keep(r!(list + list::KEPT) as usize, r!(row) as Row, r!(value));
                    r!(list + list::KEPT) += 1;
                }
                Op::Order { list, limit, by } => {
                    r!(list + list::END) = self.finder.order(r!(list + list::START) as usize, r!(limit) as i64, by);
                }
                Op::ChooseWeighted { stream, list, to, float } => {
                    let key = self.firing.rng(stream).next_u64();
                    r!(to) = self.finder.choose_weighted(r!(list + list::START) as usize, float, key).into();
                }
                Op::PickWeighted { stream, ask, to, column, float } => {
                    let key = self.firing.rng(stream).next_u64();
                    r!(to) = inputs!(ask).pick_weighted(ask.plan, column, float, key).into();
                }
                Op::Rewind { list } => {
                    (r!(list + list::AT), r!(list + list::END)) = (r!(list + list::START), r!(list + list::KEPT));
                    self.finder.rows.truncate(r!(list + list::END) as usize);
                }
                Op::Release { list } => self.finder.rows.truncate(r!(list + list::START) as usize),
                Op::Circle { radius, site, ty } => {
                    [r!(radius), r!(radius + 1)] = self.reaches.first(site, self.store.tables[ty.index()].count());
                }
                Op::Widen { radius, site, list, then } => {
                    let found = r!(list + list::END) > r!(list + list::START);
                    jump_if!(self.reaches.widen(site, &mut frame[radius as usize..], found), then);
                }
                Op::Choose { stream, ty, list, to } => {
                    let key = self.firing.rng(stream).next_u64();
                    r!(to) = self.search(story, &[]).choose(ty, key, r!(list + list::START) as usize).into();
                }
                Op::Pick { stream, ask, to, open } => {
                    let key = self.firing.rng(stream).next_u64();
                    r!(to) = self.pick_first(story, &frame[ask.inputs as usize..], ask.plan, key, open).into();
                }
                Op::PickNext { ask, to } => {
                    step!();
                    r!(to) = self.pick_next(story, &frame[ask.inputs as usize..], ask.plan).into();
                }
                Op::PickEnd { ask } => self.pick_end(story, ask.plan),
                Op::Picked { site, row, when, then } => {
                    self.meter.spend(cost::PICK);
                    self.coverage.picked(site, r!(row) != 0, here!().pc - 1);
                    jump_if!((r!(row) != 0) == when, then);
                }
                Op::Examine { site, row, then } => jump_if!(r!(row) != 0 || !self.coverage.should_examine(site), then),
                Op::Reached { site, clause } => {
                    let reached = &mut self.coverage.picks[site as usize].reached;
                    *reached = Some(clause).max(*reached);
                }
                Op::Count { ask, to } => r!(to) = inputs!(ask).count(ask.plan) as u64,
                Op::Sum { ask, to, column, float } => {
                    let (sum, count) = sure!(inputs!(ask).sum(ask.plan, column, float));
                    (r!(to), r!(to + 1)) = (sum, count as u64);
                }
                Op::Extreme { ask, to, column, highest } => {
                    r!(to) = inputs!(ask).extreme(ask.plan, column, highest).into()
                }
                Op::Recall { memo, to, then } => {
                    if let Some(answer) = self.recall(&code.memos[memo as usize], frame) {
                        r!(to) = answer;
                        jump!(then);
                    }
                }
                Op::Remember { memo, value } => self.remember(&code.memos[memo as usize], frame, r!(value)),

                Op::Join { to, fillings, stored } => r!(to) = sure!(self.join(story, fillings, stored, frame)),
                Op::JoinSet { to, fillings, prop, between } => {
                    r!(to) = sure!(self.join_set(story, fillings, prop, between, frame))
                }
                Op::Wording { op, to, args } => r!(to) = sure!(self.wording(story, op, &frame[args as usize..])),
                Op::Modify { text, modifier, count } => {
                    sure!(self.modify(story, r!(text), modifier, count.map(|count| to_float(r!(count)))));
                }
                Op::Link { text, ty, entity } => self.link(r!(text), ty, r!(entity) as Row),
                Op::Store { to, text } => r!(to) = self.store_text(r!(text)),
                Op::Find { to, text } => r!(to) = self.find_text(r!(text)),
                Op::NameOr { to, name, ty, entity } => {
                    r!(to) = if r!(name) == 0 { self.default_name(story, ty, r!(entity) as Row) } else { r!(name) };
                }
                Op::Record { template } => sure!(self.record(story, host, template, frame)),
                Op::Debug { text } => self.debug(host, r!(text)),
                Op::Ask { to, function, args } => {
                    r!(to) = sure!(self.ask(story, host, function, &frame[args as usize..])).into();
                }
                Op::Answer { to } => r!(to) = self.asking.value,

                Op::DrawPlain { to, pool, counter, values } => r!(to) = self.draw_plain(story, pool, counter, values),
                Op::DrawBegin { pool, counter, fix } => self.begin_draw(story, pool, counter, fix),
                Op::DrawResume { context } => {
                    step!();
                    if let Some(hole) = sure!(self.resume_draw(story, context)) {
                        jump!(hole);
                    }
                }
                Op::EnterHole => self.enter_hole(story),
                Op::Supply { what, value, entered, then } => {
                    self.supply(story, what, r!(value), entered);
                    jump!(then);
                }
                Op::DrawForm { to, pool } => r!(to) = self.draw_form(pool),
                Op::DrawEnd { to, values } => r!(to) = self.end_draw(story, values),
                Op::DrawArgument { value, is_text } => self.draw_argument(r!(value), is_text),
                Op::DrawLoan { to, loan } => r!(to) = self.draw_loan(story, loan),
                Op::LookBegin { pool } => self.begin_look(story, pool),
                Op::LookEnd { to } => r!(to) = self.end_look().into(),
                Op::Exhausted { to, pool } => r!(to) = sure!(self.exhausted(story, pool)).into(),
            }
        }
    }

    /// Spends the step of a call, and makes room for a frame at `base`.
    #[inline(always)]
    fn push_frame(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        caller: Frame,
        all: &mut Vec<u64>,
        base: usize,
    ) -> Result<(), Trap> {
        self.meter.fuel -= 1;
        if self.meter.fuel < 0 || base + REGISTERS > all.len() || self.frames.len() >= story.limits.call_depth {
            self.make_room(story, host, all, base)?;
        }
        self.frames.push(caller);
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, story: &Loaded, host: &mut dyn Host, all: &mut Vec<u64>, base: usize) -> Result<(), Trap> {
        let end = base + REGISTERS;
        if self.frames.len() >= story.limits.call_depth {
            return Err(Trap::Limit(Limit::Depth));
        }
        if u32::try_from(end).is_err() {
            return Err(Trap::Limit(Limit::Memory));
        }
        self.meter.spend(8 * end.saturating_sub(all.len()) / BYTES_IN_A_STEP);
        all.resize(end.max(all.len()), 0);
        if self.meter.fuel < 0 { self.checkpoint(story, host, &all[..base + story.code.frame_size]) } else { Ok(()) }
    }
}

/// Marks a branch as rare, which keeps it from taking registers from the others.
#[cold]
#[inline(always)]
fn unlikely() {}

/// A frame is seen as all the registers that an instruction could name, so that naming one needs no check.
#[inline(always)]
fn window(all: &mut [u64], base: usize) -> &mut [u64; REGISTERS] {
    all[base..].first_chunk_mut().expect("there is room for a whole window at every frame")
}
