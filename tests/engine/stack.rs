//! Whatever the default limits let through loads, formats, runs and drops on the 512 KB stack of Apple's threads.
//!
//! That is a promise of optimised builds: `cargo test --release --test engine stack`. Without optimising, nesting gets
//! more room, and chains do not.

use crate::support::{lines, load, run};
use moirai::{LoadOptions, Source, Story};

const SMALL: usize = 512 << 10;
const FOR_NESTING: usize = if cfg!(debug_assertions) { 4 * SMALL } else { SMALL };

fn story(more: &str, value: &str) -> String {
    format!(
        "entity P {{
            @secret prop p: P, @secret prop n: number, prop s: string, prop all: [number]
            function me($_n: number): P {{ $self }}
            function far(): P {{ if n < 0 {{ return null }}\n p }}
        }}
        function f($n: number): number {{ $n }}
        {more}
        @start
        event e {{
            create P $p: 'Ada' {{ p := $p, n := 1 }}
            add($p.all, 7)
            var $x = {value}
            record('{{$x}}')
        }}"
    )
}

/// The one record of a story.
fn told(stack: usize, text: String) -> String {
    let work = move || {
        moirai::format(&Source::new("story.moi", &*text)).unwrap();
        lines(&run(&load(&text), 1, 1)).concat()
    };
    std::thread::Builder::new().stack_size(stack).spawn(work).unwrap().join().unwrap()
}

#[test]
fn the_longest_chains_fit() {
    let chains = [
        ("$p", ".me(1)", ".n", "1"),
        ("$p", ".far()", "", "Ada"),
        ("count($p", ".p", ".all)", "1"),
        ("$p.n", " + $p.n", "", "491"),
        ("500", " - f(1)", "", "10"),
        ("$p.s", " ?? $p.s", " ?? 'last'", "last"),
        ("true", " = true", " and true", "true"),
        ("count P $q: ($q", ".me(1)", " = $p)", "1"),
        ("count P $q: (n", " + 1", " = 491)", "1"),
    ];
    for (first, step, last, wanted) in chains {
        let value = format!("{first}{}{last}", step.repeat(490));
        assert_eq!(told(SMALL, story("", &value)), format!("0: {wanted}"), "{step}");
    }
}

#[test]
fn long_lines_of_definitions_fit() {
    let line = |link: fn(usize) -> String| (0..2000).map(link).collect::<String>();
    let functions = line(|n| format!("function f{n}($p: P): number {{ f{}($p) + 1 }}\n", n + 1));
    assert_eq!(told(SMALL, story(&(functions + "function f2000($p: P): number { $p.n }"), "f0($p)")), "0: 2001");
    let tables = line(|n| format!("table T{n} {{ '{{T{}}}' }}\n", n + 1));
    assert_eq!(told(SMALL, story(&(tables + "table T2000 { '{$p}' }"), "roll(T0)")), "0: Ada");
}

/// What stands before and after the number 1 to make it again, one level or more further in.
const LEVELS: [(&str, &str); 11] = [
    ("f(", ")"),
    ("floor(0.5 + ", ")"),
    ("$p.me(", ").n"),
    ("$p.me(", ").me(1).far().me(1).me(1).me(1).n"),
    ("(0 + ", " + 0 + 0 + 0 + 0 + 0)"),
    ("if true { ", " }"),
    ("match $p.n { 1 => ", " }"),
    ("random_weighted { 1 => ", " }"),
    ("sum P $q: (", ")"),
    ("if '{$p.s|s(", ")}' != '' { 1 }"),
    ("if true { each P $q { var $_x = ", " }\n1 }"),
];

#[test]
fn the_deepest_nests_fit_with_a_chain_inside() {
    for (before, after) in LEVELS {
        let text = |depth: usize| {
            let room = 490_usize.saturating_sub(depth * (before.len() + after.len()).min(7));
            story("", &format!("{}$p{}.n{}", before.repeat(depth), ".me(1)".repeat(room), after.repeat(depth)))
        };
        let loads =
            |&depth: &usize| Story::load(Source::new("story.moi", text(depth)), &LoadOptions::default()).is_ok();
        let depths = Vec::from_iter(1..=64);
        let search = std::thread::Builder::new().stack_size(FOR_NESTING);
        let deepest =
            std::thread::scope(|it| search.spawn_scoped(it, || depths.partition_point(loads)).unwrap().join());
        let deepest = deepest.unwrap();
        assert!((20..64).contains(&deepest), "{before} nests {deepest} deep");
        assert_eq!(told(FOR_NESTING, text(deepest)), "0: 1", "{before}");
    }
}

#[test]
fn functions_that_are_written_out_do_not_add_up_to_a_deep_path() {
    let hop = format!("function hop($p: P): P {{ $p{} }}", ".p".repeat(30));
    assert_eq!(told(FOR_NESTING, story(&hop, &format!("{}$p{}", "hop(".repeat(60), ")".repeat(60)))), "0: Ada");
}
