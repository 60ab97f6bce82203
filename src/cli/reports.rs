//! What `--stats`, `--profile` and `--coverage` say after a run, and the parts of that which a sweep shares.

use std::cmp::Reverse;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use moirai::{
    FailingPick, FateReport, Place, Report, RuleKind, RuleReport, Source, Span, StepReport, TaleReport, Undone, World,
};

/// How many characters of the story a report quotes at one place.
const QUOTED: usize = 70;

pub(super) const UNKNOWNS: &str = "Printed `unknown`";

pub(super) fn stats(world: &World, time: Duration) -> String {
    let stats = world.stats();
    let total: u64 = stats.entities.iter().map(|(_, count)| count).sum();
    let kinds: Vec<_> = stats.entities.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
    let rows = [
        ("year", world.year().to_string()),
        ("records", stats.records.to_string()),
        ("firings", stats.firings.to_string()),
        ("changes", stats.changes.to_string()),
        ("entities", if kinds.is_empty() { "0".into() } else { format!("{total} ({})", kinds.join(", ")) }),
        ("memory", format!("{} (history {})", ByteSize(stats.bytes), ByteSize(stats.history_bytes))),
        ("time", format!("{time:.1?}")),
    ];
    rows.map(|(name, value)| format!("{name:<9} {value}\n")).concat()
}

/// The profiler's clock, in nanoseconds.
pub(super) fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// A row for each rule, the costliest first.
pub(super) fn profile(report: &Report, source: &Source) -> String {
    let mut rules: Vec<_> = report.rules.iter().filter_map(|rule| Some((rule, rule.cost?))).collect();
    rules.sort_by_key(|(_, cost)| Reverse(cost.own));
    let milliseconds = |time: Duration| format!("{:.3}", time.as_secs_f64() * 1000.0);
    let rows = rules.iter().map(|(rule, cost)| {
        let (firings, bytes) = (rule.firings.to_string(), cost.bytes.to_string());
        [title(rule, source), firings, hit_rate(rule), milliseconds(cost.own), milliseconds(cost.inclusive), bytes]
    });
    table(["rule", "firings", "hit rate", "self ms", "inclusive ms", "bytes"], rows)
}

/// A row for each rule, and then whatever never worked.
pub(super) fn coverage(report: &Report, tales: &[TaleReport], source: &Source) -> String {
    let row = |rule| [title(rule, source), rule.firings.to_string(), rule.completed.to_string(), hit_rate(rule)];
    let idle = report.rules.iter().filter(|rule| rule.firings == 0);
    let findings = [
        section("Never ran", idle, |rule| format!("{}  {}", place(rule.span, source), title(rule, source))),
        never_completed(report.rules.iter(), source),
        section("Never bound", report.fates.iter().filter(|fate| !fate.binds), |fate| {
            format!("{}  fate {}", place(fate.span, source), fate.name)
        }),
        section("Never matched", &report.picks, |pick| failing_pick(pick, source)),
        never_ended(tales, source),
        section(UNKNOWNS, &report.unknowns, |&(span, count)| format!("{}, {}", quoted_at(span, source), times(count))),
    ]
    .concat();
    let all_well = "\nEvery rule completed, every pick matched, and nothing printed `unknown`.\n";
    table(["rule", "firings", "completed", "hit rate"], report.rules.iter().map(row))
        + &undone(&report.fates)
        + &steps(tales, source)
        + if findings.is_empty() { all_well } else { &findings }
}

/// A row for each fate and each rule that it has undone, if the story has fates.
pub(super) fn undone(fates: &[FateReport]) -> String {
    let rows = fates.iter().flat_map(|fate| {
        let row = |title: String, counts: [u64; 4]| {
            let [tries, skipped, put_off, refused] = counts.map(|count| count.to_string());
            [title, tries, skipped, put_off, refused]
        };
        let counts = |it: &Undone| [it.tries, it.skipped, it.put_off, it.refused];
        let total = std::array::from_fn(|at| fate.undid.iter().fold(0, |sum, it| counts(it)[at].saturating_add(sum)));
        let rules = fate.undid.iter().map(move |it| row(format!("  {}", it.rule), counts(it)));
        [row(fate.name.clone(), total)].into_iter().chain(rules)
    });
    let header = ["fate", "tries undone", "skipped", "put off", "refused"];
    if fates.is_empty() { String::new() } else { format!("\n{}", table(header, rows)) }
}

/// A row for each step of each tale, with what became of those that came to it.
fn steps(tales: &[TaleReport], source: &Source) -> String {
    let rows = tales.iter().flat_map(|tale| {
        let steps = tale.steps.iter().enumerate().flat_map(|(at, step)| {
            let line = |span| format!("  {}", quoted(span, source));
            let figure = |count: u64| if at == 0 { "-".into() } else { count.to_string() };
            let unless =
                step.unless.iter().map(move |&(span, count)| [line(span), count.to_string(), "-".into(), "-".into()]);
            unless.chain([[line(step.span), step.taken.to_string(), figure(step.expired), figure(step.waiting)]])
        });
        [[tale.name.clone(), String::new(), String::new(), String::new()]].into_iter().chain(steps)
    });
    let table = table(["tale", "matched", "out of time", "waiting"], rows);
    if tales.is_empty() {
        String::new()
    } else {
        table.lines().fold("\n".into(), |all, line| all + line.trim_end() + "\n")
    }
}

/// The shapes of which no tale ended, each with the first step that none took.
pub(super) fn never_ended(tales: &[TaleReport], source: &Source) -> String {
    let stuck = tales.iter().filter_map(|tale| Some((tale, tale.steps.iter().position(|step| step.taken == 0)?)));
    section("Never ended", stuck, |(tale, at)| {
        let StepReport { span, unless, expired, waiting, .. } = &tale.steps[at];
        let ends = [
            (unless.iter().map(|it| it.1).sum(), "met an `unless`"),
            (*expired, "ran out of time"),
            (*waiting, "still waiting"),
        ];
        let ends = Vec::from_iter(ends.iter().filter(|it| it.0 > 0).map(|(count, how)| format!("{count} {how}")));
        let why = if at == 0 { "no firing matched it".into() } else { ends.join(", ") };
        let step = format!("none took step {}, {}", at + 1, quoted_at(*span, source));
        format!("{}  tale {}\n    {step}\n    {why}", place(tale.span, source), tale.name)
    })
}

/// The rules that ran and never completed, each with a place where it stopped.
pub(super) fn never_completed<'a>(rules: impl Iterator<Item = &'a RuleReport>, source: &Source) -> String {
    section("Never completed", rules.filter(|rule| rule.firings > 0 && rule.completed == 0), |rule| {
        let stop = rule.stopped_at.map(|span| format!("\n    stopped at {}", quoted_at(span, source)));
        format!("{}  {}{}", place(rule.span, source), title(rule, source), stop.unwrap_or_default())
    })
}

fn failing_pick(pick: &FailingPick, source: &Source) -> String {
    let why = match pick.clause {
        Some(clause) => format!("no candidate passed `{}`", quoted(clause, source)),
        None => "there was nothing of that type".into(),
    };
    let sample = if pick.examined < pick.tries { format!(" in the {} examined", pick.examined) } else { String::new() };
    format!("{}\n    tried {}, and{sample} {why}", quoted_at(pick.span, source), times(pick.tries))
}

pub(super) fn section<T>(heading: &str, items: impl IntoIterator<Item = T>, describe: impl Fn(T) -> String) -> String {
    let lines: String = items.into_iter().map(|item| format!("  {}\n", describe(item))).collect();
    if lines.is_empty() { lines } else { format!("\n{heading}:\n{lines}") }
}

/// The first column is text, and the others are figures.
pub(super) fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = std::iter::once(header.map(String::from)).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count().min(QUOTED)).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let figures: String = row.iter().zip(widths).skip(1).map(|(cell, width)| format!("  {cell:>width$}")).collect();
        format!("{:<1$}{figures}\n", row[0], widths[0])
    };
    rows.iter().map(line).collect()
}

pub(super) fn title(rule: &RuleReport, source: &Source) -> String {
    match rule.kind {
        RuleKind::Event => format!("event {}", rule.name),
        RuleKind::Trigger => format!("trigger {}", rule.name),
        RuleKind::Block => format!("schedule in {}, line {}", rule.name, source.line_column(rule.span.start).0),
    }
}

/// Only none is 0%, and only all is 100%.
pub(super) fn hit_rate(rule: &RuleReport) -> String {
    match (rule.completed, rule.firings) {
        (_, 0) => "-".into(),
        (0, _) => "0%".into(),
        (completed, firings) if completed == firings => "100%".into(),
        (completed, firings) => format!("{:.0}%", (100.0 * completed as f64 / firings as f64).clamp(1.0, 99.0)),
    }
}

fn times(count: u64) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

pub(super) fn place(span: Span, source: &Source) -> String {
    let Place { file, line, column, .. } = source.place(span);
    format!("{file}:{line}:{column}")
}

/// The text at a place, on one short line.
fn quoted(span: Span, source: &Source) -> String {
    let text = source.text().get(span.start as usize..span.end as usize).unwrap_or_default();
    moirai::internal::excerpt(text, QUOTED)
}

pub(super) fn quoted_at(span: Span, source: &Source) -> String {
    format!("{}  {}", place(span, source), quoted(span, source))
}
