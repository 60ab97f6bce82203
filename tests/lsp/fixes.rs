//! The edits that come with errors and warnings.

use crate::stories::{WORLD, all_stories, analyse, edited};

#[test]
fn a_fix_writes_what_the_help_asks_for() {
    for (wrong, right) in [
        ("pick Persno $q", "pick Person $q"),
        ("pick Person q", "pick Person $q"),
        ("pick Person $q: (alvie)", "pick Person $q: (alive)"),
        ("pick Town $t: (alive)", "pick Town $t: ($p.alive)"),
        ("pick Town $t: (size => 3)", "pick Town $t: (size >= 3)"),
        ("pick Person $q: (job = Bard)", "pick Person $q: (job = Job.Bard)"),
        ("pick Person $q: (job = 'Bard')", "pick Person $q: (job = Job.Bard)"),
        ("set $p.job = Job.smith", "set $p.job = Job.Smith"),
        ("set p.alive = true", "set $p.alive = true"),
        ("set $p.alive := true", "set $p.alive = true"),
        ("$p.alive = false", "set $p.alive = false"),
        ("set $p.name = First", "set $p.name = roll(First)"),
        ("debug(1 == 2)", "debug(1 = 2)"),
        ("debug(true&&false)", "debug(true and false)"),
        ("debug(!true)", "debug(not true)"),
        ("debug(1);", "debug(1)"),
        ("debug(year, 1)", "debug(#Time.year, 1)"),
        ("debug($founders)", "debug(founders)"),
        ("debug($p.age)", "debug($p.age())"),
        ("debug(age())", "debug($p.age())"),
        ("debug(3 * 10%)", "debug(3 * 0.1)"),
        ("debug(d6)", "debug(random(1, 7))"),
        ("debug(roll First)", "debug(roll(First))"),
        ("let $x = 1", "var $x = 1"),
        ("print('a')", "record('a')"),
        ("record('Ada's boat')", "record('Ada\\'s boat')"),
        ("record(“Ada's”)", "record(\"Ada's\")"),
        ("record('{Frist}')", "record('{First}')"),
        ("record('{First|capitalize}')", "record('{First|cap}')"),
        ("record('$p.name')", "record('{$p.name}')"),
        ("}\n@strat event f {", "}\n@start event f {"),
        ("}\nEvent f {", "}\nevent f {"),
        ("}\nentity E { prop n: int", "}\nentity E { prop n: number"),
        ("}\nentity E { n: number", "}\nentity E { prop n: number"),
    ] {
        let story = |line| format!("{WORLD}event e {{\n pick Person $p\n {line}\n}}");
        let analysis = analyse(&story(wrong));
        let fixes: Vec<_> = analysis.diagnostics().iter().filter_map(|it| it.fix.as_deref().cloned()).collect();
        assert_eq!(
            edited(&story(wrong), &fixes)[WORLD.len()..],
            story(right)[WORLD.len()..],
            "{:?}",
            analysis.diagnostics()
        );
    }
}

#[test]
fn every_guess_has_a_fix_and_every_fix_ends_its_error() {
    let mut fixed = 0;
    for (name, text) in all_stories().into_iter().filter(|story| story.1.contains("//!") || story.1.contains("//?")) {
        for found in analyse(&text).diagnostics() {
            let is_guess = found.help.as_ref().is_some_and(|help| help.starts_with("did you mean"));
            assert!(!is_guess || found.fix.is_some(), "{name}: {found:?}");
            if let Some(fix) = found.fix.as_deref() {
                let after = analyse(&edited(&text, std::slice::from_ref(fix)));
                let stays = after.diagnostics().iter().any(|it| (it.span, &it.message) == (found.span, &found.message));
                assert!(!stays, "{name}: {found:?}");
                fixed += 1;
            }
        }
    }
    assert!(fixed > 50, "{fixed}");
}
