//! An explanation in words, for someone who has not read the story.

use super::author::Author;
use super::places::writers;
use super::{Act, Explanation, Gap, Reading, Step, Subject};
use crate::check::counted;
use crate::diagnostic::Span;
use crate::history::entity::listed;
use crate::history::{Cause, Change, Entity, Firing, Property, Record, RuleKind, Value};
use crate::lines::excerpt;
use crate::program::{self, Frequency, Schema};
use std::fmt;

/// The most characters of source in one line.
const QUOTED: usize = 100;
/// The most statements, or rules, in one list.
const LISTED: usize = 5;
/// A larger set is only counted.
const MEMBERS_NAMED: usize = 20;

/// What ran, as the subject of a sentence.
fn doer(firing: &Firing) -> String {
    match firing.kind {
        RuleKind::Event if firing.rule == program::IMPORT_RULE => "the import of data files".into(),
        RuleKind::Event if firing.rule == program::HOST_RULE => "the game".into(),
        RuleKind::Event if firing.rule == program::PAST_RULE => "or before it, something".into(),
        RuleKind::Event => format!("the event `{}`", firing.rule),
        RuleKind::Trigger => format!("the trigger `{}`", firing.rule),
        RuleKind::Block => format!("a scheduled part of `{}`", firing.rule),
    }
}

/// This is the author's view, and a game master must see what not to read out.
fn secrecy(is_secret: bool) -> &'static str {
    if is_secret { " (secret)" } else { "" }
}

fn cite(record: &Record) -> String {
    format!("{record} (record {}){}", record.id(), secrecy(record.is_secret()))
}

struct Teller<'a> {
    explanation: &'a Explanation<'a>,
    lines: Vec<String>,
}

impl Explanation<'_> {
    /// The explanation in words. Names and records stand in it as they are, even if they hold line breaks.
    pub fn lines(&self) -> Vec<String> {
        let mut teller = Teller { explanation: self, lines: vec![] };
        teller.subject();
        let mut effect = None;
        for (at, step) in self.steps.iter().enumerate() {
            if let Some(gap) = self.gap.as_ref().filter(|gap| gap.after == at) {
                teller.gap(gap);
                effect = None;
            }
            teller.step(step, effect, at == 0);
            effect = Some(&step.firing);
        }
        if let Some(root) = effect {
            teller.root(root);
        }
        teller.lines
    }
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl fmt::Debug for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.lines()).finish()
    }
}

impl Teller<'_> {
    fn say(&mut self, depth: usize, text: impl fmt::Display) {
        self.lines.push(format!("{:1$}{text}", "", 4 * depth));
    }

    fn paragraph(&mut self, text: impl fmt::Display) {
        self.lines.extend([String::new(), text.to_string()]);
    }

    fn entity(&self, entity: &Entity) -> String {
        self.explanation.world.label(entity)
    }

    /// `file:line: text`.
    fn quote(&self, span: Span) -> String {
        let source = self.explanation.world.story.source();
        let mut text = source.text()[source.line_around(span.start)].trim();
        if text.ends_with('(') || text.chars().nth(QUOTED).is_some() {
            text = &source.text()[span.start as usize..span.end as usize];
        }
        let text = excerpt(text, QUOTED);
        format!("{}:{}: {text}", source.file_name(span.start), source.line_column(span.start).0)
    }

    /// Quotes statements, under a heading if they are on several lines.
    fn places(&mut self, depth: usize, places: &[Span], heading: &str) {
        let mut quotes: Vec<_> = places.iter().map(|&span| self.quote(span)).collect();
        quotes.dedup();
        if quotes.len() > 1 && !heading.is_empty() {
            self.say(depth, heading);
        }
        quotes.iter().take(LISTED).for_each(|quote| self.say(depth, quote));
        if quotes.len() > LISTED {
            self.say(depth, format_args!("and {} more", quotes.len() - LISTED));
        }
    }

    fn subject(&mut self) {
        let Explanation { world, subject, steps, .. } = self.explanation;
        match subject {
            Subject::Record(record) if record.has_date() => {
                self.say(0, format_args!("Record {}, {record}{}", record.id(), secrecy(record.is_secret())))
            }
            Subject::Record(record) => {
                self.say(0, format_args!("Record {}, in {record}{}", record.id(), secrecy(record.is_secret())))
            }
            Subject::Entity(entity) if steps.is_empty() => {
                self.say(0, format_args!("{} has always existed: it is a singleton.", self.entity(entity)));
            }
            Subject::Entity(entity) => self.say(0, format_args!("{} exists.", self.entity(entity))),
            Subject::Property { entity, property, value, changes, earlier } => {
                let holds = match value {
                    Value::Set(members) if members.len() > MEMBERS_NAMED => format!("holds {} members", members.len()),
                    Value::Set(members) if !members.is_empty() => format!("holds {}", world.mention(value)),
                    _ => format!("is {}", world.mention(value)),
                };
                self.say(
                    0,
                    format_args!(
                        "{}: {} {holds}{}.",
                        self.entity(entity),
                        property.name(),
                        secrecy(property.is_secret())
                    ),
                );
                match changes {
                    0 => self.unchanged(*property),
                    _ => self.earlier(*property, *changes, earlier),
                }
            }
        }
    }

    fn unchanged(&mut self, property: Property) {
        if property.id == Schema::YEAR {
            return self.paragraph("It is the clock, which the start may set and the calendar moves on each year.");
        }
        if property.story.program.schema.is_clock(property.id) {
            return self.paragraph("It is part of the clock, which the calendar moves on each day.");
        }
        let places = writers(&property.story.program, property.id);
        self.paragraph(match places.is_empty() {
            true => "It has never changed, and nothing in the story writes it.",
            false => "It has never changed. The story writes it here, but never gave this one another value:",
        });
        self.places(1, &places, "");
    }

    fn earlier(&mut self, property: Property, changes: usize, earlier: &[Change]) {
        if changes > 1 {
            let which = match property.is_set() {
                _ if earlier.is_empty() => "",
                true => " Before the last, these added members who are still there:",
                false if earlier.len() + 1 < changes => " Just before the last:",
                false => " Before the last:",
            };
            self.paragraph(format_args!("It has changed {changes} times.{which}"));
        }
        for change in earlier {
            self.say(1, self.explanation.world.describe_change(change));
        }
    }

    /// `effect` is the firing that the step led to, if that has just been told.
    fn step(&mut self, step: &Step, effect: Option<&Firing>, is_first: bool) {
        let Step { firing, deeds, .. } = step;
        let Some(first) = deeds.first() else { return };
        // The start may have set the clock since the firing began.
        let year = match (&first.act, &self.explanation.subject) {
            (Act::Changed(change), _) => change.year,
            (Act::Recorded, Subject::Record(record)) => record.year(),
            (Act::Created(entity), _) => self.explanation.world.life(entity).created.unwrap_or(firing.year),
            (Act::Called, _) => effect.unwrap_or(firing).year,
            _ => firing.year.max(self.explanation.world.first_year()),
        };
        let (who, it) = (doer(firing), if effect.is_some() { "it" } else { "the next of them" });
        let did = match &first.act {
            Act::Recorded => "wrote it.".into(),
            Act::Created(entity) => format!("created {}.", self.entity(entity)),
            Act::Changed(change) => format!("changed {}:", self.entity(&change.entity)),
            Act::SetClock => "set the clock.".into(),
            Act::Called => format!("called {it}."),
            Act::Scheduled => format!("scheduled {it}."),
        };
        self.paragraph(match effect {
            None if is_first => format!("In {year}, {who} {did}"),
            None => format!("Before those, in {year}, {who} {did}"),
            Some(effect) if effect.kind == RuleKind::Block => format!("That part ran because, in {year}, {who} {did}"),
            Some(effect) => format!("`{}` ran because, in {year}, {who} {did}", effect.rule),
        });
        for deed in deeds {
            let changed = if let Act::Changed(change) = &deed.act {
                Some(self.explanation.world.describe_edit(change) + secrecy(change.property.is_secret()))
            } else {
                None
            };
            changed.iter().for_each(|edit| self.say(1, edit));
            let heading = "at one of these lines (the history does not tell which):";
            self.places(1 + usize::from(changed.is_some()), &deed.places, heading);
        }
        if step.more_deeds > 0 {
            self.say(1, format_args!("and {}", counted(step.more_deeds, "more change")));
        }
        if let Some(effect) = effect
            && let Some(author) = Author::of(self.explanation.world, effect)
            && let program::RuleKind::Trigger(trigger) = &author.rule.kind
            && effect.kind == RuleKind::Trigger
        {
            self.say(1, format_args!("That is what `{}` waits for.", effect.rule));
            self.say(2, self.quote(author.span(trigger.span)));
        }
        self.reads(step);
        self.aside(step);
    }

    fn reads(&mut self, Step { firing, reads, .. }: &Step) {
        if !reads.is_empty() {
            self.say(1, format_args!("`{}` went by what had happened before:", firing.rule));
        }
        for Reading { change, firing, record, .. } in reads {
            let (entity, edit) = (self.entity(&change.entity), self.explanation.world.describe_edit(change));
            let secrecy = secrecy(change.property.is_secret());
            self.say(2, format_args!("{entity}: {edit} in {}, by {}{secrecy}", change.year, doer(firing)));
            record.iter().for_each(|record| self.say(3, cite(record)));
        }
    }

    /// What else there is to know of a firing.
    fn aside(&mut self, Step { firing, records, more_records, .. }: &Step) {
        if let Some(doc) = firing.doc.filter(|_| firing.kind != RuleKind::Block) {
            self.say(1, format_args!("About `{}`: {}", firing.rule, doc.replace('\n', " ")));
        }
        self.fates(firing);
        match (records.is_empty(), *more_records) {
            (true, 0) => {}
            (true, more) => self.say(
                1,
                format_args!(
                    "On that occasion `{}` also wrote {} on other matters.",
                    firing.rule,
                    counted(more, "record")
                ),
            ),
            (false, more) => {
                self.say(1, format_args!("On that occasion `{}` also wrote:", firing.rule));
                records.iter().for_each(|record| self.say(2, cite(record)));
                if more > 0 {
                    self.say(2, format_args!("and {more} more"));
                }
            }
        }
    }

    /// What fates undid of the rule in that year, or while the block waited. The history has no trace of it.
    fn fates(&mut self, firing: &Firing) {
        let (world, rule) = (self.explanation.world, firing.rule);
        let (since, what) = match firing.cause {
            Cause::Calendar => (firing.year, format!("`{rule}`")),
            Cause::Schedule(cause) => {
                let scheduled = world.firing(cause).map_or(firing.year, |it| it.year.saturating_add(1));
                (scheduled.min(firing.year), format!("`{rule}` or its scheduled parts"))
            }
            _ => return,
        };
        for (fate, span, years) in world.undone_in(rule, [since, firing.year]) {
            let (first, last) = (years[0].0, years[years.len() - 1].0);
            let when = if first == last { format!("In {first}") } else { format!("From {first} to {last}") };
            let runs = counted(years.iter().fold(0_usize, |sum, it| sum.saturating_add(it.1 as usize)), "other run");
            self.say(1, format_args!("{when} the fate `{fate}` undid {runs} of {what}."));
            self.say(2, self.quote(span));
        }
    }

    fn gap(&mut self, Gap { steps, years, rules, .. }: &Gap) {
        let others = (rules.len() > LISTED).then(|| counted(rules.len() - LISTED, "other rule"));
        let rules = rules.iter().take(LISTED).map(|&(rule, steps)| format!("`{rule}` ({steps})"));
        let years = if years.0 == years.1 {
            format!("in {}", years.0)
        } else {
            format!("from {} back to {}", years.1, years.0)
        };
        let steps = counted(*steps, "more step");
        self.paragraph(format_args!("The chain goes on for {steps} {years}, through {}.", listed(rules.chain(others))));
    }

    /// The end of a chain.
    fn root(&mut self, firing: &Firing) {
        let world = self.explanation.world;
        if firing.rule == program::PAST_RULE {
            return self.paragraph(format_args!("The history up to {} has been forgotten.", firing.year));
        }
        if let Cause::Host(call) = firing.cause {
            self.paragraph(match firing.rule {
                program::HOST_RULE => "That was an edit from outside the story.".into(),
                rule => format!("`{rule}` ran because it was called from outside the story."),
            });
            return self.say(1, &world.calls()[call as usize]);
        }
        if firing.rule == program::IMPORT_RULE {
            return self.paragraph(
                "Each row of a data file is created at the start of the world, or on resuming if it is new.",
            );
        }
        let times = |runs: f64| match world.print(&Value::Float(runs)).as_str() {
            "1" => "once".to_owned(),
            "2" => "twice".to_owned(),
            runs => format!("{runs} times"),
        };
        let every = |years: f64| match world.print(&Value::Float(years)).as_str() {
            "1" => "a year".to_owned(),
            years => format!("every {years} years"),
        };
        let is_later = world.start.is_some_and(|(_, end)| firing.id >= end);
        let author = Author::of(world, firing);
        let is_dated = |Author { program, rule, .. }: Author| {
            program.dates_in(firing.year).iter().any(|date| program.rules[date.rule.index()].span == rule.span)
        };
        let reason = match author.map(|author| &author.rule.kind) {
            Some(program::RuleKind::Event { frequency, .. }) if is_later && author.is_some_and(is_dated) => {
                let besides = if frequency.is_some() { ", as well as on its frequency" } else { "" };
                format!("the calendar runs it in {}{besides}", firing.year)
            }
            Some(&program::RuleKind::Event { frequency: Some(frequency), .. }) if is_later => match frequency {
                Frequency::Mean(mean) => format!(
                    "the calendar runs it by chance, about {} {}",
                    times(mean.max(1.0)),
                    every(mean.recip().max(1.0))
                ),
                Frequency::Daily { runs, days: 1, .. } => format!("the calendar runs it {} a day", times(runs as f64)),
                Frequency::Daily { runs, days, .. } => {
                    format!("the calendar runs it {} every {days} days", times(runs as f64))
                }
                Frequency::Exact { runs, years } => {
                    format!("the calendar runs it {} {}", times(runs as f64), every(years as f64))
                }
            },
            Some(_) if is_later => "it was a new `@start` event when the world was resumed".to_owned(),
            None if is_later => "the calendar ran it".to_owned(),
            _ => "the calendar runs it at the start of the world".to_owned(),
        };
        self.paragraph(format_args!("`{}` ran because {reason}.", firing.rule));
        self.say(1, self.quote(firing.span));
    }
}
