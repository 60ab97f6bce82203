//! Random stories: `world.moi`, with rules that ask questions of it and rules that change it.

use super::predicates::Grammar;
use std::fmt::Write;

/// Long enough for an index to wake, be put to sleep, and wake again.
pub(super) const YEARS: u64 = 66;

/// The values that predicates read.
const LOCALS: &str = "
    var $zero = 0
    var $big = 9223372036854775800
    var $n = random(40)
    var $f = random(-8, 9) / 4
    var $b = chance(70%)
    var $j = random(Job)
    var $w = any_word()
    var $t = if chance(90%) { any_town() }
    var $o = if chance(90%) { any_person() }";

/// `T` is the type. Those that repeat a fold come to its remembered answer.
const QUESTIONS: &[&str] = &[
    "pick T @: (<T.predicate>) else { record('none') }\n record('{@.id}')\n mark(@)",
    "if pick T @: (<T.predicate>) { record('{@.id}') } else { record('none') }",
    "repeat(3) {\n pick T @: (<T.predicate>)\n record('{@.id}')\n }",
    "pick T @: (<T.predicate>) by <T.value> else { record('none') }\n record('{@.id}')",
    "pick T @ by <T.value>\n record('{@.id}')",
    "var $hash = 0\n each T @: (<T.predicate>) { set $hash = ($hash * 31 + @.id) % 1000003 }\n record('{$hash}')",
    "record('{count T @: (<T.predicate>)}')",
    "var $r = count T @: (<T.predicate>)\n record('{$r}')",
    "var $r = sum T @: (<T.predicate>, <T.value>)\n record('{$r * 1000000}')",
    "var $r = sum Person @: (<Person.constant>, <Person.own>)\n record('{$r}')",
    "var $r = sum Person @: (@.alive, <Person.key>, <Person.own>)\n record('{$r}')",
    "var $r = avg T @: (<T.predicate>, <T.value>)\n record('{$r * 1000000}')",
    "var $r = min T @: (<T.predicate>, <T.value>)\n record('{$r}')",
    "var $r = max T @: (<T.predicate>, <T.value>)\n record('{$r}')",
    "repeat(3) {\n var $r = count T @: (<T.predicate>)\n record('{$r}')\n chance(30%) { set $n = random(40) }
        chance(50%) {\n pick Person @\n <write>\n }\n }",
    "repeat(3) {\n var $r = sum T @: (<T.predicate>, <T.value>)\n record('{$r}')\n pick Person @\n <write>\n }",
    "repeat(2) {\n record('{count Person @: (since_last(@) < 2)} {count Person @: (related(@, $o, 2))}')
        pick Person @\n mark(@)\n set @.parent1 = $o\n }",
    "each Person @: (<Person.key>, @.age % 4 = 0) {\n <write>\n pick Town $u: (size > @.age)\n record('{@.id} {$u.id}')\n }",
];

/// When a rule is at work. An index is put to sleep when its questions pause while writes go on.
const SEASONS: &[&str] = &["true", "true", "#Time.year < 14 or #Time.year > 49", "#Time.year > 14 and #Time.year < 49"];

pub(super) fn story(seed: u64) -> String {
    let mut grammar = Grammar::new(seed);
    let (people, towns) = grammar.one_of(&[(0, 0), (12, 2), (150, 3), (150, 30), (300, 10), (300, 100), (1100, 60)]);
    let living = grammar.one_of(&[5, 50, 95]);
    let mut text = include_str!("world.moi").to_owned();
    writeln!(text, "param people = {people}\nparam towns = {towns}\nparam living = {living}%").unwrap();
    let mut event = |grammar: &mut Grammar, name: String, runs: u64, body: &str| {
        let (season, body) = (grammar.one_of(SEASONS), grammar.expand(body));
        writeln!(text, "\n@frequency({runs}, EveryXYear, 1)\nevent {name} {{\n if not ({season}) {{ return }}")
            .unwrap();
        writeln!(text, "{LOCALS}\n {body}\n}}").unwrap();
    };
    for at in 0..if people > 1000 { 4 } else { 10 } {
        let ty = grammar.one_of(&["Person", "Person", "Person", "Person", "Town"]);
        let question = grammar.one_of(QUESTIONS).replace("T @", &format!("{ty} @")).replace("<T.", &format!("<{ty}."));
        event(&mut grammar, format!("question{at}"), 2, &question);
    }
    for at in 0..4 {
        event(&mut grammar, format!("change{at}"), 1, "pick Person @\n <write>\n <write>\n <write>");
    }
    let upheaval =
        "if #Time.year % 6 = 0 {\n each Person @: (@.id % 4 != $n % 4) {\n <churn>\n <churn>\n <write>\n }\n }";
    event(&mut grammar, "upheaval".into(), 1, upheaval);
    for at in 0..3 {
        let when = grammar.one_of(&[
            "when Person @: (<watched>)",
            "when Person @: (<watched>, <watched>)",
            "when Person @: (<watched>, <watched>, <watched>)",
            "when created Person @: (<Person.constant>, <Person.constant>)",
        ]);
        let body = grammar.one_of(&["mark(@)", "set @.coin = @.coin + 1", "set @.partner.noble = @.noble"]);
        writeln!(
            text,
            "\n{}",
            grammar.expand(&format!("trigger reaction{at} {{\n {when}\n {body}\n record('{{@}}')\n}}"))
        )
        .unwrap();
    }
    text
}
