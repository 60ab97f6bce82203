//! From the notes of watched code to the lines of one firing.

use super::tracer::Shared;
use super::{Did, Line, LineKind, Shown};
use crate::check::counted;
use crate::compile::watched::{Detail, Note, UNCOUNTED};
use crate::diagnostic::Span;
use crate::history::Cell;
use crate::lines::excerpt;
use crate::program::value::to_float;
use crate::program::{PropId, Type, TypeId};
use crate::run::{Scene, Variable};
use crate::story::Earlier;
use crate::world::ledger::Offset;
use crate::world::table::Row;

/// The most characters of a statement, and of an expression in it.
const STATEMENT: usize = 120;
const EXPRESSION: usize = 48;
/// The most values, and the most outcomes, of one line.
const MOST_FINDINGS: usize = 64;

/// Puts what the story of a replay names in the terms of the present one.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a>(pub Option<&'a Earlier>);

impl Terms<'_> {
    pub(super) fn span(self, span: Span) -> Span {
        self.0.map_or(span, |earlier| earlier.span(span))
    }

    fn ty(self, ty: TypeId) -> TypeId {
        self.0.map_or(ty, |earlier| earlier.types[ty.index()])
    }

    fn prop(self, prop: PropId) -> PropId {
        self.0.map_or(prop, |earlier| earlier.props[prop.index()])
    }
}

/// A line to which more may be added.
struct Unfinished {
    /// The depth of calls, and the level within that routine.
    place: (usize, u32),
    line: usize,
    /// For a loop: how many turns it has had, and how many are left out.
    turns: usize,
    dropped: usize,
    /// Whether it is a turn past those that are kept.
    is_spare: bool,
}

/// The lines of a firing that is running.
pub(super) struct Page {
    lines: Vec<Line>,
    /// The innermost last.
    open: Vec<Unfinished>,
    /// The end of the ledger when the firing began.
    begun: Offset,
    sought: Option<Did>,
    /// From the note before a write, a record or a weight: the old value, the offset, or the sum of the weights.
    before: u64,
}

fn plain(code: String, value: String) -> Shown {
    Shown { code, value, change: None, in_prose: false, read: None, entity: None }
}

pub(super) fn arguments(scene: &Scene, variables: &[Variable], terms: Terms) -> Vec<Shown> {
    let shown = |&Variable { name, ty, value }: &Variable| {
        let entity = if let (Type::Entity(ty), 1..) = (ty, value) { Some((terms.ty(ty), value as Row)) } else { None };
        Shown { entity, ..plain(name.into(), scene.show(ty, value)) }
    };
    variables.iter().map(shown).collect()
}

fn written<'a>(scene: &Scene<'a>) -> &'a str {
    crate::syntax::slice(scene.story.source.text(), scene.span())
}

/// A statement as far as its block, if that takes more lines.
fn heading(text: &str) -> String {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        if line.trim_end().ends_with('{') {
            break;
        }
    }
    excerpt(&text[..end], STATEMENT).replace("( ", "(").replace(", )", ")")
}

/// With at most two decimals.
fn rounded(float: f64) -> f64 {
    (float * 100.0).floor() / 100.0
}

/// To the nearest millionth.
fn precise(float: f64) -> f64 {
    (float * 1e6).round() / 1e6
}

impl Page {
    pub(super) fn new(scene: &Scene, sought: Option<Did>) -> Page {
        Page { lines: vec![], open: vec![], begun: scene.machine.store.ledger.end(), sought, before: 0 }
    }

    /// A turn that is still open has ended its loop, and so is kept.
    pub(super) fn finish(mut self) -> Vec<Line> {
        self.open.iter_mut().for_each(|open| open.is_spare = false);
        self.close(|_| true);
        self.lines
    }

    /// Ends the innermost lines, and tells how many it has dropped.
    fn close(&mut self, ends: impl Fn((usize, u32)) -> bool) -> usize {
        let before = self.lines.len();
        while let Some(ended) = self.open.pop_if(|open| ends(open.place)) {
            if ended.turns > 0 {
                let left_out = (ended.dropped > 0).then(|| format!(", {} not shown", ended.dropped));
                self.lines[ended.line].outcomes.push(counted(ended.turns, "turn") + &left_out.unwrap_or_default());
            }
            if let Some(outer) = self.open.last_mut().filter(|_| ended.is_spare) {
                self.lines.truncate(ended.line);
                outer.dropped += 1;
            }
        }
        before - self.lines.len()
    }

    fn line(&mut self) -> Option<&mut Line> {
        self.open.last().map(|open| &mut self.lines[open.line])
    }

    pub(super) fn say(&mut self, outcome: String) {
        if let Some(line) = self.line().filter(|line| line.outcomes.len() < MOST_FINDINGS) {
            line.outcomes.push(outcome);
        }
    }

    pub(super) fn did(&mut self, deed: Did) {
        if self.sought == Some(if let Did::Scheduled(_) = deed { Did::Scheduled(0) } else { deed }) {
            self.open.iter_mut().for_each(|open| open.is_spare = false);
        }
        self.line().into_iter().for_each(|line| line.deeds.push(deed));
    }

    fn show(&mut self, shown: Shown) {
        let Some(line) = self.line().filter(|line| line.values.len() < MOST_FINDINGS) else { return };
        if !line.values.iter().any(|known| (&known.code, &known.value) == (&shown.code, &shown.value)) {
            line.values.push(shown);
        }
    }

    fn decide(&mut self) {
        self.line().into_iter().for_each(|line| line.decides = true);
    }

    pub(super) fn note(
        &mut self,
        scene: &mut Scene,
        (note, level, [a, b]): (Note, u32, [u64; 2]),
        terms: Terms,
        shared: &mut Shared,
    ) {
        let place = (scene.depth(), level);
        let begins = matches!(
            note,
            Note::Enter { .. } | Note::Statement | Note::ElseIf | Note::Clause | Note::Ranking { .. } | Note::Turn(_)
        );
        shared.lines_left += self.close(|open| open > place || begins && open == place);
        if shared.is_cut {
            return;
        } else if !begins {
            return self.add(scene, note, [a, b], terms, shared);
        }
        let (mut values, mut outcomes, mut span, mut is_spare) = (vec![], vec![], scene.span(), false);
        let (kind, code) = match note {
            Note::Enter { .. } => {
                let level = scene.levels().next().expect("there is always one");
                let name = level.routine.map_or("", |id| &scene.story.program.routines[id.index()].name);
                (values, span) = (arguments(scene, &level.variables, terms), level.span);
                (LineKind::Call, format!("in `{name}`"))
            }
            Note::Turn(ty) => {
                let Some(outer) = self.open.last_mut() else { return };
                outer.turns += 1;
                (is_spare, scene.answer) = (outer.turns > shared.options.turns, Detail::Clauses as u64);
                let entity = ty.map(|ty| format!(": {}", scene.show(Type::Entity(ty), a)));
                (LineKind::Turn, format!("turn {}{}", outer.turns, entity.unwrap_or_default()))
            }
            Note::Clause => {
                outcomes.extend((a != UNCOUNTED).then(|| format!("leaves {a}")));
                (LineKind::Clause, heading(written(scene)))
            }
            Note::Ranking { weighted: false } => (LineKind::Clause, format!("by {}", heading(written(scene)))),
            Note::Ranking { weighted: true } => {
                self.before = a;
                outcomes.extend((a == 0).then(|| "none weighs more than 0".into()));
                (LineKind::Clause, format!("weighted {}", heading(written(scene))))
            }
            Note::ElseIf => (LineKind::Statement, format!("else if {}", heading(written(scene)))),
            _ => (LineKind::Statement, heading(written(scene))),
        };
        if shared.take_line() {
            let (span, depth, decides) =
                (terms.span(span), self.open.len(), matches!(kind, LineKind::Clause | LineKind::Turn));
            self.open.push(Unfinished { place, line: self.lines.len(), turns: 0, dropped: 0, is_spare });
            self.lines.push(Line {
                kind,
                span,
                depth,
                code,
                values,
                outcomes,
                deeds: vec![],
                decides,
                in_prose: note == Note::Enter { in_prose: true },
            });
        }
    }

    /// Adds to the line that is open.
    fn add(&mut self, scene: &mut Scene, note: Note, [a, b]: [u64; 2], terms: Terms, shared: &mut Shared) {
        let (story, store, row) = (scene.story, &scene.machine.store, a as Row);
        let (schema, layout) = (&story.program.schema, &story.blueprint.layout);
        let owner = |prop: PropId| scene.show(Type::Entity(schema.props[prop.index()].owner), a);
        match note {
            Note::Test => {
                self.decide();
                self.say((a != 0).to_string());
            }
            Note::Value(ty) => self.show(plain(excerpt(written(scene), EXPRESSION), scene.show(ty, a))),
            Note::Answer(ty) => self.say(format!("the game answers {}", scene.show(ty, a))),
            Note::Assign(routine, local) => {
                let routine = &story.program.routines[routine.index()];
                if let Some(name) = routine.names.get(local.index()).filter(|name| !name.is_empty()) {
                    self.say(format!("{name} = {}", scene.show(routine.locals[local.index()], a)));
                }
            }
            Note::Read { prop, member, in_prose } => {
                let declared = &schema.props[prop.index()];
                let value = match (declared.is_set, member) {
                    (true, true) => store.sets(prop).contains(row, b).to_string(),
                    (true, false) => store.sets(prop).len(row).to_string(),
                    _ => scene.show(declared.ty, store.get(row, layout.column(prop))),
                };
                let is_own = shared.written.get(&(prop, row)).is_some_and(|&offset| offset >= self.begun);
                let member = (member && matches!(declared.ty, Type::Entity(_))).then_some(b as Row);
                let read = (row != 0 && !is_own).then(|| Cell { prop: terms.prop(prop), row, member });
                self.show(Shown { in_prose, read, ..plain(excerpt(written(scene), EXPRESSION), value) });
            }
            Note::Roll => {
                let (odds, roll) = (to_float(a), 100.0 * to_float(b));
                let verdict = if to_float(b) < odds / 100.0 { "under" } else { "not under" };
                self.say(format!("rolls {}, {verdict} {}%", rounded(roll), precise(odds)));
            }
            Note::Weight if self.before == UNCOUNTED => self.say(format!("weighs {}", precise(to_float(a)))),
            Note::Weight => self.say(format!("odds of {} in {}", precise(to_float(a)), precise(to_float(self.before)))),
            Note::Point => self.say(format!("rolls {} of {}", rounded(to_float(a)), to_float(b))),
            Note::Write(_) | Note::Put { .. } if row == 0 => self.say("stops, since it writes through null".into()),
            Note::Write(prop) => self.before = store.get(row, layout.column(prop)),
            Note::Written(prop) => {
                let (declared, new) = (&schema.props[prop.index()], store.get(row, layout.column(prop)));
                let (name, shown) = (&declared.name, scene.show(declared.ty, new));
                let is_new =
                    self.line().is_some_and(|line| line.deeds.contains(&Did::Created(terms.ty(declared.owner), row)));
                self.say(match self.before {
                    _ if is_new => format!("{name} = {shown}"),
                    old if old == new => format!("{name} of {} stays {shown}", owner(prop)),
                    old => format!("{name} of {} goes from {} to {shown}", owner(prop), scene.show(declared.ty, old)),
                });
                if self.before != new {
                    self.did(Did::Wrote(terms.prop(prop), row));
                }
            }
            Note::Put { prop, add } => {
                let declared = &schema.props[prop.index()];
                let changes = store.sets(prop).contains(row, b) != add && (b != 0 || !declared.ty.is_nullable());
                self.say(match changes {
                    true => {
                        let (verb, member) = (if add { "gains" } else { "loses" }, scene.show(declared.ty, b));
                        format!("{} of {} {verb} {member}", declared.name, owner(prop))
                    }
                    false => format!("{} of {} stays as it is", declared.name, owner(prop)),
                });
                if changes {
                    self.did(Did::Wrote(terms.prop(prop), row));
                }
            }
            Note::Created(ty) => {
                self.say(format!("creates {}", scene.show(Type::Entity(ty), a)));
                self.did(Did::Created(terms.ty(ty), row));
                self.did(Did::Wrote(terms.prop(schema.types[ty.index()].name_prop), row));
            }
            Note::Record => self.before = store.ledger.end().into(),
            Note::Recorded => {
                let Some(record) = scene.record(self.before as Offset) else { return };
                let secrecy = if record.is_secret() { " (secret)" } else { "" };
                self.say(format!("record {}: {}{secrecy}", record.id(), record.text()));
                self.did(Did::Recorded(record.id()));
            }
            Note::Schedule { .. } if row == 0 => self.say("schedules nothing, since its entity is null".into()),
            Note::Schedule { ty, in_days } => {
                let when = if in_days { format!("in {} days", b as i64) } else { format!("for {}", b as i64) };
                self.say(format!("scheduled {when}, on {}", scene.show(Type::Entity(ty), a)));
                self.did(Did::Scheduled(row));
            }
            Note::Query(ty) => {
                let all = store.tables[ty.index()].count();
                let is_kept = self.open.iter().all(|open| !open.is_spare);
                let left = shared.counts_left.checked_sub(all.into()).filter(|_| shared.options.counts && is_kept);
                shared.counts_left = left.unwrap_or(shared.counts_left);
                scene.answer = if left.is_some() { Detail::Counts } else { Detail::Clauses } as u64;
                self.say(counted(all as usize, "candidate"));
            }
            Note::Picked(_) if b == 0 => self.say("finds none".into()),
            Note::Picked(ty) => self.say(format!("picks {}", scene.show(Type::Entity(ty), a))),
            _ => {}
        }
    }
}
