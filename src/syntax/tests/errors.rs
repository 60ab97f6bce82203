//! What a writer is told.

use std::fmt::Write;

use super::cases;
use crate::Source;
use crate::syntax::{MAX_NESTING, parse};

#[test]
fn the_cases_have_errors_on_their_marked_lines_and_no_others() {
    let mut reports = String::new();
    for (name, text) in cases() {
        let source = Source::new(name, text);
        let errors = parse(text, MAX_NESTING).1;
        let mut found: Vec<_> = errors.iter().map(|error| source.line_column(error.span.start).0).collect();
        found.dedup();
        let marked = text.lines().zip(1..).filter(|(line, _)| line.contains("//!")).map(|(_, number)| number);
        assert_eq!(found, marked.collect::<Vec<usize>>(), "{name}: {errors:#?}");
        reports.extend(errors.iter().map(|error| error.render(&source, false)));
    }
    insta::assert_snapshot!("cases", reports);
}

/// Each slip must give one error. The snapshot holds its words.
fn one_error_each(slips: &[&str], story: impl Fn(&str) -> String) -> String {
    let mut table = String::new();
    for slip in slips {
        let text = story(slip);
        let errors = parse(&text, MAX_NESTING).1;
        let [error] = &errors[..] else { panic!("{slip}: {errors:#?}") };
        let (place, help) = (crate::syntax::slice(&text, error.span), error.help.as_deref().unwrap_or_default());
        writeln!(table, "{}\n    at {place:?}: {}\n    {help}", slip.replace('\n', " ⏎ "), error.message).unwrap();
    }
    table
}

#[test]
fn a_slip_in_a_statement_gives_one_error() {
    let slips = [
        "set $x =",
        "set $x := 1",
        "$x := 1",
        "set p. = 1",
        "var $x",
        "var $ x = 1",
        "var $x = a ? 1 : 2",
        "var $x = [1, 2]",
        "var $x = 2 ^ 3",
        "var $x = 'a'\n    + 'b'",
        "var $x = random Job",
        "var $x = sum Person $p: ()",
        "var $x = count Person $p: alive",
        "var $x = table",
        "pick Person",
        "pick $p",
        "pick Person $p where alive",
        "pick Person $p: alive, old",
        "pick Person $p: age => 3",
        "pick Person $p: age =< 3",
        "pick Person $p: alive AND old",
        "create Person $p 'Ada'",
        "create Person $p { alive = true }",
        "create Person $p { alive := true old := true }",
        "each Person $p record('x')",
        "each $p in people { }",
        "If a { }",
        "if a\n    record('x')\n    }",
        "if a { } elif b { }",
        "if a { }\n    elif b { }",
        "if not (pick Person $p) { }",
        "else { }",
        "chance(5%) { } else { }",
        "schedule($p) { }",
        "while (a) { }",
        "for $i in 3 { }",
        "for $k in $p.kids { }",
        "each $k in $p.kids { }",
        "match a { 1 -> f() }",
        "match a, b { 1 2, 3 => f(), _, _ => f() }",
        "match a { 1 => f()\n    else => f() }",
        "when Person",
        "prop age: number",
        "record 'a', 2",
        "record $text",
        "record(Ada is born)",
        "record('a' 'b')",
        "record('a'))",
        "record(f('a')",
        "record(if a { 'x' )",
        "record('a\")",
        "record(`a`)",
        "record('{a b}')",
        "record('{a|}')",
        "record('\\{a')",
        "record('{f(a}')",
        "record('a') record('b')",
        "record('a')\n    }",
    ];
    let story = |slip: &str| format!("event one {{\n    {slip}\n    set $y = 1\n}}\n@start\nevent two {{ one() }}\n");
    insta::assert_snapshot!("statements", one_error_each(&slips, story));
}

#[test]
fn a_slip_in_a_definition_gives_one_error() {
    let slips = [
        "evnet one { }",
        "event { }",
        "event match { }",
        "event 'one' { }",
        "event my event_one { }",
        "event one(): number { }",
        "event one\n    record('a')\n}",
        "event one {\n    record('a')",
        "event one { } }",
        "function f(n: number) { }",
        "function f($n) { }",
        "function f() -> number { 1 }",
        "entity Person { age: number }",
        "entity Person { prop age: number = 3 }",
        "entity Person { prop a: bool prop b: bool }",
        "entity Person { prop homes: [Town }",
        "entity Person {\n    prop age:\n}",
        "entity Person {\n    prop age: number",
        "entity Person {\n    function f() {\n        1\n    function g() { 2 }\n}",
        "entity Person {\n    event one { }\n}",
        "enum Job { 'Smith' }",
        "enum Job { Foot Soldier }",
        "table Name { 'Ada' 'Bram' }",
        "table Name { 'Ada',, 'Bram' }",
        "table Name { 3: 'Ada' }",
        "table Name { 'Ada, 'Bram' }",
        "table Name [ 'Ada' ]",
        "trigger t { record('a') }",
        "trigger t { }",
        "trigger t { when Person alive = false }",
        "param $size = 3",
        "param size 3",
        "import names",
        "@frequency(1, PerXYear 2)\nevent one { }",
        "@frequency(1, PerXYear, 2\nevent one { }",
        "@tag 'war'\nevent one { }",
        "@ start\nevent one { }",
        "var $x = 1",
        "Once upon a time\nthere was a king",
        "/* a note",
    ];
    let story = |slip: &str| format!("{slip}\n@start\nevent two {{ record('b') }}\n");
    insta::assert_snapshot!("definitions", one_error_each(&slips, story));
}
