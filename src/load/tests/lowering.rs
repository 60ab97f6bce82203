//! What the checker works out that no error shows.

use super::Loaded;
use crate::program::RuleKind;

#[test]
fn a_trigger_watches_what_its_predicate_reads_from_the_changed_entity() {
    let watched = |predicate: &str| {
        let loaded = Loaded::new(&format!(
            "entity P {{
                prop a: bool, prop b: bool, prop other: P, prop parent1: P, prop all: [P]
                function has_b(): bool {{ b }}
            }}
            function either($x: P, $y: P): bool {{
                var $z = $x ?? $y
                $z.a or $y.has_b()
            }}
            trigger t {{ when P $p: ({predicate}) }}"
        ));
        let program = loaded.program();
        let RuleKind::Trigger(trigger) = &program.rules[0].kind else { panic!("no trigger") };
        trigger.watched.iter().map(|prop| &*program.schema.props[prop.index()].name).collect::<Vec<_>>().join(" ")
    };
    for (predicate, expected) in [
        ("a, $old.b", "a b"),
        ("other.a", "other"),
        ("$p.has_b()", "b"),
        ("other.has_b()", "other"),
        ("either($p, other)", "a other"),
        ("either(other, $new)", "a b other"),
        ("count P $q: (a, other = $p) > count($old.all)", "all"),
        ("related($p, other, 2)", "other parent1"),
        ("#Time.year > id", ""),
    ] {
        assert_eq!(watched(predicate), expected, "{predicate}");
    }
}

#[test]
fn a_wrong_override_says_what_to_give() {
    let text = "enum Job { Smith, Bard }\nparam towns = 3\nparam odds = 5%\nparam wars = true\nparam job = Job.Smith
@start event e { debug(towns, odds, wars, job) }";
    let load = |pairs: &[(&str, &str)]| {
        let overrides: Vec<_> = pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        Loaded::with(text, None, usize::MAX, &overrides)
    };
    assert_eq!(load(&[("towns", "-4"), ("odds", "0.5"), ("wars", "false"), ("job", "Bard")]).codes(), [""; 0]);
    let wrong = [("town", "4"), ("size", "4"), ("towns", "2.5"), ("odds", "nan"), ("wars", "yes"), ("job", "Monk")];
    insta::assert_snapshot!(load(&wrong).reports());
}
