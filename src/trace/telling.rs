//! A trace in words.

use super::{Ending, Line, LineKind, Shown, Trace};
use crate::history::RuleKind;
use crate::source::Source;

/// A line that would be longer has its findings below it.
const WIDTH: usize = 120;
/// Lines that lie deeper are indented no further.
const DEEPEST: usize = 24;

fn listed<'a>(values: impl Iterator<Item = &'a Shown>) -> String {
    Vec::from_iter(values.map(|it| format!("{} = {}", it.code, it.value))).join(", ")
}

impl Line {
    /// Whether its outcome tells a value as well: that of a hole, or the whole of what a variable is given.
    fn tells(&self, shown: &Shown) -> bool {
        let is_given = self.code.strip_suffix(&shown.code).is_some_and(|rest| rest.ends_with(" = "));
        shown.in_prose || is_given && self.outcomes.last().is_some_and(|last| last.ends_with(&shown.value))
    }

    /// Its values and what came of it, as in `$p.coin = 3 → false`.
    pub fn findings(&self) -> String {
        let (values, outcomes) = (listed(self.values.iter().filter(|it| !self.tells(it))), self.outcomes.join("; "));
        match (values.is_empty(), outcomes.is_empty()) {
            (_, true) => values,
            (true, _) => format!("→ {outcomes}"),
            _ => format!("{values} → {outcomes}"),
        }
    }
}

impl Trace {
    /// The places of the lines within one.
    pub(super) fn within(&self, at: usize) -> std::ops::Range<usize> {
        at + 1..at + 1 + self.lines[at + 1..].iter().take_while(|it| it.depth > self.lines[at].depth).count()
    }

    /// For each line, whether it is in a call that tells little: one in a predicate or a string, or of a function that only
    /// gives the value of one expression. The line that makes the call shows its result.
    pub fn minor_lines(&self) -> Vec<bool> {
        let (mut minor, mut outer) = (vec![false; self.lines.len()], vec![]);
        for (at, line) in self.lines.iter().enumerate() {
            outer.truncate(line.depth);
            if line.kind == LineKind::Call && !minor[at] {
                let (inner, caller) = (self.within(at), outer.last().map(|&caller: &usize| &self.lines[caller]));
                let own = self.lines[inner.clone()].iter().filter(|it| it.depth == line.depth + 1).count();
                let is_plain = |it: &Line| it.outcomes.is_empty();
                let is_last = inner.end == self.lines.len() && matches!(self.ending, Ending::Faulted(_));
                let is_minor = line.in_prose
                    || caller.is_some_and(|it| matches!(it.kind, LineKind::Clause | LineKind::Turn))
                    || own <= 1 && self.lines[inner.clone()].iter().all(is_plain);
                minor[at..inner.end].fill(is_minor && !is_last);
            }
            outer.push(at);
        }
        minor
    }

    fn heading(&self) -> String {
        let (year, rule) = (self.year, &self.rule);
        match (self.kind, &self.cause) {
            (RuleKind::Block, _) => format!("In {year}, a scheduled part of `{rule}` runs"),
            (RuleKind::Event, None) => format!("In {year}, the event `{rule}` runs"),
            (RuleKind::Event, Some(cause)) => format!("In {year}, the event `{rule}` runs, called by `{cause}`"),
            (RuleKind::Trigger, None) => format!("In {year}, the trigger `{rule}` sees a change"),
            (RuleKind::Trigger, Some(cause)) => format!("In {year}, the trigger `{rule}` sees what `{cause}` did"),
        }
    }

    /// How it ended, and what it set off, in sentences.
    pub fn epilogue(&self) -> Vec<String> {
        let ending = match &self.ending {
            Ending::Completed => None,
            Ending::Stopped => Some("It stops there.".to_owned()),
            Ending::Refused => Some("Its predicate does not hold, so it does not fire.".to_owned()),
            Ending::Faulted(message) => Some(format!("It ends in a fault: {message}.")),
        };
        let times = |(name, count): &(String, usize)| match count {
            1 => format!("`{name}`"),
            _ => format!("`{name}` ({count} times)"),
        };
        let set_off = Vec::from_iter(self.set_off.iter().map(times));
        let set_off = (!set_off.is_empty()).then(|| format!("It sets off {}.", set_off.join(", ")));
        let undone = self.is_undone.then(|| "All of that is undone.".to_owned());
        [ending, set_off, undone].into_iter().flatten().collect()
    }

    /// The trace in words, with or without its [minor lines](Trace::minor_lines). `source` is that of the world's story.
    pub fn tell(&self, source: &Source, all: bool) -> Vec<String> {
        let number = |line: &Line| source.line_column(line.span.start).0;
        let file = source.file_name(self.span.start);
        let mut told = vec![format!("{} ({file}:{})", self.heading(), source.line_column(self.span.start).0)];
        told.extend(self.arguments.iter().map(|it| format!("       {} = {}", it.code, it.value)));
        let mut files = vec![];
        for (line, _) in self.lines.iter().zip(self.minor_lines()).filter(|(_, is_minor)| all || !is_minor) {
            let (own, indent) = (source.file_name(line.span.start), "  ".repeat(line.depth.min(DEEPEST)));
            files.truncate(line.depth);
            let code = match line.kind {
                LineKind::Call if own != *files.last().unwrap_or(&file) => {
                    format!("       {indent}{} ({own})", line.code)
                }
                LineKind::Call | LineKind::Turn => format!("       {indent}{}", line.code),
                _ => format!("{:5}  {indent}{}", number(line), line.code),
            };
            files.push(own);
            match line.findings() {
                findings if findings.is_empty() => told.push(code),
                findings if code.chars().count() + findings.chars().count() < WIDTH - 4 => {
                    told.push(format!("{code}  ┊ {findings}"));
                }
                findings => told.extend([code, format!("       {indent}  ┊ {findings}")]),
            }
        }
        told.extend(self.epilogue());
        told
    }
}
