//! Completion, in half-typed stories.

use crate::stories::{WORLD, analyse, marked};

fn labels(text: &str) -> Vec<String> {
    let (analysis, offset) = marked(text);
    analysis.complete(offset).items.into_iter().map(|item| item.label).collect()
}

#[track_caller]
fn starts_with(text: &str, expected: &str) {
    let (labels, count) = (labels(text), expected.split(' ').count());
    assert_eq!(labels[..count.min(labels.len())].join(" "), expected, "{text}");
}

#[track_caller]
fn is(text: &str, expected: &str) {
    assert_eq!(labels(text).join(" "), expected, "{text}");
}

const PERSON: &str = "alive job home age name id";

#[test]
fn a_tale_is_completed_line_by_line() {
    is("tale t {\n when created Town $t\n ‸", "when unless open");
    is("tale t {\n when created Town $t\n when Person $p: ($t.‸", "size name id");
    is("tale t {\n when created Town $t\n '{$t.‸", "size name id");
    is("tale t {\n when created Town $t\n when Town $t ‸", "within");
    assert!(labels("tale t {\n when ‸").iter().any(|it| it == "Town"));
}

#[test]
fn a_fate_is_completed_as_a_condition() {
    is("fate f { #Time.‸", "year name id");
    is("fate f {\n #Time.year > 3 or count Town $t: ($t.‸", "size name id");
    let offered = labels("fate f { ‸");
    assert!(offered.iter().any(|it| it == "#Time") && offered.iter().all(|it| it != "set"), "{offered:?}");
    assert!(labels("fa‸").iter().any(|it| it == "fate"));
}

#[test]
fn a_summary_is_completed_with_its_entity() {
    is("@summary('{$self.‸}')\nentity Port { prop quays: number }", "quays name id");
    is("@summary($self.‸)\nentity Port { prop quays: number }", "quays name id");
    assert!(labels("@‸\nentity Port {}").iter().any(|it| it.ends_with("summary")));
}

#[test]
fn members_follow_a_dot_however_little_is_written() {
    for rest in [
        "$p.‸",
        "set $p.‸",
        "set $p.al‸ive = true }",
        "if $p.‸",
        "if $p.‸ \n record('x')\n}\nevent other {}",
        "if false {} else if not ($p.‸",
        "record('{$p.‸",
        "record(\"it's {$p.‸}\")\n}",
        "record('{if $p.alive { '{$p.‸",
        "each Town $t: (size > 1,\n $p.‸",
        "match $p.‸",
        "match $p.job {\n Job.Smith => set $p.‸",
        "random_weighted { 1 => {}, $p.‸",
        "schedule($p.‸",
        "schedule($p, 3) { set $self.‸",
        "create Town $t { size := $p.‸",
        "var $q = $p\n var $n = 1 + worth($q.‸",
        "var $n = sum Person $x: (alive, $x.‸",
        "pick Person $q by $q.‸",
        "what is this\n record('{$p.‸",
    ] {
        is(&format!("event e {{\n pick Person $p\n {rest}"), PERSON);
    }
    is("event e { pick Person $p\n debug($p.home.‸", "size name id");
    is("event e { debug(#Time.‸", "year name id");
    is("trigger t { when Person $p: ($old.‸", PERSON);
    is("entity Ship { function f(): number { $self.‸ }\n prop crew: number }", "crew f name id");
    is("@display(Person, 'Folk', $other.‸\nentity Ship {}", PERSON);
}

#[test]
fn a_predicate_offers_only_its_candidates_properties() {
    starts_with("event e { pick Town $t\n pick Person $p: (‸", "alive job home name id $p $t");
    starts_with("event e { pick Town $t\n pick Person $p\n debug(‸", "alive job home name id size $p");
    starts_with("trigger t { when Town and ‸", "size name id");
}

#[test]
fn enum_values_come_first_where_one_is_wanted() {
    is("event e { debug(Job.‸", "Smith Bard");
    for place in ["pick Person $p: (job = ‸", "create Person $p { job := ‸", "pick Person $p\n match $p.job { ‸"]
    {
        starts_with(&format!("event e {{ {place}"), "Job.Smith Job.Bard");
    }
}

#[test]
fn holes_offer_tables_bindings_forms_and_modifiers() {
    starts_with("event e { record('a {‸", "First Last Full");
    starts_with("event e { record('{boss=Full} {b‸}')", "boss First");
    starts_with("event e { record('{boss=‸", "First Last Full");
    is("event e { record('{boss=Full} {boss.‸", "First Last");
    is("table T { '{boss=Full} {boss.‸", "First Last");
    starts_with("table T { '{First|cap|‸", "cap title upper");
    is("event e { debug(roll(‸", "First Last Full");
}

#[test]
fn a_table_knows_the_variables_of_those_who_draw_it() {
    is("table T { '{$p.‸}' }\nevent e { pick Town $p\n record('{T}') }\nevent f { pick Person $p }", "size name id");
    let others = "table U { '{T}' }\nevent e { pick Town $p\n record(roll(U)) }\nevent f { pick Person $p }\n";
    is(&format!("{others}table T {{ '{{$p.‸"), "size name id");
    is("table T { 'x' if $who.‸", PERSON);
}

#[test]
fn marks_narrow_the_list() {
    is("event e { pick Person $p\n if true { var $gone = 1 }\n var $n = 1\n debug($‸", "$n $p");
    is("event e { debug(#‸", "#Realm #Time");
    is("@‸\nevent e {}", "@start @frequency @at @during @tag @was");
    is("@st‸\ntable T {}", "@was @avoid @distinct @deck @invent @recursive");
    is("entity E { @‸", "@secret @internal @was");
}

#[test]
fn names_of_types_properties_and_modes_have_their_places() {
    for place in ["event e { pick ‸", "event e { debug(count P‸", "trigger t { when created ‸", "@display(‸"] {
        is(place, "Person Town Realm");
    }
    starts_with("entity E { prop p: ‸", "bool number float percentage string Person");
    starts_with("function f($a: ‸", "bool number");
    is("event e { create Person $p: 'x' { alive := true, ‸", "alive job home name");
    is("@born(‸)\nentity E { prop hatched: number }", "hatched name");
    is("@frequency(1, ‸", "PerXYear EveryXYear PerXDay EveryXDay");
    starts_with("ev‸", "entity singleton enum table event");
    starts_with("event e {\n ‸\n}", "var set create pick");
    starts_with("trigger t {\n ‸\n}", "when when_created");
}

#[test]
fn prose_comments_and_new_names_have_nothing() {
    for place in ["// a ‸", "/* ‸ */", "table T { 'The end.‸' }", "table T { 'a {{‸", "event ‸", "event e { var $‸"]
    {
        is(place, "");
    }
    is("event e { pick Person $‸", "");
    is("event e { debug(1‸", "");
}

#[test]
fn a_query_is_completed_against_the_story() {
    let analysis = analyse(WORLD);
    let first = |query: &str| {
        let completions = analysis.query(query).complete(query.len() as u32);
        (completions.span.start, completions.items[0].label.clone())
    };
    assert_eq!(first(""), (0, "each".into()));
    assert_eq!(first("each Pe"), (5, "Person".into()));
    assert_eq!(first("each Town $t: (si"), (15, "size".into()));
    assert_eq!(first("count Person $p: ($p.home."), (26, "size".into()));
}

#[test]
fn tables_with_parameters_and_the_storys_modifiers_are_offered() {
    is("table T($p: Person) { 'a' if $p.‸", PERSON);
    starts_with("table T($p: ‸", "bool number");
    starts_with("table T($who: Person) { '{$‸", "$who");
    let modifiers = labels("function de($t: string): string { $t }\ntable T { '{First|‸");
    assert!(modifiers.ends_with(&["hide".into(), "de".into()]) && modifiers.contains(&"past".into()));
    let (analysis, offset) = marked("table Title($p: Person) { 'a' }\ntable T { '{‸");
    let title = analysis.complete(offset).items.into_iter().find(|item| item.label == "Title").unwrap();
    assert_eq!(title.snippet.as_deref(), Some("Title($0)"));
}

#[test]
fn what_a_map_brings_is_offered() {
    let land = "@map(50)\nentity Land { prop paths: [Land] }\nevent e { pick Land $l\n";
    is("@map(50, ‸", "Continent Islands Inland");
    starts_with(&format!("{land} debug($l.‸"), "paths x y neighbours height");
    starts_with(&format!("{land} debug($l.biome = Biome.‸"), "Sea Lake Ice");
    assert!(labels(&format!("{land} debug(travel($l, $l, ‸")).ends_with(&["paths".into(), "neighbours".into()]));
}

#[test]
fn keys_choices_and_data_files_have_their_offers() {
    let keyed = "@key(of) entity Toll { prop of: Person, prop coin: number }\nevent e { pick Person $p\n";
    is(&format!("{keyed} set Toll[$p].‸"), "of coin name id");
    is(&format!("{keyed} debug(Toll[$p.‸"), PERSON);
    is("event e { debug(Town:'Ash'.‸", "size name id");
    for place in ["pick Town $t weighted ‸", "each Town $t by ‸", "each Town $t\n by ‸"] {
        starts_with(&format!("event e {{ {place}"), "size name id $t");
    }
    assert!(labels(&format!("{keyed} debug(Toll[‸")).contains(&"$p".into()));
    assert!(labels(&format!("{keyed} debug(‸")).contains(&"Toll".into()));
    assert!(labels("event e { each Town $t by size ‸").contains(&"limit".into()));
    is("@key(‸\nentity Ship { prop crew: number }", "crew name");
    is("import 'towns.csv' ‸", "as");
    is("import 'towns.csv' as ‸", "Person Town table");
}
