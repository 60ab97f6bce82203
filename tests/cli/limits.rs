//! Each limit flag reaches its limit.

use crate::{Folder, at_start};

/// The story runs by default, and is refused under the flag.
#[track_caller]
fn binds(flag: &str, story: &str, phrase: &str) {
    let folder = Folder::of(story);
    folder.moirai("run tale.moi").clean();
    folder.moirai(&format!("run tale.moi {flag}")).says(1, &[phrase, "limit"]);
}

#[test]
fn memory() {
    binds(
        "--max-memory 1MiB",
        &format!("entity Ant {{ prop n: number }}\n{}", at_start("repeat(500000) { create Ant $a { n := 1 } }")),
        "memory",
    );
}

#[test]
fn steps() {
    binds("--max-steps 1000", &at_start("repeat(100000) { record('tick') }"), "steps");
}

#[test]
fn call_depth() {
    let down = "function down($n: number): number { if $n = 0 { 0 } else { down($n - 1) + 1 } }";
    binds("--max-call-depth 50", &format!("{down}\n{}", at_start("record('{down(1000)}')")), "call");
}

#[test]
fn cascade_depth() {
    let chain = "entity Link {}\ntrigger next {\nwhen created Link $l: (id < 100)\ncreate Link $m\n}";
    binds("--max-cascade-depth 50", &format!("{chain}\n{}", at_start("create Link $l")), "cascade");
}

#[test]
fn text() {
    binds("--max-text 1KB", &at_start("var $s = 'ab'\nrepeat(10) { set $s = $s + $s }\nrecord($s)"), "text");
}

#[test]
fn source_counts_imports_too() {
    let folder = Folder::of(format!("import 'more.moi'\n//{}", "x".repeat(600)));
    folder.write("more.moi", format!("//{}", "x".repeat(600)));
    folder.moirai("run tale.moi --max-source 2KB").clean();
    folder.moirai("run tale.moi --max-source 1KB").refuses(1, &["tale.moi:1:", "limit"]);
}

#[test]
fn a_raised_limit_on_nesting_gets_the_stack_that_it_needs() {
    let depth = 3000;
    let body = format!("{}record('deep'){}", "if #Time.year = 0 {\n".repeat(depth), "\n}".repeat(depth));
    let folder = Folder::of(at_start(&body));
    folder.moirai("run tale.moi").refuses(1, &["nest"]);
    assert_eq!(folder.moirai("run tale.moi --max-nesting 3010").clean(), "0: deep\n");
    folder.moirai("check tale.moi --max-nesting 3010").clean();
}

#[test]
fn fmt_takes_the_limit_on_nesting() {
    let folder = Folder::of(at_start(&format!("debug({}1{})", "abs(".repeat(1000), ")".repeat(1000))));
    folder.moirai("fmt tale.moi").refuses(1, &["nest"]);
    folder.moirai("fmt tale.moi --max-nesting 1010").clean();
    assert!(folder.read("tale.moi").contains("\n    debug("));
}
