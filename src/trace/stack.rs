//! Which firing of a cascade led to which, and where. A trigger's cause has ended by then, and has no frame of its own.

use crate::compile::watched::Note;
use crate::diagnostic::Span;
use crate::program::{RuleKind, Type};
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
    /// Each place that the firing came to, with the end of the ledger then.
    places: Vec<(Offset, Span)>,
}

/// By node.
#[derive(Default)]
pub(super) struct Causes(Vec<Node>);

fn held(scene: &Scene, variables: &[crate::run::Variable]) -> Vec<Held> {
    variables.iter().map(|it| (it.name.to_owned(), it.ty, scene.loose(it.ty, it.value))).collect()
}

impl Causes {
    pub(super) fn note(&mut self, scene: &Scene, note: Note) {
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
                let (name, places) = (format!("{kind} {}", rule.name), vec![(0, scene.span())]);
                self.0.truncate(running.node);
                self.0.push(Node { name, is_trigger, parent: running.parent, arguments, cause: None, places });
            }
            (Note::Accept, Some(node)) => {
                if let Some(Raw::Firing { cause, .. }) = ledger.latest(running.offset) {
                    node.cause = Some(cause);
                }
            }
            (Note::Statement | Note::Write(_) | Note::Put { .. }, Some(node)) => {
                node.places.pop_if(|(offset, _)| *offset == ledger.end());
                node.places.push((ledger.end(), scene.span()));
            }
            _ => {}
        }
    }

    /// From the innermost out, for at most so many of the evaluator's.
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
            while let Some(cause) = parent(node).filter(|_| node.is_trigger) {
                let before =
                    cause.places.partition_point(|&(offset, _)| node.cause.is_none_or(|entry| offset <= entry));
                let (span, variables) = (cause.places[before.saturating_sub(1)].1, cause.arguments.clone());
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
