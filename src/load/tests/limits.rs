//! Stories at and past the limits of loading. Each runs on a thread with the 2 MB of stack that hosts are sure to have.

use super::Loaded;
use crate::syntax::{MAX_CHAIN, MAX_ERRORS, MAX_NESTING};

const TYPES: &str = "entity P { prop p: P, prop n: number, prop s: string\n function me($n: number): P { $self } }
    function f($n: number): number { $n }\n function g(): string { 'a' }\n";

/// The codes of the errors in an event's body, after rendering each.
fn errors(body: &str) -> Vec<&'static str> {
    let text = format!("{TYPES}@start event e {{\ncreate P $p\n{body}\n}}");
    let load = move || {
        let loaded = Loaded::new(&text);
        assert!(loaded.reports().len() < 1500 * (loaded.diagnostics.len() + 1));
        if loaded.program.is_some() { vec![] } else { loaded.codes() }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(load).unwrap().join().unwrap()
}

/// What stands before and after a number to make a number of it again, one level or more further in.
const LEVELS: [(&str, &str); 14] = [
    ("(", ")"),
    ("-(", ")"),
    ("f(", ")"),
    ("floor(0.5 + ", ")"),
    ("$p.me(", ").n"),
    ("if true { ", " }"),
    ("match $p.n { 1 => ", " }"),
    ("random_weighted { 1 => ", " }"),
    ("count P $q: (n = ", ")"),
    ("sum P $q: (", ")"),
    ("if '{$p.s|s(", ")}' = '' { 1 }"),
    ("if true { each P $q { var $_x = ", " }\n1 }"),
    ("if true { schedule($p, 1) { create P $q { n := ", " } }\n1 }"),
    ("if true { pick P $q else { assert(0 = ", ") }\n1 }"),
];

#[test]
fn the_deepest_stories_that_parse_are_checked_within_the_stack() {
    let length = MAX_CHAIN - 2 * MAX_NESTING;
    let chains = [format!("1{}", " + 1".repeat(length)), format!("$p{}.n", ".me(1)".repeat(length))];
    for ((before, after), chain) in LEVELS.iter().zip(chains.iter().cycle()) {
        let at_depth = |depth| errors(&format!("var $x = {}{chain}{}", before.repeat(depth), after.repeat(depth)));
        let too_deep = (8..=MAX_NESTING).collect::<Vec<_>>().partition_point(|&depth| at_depth(depth).is_empty()) + 8;
        assert!(too_deep > 8, "{before}: {:?}", at_depth(8));
        assert_eq!(at_depth(too_deep), ["nesting-limit"], "{before}");
    }
}

#[test]
fn a_chain_loads_up_to_its_limit() {
    for (first, step) in [("1", " / 2"), ("$p", ".p"), ("$p", " ?? $p"), ("g()", " + g()"), ("true", " = true")] {
        assert_eq!(errors(&format!("var $x = {first}{}", step.repeat(MAX_CHAIN))), [""; 0], "{step}");
        assert_eq!(errors(&format!("var $x = {first}{}", step.repeat(MAX_CHAIN + 1))), ["chain-limit"], "{step}");
    }
}

#[test]
fn a_flood_of_errors_or_warnings_is_cut_short() {
    let codes = errors(&format!("record('{}')", "{zork}".repeat(1000)));
    assert_eq!((codes.len(), codes[MAX_ERRORS]), (MAX_ERRORS + 1, "error-limit"));
    let loaded = Loaded::new(&(0..1000).map(|n| format!("event e{n} {{}}\n")).collect::<String>());
    assert!(loaded.program.is_some() && loaded.reports().contains("warning[error-limit]"));
}

#[test]
fn long_names_and_texts_are_not_repeated_without_bound() {
    assert_eq!(errors(&format!("debug(${})", "x".repeat(100_000))), ["bad-name"]);
    let text = format!("param s = '{}'\n@start event e {{\n{}}}", "x".repeat(1 << 20), "debug(s)\n".repeat(100));
    assert_eq!(Loaded::new(&text).codes(), ["too-complex"]);
    let text = format!("table A {{ '{}' }}\ntable B {{ 'b' }}\ntable C {{ '{{a=A}}{{a.B}}' }}", "x ".repeat(50_000));
    let loaded = Loaded::new(&text);
    assert!(loaded.codes() == ["missing-form"] && loaded.reports().len() < 3000, "{}", loaded.reports());
}

#[test]
fn types_and_properties_are_counted() {
    let numbered = |count, item: fn(usize) -> String| (0..count).map(item).collect::<String>();
    assert_eq!(Loaded::new(&numbered(65_001, |n| format!("entity T{n} {{}}\n"))).codes(), ["too-complex"]);
    let props = numbered(65_001, |n| format!("prop p{n}: bool\n"));
    assert_eq!(Loaded::new(&format!("entity T {{\n{props}}}")).codes(), ["too-complex"]);
}

#[test]
fn following_secrets_has_a_limit() {
    let codes = |variables: usize| {
        let body: String = (0..variables).map(|n| format!("var $_v{n} = $p.plot\n")).collect();
        Loaded::new(&format!(
            "entity P {{ @secret prop plot: number }}\n@start event e {{ create P $p {{ plot := 1 }}\n{body}}}"
        ))
        .codes()
    };
    assert_eq!([codes(1000), codes(8000)], [vec![], vec!["too-complex"]]);
}
