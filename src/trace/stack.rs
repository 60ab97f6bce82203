//! Which firing of a cascade led to which, and where. A trigger's cause has ended by then, and has no frame of its own.

use crate::compile::watched::Note;
use crate::diagnostic::Span;
use crate::program::{PropId, RuleKind, Type};
use crate::run::{Loose, Scene};
use crate::world::ledger::{Offset, Raw};

/// A variable, in a form that outlasts its register.
pub(super) type Held = (String, Type, Loose);

/// One frame as a debugger shows it.
pub(super) struct Frame {
    pub name: String,
    pub span: Span,
    pub variables: Vec<Held>,
    pub has_ended: bool,
    /// Whether its first variable is also `$new`.
    pub is_trigger: bool,
}

struct Node {
    name: String,
    is_trigger: bool,
    parent: Option<usize>,
    arguments: Vec<Held>,
    /// For a trigger that has fired, the entry that set it off.
    cause: Option<Offset>,
    /// For a trigger that waits for a change, each property that it watches, with its entity.
    watched: Vec<(PropId, u64)>,
    /// Each place at which the firing added to the ledger, and the one that it has come to.
    places: Vec<Place>,
}

struct Place {
    /// The end of the ledger before it.
    offset: Offset,
    span: Span,
    writes: Option<(PropId, u64)>,
}

impl Node {
    /// Where it set off a trigger: at its last change to what that watches, or else at its first to the entity.
    fn place_of(&self, trigger: &Node) -> Span {
        let is_watched = |place: &&Place| place.writes.is_some_and(|it| trigger.watched.contains(&it));
        let before = self.places.partition_point(|place| trigger.cause.is_none_or(|entry| place.offset <= entry));
        self.places.iter().rfind(is_watched).unwrap_or(&self.places[before.saturating_sub(1)]).span
    }
}

/// By node.
#[derive(Default)]
pub(super) struct Causes(Vec<Node>);

fn held(scene: &Scene, variables: &[crate::run::Variable]) -> Vec<Held> {
    variables.iter().map(|it| (it.name.to_owned(), it.ty, scene.loose(it.ty, it.value))).collect()
}

impl Causes {
    /// `entity` is the first value of the note.
    pub(super) fn note(&mut self, scene: &Scene, note: Note, entity: u64) {
        let (running, ledger) = (scene.running(), &scene.machine.store.ledger);
        match (note, self.0.get_mut(running.node)) {
            (Note::Enter { .. }, _) if scene.is_in_firing() => {
                let rule = &scene.story.program.rules[running.rule.index()];
                let is_trigger = running.unit == running.rule.0 && matches!(rule.kind, RuleKind::Trigger(_));
                let kind = match (is_trigger, running.unit == running.rule.0) {
                    (true, _) => "trigger",
                    (_, true) => "event",
                    _ => "scheduled part of",
                };
                let arguments = scene.levels().next().map_or(vec![], |level| held(scene, &level.variables));
                let watched = match (&rule.kind, arguments.first()) {
                    (RuleKind::Trigger(it), Some(&(.., Loose::Bits(row)))) if is_trigger && !it.created => {
                        it.watched.iter().map(|&prop| (prop, row)).collect()
                    }
                    _ => vec![],
                };
                let (name, parent) = (format!("{kind} {}", rule.name), running.parent);
                let places = vec![Place { offset: 0, span: scene.span(), writes: None }];
                self.0.truncate(running.node);
                self.0.push(Node { name, is_trigger, parent, arguments, cause: None, watched, places });
            }
            (Note::Accept, Some(node)) => {
                if let Some(Raw::Firing { cause, .. }) = ledger.latest(running.offset) {
                    node.cause = Some(cause);
                }
            }
            (Note::Statement | Note::Write(_) | Note::Put { .. } | Note::End { .. }, Some(node)) => {
                let writes =
                    if let Note::Write(prop) | Note::Put { prop, .. } = note { Some((prop, entity)) } else { None };
                node.places.pop_if(|place| place.offset == ledger.end());
                node.places.push(Place { offset: ledger.end(), span: scene.span(), writes });
            }
            _ => {}
        }
    }

    /// From the innermost out, until there are so many.
    pub(super) fn frames(&self, scene: &Scene, most: usize) -> Vec<Frame> {
        let (mut frames, mut next) = (vec![], self.0.get(scene.running().node));
        let parent = |node: &Node| node.parent.and_then(|parent| self.0.get(parent));
        for level in scene.levels().take(most) {
            let (span, variables) = (level.span, held(scene, &level.variables));
            let Some(mut node) = next.filter(|_| level.is_firing) else {
                let name = level.routine.map_or("a table", |id| &scene.story.program.routines[id.index()].name);
                frames.push(Frame { name: name.into(), span, variables, has_ended: false, is_trigger: false });
                continue;
            };
            frames.push(Frame {
                name: node.name.clone(),
                span,
                variables,
                has_ended: false,
                is_trigger: node.is_trigger,
            });
            while let Some(cause) = parent(node).filter(|_| node.is_trigger && frames.len() < most) {
                let (span, variables) = (cause.place_of(node), cause.arguments.clone());
                frames.push(Frame {
                    name: cause.name.clone(),
                    span,
                    variables,
                    has_ended: true,
                    is_trigger: cause.is_trigger,
                });
                node = cause;
            }
            next = parent(node);
        }
        frames
    }
}
