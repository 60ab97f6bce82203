//! `tale NAME { … }`: the order of its lines, its title, and what it may read.

use std::sync::Arc;

use super::requests::probe;
use super::scope::{Frame, Role};
use super::types::Ty;
use super::{Checker, Map};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Set;
use crate::program::{
    Awaited, Bodies, Caption, Deeds, Expr, ExprKind, Gives, Local, Probe, Tale, TaleStep, watched_by,
};
use crate::syntax::ast::{self, Definition, DefinitionKind, Name, TaleLine, TaleLineKind};

/// The most steps in a tale. A waiting one holds a place in the history for each that it has taken.
const MOST_STEPS: usize = 64;

/// The variables that a tale's steps have bound so far, each with its first mention and whether it has had a second.
pub(super) type Cast<'a> = Map<&'a str, (&'a Name, Ty, bool)>;

pub(super) fn bad_tale(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error("bad-tale", span, message.into()).help(help.into())
}

/// What is wrong with the order of a tale's lines.
fn disorder(definition: &Definition, lines: &[TaleLine]) -> Option<Diagnostic> {
    let is_step = |line: &TaleLine, unless| matches!(&line.kind, TaleLineKind::Step(it) if it.unless == unless);
    let (name, steps) = (&definition.name, lines.iter().filter(|line| is_step(line, false)).count());
    let rank = |line: &TaleLine| match line.kind {
        TaleLineKind::Step(_) => 0,
        TaleLineKind::Open(_) => 1,
        TaleLineKind::Title(_) => 2,
    };
    let all_steps = || lines.iter().filter(|line| rank(line) == 0);
    Some(if steps == 0 {
        bad_tale(name.span, format!("the tale `{}` has no step", name.text), "begin it as in `when slay($a, $b)`")
    } else if steps > MOST_STEPS {
        bad_tale(name.span, format!("a tale can have up to {MOST_STEPS} steps"), "split it into several tales")
    } else if let Some([_, line]) = lines.windows(2).find(|it| rank(&it[0]) > 0 && rank(&it[1]) <= rank(&it[0])) {
        bad_tale(
            line.span,
            "this line is out of place",
            "the steps come first, then any one `open`, and last one title",
        )
    } else if let Some(line) = all_steps().next().filter(|line| is_step(line, true)) {
        let help =
            "it ends the tales that wait between two steps. To keep one from opening, give the first step a predicate";
        bad_tale(line.span, "`unless` cannot come before the first step", help)
    } else if let Some(line) = all_steps().next_back().filter(|line| is_step(line, true)) {
        let help = "it ends the tales that wait between two steps, so put it above the step that it forestalls";
        bad_tale(line.span, "`unless` cannot come after the last step", help)
    } else if lines.last().is_some_and(|line| rank(line) != 2) {
        let help = "end it with a line in quotes, as in `'{$avenger} avenges {$victim}'`";
        bad_tale(name.span, format!("the tale `{}` has no title", name.text), help)
    } else {
        return None;
    })
}

impl<'a> Checker<'a> {
    pub(super) fn check_tales(&mut self, story: &'a ast::Story) {
        for definition in &story.definitions {
            if let DefinitionKind::Tale(lines) = &definition.kind {
                self.diagnostics.extend(disorder(definition, lines).filter(|_| !definition.incomplete));
                let tale = self.tale(definition, lines);
                self.tales.extend(tale);
            }
        }
    }

    fn tale(&mut self, definition: &'a Definition, lines: &'a [TaleLine]) -> Option<Tale> {
        let (mut cast, mut steps, mut unless) = (Cast::default(), Vec::<TaleStep>::new(), vec![]);
        let (mut title, mut heading, mut opening) = (None, None, None);
        // A line that could not be read may have bound any variable.
        let reported = self.diagnostics.len();
        for line in lines {
            let known = cast.len();
            match &line.kind {
                TaleLineKind::Step(step) => {
                    let (pattern, within) = (self.pattern(step, &mut cast), self.within(step, opening.is_none()));
                    if step.unless {
                        self.warn_of_strays(&cast, known..cast.len(), true);
                        cast.truncate(known);
                        unless.extend(pattern);
                    } else {
                        let patterns = pattern.into_iter().chain(unless.drain(..)).collect();
                        steps.push(TaleStep { patterns, within, known });
                        opening.get_or_insert(cast.len());
                    }
                }
                TaleLineKind::Open(text) => {
                    if steps.len() == 1 {
                        let warning = Diagnostic::warning("bad-tale", line.span, "a tale of one step is never open");
                        self.report(warning.help("add the step that it waits for, or remove this line"));
                    }
                    heading = Some(self.caption(text, &mut cast, opening.unwrap_or(0)));
                }
                TaleLineKind::Title(text) => title = Some(self.caption(text, &mut cast, known)),
            }
        }
        if definition.incomplete {
            let own = self.diagnostics.split_off(reported);
            self.diagnostics.extend(own.into_iter().filter(|it| it.code != "unknown-variable"));
        }
        self.warn_of_strays(&cast, opening.unwrap_or(0)..cast.len(), false);
        let roles = cast.iter().map(|(&name, (_, ty, _))| (name.to_owned(), ty.lowered())).collect();
        let Name { text: name, span } = definition.name.clone();
        Some(Tale { name, span, roles, steps, title: title?, heading, turns_on_secret: false, queried: vec![] })
    }

    fn within(&mut self, step: &'a ast::TaleStep, is_first: bool) -> Option<i64> {
        let written = step.within.as_ref()?;
        let (message, help) = if step.unless {
            ("`unless` takes no `within`", "it holds for as long as the tale waits, so put `within` on the next step")
        } else if is_first {
            ("the first step takes no `within`", "it counts from the step before. For a year, test `#Time.year`")
        } else if matches!(&written.kind, ast::ExprKind::Call { name, .. } if name.text == "days") {
            ("`within` counts years, and not days", "write `within 0` for the same year")
        } else {
            let years = self.constant_for(written, "the years of `within`", Ty::NUMBER);
            match (years.ty, years.expr.kind) {
                (Ty::NUMBER, ExprKind::Const(years)) if years as i64 >= 0 => return Some(years as i64),
                (Ty::Error, _) => return None,
                _ => ("`within` takes a whole number of years, 0 or more", "write it as in `within 60`"),
            }
        };
        self.report(bad_tale(written.span, message, help));
        None
    }

    /// Starts a frame whose first locals are so many of the cast.
    pub(super) fn begin_with_cast(&mut self, cast: &Cast<'a>, count: usize) {
        self.begin(Frame::default());
        for (&name, &(first, ty, _)) in cast.iter().take(count) {
            self.declare_variable(name, first.span, ty, Role::Bound);
        }
    }

    fn caption(&mut self, text: &'a ast::Expr, cast: &mut Cast<'a>, count: usize) -> Caption {
        self.begin_with_cast(cast, count);
        let reported = self.diagnostics.len();
        let mut body = self.prose("a title", |this| this.value_as(text, Ty::TEXT, format_args!("a title is")));
        for error in self.diagnostics[reported..].iter_mut().filter(|it| it.code == "unknown-variable") {
            let name = error.message.rsplit('$').next().unwrap_or_default().trim_end_matches('`');
            if let Some((first, ..)) = cast.get(name) {
                let message = format!("`${name}` is not known while the tale is open");
                let help = "the heading of an open tale can name only the variables of the first step";
                *error = bad_tale(error.span, message, help).related(first.span, "a later step binds it");
            }
        }
        self.keep_links(&mut body);
        (0..count).for_each(|at| cast[at].2 |= body.mentions(Local(at as u32)));
        let locals = self.end().finish(&[], [&mut body]);
        Caption { probe: taking(count, locals, body), reads_secret: false }
    }

    /// A misspelt variable is a new one, which anything fits. So is any in an `unless` that stands only once.
    fn warn_of_strays(&mut self, cast: &Cast<'a>, fresh: std::ops::Range<usize>, is_unless: bool) {
        for (at, &(name, _, is_used)) in fresh.clone().zip(cast[fresh].values()) {
            let meant = self.speller.suggest("$", &name.text, cast.keys().take(at).copied());
            if !is_used && !name.text.starts_with('_') && (is_unless || meant.is_some() && name.text.len() > 2) {
                let message = format!("`${}` is new here and never comes again, so anything fits it", name.text);
                let help =
                    meant.unwrap_or_else(|| "write `_` if that is meant, or else an earlier step's variable".into());
                self.report(Diagnostic::warning("unused-variable", name.span, message).help(help));
            }
        }
    }

    /// Finds what each tale watches and whether it reads a secret, once every routine is summed up.
    pub(super) fn judge_tales(&mut self) {
        let mut tales = std::mem::take(&mut self.tales);
        for tale in &mut tales {
            let code = self.bodies();
            let reads_secret =
                |probe: &Arc<Probe>| self.effects.deeds(code.schema, &probe.routine.body).any(Deeds::READ_SECRET);
            let mut secret = tale.roles.iter().any(|&(_, ty)| code.schema.hides(ty));
            for step in &mut tale.steps {
                for pattern in &mut step.patterns {
                    let probes = Vec::from_iter(pattern.probes().cloned());
                    secret |= probes.iter().any(reads_secret);
                    if let Awaited::Changed(_, watched) = &mut pattern.awaits {
                        let clauses = probes.iter().map(|probe| &probe.routine.body);
                        *watched = watched_by(code, clauses, Local(step.known as u32));
                        watched.extend(pattern.olds.iter().map(|&(prop, _)| prop));
                        secret |= watched.iter().any(|&prop| code.schema.is_secret(prop));
                    }
                    if let Awaited::Changed(ty, _) | Awaited::Created(ty) = pattern.awaits {
                        secret |= code.schema.types[ty.index()].secret;
                    }
                }
            }
            tale.turns_on_secret = secret;
            tale.heading.iter_mut().chain([&mut tale.title]).for_each(|it| it.reads_secret = reads_secret(&it.probe));
            for probe in Vec::from_iter(tale.patterns().flat_map(|it| it.probes()).chain(tale.captions()).cloned()) {
                tale.queried.extend(self.effects.queried(&self.schema, &probe.routine.body));
                self.check_percentages_in(&probe.routine.body);
                self.refuse_unkept(&probe.routine.body);
            }
        }
        self.tales = tales;
    }

    /// A tale is matched against a history, which holds no days, no marks, and nothing of what tables have left.
    fn refuse_unkept(&mut self, body: &Expr) {
        let traced = |deeds| self.effects.trace(self.bodies(), body, deeds).first().map(|e| e.span);
        let (span, what) = match (traced(Deeds::READ_MARKS), traced(Deeds::READ_TABLES), reads_day(self.bodies(), body))
        {
            (Some(span), ..) => (span, "marks"),
            (_, Some(span), _) => (span, "what a table has left"),
            (.., Some(span)) => (span, "the day or the month"),
            _ => return,
        };
        let help = "have the event keep it in a property, or take it as an argument";
        self.report(bad_tale(span, format!("a tale cannot read {what}"), help).label("a history does not keep this"));
    }
}

/// A probe whose first locals are given to it.
pub(super) fn taking(params: usize, locals: Vec<crate::program::Type>, body: Expr) -> Arc<Probe> {
    let mut probe = probe(locals, body, Gives::Value);
    probe.routine.params = params as u32;
    Arc::new(probe)
}

/// The part of an expression that reads more of the clock than the year, itself or in a function.
fn reads_day(code: Bodies, body: &Expr) -> Option<Span> {
    let calendar = code.schema.calendar.as_ref()?;
    let (mut called, mut pending, mut found) = (Set::default(), vec![(body, None)], None);
    while let Some((body, call)) = pending.pop() {
        body.walk(&mut |e| match e.kind {
            ExprKind::Get(_, prop) if calendar.props.contains(&prop) => found = found.or(call).or(Some(e.span)),
            ExprKind::Call { routine, .. } if called.insert(routine) => {
                pending.push((&code.routines[routine.index()].body, call.or(Some(e.span))));
            }
            _ => {}
        });
    }
    found
}
