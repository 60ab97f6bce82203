//! The loop that carries out instructions.

use super::arithmetic::{self, whole};
use super::fault::{Limit, Trap};
use super::meter::BYTES_IN_A_STEP;
use super::{Frame, Halt, Host, Machine};
use crate::compile::code::Memo;
use crate::compile::op::{Op, Pc, list};
use crate::compile::span;
use crate::story::Loaded;
use crate::world::table::Row;
use crate::world::value::{FULL_PERCENTAGE, compare_mixed, from_float, to_float};

impl Machine {
    /// Runs the firing that has just begun, and all that it sets off.
    #[inline(always)]
    pub(super) fn execute(&mut self, story: &Loaded, host: &mut dyn Host, entry: Pc) -> Result<(), Halt> {
        let mut registers = std::mem::take(&mut self.registers);
        let mut from = Frame { pc: entry, base: 0 };
        let result = loop {
            let Some((trap, at)) = self.interpret(story, host, &mut registers, from) else { break Ok(()) };
            match self.recover(trap) {
                Some(resume) => from = resume,
                None => break Err(self.halt(story, trap, at, &registers)),
            }
        };
        self.registers = registers;
        if let Some(profile) = &mut self.profile {
            profile.switch(&self.store, None);
        }
        result
    }

    /// Gives the fault that ended it, if any, and the place just past the instruction at fault.
    fn interpret(
        &mut self,
        story: &Loaded,
        host: &mut dyn Host,
        all: &mut Vec<u64>,
        from: Frame,
    ) -> Option<(Trap, Frame)> {
        let code = &story.code;
        let (ops, mut pc, mut base) = (&code.ops[..], from.pc as usize, from.base as usize);
        let mut frame = &mut all[base..];

        macro_rules! r {
            ($reg:expr) => {
                frame[$reg as usize]
            };
        }
        macro_rules! inputs {
            ($ask:expr) => {
                self.search(story, &frame[$ask.inputs as usize..])
            };
        }
        macro_rules! sure {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(trap) => return Some((trap, Frame::at(pc, base))),
                }
            };
        }
        macro_rules! jump_if {
            ($holds:expr, $then:expr) => {
                if $holds {
                    pc = $then as usize;
                }
            };
        }
        // Spends a step. Only here are limits checked, the host polled and temporary values freed.
        macro_rules! step {
            () => {{
                self.meter.fuel -= 1;
                if self.meter.fuel < 0 {
                    sure!(self.checkpoint(story, host, &all[..base + code.frame_size]));
                    frame = &mut all[base..];
                }
            }};
        }
        macro_rules! push_frame {
            ($args:expr) => {{
                self.meter.fuel -= 1;
                if self.meter.fuel < 0 {
                    sure!(self.checkpoint(story, host, &all[..base + code.frame_size]));
                }
                sure!(self.push_frame(story, Frame::at(pc, base), all, base + $args as usize));
                base += $args as usize;
                frame = &mut all[base..];
            }};
        }
        macro_rules! pop_frame {
            () => {{
                let caller = self.frames.pop()?;
                (pc, base) = (caller.pc as usize, caller.base as usize);
                frame = &mut all[base..];
            }};
        }
        // Evaluates the entity of a write, and stops if it is `null`.
        macro_rules! target {
            ($entity:expr, $stop:expr) => {
                match r!($entity) as Row {
                    0 => {
                        self.coverage.stop = Some(pc as Pc - 1);
                        pc = $stop as usize;
                        continue;
                    }
                    row => row,
                }
            };
        }

        loop {
            pc += 1;
            match ops[pc - 1] {
                Op::Const { to, value } => r!(to) = value,
                Op::Move { to, from } => r!(to) = r!(from),
                Op::Get { to, entity, column } => r!(to) = self.store.get(r!(entity) as Row, column),
                Op::GetFar { to, entity, hop, column } => {
                    r!(to) = self.store.get(self.store.get(r!(entity) as Row, hop) as Row, column);
                }
                Op::GetOnly { to, column } => r!(to) = self.store.get(1, column),

                Op::Add { to, a, b } => r!(to) = sure!(whole((r!(a) as i64).checked_add(r!(b) as i64))),
                Op::Sub { to, a, b } => r!(to) = sure!(whole((r!(a) as i64).checked_sub(r!(b) as i64))),
                Op::Mul { to, a, b } => r!(to) = sure!(whole((r!(a) as i64).checked_mul(r!(b) as i64))),
                Op::Rem { to, a, b } => r!(to) = sure!(arithmetic::remainder(r!(a) as i64, r!(b) as i64)),
                Op::AddConst { to, a, b } => r!(to) = sure!(whole((r!(a) as i64).checked_add(b))),
                Op::MulConst { to, a, b } => r!(to) = sure!(whole((r!(a) as i64).checked_mul(b))),
                Op::Min { to, a, b } => r!(to) = (r!(a) as i64).min(r!(b) as i64) as u64,
                Op::Max { to, a, b } => r!(to) = (r!(a) as i64).max(r!(b) as i64) as u64,
                Op::Clamp { to, a, high } => r!(to) = (r!(a) as i64).min(high).max(0) as u64,
                Op::Float { op, to, a, b } => r!(to) = sure!(arithmetic::float(op, r!(a), r!(b))),
                Op::Unary { op, to, a } => r!(to) = sure!(arithmetic::unary(op, r!(a))),
                Op::ToFloat { to, a } => r!(to) = from_float(r!(a) as i64 as f64),
                Op::Truncate { to, a } => r!(to) = sure!(arithmetic::truncate(to_float(r!(a)))),
                Op::CompareMixed { to, number, float } => {
                    r!(to) = compare_mixed(r!(number) as i64, to_float(r!(float))) as i64 as u64;
                }
                Op::CompareText { to, a, b } => r!(to) = self.compare_text(r!(a), r!(b)) as u64,

                Op::Jump { then } => pc = then as usize,
                Op::JumpIn { a, range, then } => jump_if!(range.holds(r!(a)), then),
                Op::JumpFieldIn { entity, column, range, then } => {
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
                        pc = then as usize;
                    }
                }
                Op::Spend => step!(),

                Op::Call { entry, args, .. } => {
                    push_frame!(args);
                    pc = entry as usize;
                }
                Op::Return { value } => {
                    r!(0) = r!(value);
                    pop_frame!();
                }
                Op::Unwind => {
                    pop_frame!();
                    if let Op::Call { stop, .. } = ops[pc - 1] {
                        pc = stop as usize;
                    }
                }
                Op::Fire { rule, args } => {
                    push_frame!(args);
                    pc = self.fire(code, rule) as usize;
                }
                Op::Schedule { block, args } => self.schedule(story, block, &frame[args as usize..]),
                Op::Accept => sure!(self.accept(story)),
                ref op @ (Op::End { .. } | Op::Reject) => {
                    step!();
                    if let Op::End { stopped } = *op {
                        self.end(stopped);
                    } else {
                        self.lineage.truncate(self.firing.node);
                    }
                    if self.offers_left()
                        && let Some(entry) = self.next_trigger(code, frame)
                    {
                        pc = entry as usize;
                    } else if self.resume_caller(code) {
                        pop_frame!();
                    } else {
                        return None;
                    }
                }
                Op::Excuse => self.coverage.stop = None,
                Op::Leave => return None,
                Op::Fail { shown } => sure!(Err(Trap::Assertion(shown.map(|text| r!(text))))),
                Op::Try { id, then } => jump_if!(!self.attempt(id, Frame::at(then as usize, base)), then),
                Op::EndTry { free } => self.succeed(free),

                Op::Create { to, ty } => r!(to) = sure!(self.create(story, ty)).into(),
                Op::Set { field, entity, value, stop } => self.write(code, field, target!(entity, stop), r!(value)),
                Op::SetConst { field, entity, value, stop } => self.write(code, field, target!(entity, stop), value),
                Op::Increase { field, entity, by, stop } => {
                    let row = target!(entity, stop);
                    let sum = (self.store.get(row, field.column) as i64).checked_add(r!(by) as i64);
                    self.write(code, field, row, sure!(whole(sum)));
                }
                Op::IncreaseConst { field, entity, by, stop } => {
                    let row = target!(entity, stop);
                    let sum = (self.store.get(row, field.column) as i64).checked_add(by);
                    self.write(code, field, row, sure!(whole(sum)));
                }
                Op::IncreasePercentage { field, entity, by, stop } => {
                    let row = target!(entity, stop);
                    // A percentage is never negative, and so is held as its plain bits.
                    let sum = (f64::from_bits(self.store.get(row, field.column)) + by).to_bits() as i64;
                    self.write(code, field, row, sum.clamp(0, FULL_PERCENTAGE) as u64);
                }
                Op::SetYear { field, entity, value, stop } => {
                    target!(entity, stop);
                    sure!(self.write_year(code, field, r!(value)));
                }
                Op::NoteParent { ty, entity, parent } => self.kin.note_parent(ty, r!(entity), r!(parent)),
                Op::Put { field, entity, member, add, nullable, stop } => {
                    let row = target!(entity, stop);
                    if r!(member) != 0 || !nullable {
                        self.put_member(code, field, row, r!(member), add);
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
                Op::Mark { ty, entity } => self.marks.mark((self.firing.rule, ty, r!(entity) as Row), self.year()),
                Op::SinceLast { to, ty, entity } => {
                    r!(to) = self.marks.since((self.firing.rule, ty, r!(entity) as Row), self.year()) as u64;
                }

                Op::Random { stream, to, low, high } => {
                    r!(to) = r!(low).wrapping_add(self.firing.rng(stream).below(span(r!(low) as i64, r!(high) as i64)));
                }
                Op::RandomFixed { stream, to, low, span } => {
                    r!(to) = (low as u64).wrapping_add(self.firing.rng(stream).below(span));
                }
                Op::Fraction { stream, to } => r!(to) = self.firing.rng(stream).unit().to_bits(),

                Op::Gather { ask, list, oldest_first } => {
                    let start = self.finder.rows.len() as u64;
                    inputs!(ask).list(ask.plan, oldest_first, false);
                    (r!(list + list::START), r!(list + list::AT), r!(list + list::KEPT)) = (start, start, start);
                    r!(list + list::END) = self.finder.rows.len() as u64;
                }
                Op::Next { list, to, then } => {
                    let at = r!(list + list::AT);
                    if at < r!(list + list::END) {
                        (r!(list + list::AT), r!(to)) = (at + 1, self.finder.rows[at as usize].into());
                        step!();
                        pc = then as usize;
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
                Op::Rewind { list } => {
                    (r!(list + list::AT), r!(list + list::END)) = (r!(list + list::START), r!(list + list::KEPT));
                    self.finder.rows.truncate(r!(list + list::END) as usize);
                }
                Op::Release { list } => self.finder.rows.truncate(r!(list + list::START) as usize),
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
                    let mut pick = self.pick;
                    r!(to) = inputs!(ask).next(ask.plan, &mut pick).into();
                    self.pick = pick;
                }
                Op::PickEnd { ask } => {
                    let pick = self.pick;
                    inputs!(ask).finish(ask.plan, &pick);
                }
                Op::Picked { site, row, when, then } => {
                    self.coverage.picked(site, r!(row) != 0, pc as Pc - 1);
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
                        (r!(to), pc) = (answer, then as usize);
                    }
                }
                Op::Remember { memo, value } => self.remember(&code.memos[memo as usize], frame, r!(value)),

                Op::Join { to, fillings, stored } => r!(to) = sure!(self.join(story, fillings, stored, frame)),
                Op::JoinSet { to, fillings, prop } => r!(to) = sure!(self.join_set(story, fillings, prop, frame)),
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
                Op::Debug { text } => host.debug(self.str(r!(text))),

                Op::DrawPlain { to, pool, counter, values } => {
                    let entry = story.program.grammar.choose(pool, self.fork(code, counter));
                    r!(to) = code.values[values as usize + entry];
                }
                Op::DrawBegin { pool, counter, fix } => self.begin_draw(story, pool, counter, fix),
                Op::DrawResume { context } => {
                    step!();
                    if let Some(hole) = sure!(self.resume_draw(story, context)) {
                        pc = hole as usize;
                    }
                }
                Op::EnterHole => self.enter_hole(story),
                Op::Supply { what, value, entered, then } => {
                    self.supply(what, r!(value), entered);
                    pc = then as usize;
                }
                Op::DrawForm { to, pool } => r!(to) = self.draw_form(pool),
                Op::DrawEnd { to, values } => r!(to) = self.end_draw(story, values),
                Op::Exhausted { to, pool } => r!(to) = sure!(self.exhausted(story, pool)).into(),
            }
        }
    }

    /// Makes room for a frame at `base`.
    #[inline(always)]
    fn push_frame(&mut self, story: &Loaded, caller: Frame, registers: &mut Vec<u64>, base: usize) -> Result<(), Trap> {
        if self.frames.len() >= story.limits.call_depth {
            return Err(Trap::Limit(Limit::Depth));
        }
        let end = base + story.code.frame_size;
        if end > registers.len() {
            if u32::try_from(end).is_err() {
                return Err(Trap::Limit(Limit::Memory));
            }
            self.meter.spend(8 * (end - registers.len()) / BYTES_IN_A_STEP);
            registers.resize(end, 0);
        }
        self.frames.push(caller);
        Ok(())
    }

    /// A number above 0 that grows whenever anything that a memo reads changes.
    fn version(&self, memo: &Memo) -> u64 {
        let writes = memo.reads.props.iter().map(|&prop| self.store.writes(prop));
        let rows = memo.reads.types.iter().map(|ty| u64::from(self.store.tables[ty.index()].count()));
        1 + writes.chain(rows).sum::<u64>()
    }

    fn recall(&self, memo: &Memo, registers: &[u64]) -> Option<u64> {
        let [version, answer, locals @ ..] = &self.memos[memo.at..memo.end()] else { return None };
        let same = locals.iter().zip(&memo.reads.locals).all(|(&value, local)| value == registers[local.index()]);
        (same && *version == self.version(memo)).then_some(*answer)
    }

    fn remember(&mut self, memo: &Memo, registers: &[u64], answer: u64) {
        let (version, locals) = (self.version(memo), memo.reads.locals.iter().map(|local| registers[local.index()]));
        let words = [version, answer].into_iter().chain(locals);
        self.memos[memo.at..].iter_mut().zip(words).for_each(|(word, value)| *word = value);
    }
}
