//! The host of a replay that picks out some firings, and keeps a trace of each.

use std::ops::ControlFlow;

use super::notes::{Page, Terms, arguments};
use super::{Did, Ending, Trace, TraceOptions};
use crate::compile::watched::Note;
use crate::history::{Moment, RuleKind};
use crate::maps::Map;
use crate::program::{self, PropId};
use crate::run::{Host, Scene, Sight};
use crate::world::ledger::Offset;
use crate::world::table::Row;

/// The most lines and firings that one replay keeps, and the most candidates that it counts.
const MOST_LINES: usize = 200_000;
const MOST_COUNTED: u64 = 20_000_000;

/// A firing of the history.
pub(super) struct Goal {
    pub id: u32,
    pub moment: Moment,
    /// The rule that its cascade begins with, and how many firings come before it there.
    pub root: String,
    pub nth: usize,
    /// The turn of a loop in which it did this is kept.
    pub deed: Option<Did>,
}

#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    /// In the order of their moments.
    Firings(&'a [Goal]),
    /// Every firing of a rule with one of these names, in a year or with `None` in the start.
    Rule(&'a [String], Option<i64>),
}

/// What the pages of one replay share.
pub(super) struct Shared {
    pub options: TraceOptions,
    pub lines_left: usize,
    pub counts_left: u64,
    pub is_cut: bool,
    /// Where the cascade last changed each property.
    pub written: Map<(PropId, Row), Offset>,
}

/// A firing that has begun and not ended.
struct Open {
    /// Its place among the drafts, if it is traced.
    draft: Option<usize>,
    page: Option<Page>,
    nth: usize,
}

/// A trace from the cascade that is running, which may yet turn out not to be wanted.
struct Draft {
    trace: Trace,
    /// The draft that led to it, if it is traced because of that.
    parent: Option<usize>,
    is_wanted: bool,
}

pub(super) struct Tracer<'a> {
    host: &'a mut dyn Host,
    wanted: Wanted<'a>,
    terms: Terms<'a>,
    pub shared: Shared,
    pub traces: Vec<Trace>,
    /// The cascade that is running or comes next, and the goals in it.
    now: Moment,
    goals: &'a [Goal],
    drafts: Vec<Draft>,
    open: Vec<Open>,
    /// By node: its rule, and its draft.
    nodes: Vec<(usize, Option<usize>)>,
    /// How many firings of the cascade the history holds, if those that are open come to anything.
    kept: usize,
    /// The firing that has just ended, with its offset. The next sight tells whether it was taken back as idle.
    ended: Option<(Open, Offset)>,
    /// The year on the clock when the start had run.
    pub first_year: Option<i64>,
    /// The rules that have the wanted names.
    rules: Option<Vec<usize>>,
    /// How often the wanted rule had run at the last offer, and the year of that, or `None` in the start.
    counted: Option<(u64, Option<i64>)>,
    /// The last year in which it ran unwatched.
    pub last_run: Option<i64>,
    pub is_done: bool,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(wanted: Wanted<'a>, terms: Terms<'a>, options: TraceOptions, host: &'a mut dyn Host) -> Self {
        let (lines_left, counts_left, written) = (MOST_LINES, MOST_COUNTED, Map::default());
        Tracer {
            host,
            wanted,
            terms,
            shared: Shared { options, lines_left, counts_left, is_cut: false, written },
            traces: vec![],
            now: Moment { year: None, nth: 0 },
            goals: &[],
            drafts: vec![],
            open: vec![],
            nodes: vec![],
            kept: 0,
            ended: None,
            first_year: None,
            rules: None,
            counted: None,
            last_run: None,
            is_done: false,
        }
    }

    /// Tells whether to watch a cascade, or else from which year to be offered the next. It breaks when all is past.
    fn offer(&mut self, scene: &mut Scene) -> ControlFlow<(), bool> {
        let year = scene.has_started().then(|| scene.machine.year());
        if self.now.year != year {
            self.now = Moment { year, nth: 0 };
        }
        self.count_runs(scene);
        let next = match &mut self.wanted {
            // One offer in each year before it tells when the rule last ran.
            Wanted::Rule(_, Some(wanted)) if year.is_some_and(|year| year < *wanted) => Some(year.map(|it| it + 1)),
            Wanted::Rule(_, wanted) => Some(*wanted).filter(|&wanted| wanted >= year),
            Wanted::Firings(goals) => {
                *goals = &goals[goals.partition_point(|goal| goal.moment < self.now)..];
                self.goals = &goals[..goals.partition_point(|goal| goal.moment == self.now)];
                goals.first().map(|goal| goal.moment.year)
            }
        };
        let Some(next) = next else { return ControlFlow::Break(()) };
        // The start may set the clock to any year.
        if year.is_some() {
            scene.machine.watch_from(next);
        }
        let rule = scene.running().rule;
        // A host's edit runs no code, and so does not tell of itself.
        (self.nodes, self.kept) = (vec![(rule.index(), None)], usize::from(rule == scene.story.host_rule()));
        let root = &scene.story.code.heads[rule.index()].name;
        ControlFlow::Continue(match self.wanted {
            Wanted::Rule(..) => next == year && !self.shared.is_cut,
            Wanted::Firings(_) => self.goals.first().is_some_and(|goal| goal.root == *root),
        })
    }

    fn count_runs(&mut self, scene: &Scene) {
        let Wanted::Rule(names, _) = self.wanted else { return };
        let rules = self.rules.get_or_insert_with(|| {
            let all = scene.story.program.rules.iter().enumerate();
            all.filter(|(_, rule)| names.contains(&rule.name)).map(|(at, _)| at).collect()
        });
        let runs = rules.iter().map(|&rule| scene.machine.coverage.units[rule].fired).sum();
        if let Some((_, year)) = self.counted.replace((runs, self.now.year)).filter(|(before, _)| *before < runs) {
            self.last_run = year.or(self.first_year);
        }
    }

    /// Keeps the drafts that are wanted, and is ready for another cascade or another try.
    fn close(&mut self, is_undone: bool) {
        while let Some(open) = self.open.pop() {
            self.finish(open);
        }
        let (mut kept, by_id) = (vec![], matches!(self.wanted, Wanted::Firings(_)));
        for Draft { trace, parent, is_wanted } in self.drafts.drain(..) {
            let follows = parent.is_some_and(|parent| kept[parent]) && trace.ending != Ending::Refused;
            kept.push((is_wanted || follows) && !(is_undone && by_id));
            match kept[kept.len() - 1] {
                true => self.traces.push(Trace { is_undone, ..trace }),
                false => self.shared.lines_left += 1 + trace.lines.len(),
            }
        }
        (self.kept, self.ended) = (0, None);
        self.shared.written.clear();
    }

    fn finish(&mut self, mut open: Open) -> Open {
        if let Some((draft, page)) = open.draft.zip(open.page.take()) {
            self.drafts[draft].trace.lines = page.finish();
        }
        open
    }

    fn settle(&mut self, scene: &Scene) {
        let Some((ended, offset)) = self.ended.take() else { return };
        if scene.machine.store.ledger.end() == offset {
            self.kept -= 1;
            return;
        }
        self.keep(&ended);
    }

    /// Notes that the history holds a firing.
    fn keep(&mut self, firing: &Open) {
        let goal = self.goals.iter().find(|goal| goal.nth == firing.nth);
        if let Some((draft, goal)) = firing.draft.zip(goal) {
            (self.drafts[draft].is_wanted, self.drafts[draft].trace.id) = (true, Some(goal.id));
        }
        if let Some(page) = self.open.last_mut().and_then(|caller| caller.page.as_mut()) {
            page.did(Did::Called(firing.nth));
        }
    }

    fn enter(&mut self, scene: &Scene) {
        let (story, running, options) = (scene.story, scene.running(), self.shared.options);
        let rule = &story.program.rules[running.rule.index()];
        let kind = match rule.kind {
            _ if running.unit != running.rule.0 => RuleKind::Block,
            program::RuleKind::Event { .. } => RuleKind::Event,
            program::RuleKind::Trigger(_) => RuleKind::Trigger,
        };
        let cause = running.parent.and_then(|parent| self.nodes.get(parent).copied());
        let follows = if kind == RuleKind::Trigger { options.triggers } else { options.calls };
        let parent = cause.and_then(|(_, draft)| draft).filter(|_| follows);
        let is_named = matches!(self.wanted, Wanted::Rule(names, _) if names.contains(&rule.name));
        let goal = self.goals.iter().find(|goal| goal.nth == self.kept);
        let mut open = Open { draft: None, page: None, nth: self.kept };
        if goal.is_some() || (is_named || parent.is_some()) && self.shared.take_line() {
            let level = scene.levels().next().expect("there is always one");
            let entity = level.variables.first().map_or(0, |it| it.value as Row);
            let trace = Trace {
                id: None,
                year: scene.machine.year(),
                rule: rule.name.clone(),
                kind,
                span: self.terms.span(if kind == RuleKind::Block { level.span } else { rule.span }),
                cause: cause.map(|(rule, _)| story.code.heads[rule].name.clone()),
                arguments: arguments(scene, &level.variables, self.terms),
                lines: vec![],
                set_off: vec![],
                ending: Ending::Completed,
                is_undone: false,
                entity,
            };
            (open.draft, open.page) = (Some(self.drafts.len()), Some(Page::new(scene, goal.and_then(|it| it.deed))));
            self.drafts.push(Draft { trace, parent, is_wanted: is_named });
        }
        if kind != RuleKind::Trigger {
            self.kept += 1;
            let caller = self.open.last_mut().and_then(|caller| caller.page.as_mut());
            caller.into_iter().for_each(|page| page.say(format!("runs `{}`", rule.name)));
        }
        self.nodes.truncate(running.node);
        self.nodes.push((running.rule.index(), open.draft));
        self.open.push(open);
    }

    fn accept(&mut self, scene: &Scene) {
        self.kept += 1;
        let running = scene.running();
        let Some(cause) = running.parent.and_then(|parent| self.nodes[parent].1) else { return };
        let (set_off, name) =
            (&mut self.drafts[cause].trace.set_off, &scene.story.code.heads[running.rule.index()].name);
        match set_off.iter_mut().find(|(known, _)| known == name) {
            Some((_, count)) => *count += 1,
            None => set_off.push((name.clone(), 1)),
        }
    }

    fn end(&mut self, scene: &Scene, ending: Ending) {
        let Some(open) = self.open.pop() else { return };
        let (open, is_refused) = (self.finish(open), ending == Ending::Refused);
        if let Some(draft) = open.draft {
            (self.drafts[draft].trace.ending, self.drafts[draft].trace.year) = (ending, scene.machine.year());
        }
        self.ended = (!is_refused).then(|| (open, scene.running().offset));
    }

    fn note(&mut self, scene: &mut Scene, note: Note, level: u32, values: [u64; 2]) {
        match note {
            Note::Enter { .. } if scene.is_in_firing() => return self.enter(scene),
            Note::Accept => return self.accept(scene),
            Note::Reject => return self.end(scene, Ending::Refused),
            Note::Write(prop) | Note::Put { prop, .. } if !self.drafts.is_empty() => {
                self.shared.written.insert((prop, values[0] as Row), scene.machine.store.ledger.end());
            }
            _ => {}
        }
        if let Some(page) = self.open.last_mut().and_then(|open| open.page.as_mut()) {
            page.note(scene, (note, level, values), self.terms, &mut self.shared);
        }
        if let Note::End { stopped } = note {
            self.end(scene, if stopped { Ending::Stopped } else { Ending::Completed });
        }
    }

    /// All that is open stays in the history, unless the cascade is undone.
    fn fault(&mut self, scene: &Scene, message: &str) {
        while let Some(open) = self.open.pop() {
            if let Some(draft) = open.draft {
                let trace = &mut self.drafts[draft].trace;
                (trace.ending, trace.year) = (Ending::Faulted(message.into()), scene.machine.year());
            }
            let open = self.finish(open);
            self.keep(&open);
        }
    }
}

impl Shared {
    pub(super) fn take_line(&mut self) -> bool {
        self.is_cut |= self.lines_left == 0;
        self.lines_left = self.lines_left.saturating_sub(1);
        !self.is_cut
    }
}

impl Host for Tracer<'_> {
    fn poll(&mut self, years_done: u64) -> ControlFlow<()> {
        self.host.poll(years_done)
    }

    fn watch(&mut self, scene: &mut Scene) -> ControlFlow<()> {
        self.settle(scene);
        match scene.sight {
            Sight::Offer => {
                let wanted = self.offer(scene);
                self.is_done = wanted.is_break();
                scene.answer = wanted?.into();
            }
            Sight::Note(note, level, values) => self.note(scene, note, level, values),
            Sight::Fault(fault) => self.fault(scene, &fault.message),
            Sight::Undone => self.close(true),
            Sight::End => self.count_runs(scene),
            Sight::Over { kept } => {
                self.close(false);
                self.now.nth += usize::from(kept);
                if !scene.has_started() {
                    self.first_year = Some(scene.machine.year());
                }
            }
        }
        ControlFlow::Continue(())
    }
}
