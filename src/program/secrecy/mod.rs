//! Which records, firings and creations are secret, judged for each call.
//!
//! A body is followed once for each [`Guise`] in which it can run. Where that matters to what it records, creates or
//! sets off, the guise gets a *twin*: a copy of the body with its own verdicts, which those callers then name. A twin
//! does all that its original does, so secrecy changes no history, and it costs nothing as a world runs.

mod flow;
mod taint;

use super::{Bodies, Body, Context, ContextId, Deeds, Effects, Expr, Program, Routine, RoutineId, Rule, RuleId};
use super::{RuleKind, Trigger, Type, TypeId};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::{Map, Set};
use flow::Flow;
use serde::Serialize;
use std::collections::VecDeque;
use taint::{Null, Taint, Value};

pub(crate) const SECRET: &str = "secret";
pub(crate) const PUBLIC: &str = "public";

/// Past this many guises of one body, a further one counts all its arguments as secret.
const MOST_GUISES: usize = 32;
/// How many expressions are followed in one load: so many, and so many more for each that the story has.
const MOST_FOLLOWED: (usize, usize) = (2_000_000, 8);
/// What an expression counts for in that limit, where copying what is known of a variable counts for 1.
const EXPRESSION_WORK: usize = 16;

/// What tags say of secrecy. The greater beats the lesser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) enum Stance {
    #[default]
    Plain,
    Public,
    Secret,
}

impl Stance {
    pub(crate) fn of(tags: impl Iterator<Item: AsRef<str>>) -> Stance {
        let of_tag = |tag: &str| match tag {
            _ if tag.eq_ignore_ascii_case(SECRET) => Stance::Secret,
            _ if tag.eq_ignore_ascii_case(PUBLIC) => Stance::Public,
            _ => Stance::Plain,
        };
        tags.map(|tag| of_tag(tag.as_ref())).max().unwrap_or_default()
    }
}

/// All about a call that bears on secrecy.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct Guise {
    /// Without the open ones at the end.
    arguments: Vec<Value>,
    /// Whether a secret decided on the call.
    covert: bool,
    stance: Stance,
}

impl Guise {
    fn new(mut arguments: Vec<Value>, covert: bool, stance: Stance) -> Guise {
        arguments.iter_mut().filter(|value| value.taint.is_open()).for_each(|value| value.null = Null::Never);
        while arguments.pop_if(|value| *value == Value::default()).is_some() {}
        Guise { arguments, covert: covert || stance == Stance::Secret, stance }
    }
}

/// The guise of each routine that has any but the plain one.
#[derive(Default)]
pub(crate) struct Secrecy(Map<RoutineId, Guise>);

impl Secrecy {
    /// It tells the twins of one routine apart, in any load of the story.
    pub(crate) fn guise(&self, routine: RoutineId) -> Option<&Guise> {
        self.0.get(&routine)
    }

    /// The places of the arguments that come from a secret, in a call of this routine.
    pub(crate) fn secret_arguments(&self, routine: RoutineId) -> impl Iterator<Item = usize> {
        let arguments = self.guise(routine).into_iter().flat_map(|guise| &guise.arguments);
        arguments.enumerate().filter(|(_, value)| !value.taint.is_open()).map(|(at, _)| at)
    }

    /// Whether a firing that runs this routine is secret: by a tag, or because a secret decides on it.
    pub(crate) fn is_covert(&self, routine: RoutineId) -> bool {
        self.guise(routine).is_some_and(|guise| guise.covert)
    }
}

/// What a call gives its caller.
#[derive(Clone, Copy, Default, PartialEq)]
struct Outcome {
    result: Value,
    /// If it may stop its caller, what decides that.
    stop: Option<Taint>,
}

/// A body in a guise.
struct Case {
    /// What its callers are to run: the original, or a twin.
    runs_as: Body,
    /// Its code with the verdicts, unless it needs none.
    judged: Option<Vec<Expr>>,
    outcome: Outcome,
    callers: Set<usize>,
    is_pending: bool,
    /// No secret comes near it, so it needs no verdict, and is followed only if a caller needs its outcome.
    is_dormant: bool,
    /// For a trigger, whether its `when` line reads a secret.
    waits_on_secret: bool,
}

struct Judge<'p> {
    code: Bodies<'p>,
    effects: &'p Effects,
    rules: &'p [Rule],
    triggers: Map<Body, &'p Trigger>,
    cases: Map<(Body, Guise), Case>,
    guises: Map<Body, usize>,
    /// Each twin with its original, and how many are of routines.
    twins: Map<Body, Body>,
    twin_routines: usize,
    pending: VecDeque<usize>,
    current: usize,
    work_left: usize,
    /// The bodies in which `since_last` may read a mark that a secret decided on, by the type of the entity.
    secret_marks: Set<(Body, TypeId)>,
    marks_spread_from: Set<(Body, TypeId)>,
}

impl Program {
    /// Gives each record and creation its verdict, and each call its twin.
    pub(crate) fn judge_secrecy(&mut self) -> Result<(), Box<Diagnostic>> {
        let has_secrets = self.schema.types.iter().any(|ty| ty.secret) || self.schema.props.iter().any(|it| it.secret);
        if !has_secrets && self.rules.iter().all(|rule| Stance::of(rule.tags.iter()) == Stance::Plain) {
            return Ok(());
        }
        for ((original, guise), case) in Judge::new(self).settle()? {
            let Some(mut judged) = case.judged else { continue };
            if case.runs_as != original {
                self.effects.add_twin(original);
            }
            match (original, case.runs_as) {
                (Body::Routine(original), Body::Routine(id)) => {
                    let Routine { name, params, locals, names, result, .. } = &self.routines[original.index()];
                    let (name, locals, body) = (name.clone(), locals.clone(), judged.remove(0));
                    let routine =
                        Routine { name, params: *params, locals, names: names.clone(), body, result: *result };
                    put(&mut self.routines, id.index(), routine);
                    let guise = Guise { covert: guise.covert || case.waits_on_secret, ..guise };
                    self.secrecy.0.extend((guise != Guise::default()).then_some((id, guise)));
                }
                (Body::Context(original), Body::Context(id)) => {
                    let Context { params, locals, holes } = &self.contexts[original.index()];
                    let holes = holes.iter().map(|(id, _)| *id).zip(judged).collect();
                    let context = Context { params: *params, locals: locals.clone(), holes };
                    put(&mut self.contexts, id.index(), context);
                }
                _ => unreachable!("a twin is of the same kind"),
            }
        }
        self.judge_blurbs();
        Ok(())
    }

    /// A summary that searches a type whose entities may be created in secret is kept from players in every world, so
    /// that its absence from one tells them nothing.
    fn judge_blurbs(&mut self) {
        for routine in &self.routines {
            routine.body.walk(&mut |e| {
                if let super::ExprKind::Create(ty, .., Stance::Secret) = e.kind {
                    self.blurbs.iter_mut().for_each(|blurb| blurb.secret |= blurb.queried.contains(&ty));
                }
            });
        }
    }
}

/// Twins come in the order of their ids.
fn put<T>(all: &mut Vec<T>, at: usize, item: T) {
    if at < all.len() { all[at] = item } else { all.push(item) }
}

impl<'p> Judge<'p> {
    fn new(program: &'p Program) -> Self {
        let trigger = |rule: &'p Rule| match &rule.kind {
            RuleKind::Trigger(trigger) => Some((Body::Routine(rule.routine), trigger)),
            RuleKind::Event { .. } => None,
        };
        let mut size = 0;
        program.for_roots(&mut |root| root.walk(&mut |_| size += 1));
        let mut judge = Judge {
            code: program.bodies(),
            effects: &program.effects,
            rules: &program.rules,
            triggers: program.rules.iter().filter_map(trigger).collect(),
            cases: Map::default(),
            guises: Map::default(),
            twins: Map::default(),
            twin_routines: 0,
            pending: VecDeque::new(),
            current: 0,
            work_left: (MOST_FOLLOWED.0 + MOST_FOLLOWED.1 * size) * EXPRESSION_WORK,
            secret_marks: Set::default(),
            marks_spread_from: Set::default(),
        };
        // Each body is itself the case of a call with nothing secret about it.
        for rule in &program.rules {
            let body = Body::Routine(rule.routine);
            judge.add(body, Guise::new(vec![], false, Stance::of(rule.tags.iter())), body, true);
        }
        for body in judge.bodies() {
            if !judge.guises.contains_key(&body) {
                judge.add(body, Guise::default(), body, judge.needs_verdicts(body));
            }
        }
        judge
    }

    fn bodies(&self) -> impl Iterator<Item = Body> + use<> {
        let routines = (0..self.code.routines.len() as u32).map(|at| Body::Routine(RoutineId(at)));
        routines.chain((0..self.code.contexts.len() as u32).map(|at| Body::Context(ContextId(at))))
    }

    fn needs_verdicts(&self, body: Body) -> bool {
        matches!(body, Body::Context(_)) || self.effects.of(body).any(Deeds::EFFECT | Deeds::DRAW)
    }

    fn add(&mut self, body: Body, guise: Guise, runs_as: Body, needs_verdicts: bool) -> usize {
        let is_dormant = guise == Guise::default()
            && runs_as == body
            && !self.triggers.contains_key(&body)
            && !self.effects.of(body).any(Deeds::READ_SECRET | Deeds::READ_MARKS);
        let (judged, (outcome, callers)) = ((needs_verdicts && !is_dormant).then(Vec::new), Default::default());
        let case =
            Case { runs_as, judged, outcome, callers, is_pending: !is_dormant, is_dormant, waits_on_secret: false };
        *self.guises.entry(body).or_default() += 1;
        self.pending.extend((!is_dormant).then_some(self.cases.len()));
        self.cases.insert_full((body, guise), case).0
    }

    /// Follows each case, and again whenever one that it calls turns out more secret than was known.
    fn settle(mut self) -> Result<Map<(Body, Guise), Case>, Box<Diagnostic>> {
        while let Some(at) = self.pending.pop_front() {
            (self.current, self.cases[at].is_pending) = (at, false);
            let Some((body, mut guise)) = self.cases.get_index(at).map(|(key, _)| key.clone()) else { continue };
            if let Some(&trigger) = self.triggers.get(&body) {
                self.cases[at].waits_on_secret = self.await_change(body, trigger, &mut guise);
            }
            let mut roots = Vec::from_iter(self.code.roots(body).cloned());
            let flow = Flow::new(&mut self, body, &guise);
            let found = if let Body::Routine(_) = body { flow.routine(&mut roots[0]) } else { flow.holes(&mut roots) };
            if self.work_left == 0 {
                let span = roots.first().map_or(Span::NOWHERE, |root| root.span);
                let error = Diagnostic::error("too-complex", span, "secrets take too many routes to follow them all");
                return Err(error.help("split this into smaller functions, or pass fewer secrets as arguments").into());
            }
            let case = &mut self.cases[at];
            case.judged = case.judged.is_some().then_some(roots);
            let stop = [case.outcome.stop, found.stop].into_iter().flatten().reduce(|a, b| a | b);
            let outcome = Outcome { result: case.outcome.result.or(found.result), stop };
            if std::mem::replace(&mut case.outcome, outcome) != outcome {
                case.callers.clone().into_iter().for_each(|caller| self.reopen(caller));
            }
        }
        Ok(self.cases)
    }

    /// Counts work against the limit, and tells whether it may be done.
    fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0
    }

    fn reopen(&mut self, case: usize) {
        if !std::mem::replace(&mut self.cases[case].is_pending, true) {
            self.pending.push_back(case);
        }
    }

    /// Makes a guise that of a trigger's body, and tells whether a secret decides that it fires.
    fn await_change(&mut self, body: Body, trigger: &Trigger, guise: &mut Guise) -> bool {
        let schema = self.code.schema;
        let old = |&prop| if schema.is_secret(prop) { Value::SECRET } else { Value::default() };
        guise.arguments = [Value::default()].into_iter().chain(trigger.olds.iter().map(old)).collect();
        let clauses = Flow::new(self, body, guise).all(&mut trigger.clauses.clone());
        let decided = clauses | Taint::SECRET.when(schema.hides(Type::Entity(trigger.ty)));
        guise.arguments[0] = Value::default().selected(decided, Type::Entity(trigger.ty));
        guise.covert |= !decided.is_open();
        !decided.is_open()
    }

    fn stance(&self, rule: RuleId) -> Stance {
        Stance::of(self.rules[rule.index()].tags.iter())
    }

    /// What the current case is to run for a call in this guise, and what is known of its outcome so far.
    fn run(&mut self, body: Body, mut guise: Guise) -> (Body, Outcome) {
        let body = self.twins.get(&body).copied().unwrap_or(body);
        if !self.effects.of(body).any(Deeds::EFFECT) {
            (guise.covert, guise.stance) = Default::default();
        }
        let mut key = (body, guise);
        if self.guises[&body] >= MOST_GUISES && !self.cases.contains_key(&key) {
            let params = match body {
                Body::Routine(id) => self.code.routines[id.index()].params,
                Body::Context(id) => self.code.contexts[id.index()].params,
            };
            key.1.arguments = vec![Value::SECRET; params as usize];
        }
        let at = self.cases.get_index_of(&key).unwrap_or_else(|| {
            let needs_twin = self.needs_verdicts(body);
            let runs_as = if needs_twin { self.twin(body) } else { body };
            self.add(body, key.1, runs_as, needs_twin)
        });
        if std::mem::take(&mut self.cases[at].is_dormant) {
            self.reopen(at);
        }
        let case = &mut self.cases[at];
        case.callers.insert(self.current);
        (case.runs_as, case.outcome)
    }

    fn twin(&mut self, body: Body) -> Body {
        let twin = match body {
            Body::Routine(_) => Body::Routine(RoutineId((self.code.routines.len() + self.twin_routines) as u32)),
            Body::Context(_) => {
                Body::Context(ContextId((self.code.contexts.len() + self.twins.len() - self.twin_routines) as u32))
            }
        };
        self.twin_routines += usize::from(matches!(body, Body::Routine(_)));
        self.twins.insert(twin, body);
        twin
    }

    fn has_secret_marks(&self, body: Body, ty: TypeId) -> bool {
        self.secret_marks.contains(&(body, ty))
    }

    /// Marks belong to a rule, so one that a secret decides on reaches all that runs for any rule that runs this body.
    fn mark_secretly(&mut self, body: Body, ty: TypeId) {
        if !self.marks_spread_from.insert((body, ty)) || !self.spend(self.cases.len()) {
            return;
        }
        let mut callers = Map::<Body, Vec<Body>>::default();
        for caller in self.bodies() {
            self.effects.run_by(caller).for_each(|callee| callers.entry(callee).or_default().push(caller));
        }
        let above = closure(Set::from_iter([body]), |body| callers.get(&body).cloned().unwrap_or_default());
        let reached = closure(above, |body| self.effects.run_by(body).collect());
        self.secret_marks.extend(reached.iter().map(|&body| (body, ty)));
        let cases = self.cases.keys().enumerate().filter(|(_, (body, _))| reached.contains(body));
        Vec::from_iter(cases.map(|(at, _)| at)).into_iter().for_each(|case| self.reopen(case));
    }
}

fn closure(mut all: Set<Body>, next: impl Fn(Body) -> Vec<Body>) -> Set<Body> {
    for at in 0.. {
        let Some(&body) = all.get_index(at) else { break };
        all.extend(next(body));
    }
    all
}
