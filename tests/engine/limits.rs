//! No story runs away with its host.

use crate::support::{KEEP, explain, lines, load, load_with};
use moirai::{Halt, Host, Limits, LoadOptions, Record, Source, Story, World, WorldOptions};
use std::ops::ControlFlow;

fn options(lower: impl Fn(&mut Limits)) -> LoadOptions<'static> {
    let mut options = LoadOptions::default();
    lower(&mut options.limits);
    options
}

/// The report of a story that records `before` and then passes a limit.
#[track_caller]
fn refusal(options: &LoadOptions, definitions: &str, statements: &str) -> String {
    let story = load_with(&format!("{definitions}\n@start\nevent go {{\nrecord('before')\n{statements}\n}}"), options);
    let mut world = World::new(&story, 1, KEEP);
    let halt = world.run(100, &mut ()).expect_err(statements);
    assert!(matches!(&halt, Halt::Fault(fault) if fault.code == "limit"), "{}", explain(&story, &halt));
    assert_eq!(lines(&world)[0], "0: before");
    assert_eq!(world.run(1, &mut ()), Err(halt.clone()));
    explain(&story, &halt)
}

#[track_caller]
fn assert_all_refused(options: &LoadOptions, phrase: &str, stories: &[(&str, &str)]) {
    for (definitions, statements) in stories {
        let report = refusal(options, definitions, statements);
        assert!(report.contains(phrase), "{report}");
    }
}

const FOREVER: &str = "repeat(9223372036854775807) { }";
const BOXES: &str = "entity Box { prop n: number, prop s: string, prop all: [number], prop parent1: Box }";
const CHAIN: &str = "entity Link { }\ntrigger more { when created Link $l\n create Link $m }";

#[test]
fn source_size_and_nesting_are_refused_at_load() {
    let text = format!("@start\nevent go {{ record('{{{}1{}}}') }}", "(".repeat(20), ")".repeat(20));
    let error =
        |options| Story::load(Source::new("story.moi", &*text), &options).map(drop).map_err(|it| it.to_string());
    assert_eq!(error(options(|limits| limits.source_bytes = text.len())), Ok(()));
    assert!(error(options(|limits| limits.source_bytes = 50)).unwrap_err().contains("limit of 50 bytes"));
    let report = error(options(|limits| limits.nesting = 12)).unwrap_err();
    assert!(report.contains("nesting limit of 12"), "{report}");
}

#[test]
fn every_kind_of_work_counts_as_steps() {
    let tables: String = (0..40).map(|at| format!("table T{at} {{ '{{T{0}}}{{T{0}}}' }}\n", at + 1)).collect();
    let crowd = "repeat(2000) { create Box $b { n := id } }\n";
    let line = "var $last = null\n repeat(2000) { create Box $b { parent1 := $last }\n set $last = $b }\n";
    let stories = [
        ("", FOREVER),
        ("function f($n: number): number { if $n > 0 { f($n - 1) + f($n - 1) } }", "var $x = f(60)"),
        ("event e($n: number) { if $n > 0 { e($n - 1)\n e($n - 1) } }", "e(60)"),
        ("@frequency(1000000000000, PerXYear, 1)\nevent often { }", ""),
        ("@frequency(1000000000000, EveryXYear, 2)\nevent often { }", ""),
        ("function split() { repeat(2) { schedule(#Time, 0) { split() } } }", "split()"),
        (CHAIN, "create Link $l"),
        (&format!("{tables}table T40 {{ '' }}"), "record('{T0}')"),
        (BOXES, &format!("{crowd}var $x = count Box $a: (count Box $b: ($a.n * $b.n = 7) > 0)")),
        (BOXES, &format!("{line}repeat(100) {{ var $x = related($last, $last.parent1, 5000) }}")),
    ];
    assert_all_refused(&options(|limits| limits.steps = 50_000), "limit of 50000 steps", &stories);
}

#[test]
fn steps_are_counted_afresh_each_year() {
    let text = "@start\n@frequency(1, EveryXYear, 1)\nevent e { repeat(900) { } }";
    let story = load_with(text, &options(|limits| limits.steps = 1000));
    assert_eq!(World::new(&story, 1, KEEP).run(100, &mut ()), Ok(()));
}

#[test]
fn calls_and_tables_have_a_depth() {
    let tables: String = (0..200).map(|at| format!("table T{at} {{ '{{T{}}}', 'x' if false }}\n", at + 1)).collect();
    let stories = [
        ("function f(): number { 1 + f() }", "var $x = f()"),
        ("event e { e() }", "e()"),
        ("entity Link { }\nevent e { create Link $l }\ntrigger t { when created Link $l\n e() }", "e()"),
        (&format!("{tables}table T200 {{ 'end' }}"), "record('{T0}')"),
    ];
    assert_all_refused(&options(|limits| limits.call_depth = 100), "deeper than the limit of 100", &stories);
    assert_all_refused(&LoadOptions::default(), "nest deeper", &stories[..3]);
}

#[test]
fn a_cascade_has_a_depth() {
    let report = refusal(&options(|limits| limits.cascade_depth = 300), CHAIN, "create Link $l");
    assert!(report.contains("cascade") && report.contains("300") && report.contains("`more`"), "{report}");
}

#[test]
fn every_way_to_make_text_has_a_length() {
    let tables: String = (0..40).map(|at| format!("table T{at} {{ '{{t=T{}}}{{t}}' }}\n", at + 1)).collect();
    let doubling = |step| format!("create Box $b: 'x'\n var $s = 'x'\n repeat(60) {{ {step} }}");
    let long = "var $s = 'x'\n repeat(9) { set $s = $s + $s }\n";
    let stories = [
        (BOXES, &*doubling("set $s = $s + $s")),
        (BOXES, &doubling("set $b.name = '{$b}{$b}'")),
        (BOXES, &doubling("set $s = '{'{$s} {$s}'|title}'")),
        (BOXES, "create Box $b\n var $s = link($b, '')\n repeat(60) { set $s = $s + $s }"),
        (BOXES, "create Box $b\n repeat(900) { add($b.all, count($b.all)) }\n record('{$b.all}')"),
        ("", &format!("{long}record('{{$s}}{{$s}}')")),
        (&format!("{tables}table T40 {{ 'x' }}"), "record('{T0}')"),
    ];
    assert_all_refused(&options(|limits| limits.text_bytes = 1000), "limit of 1000 bytes", &stories);
}

#[test]
fn every_way_to_take_memory_is_counted() {
    let forever = |step| format!("create Box $b\n repeat(9223372036854775807) {{ {step} }}");
    let deep = |body| format!("{BOXES}\nfunction f($s: string) {{ {body} }}");
    let long = "var $s = 'x'\n repeat(14) { set $s = $s + $s }\n repeat(3000) { create Box $b }\n f($s)";
    let stories = [
        (BOXES, &*forever("create Box $c")),
        (BOXES, &forever("set $b.n = $b.n + 1")),
        (BOXES, &forever("add($b.all, count($b.all))")),
        (BOXES, &forever("set $b.s = '{random(1000000000)}'")),
        (BOXES, &forever("record('{$b}')")),
        (BOXES, &forever("schedule($b, 5) { }")),
        (&deep("f($s + 'x')\n record($s)"), long),
        (&deep("each Box $b { f($s) }"), long),
    ];
    assert_all_refused(&options(|limits| limits.memory_bytes = 1 << 20), "limit of 1048576 bytes", &stories);
}

/// Cancels after so many polls, or at the first record.
struct Impatient(u32);

impl Host for Impatient {
    fn record(&mut self, _: &Record<'_>) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    fn poll(&mut self, _: u64) -> ControlFlow<()> {
        self.0 -= 1;
        if self.0 == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

#[test]
fn a_host_can_cancel_what_would_never_end() {
    let spin = "function spin(): number { repeat(9223372036854775807) { }\n 1 }";
    let stories = [
        String::new(),
        format!("@start\nevent go {{ {FOREVER} }}"),
        format!("{BOXES}\n{spin}\n@start\nevent go {{ create Box $b\n pick Box $c: (n = spin()) }}"),
        "@frequency(1, EveryXYear, 1)\nevent yearly { record('again') }".into(),
    ];
    for text in stories {
        let story = load_with(&text, &options(|limits| limits.steps = u64::MAX));
        let mut world = World::new(&story, 1, WorldOptions::default());
        assert_eq!(world.run(u64::MAX, &mut Impatient(5)), Err(Halt::Cancelled), "{text}");
        assert_eq!(world.run(1, &mut ()), Err(Halt::Cancelled));
    }
}

#[test]
fn a_world_moves_to_a_thread_with_a_small_stack_and_recurses_there() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let text =
        "function f($n: number): number { if $n > 0 { 1 + f($n - 1) } }\n@start\nevent go { record('{f(9000)}') }";
    let mut world = World::new(&shared(load(text)), 1, KEEP);
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || world.run(0, &mut ()).map(|()| world));
    assert_eq!(lines(&thread.unwrap().join().unwrap().unwrap()), ["0: 9000"]);
}
