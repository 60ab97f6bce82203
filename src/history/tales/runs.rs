//! Which of a story's events each rule in a history is, also one of an earlier story.

use crate::compile::Loaded;
use crate::compile::code::Head;
use crate::diagnostic::Diagnostic;
use crate::maps::Set;
use crate::program::{Awaited, Rule, RuleId, RuleKind};
use crate::story::Story;

/// The event that goes by a head's name now.
fn heir(story: &Loaded, head: &Head) -> Option<RuleId> {
    let find = |fits: &dyn Fn(&Rule) -> bool| {
        let is_event = |rule: &Rule| matches!(rule.kind, RuleKind::Event { .. });
        story.program.rules.iter().position(|rule| is_event(rule) && fits(rule)).map(|at| RuleId(at as u32))
    };
    // An old name may have gone to another event since the rename.
    let had_name = |rule: &Rule| story.code.heads.iter().any(|it| it.epoch == head.epoch && it.name == rule.name);
    (find(&|rule| rule.was.contains(&head.name) && !had_name(rule)))
        .or_else(|| find(&|rule| rule.name == head.name))
        .or_else(|| find(&|rule| rule.luck == head.name))
}

/// A parameter may have been renamed, but not have changed its type or its place.
fn agree(then: &Head, now: &Head) -> bool {
    let has_moved =
        |at: usize, name: &String| now.parameters.iter().position(|it| it.0 == *name).is_some_and(|to| to != at);
    then.parameters.iter().map(|it| it.1).eq(now.parameters.iter().map(|it| it.1))
        && !then.parameters.iter().enumerate().any(|(at, (name, _))| has_moved(at, name))
}

/// By head: the event that its runs count as, and whether their arguments fit that.
pub(super) fn events(story: &Loaded) -> impl Iterator<Item = Option<(RuleId, bool)>> {
    (0..).zip(&story.code.heads).map(|(at, head)| match head.epoch {
        _ if head.is_trigger => None,
        None => Some((RuleId(at), true)),
        Some(_) => heir(story, head).map(|now| (now, agree(head, &story.code.heads[now.index()]))),
    })
}

impl Story {
    /// Tells of each step that passes over runs in the past of a save, since its event had other parameters then.
    pub fn tale_notices(&self) -> Vec<Diagnostic> {
        let story = &*self.0;
        let mut notices = vec![];
        let spelt = |head: &Head| {
            let all =
                head.parameters.iter().map(|(name, ty)| format!("${name}: {}", story.program.schema.type_name(*ty)));
            format!("{}({})", head.name, Vec::from_iter(all).join(", "))
        };
        let unfit = events(story).zip(&story.code.heads).filter(|(_, head)| head.block.is_none());
        let unfit = Set::from_iter(unfit.filter_map(|(now, head)| Some((now.filter(|it| !it.1)?.0, spelt(head)))));
        for (rule, then) in unfit {
            for tale in &story.program.tales {
                let mut steps = tale.patterns().filter(|it| matches!(it.awaits, Awaited::Event(own) if own == rule));
                notices.extend(steps.next().map(|step| {
                    let message = format!("the tale `{}` passes over earlier runs of this event", tale.name);
                    Diagnostic::warning("passed-over", step.span, message)
                        .label(format!("in the past of the save it was `{then}`"))
                        .help("to find those too, keep that event as it was, and give the new one another name")
                }));
            }
        }
        notices
    }
}
