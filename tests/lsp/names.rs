//! Definitions, references and renaming within one story.

use moirai::ide::Lexeme;
use moirai::{LoadOptions, Source, Story, World, WorldOptions};

use crate::stories::{WORLD, all_stories, analyse, edited, marked};

/// What follows the world after the rename, or why it is refused.
fn renamed(text: &str, name: &str) -> Result<String, String> {
    let (analysis, offset) = marked(&format!("\n//-\n{text}"));
    let text = edited(analysis.source().text(), &analysis.rename(offset, name)?.edits);
    Ok(text.split_once("//-\n").unwrap().1.to_owned())
}

#[test]
fn a_rename_changes_each_use_and_nothing_else() {
    // Each `~` is a use of the name, which is `x` before and `ý` after.
    for story in [
        "event e { pick Person $‸~\n record('x {$~.name} {if $~.alive { '{$~}' }}')\n pick Town $x\n debug($x) }",
        "event e { pick Town $‸~ else { var $x = 1 }\n schedule($~, 3) { debug($~) } }",
        "entity A { prop ‸~: bool }\nentity B { prop x: bool }\nevent e { create A $a { ~ := true }\n set ~ = false\n \
         pick B $b: (x, $a.~) }\ntrigger t { when A and $old.~ }",
        "@born(~) entity A { prop ~: number }\ntable T { '{$a.‸~}' }",
        "table ‸~ { 'a' }\n@distinct(~) table T { '{~|cap}' }\nevent x { record('{b=T} {b.~} {c=~} {roll(~)}' + roll(~)) }",
        "enum ~ { A }\nentity E { prop p: [~] }\ntable T { ~.A }\nevent e { debug(random(‸~), '{~}') }",
        "enum E { ~ }\nparam p = E.‸~\nevent e { match p { E.~ => debug(1) } }",
        "singleton ~ { prop p: bool }\nevent e { set #‸~.p = true }",
        "@key(~) entity A { prop ‸~: number }\nevent e { create A $a { ~ := 1 }\n each A $b by ~ limit A[1].~ {} }",
        "@key(n) entity ~ { prop n: number }\nevent e { set ‸~[1].name = 'x'\n debug(~:'x') }",
        "param ~ = 2\n@frequency(~, PerXYear, 1) event e { debug('{‸~}') }\ntable T { ~ => 'x' }",
        "function ‸~() {}\nevent e { ~()\n call(~, 2) }",
        "table T($‸~: Person) { '{U}' if $~.alive }\ntable U { '{$~}' }\nevent e { pick Person $x\n record('{T($x)}') }",
        "table ‸~($n: number) { 'a' }\ntable T { '{~(1)} {b=~(2)}' }\nevent e { debug(roll(~(1)), '{'' + ~(3)}') }",
        "function ‸~($t: string): string { $t }\ntable T { '{First|~} {b=First} {~(b)}' }\nevent e { debug('{1|~}') }",
        "table U($t: string) { '{$t}' }\ntable T { '{‸~=Full} {U(~)} {length(~.Last)}' }",
        "table T { '{‸~=First} {~}', '{x=First} {x}' }\nevent e { record('{x=Full} {x.Last}') }",
        "table T { '{$~}', 'a' if $~.id > 1 }\ntable U { '{T} {$~}' }\nevent e { pick Person $‸~\n record('{U}') }\n\
         event f { pick Town $~\n record('{T}') }\nevent g { pick Town $x }",
    ] {
        assert_eq!(renamed(&story.replace('~', "x"), "ý"), Ok(story.replace('~', "ý").replace('‸', "")));
    }
}

#[test]
fn a_rename_that_would_change_the_story_is_refused() {
    for (story, name, why) in [
        ("event e { var $a = 1\n var $‸b = 2\n debug($a, $b) }", "$a", "would hide"),
        ("param ‸p = true\nevent e { pick Person $p: (p) }", "alive", "could be the param"),
        ("function ‸f($x: number): number { 1 }\nevent e { debug(floor(2)) }", "floor", "would hide"),
        ("table ‸T { 'a' }", "First", "defined twice"),
        ("table ‸T { 'a' }", "pick", "would not load"),
        ("table ‸T { 'a' }", "a b", "only letters"),
        ("table ‸T { 'a' }", "", "only letters"),
        ("trigger t { when Person and $n‸ew.alive }", "x", "built in"),
        ("event e { pick Person $p\n debug($p.na‸me) }", "x", "built in"),
        ("table ‸T { 'a' }\nevent e { record('{T' }", "U", "errors first"),
    ] {
        let refusal = renamed(story, name).unwrap_err();
        assert!(refusal.contains(why), "{story}: {refusal}");
    }
}

#[test]
fn a_rename_tells_what_else_changes() {
    let notice = |story| {
        let (analysis, offset) = marked(story);
        analysis.rename(offset, "other").unwrap().notice
    };
    assert!(notice("event ‸e {}").unwrap().contains("new luck"));
    assert!(notice("trigger ‸t { when Person }").unwrap().contains("new luck"));
    assert!(notice("event e { pick Person $p: (‸alive) }").unwrap().contains("@alive"));
    assert_eq!(notice("function ‸f() {}"), None);
}

#[test]
fn a_tables_variable_is_defined_by_each_rule_that_draws_it() {
    let rules = "event e { pick Town $p\n record('{T}') }\nevent f { pick Person $p\n record('{T}') }";
    let (analysis, offset) = marked(&format!("table T {{ '{{$p}} {{$‸p}}' }}\n{rules}"));
    let lines = analysis.definitions(offset).into_iter().map(|span| analysis.source().line_column(span.start).0);
    assert_eq!(lines.map(|line| line - WORLD.lines().count()).collect::<Vec<_>>(), [2, 4]);
    assert_eq!(analysis.hover(offset).unwrap().code, "$p: Person or Town");
}

#[test]
fn every_word_of_every_sound_story_is_known() {
    for (name, text) in all_stories() {
        let analysis = analyse(&text);
        if analysis.diagnostics().iter().all(|it| it.severity != moirai::Severity::Error) {
            let unknown =
                analysis.highlights(0).into_iter().filter(|it| it.lexeme == Lexeme::Word && it.kind.is_none());
            let mut words = unknown.map(|it| &text[it.span.start as usize..it.span.end as usize]);
            assert_eq!(words.find(|word| !matches!(*word, "_" | "Frequency")), None, "{name}");
        }
    }
}

#[test]
fn a_rename_with_no_notice_leaves_the_history_alone() {
    let history = |text: &str| {
        let story = Story::load(Source::new("s", text), &LoadOptions::default()).unwrap();
        let mut world = World::new(&story, 1, WorldOptions { keep_history: true, ..WorldOptions::default() });
        world.run(10, &mut ()).unwrap();
        world.records().map(|record| record.to_string()).collect::<Vec<_>>()
    };
    let text = include_str!("../../stories/skerries.moi");
    let (analysis, before, mut renames) = (analyse(text), history(text), 0);
    // An enum's values are printed.
    let names = analysis.highlights(0).into_iter().filter(|it| it.defines && it.kind != Some(moirai::ide::Kind::Value));
    for name in names.step_by(7) {
        let rename = analysis.rename(name.span.start, "Renamed").unwrap();
        if rename.notice.is_none() {
            assert_eq!(history(&edited(text, &rename.edits)), before, "{:?}", analysis.source().place(name.span));
            renames += 1;
        }
    }
    assert!(renames > 5 && !before.is_empty());
}

#[test]
fn a_rename_reaches_the_header_of_a_data_file() {
    struct Sheet;
    impl moirai::Loader for Sheet {
        fn read(&self, _: &str, path: &str) -> Result<(String, Vec<u8>), String> {
            Ok((path.into(), "name,size\nsize,3".into()))
        }
    }
    let story = "entity Town { prop size: number }\nimport 'towns.csv' as Town";
    let options = LoadOptions { loader: Some(&Sheet), ..LoadOptions::default() };
    let analysis = moirai::ide::Analysis::new(Source::new("story.moi", story), &options);
    let renamed =
        |at| edited(analysis.source().text(), &analysis.rename(story.find(at).unwrap() as u32, "x").unwrap().edits);
    assert_eq!(renamed("size"), story.replace("size", "x") + "\nname,x\nsize,3");
    assert_eq!(renamed("Town"), story.replace("Town", "x") + "\nname,size\nsize,3");
}
