use super::{ended, for_players, lived, told};

/// How many tales there are, and what players get.
fn known(text: &str) -> (usize, Vec<String>) {
    let world = lived(text);
    (ended(&world).len(), told(&world, &for_players()))
}

#[test]
fn a_tale_with_a_secret_step_or_one_that_reads_a_secret_is_kept_from_players() {
    let killing = "tale t { when slay($a, $b); '{$a} did it' }";
    let deed = "tale t { when deed($a, $b); '{$a} did it' }; @at(1) event a { deed(<Ada>, <Bo>) }";
    let bane = "@at(1) event a { set <Bo>.bane = <Ada>; slay(<Cy>, <Bo>) }";
    for text in [
        format!("@tag('secret') @at(1) event a {{ slay(<Ada>, <Bo>) }}; {killing}"),
        format!("@at(1) event a {{ set <Bo>.bane = <Ada>; if <Bo>.bane {{ slay(<Ada>, <Bo>) }} }}; {killing}"),
        format!("event deed($a: Person, $b: Person) {{ record('{{$a}} plots', 1, 'secret'); record('{{$b}} dies') }}; {deed}"),
        format!("event deed($a: Person, $b: Person) {{ set $b.bane = $a; record('{{$b}} dies') }}; {deed}"),
        "event deed($a: Person, $b: Person) { record('{$b} dies') }; @at(1) event a { set <Bo>.bane = <Ada>; deed(<Bo>.bane, <Bo>) }
        tale t { when deed($a, $b); '{$a} did it' }"
            .into(),
        format!("{bane}; tale t {{ when slay(_, $b): ($b.bane != null); '{{$b}}' }}"),
        format!("{bane}; tale t {{ when slay(_, $b); '{{$b.bane}}' }}"),
        format!("{bane}; tale t {{ when Person $p: (bane != null); '{{$p}}' }}"),
        "@at(1) event a { set <Bo>.bane = <Ada> }; tale t { when Person $p; '{$p}' }".into(),
        "@tag('secret') @at(1) event a { create Person $p: 'Spy' }; @at(2) event b { set Person:'Spy'.rank = 1 }
        tale t { when Person $p: (rank = 1); 'Somebody rises' }"
            .into(),
    ] {
        assert_eq!(known(&text), (1, vec![]), "{text}");
    }
}

#[test]
fn a_public_tale_loses_only_its_secret_records() {
    let poisoning = "@tag('secret') @at(1) event a { slay(<Ada>, <Bo>) }; trigger rites { when Person $p: (not alive); record('{$p} is buried') }
        tale t { when Person $p: (not alive); 'The end of {$p}' }";
    assert_eq!(known(poisoning), (1, vec!["The end of Bo: Bo is buried".into()]));
    let passed_over = "event deed($a: Person, $b: Person) { record('{$b} dies') }
        @at(1) event a { set <Bo>.bane = <Ada>; deed(<Bo>.bane, <Bo>) }; tale t { when deed(_, $b); 'Poor {$b}' }";
    assert_eq!(known(passed_over), (1, vec!["Poor Bo: Bo dies".into()]));
}

#[test]
fn what_is_found_for_players_does_not_turn_on_secrets() {
    let with = |plot: &str| {
        let text = format!(
            "@frequency(1, EveryXYear, 1) event court {{ pick Person $a; pick Person $b; pardon($a, $b) }}
            @tag('secret') @frequency(2, EveryXYear, 1) event plot {{ pick Person $a; pick Person $b; {plot} }}"
        );
        let world = lived(&text);
        (told(&world, &for_players()), ended(&world))
    };
    let (quiet, plotted) = (with("return"), with("set $b.bane = $a; record('{$a} plots against {$b}', 3)"));
    assert!(!quiet.0.is_empty() && quiet.0 == plotted.0 && quiet.1 != plotted.1);
}
