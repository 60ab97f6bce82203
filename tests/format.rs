//! What `moirai::format` gives an author. The round trips, which need the tree, are in `src/format/tests`.

use moirai::{Source, format};

#[track_caller]
fn formatted(text: &str) -> String {
    let printed = format(&Source::new("story.moi", text)).unwrap();
    assert!(format(&Source::new("story.moi", &printed)).unwrap() == printed, "a second pass changes it");
    printed
}

/// Formats statements inside an event, and gives them back without its indent.
#[track_caller]
fn statements(text: &str) -> String {
    let printed = formatted(&format!("event e {{\n{text}\n}}"));
    let lines: Vec<_> = printed.lines().map(|line| line.strip_prefix("    ").unwrap_or(line)).collect();
    lines[1..lines.len() - 1].join("\n")
}

const UNTIDY: &str = include_str!("format/untidy.moi");

#[test]
fn an_untidy_story_is_laid_out() {
    assert_eq!(formatted(UNTIDY), include_str!("format/tidy.moi"));
}

#[test]
fn older_spellings_are_rewritten() {
    for (old, new) in [
        ("var $x: 1", "var $x = 1"),
        ("record 'A{random 10}'", "record('A{random(10)}')"),
        ("create T $v: ('Ada')", "create T $v: 'Ada'"),
        ("pick T $v (a and not(f($v)) and (b or c))", "pick T $v: (a, not f($v), (b or c))"),
        ("pick T $v: a and b or c", "pick T $v: (a and b or c)"),
        ("each T $v: () {}", "each T $v {}"),
        ("if (pick T $v: a) {}", "if pick T $v: (a) {}"),
        ("var $n = sum T $v (a and b, c and d)", "var $n = sum T $v: (a, b, c and d)"),
        ("var $b = not(a = b)", "var $b = not (a = b)"),
    ] {
        assert_eq!(statements(old), new);
    }
    for (old, new) in [
        ("trigger t() { when_created T and a and b }", "trigger t {\n    when created T: (a, b)\n}\n"),
        ("@frequency(1, Frequency.PerXYear, 2) event e() {}", "@frequency(1, PerXYear, 2)\nevent e {}\n"),
        ("function f {}", "function f() {}\n"),
    ] {
        assert_eq!(formatted(old), new);
    }
}

#[test]
fn what_could_mean_something_else_if_rewritten_is_kept() {
    for text in [
        "call(f, 3)",
        "record('{roll(Name)} {boss=Name} {age = limit} {(a = B)}')",
        "record(\"it's\u{a0}{{so}}\\n\", 0.50, 007)",
        "f(Frequency.PerXYear)",
        "if (pick T $v by random_weighted) {}",
    ] {
        assert_eq!(statements(text), text);
    }
}

#[test]
fn a_hole_with_comments_or_lines_is_copied() {
    let text = "event e {\n    record('{1+ /* one */ 1} and {\n  2 // two\n      }')\n}\n";
    assert_eq!(formatted(text), text);
}

#[test]
fn a_line_wraps_only_past_a_hundred_columns() {
    let call = |letters| format!("f('{}', x)", "é".repeat(letters));
    assert_eq!(statements(&call(88)), call(88));
    assert_eq!(statements(&call(89)).lines().count(), 4);
    let remarked = format!("{} // a remark does not count", call(88));
    assert_eq!(statements(&remarked), remarked);
}

#[test]
fn a_moved_comment_does_not_become_documentation() {
    assert_eq!(formatted("entity T /// aside\n{ prop a: bool }"), "entity T { // aside\n    prop a: bool\n}\n");
}

#[test]
fn stories_without_definitions_are_kept() {
    assert_eq!(formatted(" \n\n"), "");
    assert_eq!(formatted("\n  // a\n\n\n/* b */"), "// a\n\n/* b */\n");
}

#[test]
fn every_encoding_and_line_end_gives_the_same_text() {
    let clean = format!("{UNTIDY}table T {{ '{{1 +\n 1}}' }}");
    for text in [clean.clone(), clean.replace('\n', "\r\n"), clean.replace('\n', "\r")] {
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [text.into_bytes(), marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            assert_eq!(format(&Source::decode("story.moi", &bytes).unwrap()).unwrap(), formatted(&clean));
        }
        assert_eq!(formatted(&marked), formatted(&clean));
    }
}

#[test]
fn a_story_that_does_not_parse_is_refused() {
    let errors = format(&Source::new("story.moi", "event e { if a == b {} }\nevent f { record('x) }")).unwrap_err();
    assert_eq!(errors.iter().map(|error| error.code).collect::<Vec<_>>(), ["foreign-syntax", "unclosed-string"]);
}

#[test]
fn a_large_table_is_packed() {
    let entries: Vec<_> = (0..100_000).map(|number| format!("'n{number}'")).collect();
    let printed = format(&Source::new("story.moi", format!("table T {{ {} }}", entries.join(",")))).unwrap();
    assert!(printed.lines().all(|line| line.len() <= 100) && printed.lines().count() < 12_000);
    assert!(printed.split([',', ' ', '\n']).filter(|word| word.starts_with('\'')).eq(&entries));
}

/// Formats ever deeper stories on a small stack, and gives how deep the first refused one is, and why.
fn deepen(story: impl Fn(usize) -> String + Send + 'static) -> (usize, String) {
    let refusal = move |depth| Some((depth, format(&Source::new("story.moi", story(depth))).err()?.remove(0).message));
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(move || (1..).find_map(refusal).unwrap()).unwrap().join().unwrap()
}

#[test]
fn nesting_at_the_limit_fits_a_small_stack() {
    for (open, close) in [
        ("(a or b and c = d ?? e + f * ", ").g"),
        ("count T $v: (a or b and c = d ?? e + f * ", ")"),
        ("'{a or b and c = d ?? e + f * ", "}'"),
        ("if a or b and c = d + e * ", " {}"),
        ("match a { 1 => set b = c or d and e = f + g * ", " }"),
        ("each T $v { // c\n", " }"),
    ] {
        let (depth, message) = deepen(move |n| format!("event e {{ {}x{} }}", open.repeat(n), close.repeat(n)));
        assert!(depth >= 64 && !message.contains("formatted"), "{open} at {depth}: {message}");
    }
    for step in [".a", ".m()", " + 1", " = 1", " or a"] {
        assert_eq!(deepen(move |n| format!("param p = x{}", step.repeat(n * 100))).0, 6);
    }
}

#[test]
fn a_result_that_would_pass_a_limit_is_refused() {
    let (_, message) = deepen(|n| format!("param p = {}random 1{}", "(".repeat(n), ")".repeat(n)));
    assert!(message.starts_with("this story cannot be formatted"), "{message}");
}

#[test]
fn a_predicate_wraps_before_the_call_that_ranks_it() {
    let clauses = "alive, calling = Calling.Knight, $p.hale(), $p.at_large(), home = $town";
    let text = format!("event e {{\npick Person $p: ({clauses}) by prowess($p)\n}}");
    let formatted = format(&Source::new("story.moi", text)).unwrap();
    assert!(formatted.contains("$p: (\n") && formatted.contains("\n    ) by prowess($p)\n"), "{formatted}");
}

#[test]
fn a_table_has_parameters_as_a_function_does_and_a_binding_stays_tight() {
    let written = "table T( $n :number, ){ '{t=T( $n-1 )} {n = f( 1 )}' }\ntable U() { 'u' }";
    assert_eq!(formatted(written), "table T($n: number) { '{t=T($n - 1)} {n = f(1)}' }\ntable U { 'u' }\n");
}
