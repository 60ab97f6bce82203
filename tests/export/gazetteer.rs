use crate::Tale;

const COAST: &str = "
singleton Empire { prop ruler: Person }
entity Town { prop lord: Person }
entity Battle { prop site: Town }
entity War { prop start_year: number, prop end_year: number }
entity Person { prop alive: bool, prop home: Town, prop parent1: Person }
@start
event dawn {
    set #Empire.name = 'Oss'
    create Town $quiet: 'Quiet'
    create Town $ash: 'Ash'
    create Person $hero: 'Hero' { home := $ash }
    record('{$hero} founds {$ash}', 5)
    create Battle $b: 'the first battle' { site := $ash }
}
@at(5)
event war {
    create War $w: 'the Old War' { start_year := 5, end_year := 90 }
    create Battle $b: 'the forgotten battle' { site := Town:'Ash' }
    record('{$b} opens {$w}', 4)
}
@at(95)
event lately {
    create War $w: 'the New War' { start_year := 95 }
    create Person $smith: 'Smith' { alive := true, home := Town:'Ash' }
    create Person $queen: 'Ysolde' { alive := true, home := Town:'Ash', parent1 := Person:'Hero' }
    set #Empire.ruler = $queen
    record('{$queen} begins {$w}', 3)
    record('{$queen} poisons a well', 5, 'secret')
    record('{$smith} yawns', 0)
}";

#[test]
fn it_tells_of_what_stands_today_and_puts_first_what_matters_most() {
    insta::assert_snapshot!(Tale::new(COAST).export("gazetteer", "--years 100").read("out"));
}

#[test]
fn with_to_it_tells_of_that_year() {
    let text = Tale::new(COAST).export("gazetteer", "--years 100 --to 10").read("out");
    assert!(
        text.contains("### The forgotten battle") && text.contains("the year 10.") && !text.contains("Ysolde"),
        "{text}"
    );
}

#[test]
fn of_a_crowd_it_takes_those_who_have_done_most() {
    let tale = Tale::new(
        "entity Person { prop alive: bool }
        @start event all { repeat(300) { create Person $p { alive := true }\nrecord('{$p} acts', $p.id % 100) } }",
    );
    let text = tale.export("gazetteer", "--years 1").read("out");
    let entries: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("### Person ")).collect();
    assert_eq!((entries.len(), &entries[..3]), (20, &["99 (b. 0)", "199 (b. 0)", "299 (b. 0)"][..]));
    assert!(text.contains("The 20 that matter most, of 300."));
}
