//! From the typed program to register bytecode.
//!
//! Rules are compiled first. A function is compiled when it is first called, once for each stream that it draws from.

mod branch;
pub(crate) mod code;
mod draw;
mod emit;
mod fates;
mod flow;
mod loaded;
pub(crate) mod op;
mod pick;
mod probes;
mod query;
mod text;
mod travel;
mod triggers;
mod value;
pub(crate) mod watched;
mod write;

use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Map;
use crate::plan::Planner;
use crate::plan::facts::read_counts;
use crate::plan::inline::Inliner;
use crate::program::{
    Context, ContextId, Expr, ExprKind, HOST_RULE, Local, PAST_RULE, Program, PropId, RoutineId, Rule, RuleId,
    RuleKind, Type, TypeId,
};
use crate::words::{PoolId, Rng};
use crate::world::Blueprint;
use crate::world::table::Layout;
use code::{Capture, Code, Head, Unit, UnitId};
use emit::{Body, Exit};
use op::{Op, Pc, REGISTERS, Stream, Watch};
use std::borrow::Cow;
use watched::{Note, Watched};

pub(crate) use loaded::{Common, Loaded};
pub(crate) use value::span;

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// Answer every query by testing each entity with the evaluator, and write out no function.
    pub plain: bool,
    /// Find out how far the candidates of a failing pick get.
    pub examine_picks: bool,
    /// Whether a saved world will go on under it.
    pub resumes: bool,
}

/// Code that is compiled once it is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Job {
    Rule(RuleId),
    /// A schedule block, or a twin of an event.
    Firing(RoutineId),
    Function(RoutineId, Stream),
    /// A function that watched code calls.
    Watched(RoutineId, Stream),
    Context(ContextId),
}

struct Compiler<'a> {
    program: &'a Program,
    /// A probe's own, which follow the program's.
    contexts: &'a [Context],
    options: Options,
    planner: Planner<'a>,
    inliner: Inliner<'a>,
    code: Code,
    /// By property.
    watches: Vec<Watch>,
    /// The types in whose changesets the routine being compiled may leave a watched write. `None` if any may be.
    noted_types: Option<Vec<TypeId>>,
    /// Where each label stands.
    labels: Vec<Pc>,
    /// Each with the label of its entry.
    jobs: Map<Job, Pc>,
    /// How many of those are compiled.
    done: usize,
    blocks: Map<RoutineId, UnitId>,
    counters: Map<(PoolId, Stream), u32>,
    /// Where a table's entries start in [`Code::values`], as text or not.
    values: Map<(PoolId, bool), u32>,
    body: Body,
    is_for_watcher: bool,
    watched: Watched,
    /// The first place that needs more registers than a frame has.
    too_wide: Option<Span>,
}

/// What compiling a story finds out about all of it, which its probes then need.
pub(crate) struct Survey {
    options: Options,
    read_counts: Vec<u32>,
    inline_sizes: Vec<Option<usize>>,
}

impl Survey {
    /// Whether the story reads a type's `name` as text, and so stores even a default one.
    pub(crate) fn stores(&self, name: PropId) -> bool {
        self.read_counts[name.index()] > 0
    }
}

pub(crate) fn compile(program: &Program, options: Options) -> Result<(Code, Blueprint, Survey), Box<Diagnostic>> {
    let survey = Survey { options, read_counts: read_counts(program), inline_sizes: Inliner::sizes(program) };
    let layout = Layout::new(&program.schema, program.change_triggers().map(|trigger| trigger.ty));
    let (mut texts, mut indexes) = Default::default();
    let planner = Planner::new(program, (&layout, &survey.read_counts), (&mut texts, &mut indexes), false);
    let mut compiler = Compiler::new(program, &survey, planner);
    compiler.rules();
    if options.resumes {
        compiler.every_block();
    }
    program.schema.named().for_each(|(_, name)| _ = compiler.planner.texts.intern(name));
    compiler.fates();
    let (mut code, reversed) = compiler.complete()?;
    code.tempts_fate = fates::tempters(program, &code);
    Ok((code, Blueprint::new(layout, indexes, reversed, texts), survey))
}

impl<'a> Compiler<'a> {
    fn new(program: &'a Program, survey: &'a Survey, planner: Planner<'a>) -> Self {
        Compiler {
            program,
            contexts: &[],
            options: survey.options,
            planner,
            inliner: Inliner::new(program, &survey.inline_sizes),
            code: Code { contexts: vec![vec![]], ..Code::default() },
            watches: vec![],
            noted_types: None,
            labels: vec![],
            jobs: Map::default(),
            done: 0,
            blocks: Map::default(),
            counters: Map::default(),
            values: Map::default(),
            body: Body::default(),
            is_for_watcher: false,
            watched: Watched::default(),
            too_wide: None,
        }
    }

    /// Gives each rule its unit, its head and its luck.
    fn rules(&mut self) {
        let program = self.program;
        self.watch();
        for (id, rule) in (0..).map(RuleId).zip(&program.rules) {
            let (entry, secret) = (self.entry(Job::Rule(id)), program.secrecy.is_covert(rule.routine));
            self.code.units.push(Unit { routine: rule.routine, entry, secret, captures: vec![] });
            let (Rule { name, doc, tags, span, .. }, is_trigger) = (rule, matches!(rule.kind, RuleKind::Trigger(_)));
            let (name, doc, tags) = (name.clone(), doc.clone(), tags.clone());
            let types = program.routines[rule.routine.index()].locals.iter().copied();
            let (parameters, span) = (rule.parameters.iter().cloned().zip(types).collect(), *span);
            self.code.heads.push(Head { name, doc, tags, is_trigger, parameters, span, epoch: None, block: None });
            let kind = if is_trigger { "trigger" } else { "event" };
            self.code.labels.push(Rng::from_key(Rng::label(kind)).fork(Rng::label(&rule.luck)).key());
        }
        self.code.heads.extend([HOST_RULE, PAST_RULE].map(|name| Head { name: name.into(), ..Head::default() }));
        self.code.watches.clone_from(&self.watches);
    }

    /// Gives the code, and the sets that it reads from member to owner.
    fn complete(mut self) -> Result<(Code, Vec<PropId>), Box<Diagnostic>> {
        self.do_jobs();
        if let Some(span) = self.too_wide {
            let message = format!("this needs more than the limit of {REGISTERS} variables and values at once");
            return Err(Diagnostic::error("too-complex", span, message).help("split it into several functions").into());
        }
        self.link();
        Ok((Code { plans: self.planner.plans, ..self.code }, self.planner.reversed))
    }

    /// Compiles the jobs, and all that they ask for.
    fn do_jobs(&mut self) {
        while let Some((&job, &entry)) = self.jobs.get_index(self.done) {
            self.bind(entry);
            self.watched.is_on = self.is_for_watcher && !matches!(job, Job::Function(..) | Job::Context(_));
            match job {
                Job::Rule(rule) => self.rule(rule),
                Job::Firing(routine) => self.routine(routine, Exit::Firing, Stream::Fate),
                Job::Function(routine, stream) | Job::Watched(routine, stream) => {
                    self.routine(routine, Exit::Function, stream)
                }
                Job::Context(context) => self.context(context),
            }
            self.done += 1;
        }
    }

    /// The label of a job's entry.
    fn entry(&mut self, job: Job) -> Pc {
        self.jobs.get(&job).copied().unwrap_or_else(|| {
            let label = self.label();
            self.jobs.insert(job, label);
            label
        })
    }

    /// Also those that can no longer be scheduled, as under a param that is now `false`, since they may be pending.
    fn every_block(&mut self) {
        self.do_jobs();
        let program = self.program;
        for statement in program.rules.iter().flat_map(|rule| program.statements(rule.routine, true)) {
            if let ExprKind::Schedule { block, .. } = statement.kind {
                self.block_unit(block);
            }
        }
    }

    fn block_unit(&mut self, routine: RoutineId) -> UnitId {
        if let Some(&unit) = self.blocks.get(&routine) {
            return unit;
        }
        let block = &self.program.routines[routine.index()];
        let capture = |ty: &Type| match ty {
            Type::Text => Capture::Text,
            Type::OldSet(prop) if self.watches[prop.index()] == Watch::Members => Capture::Members,
            _ => Capture::Word,
        };
        let captures = block.locals[1..block.params as usize].iter().map(capture).collect();
        let (unit, entry) = (self.code.units.len() as UnitId, self.entry(Job::Firing(routine)));
        self.code.units.push(Unit { routine, entry, secret: self.program.secrecy.is_covert(routine), captures });
        self.blocks.insert(routine, unit);
        unit
    }

    /// Watched code is planned as a host's is, but holds its values as the story's own code does.
    fn is_for_probe(&self) -> bool {
        self.planner.for_host && !self.is_for_watcher
    }

    /// An expression with its small functions written out. `sure` is a local that is not `null`.
    fn inlined(&mut self, e: &'a Expr, locals: &mut Vec<Type>, sure: Option<Local>) -> Cow<'a, Expr> {
        let mut e = Cow::Borrowed(e);
        if !self.options.plain && !self.watched.is_on && self.inliner.applies(&e) {
            // The routine's scope comes next.
            let (scope, calls) = (self.code.scopes.len() as u32, self.inliner.rewrite(e.to_mut(), locals, sure));
            self.code.inlined.extend(calls.into_iter().map(|call| (scope, call)));
        }
        if self.is_for_probe() {
            probes::spell_default_names(&self.program.schema, e.to_mut(), locals);
        }
        e
    }

    fn rule(&mut self, id: RuleId) {
        let rule = &self.program.rules[id.index()];
        match &rule.kind {
            RuleKind::Event { .. } => self.routine(rule.routine, Exit::Firing, Stream::Fate),
            RuleKind::Trigger(trigger) => self.trigger(id, trigger),
        }
    }

    fn routine(&mut self, id: RoutineId, exit: Exit, stream: Stream) {
        let routine = &self.program.routines[id.index()];
        let mut locals = routine.locals.clone();
        let body = self.inlined(&routine.body, &mut locals, None);
        self.begin(Some(id), &locals, routine.params, exit, stream);
        self.note(body.span, Note::Enter { in_prose: stream == Stream::Prose }, [0; 2]);
        self.finish(&body, routine.result);
    }

    /// Compiles a routine's body, and both ways out of it.
    fn finish(&mut self, body: &Expr, result: Type) {
        self.noted_types = self.noted_types(body);
        self.give(Some(body).filter(|_| result != Type::Void), Some(body).filter(|_| result == Type::Void), body.span);
        self.bind(self.body.stop);
        if self.body.exit == Exit::Firing {
            self.note(body.span, Note::End { stopped: true }, [0; 2]);
        }
        let stopped = if self.body.exit == Exit::Firing { Op::End { stopped: true } } else { Op::Unwind };
        self.emit(body.span, stopped);
    }
}
