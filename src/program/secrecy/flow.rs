//! One pass through a body under one guise, which follows secrets through its values and its decisions.

use super::taint::{Null, State, Taint, Value};
use super::{EXPRESSION_WORK, Guise, Judge, Outcome, PUBLIC, SECRET, Stance};
use crate::maps::Map;
use crate::program::{Body, Choosing, Draw, Expr, ExprKind, Local, Part, Query, RoutineId, Schema, Type};

/// How the turns of a loop have ended so far.
struct Turn {
    /// At their stops.
    stops: State,
    /// What decided on a stop.
    stopped: Taint,
    returned: Taint,
}

/// What decided whether code ran that may leave.
#[derive(Default)]
struct Exits {
    stopped: Taint,
    returned: Taint,
}

pub(super) struct Flow<'j, 'p> {
    judge: &'j mut Judge<'p>,
    schema: &'p Schema,
    body: Body,
    locals: &'p [Type],
    result: Type,
    stance: Stance,
    /// Whether a secret decided on the call, or on coming to the innermost loop.
    covert: bool,
    /// What decided on this turn of the loops around.
    looping: Taint,
    /// What decided on this branch, within the innermost loop.
    branch: Taint,
    state: State,
    turn: Option<Turn>,
    /// The state at the head of each loop, by the address of its body. Starting from it keeps nested loops cheap.
    heads: Map<usize, State>,
    /// Each variable that has been set, and how many stops and returns have been passed, for a branch to see its own.
    assigned: Vec<Local>,
    stops: usize,
    returns: usize,
    outcome: Outcome,
}

impl<'j, 'p> Flow<'j, 'p> {
    pub(super) fn new(judge: &'j mut Judge<'p>, body: Body, guise: &Guise) -> Self {
        let code = judge.code;
        let (locals, result) = match body {
            Body::Routine(id) => (&code.routines[id.index()].locals, code.routines[id.index()].result),
            Body::Context(id) => (&code.contexts[id.index()].locals, Type::Text),
        };
        let mut state = State::default();
        (0..).map(Local).zip(&guise.arguments).for_each(|(local, &value)| state.put(local, value));
        Flow {
            judge,
            schema: code.schema,
            body,
            locals,
            result,
            stance: guise.stance,
            covert: guise.covert,
            looping: Taint::OPEN,
            branch: Taint::OPEN,
            state,
            turn: None,
            heads: Map::default(),
            assigned: vec![],
            stops: 0,
            returns: 0,
            outcome: Outcome::default(),
        }
    }

    pub(super) fn routine(mut self, body: &mut Expr) -> Outcome {
        let value = self.eval(body);
        if !self.state.unreachable {
            self.give(value);
        }
        self.outcome
    }

    /// A secret hole gets a mark, so that only the entries which print it are secret. A guard decides among all.
    pub(super) fn holes(mut self, holes: &mut [Expr]) -> Outcome {
        let has_loans = holes.iter().any(|hole| hole.any(&|e| matches!(e.kind, ExprKind::Loan(_))));
        loop {
            let before = self.outcome.result.taint;
            for hole in &mut *holes {
                let taint = self.eval(hole).taint;
                self.outcome.result.taint |= match &mut hole.kind {
                    ExprKind::Text(parts) => {
                        let is_marked = parts.last() == Some(&Part::Secret);
                        parts.extend((taint.has(Taint::SECRET) && !is_marked).then_some(Part::Secret));
                        taint.marked()
                    }
                    ExprKind::Draw(draw) if draw.is_slot => taint,
                    _ => taint.used(),
                };
            }
            if !has_loans || self.outcome.result.taint == before {
                break;
            }
        }
        self.outcome
    }

    pub(super) fn all(&mut self, parts: &mut [Expr]) -> Taint {
        parts.iter_mut().fold(Taint::OPEN, |taint, part| taint | self.maybe(taint, |this| this.eval(part)).taint.used())
    }

    /// What decided on coming here, within the innermost loop.
    fn control(&self) -> Taint {
        self.branch | self.state.stopped | self.state.returned
    }

    fn is_covert(&self) -> bool {
        self.covert || !self.control().is_open()
    }

    /// What decided on this way to a result. A stop outside any loop leaves no result to tell of it.
    fn selection(&self) -> Taint {
        self.looping | self.branch | self.state.returned | self.state.stopped.when(self.turn.is_some())
    }

    fn eval(&mut self, e: &mut Expr) -> Value {
        use ExprKind::*;
        if !self.judge.spend(EXPRESSION_WORK + self.state.size()) {
            return Value::default();
        }
        let (ty, read) = (e.ty, Taint::SECRET.when(e.own().reads_secret(self.schema)));
        match &mut e.kind {
            Const(0) => return Value::unset(ty),
            Local(local) => return self.state.get(*local),
            Get(..) => return self.get(e, read),
            Block(steps) => return self.block(steps),
            If(arms, rest) => return self.arms(ty, None, arms, rest.as_deref_mut()),
            Weighted(total, arms, rest) => {
                let weights = total.iter_mut().map(|total| &mut **total).chain(arms.iter_mut().map(|arm| &mut arm.0));
                let odds = weights.fold(Taint::OPEN, |odds, weight| odds | self.eval(weight).taint.used());
                return self.arms(ty, Some(odds), arms, rest.as_deref_mut());
            }
            And(parts) | Or(parts) => return self.all(parts).into(),
            OrElse(first, second) => return self.or_else(first, second),
            Call { routine, args, method } => return self.call(routine, args, *method),
            Draw(draw) => return self.draw(draw),
            Exhausted(draw) => return self.draw(draw).taint.used().into(),
            // Any hole of the context may have had a part in it.
            Loan(_) => return self.outcome.result.taint.into(),
            Text(_) => return (read | self.printed(e)).into(),
            Pick(query, Choosing::Any) => return self.query(query, None, read).into(),
            Pick(query, Choosing::Highest(value) | Choosing::Weighted(value)) => {
                return self.query(query, Some(value), read).into();
            }
            Keyed(..) => {
                let taint = read | self.operands(e);
                return Value { taint, null: if taint.is_open() { Null::Openly } else { Null::Secretly } };
            }
            Named(..) => return read.into(),
            Taken(entity) => _ = self.eval(entity),
            Import => {}
            Count(query) => return self.query(query, None, read).into(),
            Fold(_, query, value) => return self.query(query, Some(value), read).into(),
            // The number of a secret entity tells how many there are.
            Convert(from) if ty != Type::Bool && self.schema.hides(from.ty) => {
                return (self.operands(e) | Taint::SECRET).into();
            }
            Travel(journey) => {
                journey.toll.iter().flat_map(|toll| toll.step).for_each(|end| self.state.set(end, Value::default()));
                return Value::default().selected(read | self.operands(e), ty);
            }
            SinceLast(entity) => {
                let marks = Taint::SECRET.when(self.judge.has_secret_marks(self.body, entity.entity_type()));
                return (self.operands(e) | marks).into();
            }
            Const(_) | Literal(_) | Convert(_) | Not(_) | Compare(..) | Binary(..) | Unary(..) | Random(..)
            | Chance(_) | Wording(..) | Contains(..) | Size(_) | Related(..) | Distance(..) | MakeLand | Fail(_)
            | Debug(_) | Ask(..) | Answer => {
                return (read | self.operands(e)).into();
            }

            Let(local, value) => {
                let value = self.eval(value);
                self.state.set(*local, value);
            }
            Assign(local, value) => {
                let value = self.eval(value);
                self.state.set(*local, value);
                self.assigned.push(*local);
            }
            Repeat(count, turn) => {
                let count = self.eval(count).taint;
                self.cycle(count, None, turn);
            }
            Each(query, turn) => {
                let matches = self.query(query, None, read);
                self.cycle(matches, Some(query.var), turn);
            }
            Stop => {
                self.may_stop(Taint::OPEN);
                self.state.unreachable = true;
            }
            Return(value) => {
                let value = value.as_mut().map_or(Value::default(), |value| self.eval(value));
                self.give(value);
                self.may_return(Taint::OPEN);
                self.state.unreachable = true;
            }
            Set(..) | Add(..) | Remove(..) => self.write(e),
            Create(_, local, name, stance) => {
                name.iter_mut().for_each(|name| _ = self.eval(name));
                self.state.set(*local, Value::default());
                *stance = if self.stance == Stance::Plain && self.is_covert() { Stance::Secret } else { self.stance };
            }
            Record { .. } => self.record(e, read),
            Fire(rule, args, routine) => {
                let (arguments, stance) = (self.values(args), self.stance.max(self.judge.stance(*rule)));
                *routine = self.run(*routine, Guise::new(arguments, self.is_covert(), stance)).0;
            }
            Schedule { entity, year, block, captures, .. } => {
                let (entity, year) = (self.eval(entity).taint, self.eval(year).taint);
                let arguments = [entity.into()].into_iter().chain(self.values(captures)).collect();
                let covert = self.is_covert() || !(entity | year).is_open();
                *block = self.run(*block, Guise::new(arguments, covert, self.stance)).0;
            }
            Mark(entity) => {
                if !self.eval(entity).taint.is_open() || self.is_covert() && self.stance != Stance::Secret {
                    self.judge.mark_secretly(self.body, entity.entity_type());
                }
            }
        }
        Value::default()
    }

    fn operands(&mut self, e: &mut Expr) -> Taint {
        self.printed(e).used()
    }

    /// The same where they are printed, and so keep their marks.
    fn printed(&mut self, e: &mut Expr) -> Taint {
        let (mut taint, prints) = (Taint::OPEN, matches!(e.kind, ExprKind::Text(_) | ExprKind::Record { .. }));
        e.for_children_mut(&mut |child| {
            taint |= self.eval(child).taint | Taint::SECRET.when(prints && self.schema.hides(child.ty));
        });
        taint
    }

    fn values(&mut self, all: &mut [Expr]) -> Vec<Value> {
        all.iter_mut().map(|e| self.eval(e)).collect()
    }

    fn get(&mut self, e: &mut Expr, read: Taint) -> Value {
        let mut value = if read.is_open() { Value::default() } else { Value::SECRET };
        e.for_children_mut(&mut |holder| value = value.or(self.eval(holder)));
        if !matches!(e.ty, Type::Entity(_)) || self.state.is_tested(e) { value.taint.into() } else { value }
    }

    fn block(&mut self, steps: &mut [Expr]) -> Value {
        steps
            .iter_mut()
            .fold(Value::default(), |last, step| if self.state.unreachable { last } else { self.eval(step) })
    }

    /// Gives what decides on its matches, and on the value that is asked of them.
    fn query(&mut self, query: &mut Query, value: Option<&mut Expr>, read: Taint) -> Taint {
        let limit = query.limit.as_mut().map_or(Taint::OPEN, |limit| self.eval(limit).taint.used());
        let value = value.or(query.by.as_mut());
        self.state.set(query.var, Value::default());
        let taint =
            read | limit | self.all(&mut query.clauses) | value.map_or(Taint::OPEN, |value| self.eval(value).taint);
        self.state.set(query.var, Value::default().selected(taint, Type::Entity(query.ty)));
        taint
    }

    /// Follows code that runs only if `decided` says so. Gives the state at its end, and leaves that at its start.
    fn branch(&mut self, decided: Taint, exits: &mut Exits, follow: impl FnOnce(&mut Self) -> Value) -> (State, Value) {
        let (start, outer) = (self.state.clone(), self.branch);
        let (assigned, stops, returns) = (self.assigned.len(), self.stops, self.returns);
        self.branch |= decided;
        let value = follow(self);
        self.branch = outer;
        exits.stopped |= decided.when(self.stops > stops);
        exits.returned |= decided.when(self.returns > returns);
        let mut end = std::mem::replace(&mut self.state, start);
        self.select(&mut end, assigned, decided);
        (end, value)
    }

    /// Notes what decided whether the variables from `assigned` on were set.
    fn select(&self, state: &mut State, assigned: usize, decided: Taint) {
        for &local in self.assigned[assigned..].iter().filter(|_| !decided.is_open()) {
            let was = Value { null: self.state.get(local).null, ..Value::default() };
            let value = state.get(local).or(if was.null == Null::Openly { was } else { Value::default() });
            state.put(local, value.selected(decided, self.locals[local.index()]));
        }
    }

    fn rejoin(&mut self, ends: &State, exits: Exits) {
        self.state.merge(ends);
        self.state.stopped |= exits.stopped;
        self.state.returned |= exits.returned;
    }

    /// Follows code that `decided` may pass over.
    fn maybe(&mut self, decided: Taint, follow: impl FnOnce(&mut Self) -> Value) -> Value {
        let mut exits = Exits::default();
        let (end, value) = self.branch(decided, &mut exits, follow);
        self.rejoin(&end, exits);
        value
    }

    /// With `odds`, the arms are drawn by weights. Otherwise each has a test.
    fn arms(&mut self, ty: Type, odds: Option<Taint>, arms: &mut [(Expr, Expr)], rest: Option<&mut Expr>) -> Value {
        let (mut decided, mut exits) = (odds.unwrap_or_default(), Exits::default());
        let (mut ends, mut value) = (State::unreachable(), Value::default());
        for (test, arm) in arms {
            if odds.is_none() {
                decided |= self.maybe(decided, |this| this.eval(test)).taint.used();
            }
            let test = odds.is_none().then_some(&*test);
            let (end, given) = self.branch(decided, &mut exits, |this| {
                test.into_iter().for_each(|test| this.state.assume(test, true));
                this.eval(arm)
            });
            ends.merge(&end);
            value = value.or(given);
            test.into_iter().for_each(|test| self.state.assume(test, false));
        }
        let (end, given) = self.branch(decided, &mut exits, |this| rest.map_or(Value::unset(ty), |it| this.eval(it)));
        self.state = end;
        self.rejoin(&ends, exits);
        value.or(given).selected(decided, ty)
    }

    fn or_else(&mut self, first: &mut Expr, second: &mut Expr) -> Value {
        let (ty, taint) = (second.ty, self.eval(first).taint.used());
        Value::from(taint).or(self.maybe(taint, |this| this.eval(second)).selected(taint, ty))
    }

    /// `turns` is what decides how many there are, and on the variable of each.
    fn cycle(&mut self, turns: Taint, variable: Option<Local>, body: &mut Expr) {
        let (outer, key) = ((self.covert, self.looping, self.branch, self.stops), std::ptr::from_ref(body).addr());
        let (stopped, returned, returns) = (self.state.stopped, self.state.returned, self.returns);
        (self.covert, self.looping) = (self.is_covert() || !turns.is_open(), self.selection() | turns);
        (self.branch, self.state.stopped, self.state.returned) = Default::default();
        self.heads.get(&key).into_iter().for_each(|head| _ = self.state.merge(head));
        let (outer_turn, matched) = (self.turn.take(), variable.map(|local| (local, self.state.get(local))));
        let mut changed = true;
        while changed {
            let (head, assigned) = (self.state.clone(), self.assigned.len());
            self.turn = Some(Turn { stops: State::unreachable(), stopped: Taint::OPEN, returned: Taint::OPEN });
            matched.into_iter().for_each(|(local, value)| self.state.set(local, value));
            self.eval(body);
            let Some(turn) = self.turn.take() else { unreachable!("an inner loop puts it back") };
            let mut end = std::mem::replace(&mut self.state, head);
            end.merge(&turn.stops);
            if end.unreachable {
                end = self.state.clone();
            }
            (end.stopped, end.returned) = (Taint::OPEN, end.returned | turn.returned);
            self.select(&mut end, assigned, turns | turn.stopped);
            changed = self.state.merge(&end);
        }
        self.heads.insert(key, self.state.clone());
        ((self.covert, self.looping, self.branch, self.stops), self.turn) = (outer, outer_turn);
        self.state.stopped = stopped;
        let within = std::mem::replace(&mut self.state.returned, returned);
        if self.returns > returns {
            self.may_return(turns | within);
        }
    }

    fn may_stop(&mut self, decided: Taint) {
        let all = self.control() | decided;
        match &mut self.turn {
            Some(turn) => {
                turn.stops.merge(&self.state);
                turn.stopped |= all;
            }
            None => *self.outcome.stop.get_or_insert_default() |= all,
        }
        self.state.stopped |= decided;
        self.stops += 1;
    }

    fn may_return(&mut self, decided: Taint) {
        self.state.returned |= decided;
        let all = self.control();
        self.turn.iter_mut().for_each(|turn| turn.returned |= all);
        self.returns += 1;
    }

    fn give(&mut self, value: Value) {
        self.outcome.result = self.outcome.result.or(value.selected(self.selection(), self.result));
    }

    /// A property ends every route, but a write through `null` stops.
    fn write(&mut self, e: &mut Expr) {
        let is_plain = matches!(e.kind, ExprKind::Set(..));
        let (ExprKind::Set(target, prop, value)
        | ExprKind::Add(target, prop, value)
        | ExprKind::Remove(target, prop, value)) = &mut e.kind
        else {
            unreachable!("these are the writes")
        };
        let (entity, written) = (self.eval(target), self.eval(value));
        if entity.null != Null::Never {
            self.may_stop(entity.taint.when(entity.null == Null::Secretly));
        }
        if is_plain && matches!(value.ty, Type::Entity(_)) && self.schema.is_secret(*prop) {
            let path = value.with(value.ty, ExprKind::Get(target.clone(), *prop));
            self.state.forget(&path);
            if written.null == Null::Never {
                self.state.assume_set(&path);
            }
        }
    }

    fn run(&mut self, routine: RoutineId, guise: Guise) -> (RoutineId, Outcome) {
        match self.judge.run(Body::Routine(routine), guise) {
            (Body::Routine(twin), outcome) => (twin, outcome),
            (Body::Context(_), _) => unreachable!("a twin is of the same kind"),
        }
    }

    fn call(&mut self, routine: &mut RoutineId, args: &mut [Expr], method: bool) -> Value {
        let mut arguments = self.values(args);
        // On `null` a method does not run.
        let receiver = if method { arguments[0] } else { Value::default() };
        arguments.iter_mut().take(method.into()).for_each(|this| this.null = Null::Never);
        let guise = Guise::new(arguments, self.is_covert() || !receiver.taint.is_open(), self.stance);
        let (twin, outcome) = self.run(*routine, guise);
        *routine = twin;
        outcome.stop.into_iter().for_each(|decided| self.may_stop(decided | receiver.taint));
        outcome.result.or(receiver)
    }

    fn draw(&mut self, draw: &mut Draw) -> Value {
        let Some((context, args)) = &mut draw.context else { return Value::default() };
        let guise = Guise::new(self.values(args), false, Stance::Plain);
        let (Body::Context(twin), outcome) = self.judge.run(Body::Context(*context), guise) else {
            unreachable!("a twin is of the same kind")
        };
        *context = twin;
        draw.forms.iter().for_each(|&(_, local)| self.state.set(local, outcome.result.taint.used().into()));
        outcome.result
    }

    fn record(&mut self, e: &mut Expr, read: Taint) {
        let (covert, taint) = (self.is_covert(), read | self.printed(e));
        let ExprKind::Record { parts, tags, .. } = &mut e.kind else { unreachable!("it is a record") };
        let own = Stance::of(tags.iter());
        if self.stance > own {
            tags.push(if self.stance == Stance::Secret { SECRET } else { PUBLIC }.into());
        }
        let turns_on_secret = self.stance.max(own) == Stance::Plain && (covert || taint.has(Taint::CHOSEN));
        if (taint.has(Taint::SECRET) || turns_on_secret) && parts.last() != Some(&Part::Secret) {
            parts.push(Part::Secret);
        }
    }
}
