//! Hovers and signatures.

use crate::stories::{WORLD, analyse, marked};
use moirai::ide::Hover;

fn hover(text: &str) -> Hover {
    let (analysis, offset) = marked(text);
    analysis.hover(offset).unwrap()
}

#[test]
fn a_name_shows_its_type_and_its_documentation() {
    let alive = hover("event e { pick Person $p: (al‸ive) }");
    assert_eq!((&*alive.code, alive.doc.as_deref()), ("prop Person.alive: bool", Some("Until death.")));
    assert_eq!(hover("event e { var $n = 7 / 2\n debug('{$‸n}') }").code, "$n: float");
    assert_eq!(hover("event e { wor‸th() }").code, "function worth($who: Person, $bonus: number): number");
    assert_eq!(hover("event e { debug(fou‸nders) }").code, "param founders = 4");
    assert_eq!(hover("event e { debug(J‸ob.Bard) }").code, "enum Job {\n    Smith\n    Bard\n}");
    assert_eq!(hover("trigger t { when Town and $o‸ld.size > 1 }").code, "$old: Town");
}

#[test]
fn what_is_built_in_is_explained() {
    assert_eq!(hover("event e { debug(fl‸oor(1.5)) }").code, "floor(x)");
    assert_eq!(hover("@sta‸rt event e {}").notes, ["Runs the event once, before the first year."]);
    assert_eq!(hover("table T { '{First|up‸per}' }").notes, ["Raises every letter."]);
    assert_eq!(hover("event e { debug(#Time.ye‸ar) }").code, "prop Time.year: number");
    let month = hover("@calendar(30) enum Moon { Wolf } @date('{#Time.mo‸nth}') singleton Time {}");
    assert_eq!(month.code, "prop Time.month: Moon");
    let land = |rest: &str| hover(&format!("@map(50) entity Land {{}} event e {{ pick Land $l: ({rest}) }}")).code;
    assert_eq!(land("travel($l, $l, neigh‸bours) > 1"), "prop Land.neighbours: [Land]");
    assert_eq!(land("biome = Biome.Ic‸e"), "Biome.Ice");
    assert!(land("biome = Bio‸me.Ice").starts_with("enum Biome {\n    Sea"));
}

#[test]
fn a_table_shows_draws_and_its_capacity_even_while_a_rule_is_broken() {
    let sound = hover("@start event e { record('{Fu‸ll}') }");
    assert_eq!(sound.notes, ["Capacity: up to 6 results."]);
    assert!(
        sound.samples.len() > 2 && sound.samples.iter().all(|it| it.starts_with("Ada ") || it.starts_with("Bram "))
    );
    let broken = hover("table Worth { '{worth($p, 1)}' }\n@start event e { record('{Fu‸ll}')\n set $");
    assert_eq!((broken.notes, broken.samples), (sound.notes, sound.samples));
}

#[test]
fn a_table_that_reads_a_variable_is_drawn_for_an_entity() {
    let hover = hover("table Hail { 'Hail {$p}' }\n@start event e { create Person $p: 'Ada'\n record('{Ha‸il}') }");
    assert_eq!(hover.samples, ["Hail Ada"]);
}

#[test]
fn an_endless_story_does_not_hold_up_a_hover() {
    let hover =
        hover("table Y‸ear { '{#Time.year}' }\n@start event e { repeat(9000000000000) { set #Realm.motto = 'a' } }");
    assert!(hover.samples.is_empty() && hover.notes[1].starts_with("There are no samples"));
}

#[test]
fn a_query_shows_its_plan() {
    for query in ["pi‸ck Person $p: (alive)", "pick Per‸son $p: (alive)", "debug(cou‸nt Person $p: (alive))"] {
        let notes = hover(&format!("@frequency(1, PerXYear, 1) event e {{ {query} }}")).notes;
        assert!(notes.last().unwrap().starts_with("This query reads an index of Person"), "{notes:?}");
    }
    let notes = analyse(WORLD).query("each Town $t: (size * size = 4)").hover(1).unwrap().notes;
    assert!(notes[1].starts_with("This query scans every Town"), "{notes:?}");
}

#[test]
fn a_signature_shows_the_argument_that_is_being_typed() {
    let active = |text: &str| {
        let (analysis, offset) = marked(&format!("event e {{ pick Person $p\n {text}"));
        analysis
            .signature(offset)
            .map(|it| it.parameters.get(it.active).map_or(&*it.label, |at| &it.label[at.clone()]).to_owned())
    };
    assert_eq!(active("worth($p, ‸").unwrap(), "$bonus: number");
    assert_eq!(active("worth(worth($p, 1), (1 + ‸").unwrap(), "$bonus: number");
    assert_eq!(active("record('a, b ‸").unwrap(), "text");
    assert_eq!(active("record('a', 1, 'b', ‸").unwrap(), "'tag'…");
    assert_eq!(active("record('{$p.age(‸").unwrap(), "function Person.age(): number");
    assert_eq!(active("schedule($p, ‸").unwrap(), "year");
    assert_eq!(active("}\n@frequency(1, PerXYear, ‸").unwrap(), "years");
    assert_eq!(active("worth($p, 1) ‸"), None);
}

#[test]
fn a_table_shows_its_parameters_and_is_sampled_with_values_for_them() {
    let table = "table Tally($n: number, $job: Job, $sure: bool, $of: string) { '{$n} {$job} {$of}' if $sure }\n";
    let tally = hover(&format!("{table}event e {{ debug('{{Ta‸lly(1, Job.Bard, true, '')}}') }}"));
    assert_eq!(tally.code, "table Tally($n: number, $job: Job, $sure: bool, $of: string)");
    assert_eq!(tally.samples, ["2 Smith $of"]);
    let (analysis, offset) = marked(&format!("{table}table T {{ '{{Tally(1, ‸"));
    let signature = analysis.signature(offset).unwrap();
    assert_eq!(&signature.label[signature.parameters[signature.active].clone()], "$job: Job");
}
