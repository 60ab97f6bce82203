//! The one analysis of what code reads and does. Purity, memos, inlining, triggers and secrecy all ask it.
//!
//! [`Expr::own`] says what each kind of expression does by itself, with no wildcard, so a new kind cannot be forgotten.
//! [`Effects`] sums that up for each routine, and judges any expression from those summaries.

use super::{Binary, Context, ContextId, Expr, ExprKind, Local, Part, PropId, Routine, RoutineId, Schema, SetRef};
use super::{Type, TypeId};
use crate::maps::{Map, Set, dedup};
use std::ops::{BitOr, BitOrAssign};

/// Things that code does besides giving a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Deeds(u16);

impl Deeds {
    pub(crate) const NONE: Deeds = Deeds(0);
    /// Writes a property or a set.
    pub(crate) const WRITE: Deeds = Deeds(1);
    pub(crate) const CREATE: Deeds = Deeds(1 << 1);
    pub(crate) const RECORD: Deeds = Deeds(1 << 2);
    /// Runs an event, or schedules a block.
    pub(crate) const FIRE: Deeds = Deeds(1 << 3);
    pub(crate) const MARK: Deeds = Deeds(1 << 4);
    /// Takes a value of a table from the rules that draw it later.
    pub(crate) const USE_UP: Deeds = Deeds(1 << 5);
    /// A random choice, `pick` included.
    pub(crate) const DRAW: Deeds = Deeds(1 << 6);
    /// A stop that no loop catches.
    pub(crate) const STOP: Deeds = Deeds(1 << 7);
    pub(crate) const FAULT: Deeds = Deeds(1 << 8);
    /// Makes text, or writes some to the host's log.
    pub(crate) const TEXT: Deeds = Deeds(1 << 9);
    pub(crate) const READ_MARKS: Deeds = Deeds(1 << 10);
    /// Reads what tables have left.
    pub(crate) const READ_TABLES: Deeds = Deeds(1 << 11);
    pub(crate) const READ_SECRET: Deeds = Deeds(1 << 12);
    /// Sets a variable. It is the one deed that a caller never sees.
    pub(crate) const ASSIGN: Deeds = Deeds(1 << 13);
    /// Calls a `@host` function.
    pub(crate) const ASK: Deeds = Deeds(1 << 14);

    /// All that can change what a path of properties gives.
    pub(crate) const CHANGE: Deeds = Deeds(Self::WRITE.0 | Self::CREATE.0 | Self::FIRE.0 | Self::ASSIGN.0);
    /// All that lasts.
    pub(crate) const EFFECT: Deeds =
        Deeds(Self::WRITE.0 | Self::CREATE.0 | Self::RECORD.0 | Self::FIRE.0 | Self::MARK.0 | Self::USE_UP.0);
    /// Those of a callee that become its caller's.
    const PASSED: Deeds = Deeds(!Self::ASSIGN.0);

    pub(crate) fn any(self, of: Deeds) -> bool {
        self.0 & of.0 != 0
    }

    fn among(self, of: Deeds) -> Deeds {
        Deeds(self.0 & of.0)
    }

    fn when(self, holds: bool) -> Deeds {
        if holds { self } else { Deeds::NONE }
    }
}

impl BitOr for Deeds {
    type Output = Deeds;

    fn bitor(self, other: Deeds) -> Deeds {
        Deeds(self.0 | other.0)
    }
}

impl BitOrAssign for Deeds {
    fn bitor_assign(&mut self, other: Deeds) {
        self.0 |= other.0;
    }
}

/// Code that runs as part of other code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    Routine(RoutineId),
    Context(ContextId),
}

/// The code of a program, or of one that is still being checked.
#[derive(Clone, Copy)]
pub(crate) struct Bodies<'a> {
    pub schema: &'a Schema,
    pub routines: &'a [Routine],
    pub contexts: &'a [Context],
}

impl<'a> Bodies<'a> {
    pub(crate) fn roots(self, body: Body) -> impl Iterator<Item = &'a Expr> {
        let (whole, holes) = match body {
            Body::Routine(id) => (Some(&self.routines[id.index()].body), &[][..]),
            Body::Context(id) => (None, &self.contexts[id.index()].holes[..]),
        };
        whole.into_iter().chain(holes.iter().map(|(_, hole)| hole))
    }
}

/// Something of the world that an expression reads.
#[derive(Clone, Copy)]
pub(crate) enum Read<'a> {
    /// A property of the entity that this expression gives.
    Prop(&'a Expr, PropId),
    /// Which entities of a type there are.
    Rows(TypeId),
}

impl Read<'_> {
    pub(crate) fn is_secret(self, schema: &Schema) -> bool {
        match self {
            Read::Prop(_, prop) => schema.is_secret(prop),
            Read::Rows(ty) => schema.types[ty.index()].secret,
        }
    }
}

enum Reading<'a> {
    Nothing,
    One(Read<'a>),
    Parents([&'a Expr; 2]),
    Positions([&'a Expr; 2]),
    /// The key of each entity of the type that this gives.
    Key(&'a Expr),
    Printed(&'a [Part]),
}

/// What an expression does itself, apart from those inside it.
pub(crate) struct Own<'a> {
    pub deeds: Deeds,
    reading: Reading<'a>,
    /// What it runs, and which of those deeds become its own. An event that it calls is a firing apart.
    runs: Option<(Body, Deeds)>,
}

impl<'a> Own<'a> {
    #[inline]
    pub(crate) fn for_reads(&self, schema: &Schema, visit: &mut impl FnMut(Read<'a>)) {
        match self.reading {
            Reading::Nothing => {}
            Reading::One(read) => visit(read),
            Reading::Parents(pair) => {
                for entity in pair {
                    let parents = &schema.types[entity.entity_type().index()].parents;
                    parents.iter().for_each(|&parent| visit(Read::Prop(entity, parent)));
                }
            }
            Reading::Positions(pair) => {
                for entity in pair {
                    schema
                        .axes(entity.entity_type())
                        .into_iter()
                        .flatten()
                        .for_each(|it| visit(Read::Prop(entity, it)));
                }
            }
            Reading::Key(found) => {
                visit(Read::Rows(found.entity_type()));
                schema.types[found.entity_type().index()].key.iter().for_each(|&prop| visit(Read::Prop(found, prop)));
            }
            Reading::Printed(parts) => printed(schema, parts, visit),
        }
    }

    pub(crate) fn reads_secret(&self, schema: &Schema) -> bool {
        let mut secret = false;
        self.for_reads(schema, &mut |read| secret |= read.is_secret(schema));
        secret
    }
}

fn printed<'a>(schema: &Schema, parts: &'a [Part], visit: &mut dyn FnMut(Read<'a>)) {
    for part in parts {
        match part {
            Part::Value(value) => {
                if let Type::Entity(ty) = value.ty {
                    visit(Read::Prop(value, schema.types[ty.index()].name_prop));
                }
            }
            Part::Set(SetRef::Prop(holder, prop)) => visit(Read::Prop(holder, *prop)),
            Part::Link(_, parts) | Part::Modified(parts, _) => printed(schema, parts, visit),
            Part::Literal(_) | Part::Set(SetRef::Old(_)) | Part::Mention(_) | Part::Secret => {}
        }
    }
}

impl Expr {
    pub(crate) fn own(&self) -> Own<'_> {
        use ExprKind::*;
        let safe = Own { deeds: Deeds::NONE, reading: Reading::Nothing, runs: None };
        // Whatever takes steps or memory may pass a limit.
        let does = |deeds| Own { deeds: deeds | Deeds::FAULT, reading: Reading::Nothing, runs: None };
        let reading = |own, read| Own { reading: Reading::One(read), ..own };
        match &self.kind {
            Const(_)
            | Literal(_)
            | Local(_)
            | Let(..)
            | Not(_)
            | And(_)
            | Or(_)
            | OrElse(..)
            | Compare(..)
            | Block(_)
            | If(..)
            | Contains(SetRef::Old(_), _)
            | Size(SetRef::Old(_)) => safe,
            Binary(self::Binary::Min | self::Binary::Max, ..) => safe,
            Binary(..) | Unary(..) | Repeat(..) | Return(_) | Fail(_) => does(Deeds::NONE),
            Convert(from) => Own { deeds: Deeds::FAULT.when(from.ty.is_float() && self.ty == Type::Number), ..safe },
            Get(entity, prop) | Contains(SetRef::Prop(entity, prop), _) | Size(SetRef::Prop(entity, prop)) => {
                reading(safe, Read::Prop(entity, *prop))
            }
            Each(query, _) | Count(query) | Fold(_, query, _) => reading(does(Deeds::NONE), Read::Rows(query.ty)),
            Pick(query, _) => reading(does(Deeds::DRAW), Read::Rows(query.ty)),
            Related(a, b, _) => Own { reading: Reading::Parents([a, b]), ..does(Deeds::NONE) },
            Distance(a, b) => Own { reading: Reading::Positions([a, b]), ..safe },
            Travel(journey) => reading(does(Deeds::NONE), Read::Prop(&journey.ends[0], journey.set)),
            MakeLand => does(Deeds::CREATE | Deeds::WRITE),
            Keyed(..) => Own { reading: Reading::Key(self), ..safe },
            Named(ty, _) => reading(does(Deeds::NONE), Read::Rows(*ty)),
            Taken(_) => does(Deeds::NONE),
            Import => does(Deeds::CREATE | Deeds::WRITE),
            SinceLast(_) => Own { deeds: Deeds::READ_MARKS, ..safe },
            // What its holes draw is taken back, and they ask no host.
            Exhausted(draw) => Own {
                runs: draw
                    .context
                    .as_ref()
                    .map(|(id, _)| (Body::Context(*id), Deeds(Deeds::PASSED.0 & !Deeds::DRAW.0 & !Deeds::ASK.0))),
                ..does(Deeds::READ_TABLES)
            },
            Loan(_) => does(Deeds::TEXT),
            Wording(..) => does(Deeds::TEXT.when(self.ty == Type::Text)),
            Text(parts) => Own { reading: Reading::Printed(parts), ..does(Deeds::TEXT) },
            Debug(_) => does(Deeds::TEXT),
            // The host may answer anything, as chance may.
            Ask(..) | Answer => does(Deeds::ASK | Deeds::DRAW),
            Weighted(..) | Random(..) | Chance(_) => does(Deeds::DRAW),
            Draw(draw) => Own {
                runs: draw.context.as_ref().map(|(id, _)| (Body::Context(*id), Deeds::PASSED)),
                ..does(Deeds::DRAW | Deeds::TEXT | Deeds::USE_UP.when(draw.uses_up))
            },
            Assign(..) => does(Deeds::ASSIGN),
            Stop => does(Deeds::STOP),
            Call { routine, .. } => Own { runs: Some((Body::Routine(*routine), Deeds::PASSED)), ..does(Deeds::NONE) },
            Fire(..) => does(Deeds::FIRE),
            Schedule { block, .. } => Own { runs: Some((Body::Routine(*block), Deeds::NONE)), ..does(Deeds::FIRE) },
            Set(..) | Add(..) | Remove(..) => does(Deeds::WRITE),
            Create(..) => does(Deeds::CREATE),
            Record { parts, .. } => Own { reading: Reading::Printed(parts), ..does(Deeds::RECORD) },
            Mark(_) => does(Deeds::MARK),
        }
    }

    /// Whether it may do any of these, if what it calls may do anything.
    pub(crate) fn may(&self, deeds: Deeds) -> bool {
        self.any(&|e| {
            let own = e.own();
            own.deeds.any(deeds) || own.runs.is_some_and(|(_, passed)| passed.any(deeds))
        })
    }

    /// Whether the code after it cannot be reached.
    pub(crate) fn leaves(&self) -> bool {
        match &self.kind {
            ExprKind::Block(all) => all.iter().any(Expr::leaves),
            ExprKind::If(arms, Some(rest)) | ExprKind::Weighted(_, arms, Some(rest)) => {
                rest.leaves() && arms.iter().all(|(_, arm)| arm.leaves())
            }
            kind => matches!(kind, ExprKind::Stop | ExprKind::Return(_) | ExprKind::Fail(_)),
        }
    }

    /// Visits this expression and all inside it, each with those of its deeds that count for the whole.
    fn walk_deeds<'a>(&'a self, counted: Deeds, visit: &mut impl FnMut(&'a Expr, Deeds)) {
        visit(self, counted);
        if self.is_leaf() {
            return;
        }
        let no_stop = Deeds(counted.0 & !Deeds::STOP.0);
        let caught = match &self.kind {
            ExprKind::Repeat(_, turn) | ExprKind::Each(_, turn) => Some(&**turn),
            // The stop of a `pick` never comes if its `else` leaves.
            ExprKind::Block(all) => match &all[..] {
                [otherwise, stop @ Expr { kind: ExprKind::Stop, .. }] if otherwise.leaves() => Some(stop),
                _ => None,
            },
            _ => None,
        };
        self.for_children(&mut |child| {
            child.walk_deeds(if caught.is_some_and(|it| std::ptr::eq(it, child)) { no_stop } else { counted }, visit);
        });
    }
}

#[derive(Clone, Default)]
struct Summary {
    /// With those of all that it calls, unlike the rest.
    deeds: Deeds,
    props: Vec<PropId>,
    types: Vec<TypeId>,
    runs: Vec<(Body, Deeds)>,
}

static NOTHING: Summary = Summary { deeds: Deeds::NONE, props: vec![], types: vec![], runs: vec![] };

impl Summary {
    fn of<'a>(schema: &Schema, roots: impl IntoIterator<Item = &'a Expr>) -> Summary {
        let mut summary = Summary::default();
        for root in roots {
            root.walk_deeds(Deeds(u16::MAX), &mut |e, counted| {
                summary.deeds |= Deeds::READ_SECRET.when(schema.hides(e.ty));
                if e.is_leaf() {
                    return;
                }
                let own = e.own();
                summary.deeds |= own.deeds.among(counted);
                summary.runs.extend(own.runs.map(|(body, passed)| (body, passed.among(counted))));
                own.for_reads(schema, &mut |read| {
                    summary.deeds |= Deeds::READ_SECRET.when(read.is_secret(schema));
                    match read {
                        Read::Prop(_, prop) => summary.props.push(prop),
                        Read::Rows(ty) => summary.types.push(ty),
                    }
                });
            });
        }
        dedup(&mut summary.props);
        dedup(&mut summary.types);
        summary
    }
}

/// All that the value of a pure expression depends on.
#[derive(Default)]
pub(crate) struct Reads {
    pub props: Vec<PropId>,
    /// The types that it queries.
    pub types: Vec<TypeId>,
    /// The variables from outside it.
    pub locals: Vec<Local>,
}

/// How many functions [`Effects::reads`] follows before it gives up.
const MOST_FUNCTIONS: usize = 16;

/// A summary of each routine and each context.
#[derive(Clone, Default)]
pub(crate) struct Effects {
    routines: Vec<Summary>,
    contexts: Vec<Summary>,
}

impl Effects {
    /// Sums up the routines and contexts that are new since the last time. No older one may call them.
    pub(crate) fn extend(&mut self, code: Bodies) {
        let routines = (self.routines.len()..code.routines.len()).map(|at| Body::Routine(RoutineId(at as u32)));
        let contexts = (self.contexts.len()..code.contexts.len()).map(|at| Body::Context(ContextId(at as u32)));
        let mut callers = Map::<Body, Vec<(Body, Deeds)>>::default();
        for body in routines.chain(contexts) {
            let summary = Summary::of(code.schema, code.roots(body));
            summary.runs.iter().for_each(|&(callee, passed)| callers.entry(callee).or_default().push((body, passed)));
            if matches!(body, Body::Routine(_)) { &mut self.routines } else { &mut self.contexts }.push(summary);
        }
        let mut pending = Vec::from_iter(callers.keys().copied());
        while let Some(callee) = pending.pop() {
            for &(caller, passed) in callers.get(&callee).into_iter().flatten() {
                let deeds = self.of(caller) | self.of(callee).among(passed);
                let summary = match caller {
                    Body::Routine(id) => &mut self.routines[id.index()],
                    Body::Context(id) => &mut self.contexts[id.index()],
                };
                pending.extend((std::mem::replace(&mut summary.deeds, deeds) != deeds).then_some(caller));
            }
        }
    }

    /// Adds a twin, which does all that its original does. Twins come in the order of their ids.
    pub(super) fn add_twin(&mut self, original: Body) {
        let summary = self.summary(original).clone();
        if matches!(original, Body::Routine(_)) { &mut self.routines } else { &mut self.contexts }.push(summary);
    }

    fn summary(&self, body: Body) -> &Summary {
        match body {
            Body::Routine(id) => &self.routines[id.index()],
            // A request has contexts of its own. They are prose, so they add no effect to that of their draw.
            Body::Context(id) => self.contexts.get(id.index()).unwrap_or(&NOTHING),
        }
    }

    /// What a body may do, through any depth of calls.
    pub(crate) fn of(&self, body: Body) -> Deeds {
        self.summary(body).deeds
    }

    /// The functions and tables that a body calls on itself, and the blocks that it schedules.
    pub(crate) fn run_by(&self, body: Body) -> impl Iterator<Item = Body> {
        self.summary(body).runs.iter().map(|&(callee, _)| callee)
    }

    /// What an expression may do, through any depth of calls. It need not be part of the program.
    pub(crate) fn deeds(&self, schema: &Schema, e: &Expr) -> Deeds {
        self.with_callees(&Summary::of(schema, [e]))
    }

    fn with_callees(&self, summary: &Summary) -> Deeds {
        summary.runs.iter().fold(summary.deeds, |deeds, &(callee, passed)| deeds | self.of(callee).among(passed))
    }

    /// What an expression reads, unless that includes marks, tables or text, which keep no count of their changes.
    pub(crate) fn reads(&self, schema: &Schema, e: &Expr) -> Option<Reads> {
        let whole = Summary::of(schema, [e]);
        if self.with_callees(&whole).any(Deeds::READ_MARKS | Deeds::READ_TABLES | Deeds::TEXT) {
            return None;
        }
        let mut called = Set::from_iter(whole.runs.iter().map(|&(callee, _)| callee));
        let (mut reads, mut followed) = (Reads { props: whole.props, types: whole.types, locals: free_locals(e)? }, 0);
        while let Some(&callee) = called.get_index(followed) {
            if called.len() > MOST_FUNCTIONS {
                return None;
            }
            reads.props.extend(&self.summary(callee).props);
            reads.types.extend(&self.summary(callee).types);
            called.extend(self.run_by(callee));
            followed += 1;
        }
        dedup(&mut reads.props);
        dedup(&mut reads.types);
        Some(reads)
    }

    /// The types that an expression searches, through any depth of calls.
    pub(crate) fn queried(&self, schema: &Schema, e: &Expr) -> Vec<TypeId> {
        let Summary { mut types, runs, .. } = Summary::of(schema, [e]);
        let (mut called, mut followed) = (Set::from_iter(runs.iter().map(|&(callee, _)| callee)), 0);
        while let Some(&callee) = called.get_index(followed) {
            types.extend(&self.summary(callee).types);
            called.extend(self.run_by(callee));
            followed += 1;
        }
        dedup(&mut types);
        types
    }

    /// A shortest way from an expression to one of these deeds: each call on it, and then what does the deed.
    pub(crate) fn trace<'a>(&self, code: Bodies<'a>, from: &'a Expr, deeds: Deeds) -> Vec<&'a Expr> {
        // Each body that leads to the deed, with the call and the place of its caller here. The first stands for `from`.
        let mut reached = Map::<Option<Body>, Option<(usize, &Expr)>>::from_iter([(None, None)]);
        for at in 0.. {
            let Some((&body, &way)) = reached.get_index(at) else { break };
            let mut doer = None;
            for root in body.map_or(vec![from], |body| code.roots(body).collect()) {
                root.walk_deeds(deeds, &mut |e, counted| {
                    let own = e.own();
                    doer = doer.or(own.deeds.any(counted).then_some(e));
                    if let Some((callee, passed)) = own.runs
                        && self.of(callee).among(passed).any(counted)
                    {
                        reached.entry(Some(callee)).or_insert(Some((at, e)));
                    }
                });
            }
            if let Some(doer) = doer {
                let calls = std::iter::successors(way, |&(caller, _)| reached[caller]).map(|(_, call)| call);
                let mut chain = Vec::from_iter([doer].into_iter().chain(calls));
                chain.reverse();
                return chain;
            }
        }
        vec![]
    }
}

/// The variables that an expression reads and does not declare, unless one holds a handle and not a value.
fn free_locals(e: &Expr) -> Option<Vec<Local>> {
    let (mut bound, mut free, mut known) = (vec![], vec![], true);
    e.walk(&mut |e| match &e.kind {
        ExprKind::Local(local) if !bound.contains(local) => {
            known &= !matches!(e.ty, Type::Text | Type::OldSet(_));
            free.push(*local);
        }
        ExprKind::Travel(journey) => bound.extend(journey.toll.iter().flat_map(|toll| toll.step)),
        ExprKind::Let(local, _) => bound.push(*local),
        ExprKind::Each(query, _) | ExprKind::Count(query) | ExprKind::Fold(_, query, _) => bound.push(query.var),
        _ => {}
    });
    dedup(&mut free);
    known.then_some(free)
}
