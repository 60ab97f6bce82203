//! `moirai show`.

use super::{FIXED, Folder};

/// A family whose history owes nothing to luck.
pub(super) const FAMILY: &str = "\
/// Someone of the valley.
@display(Person, 'Friends', contains($self.friends, $other), '{$other.name} with {$other.coin} coins')
@display('Debtors', each Person $p: (coin < 0))
entity Person {
    prop alive: bool
    prop coin: number
    prop title: string
    prop partner: Person
    prop parent1: Person
    prop parent2: Person
    prop friends: [Person]
    @secret
    prop heir: Person
}
function person($name: string, $mother: Person, $father: Person): Person {
    create Person $p: $name { alive := true, parent1 := $mother, parent2 := $father }
    record('{$p.name} is born')
    $p
}
event wed($a: Person, $b: Person) {
    set $a.partner = $b
    set $b.partner = $a
    record('{$a.name} weds {$b.name}', 2, 'love')
}
@start
event begin {
    set #Time.year = 100
    var $ada = person('Ada', null, null)
    var $bram = person('Bram', null, null)
    var $col = person('Col', null, null)
    schedule($ada, 102) {
        wed($ada, $bram)
        var $dot = person('Dot', $ada, $bram)
        add($ada.friends, $col)
        add($ada.friends, $bram)
        set $ada.heir = $dot
        record('{$ada.name} names {$ada.heir}')
    }
    schedule($ada, 106) {
        wed($ada, $col)
        person('Eve', $ada, $col)
        add($ada.friends, $ada.heir)
        remove($ada.friends, $bram)
        set $ada.name = 'St. Ada'
    }
}
/// Each year, a coin.
@frequency(1, EveryXYear, 1)
event toil {
    each Person $p: (alive) { set $p.coin = $p.coin + 1 }
}
trigger greed {
    when Person $p: (coin = 4, name = 'Bram')
    record('{$p.name} is buried under his coins', 3)
    set $p.alive = false
}
trigger mourning {
    when Person $p: (not alive, $old.alive)
    record('{$p.partner.name} mourns {$p.name}')
}
";

#[test]
fn an_entity_is_shown_with_its_lists_family_and_life() {
    let folder = Folder::of(FAMILY);
    let shown = ["Ada --years 10", "Dot --years 10", "Person:2 --at 105 --changes", "Time"];
    let shown = shown.map(|what| format!("$ show {what}\n{}", folder.moirai(&format!("show tale.moi {what}")).clean()));
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn a_past_year_shows_what_a_run_stopped_there_does() {
    let folder = Folder::of(FAMILY);
    for years in 0..8 {
        let stopped = folder.moirai(&format!("show tale.moi Person:1 --changes --years {years}")).clean();
        assert_eq!(folder.moirai(&format!("show tale.moi St.~Ada --changes --at {}", 100 + years)).clean(), stopped);
    }
    folder.moirai("show tale.moi Ada --at 99").refuses(2, &["no year 99", "from 100 to 200"]);
    folder.moirai("show tale.moi Ada --at 201").refuses(2, &["no year 201"]);
    folder.moirai("show tale.moi Eve --at 105").refuses(2, &["Eve does not exist yet in the year 105"]);
    folder.moirai("show tale.moi Zed --at 105").refuses(2, &["`Zed`"]);
    folder.moirai("show tale.moi Person:9").refuses(2, &["there is no Person:9"]);
}

#[test]
fn filters_narrow_the_life() {
    let folder = Folder::of(FIXED);
    let life = |filter| {
        let shown = folder.moirai(&format!("show tale.moi Ada {filter}")).clean();
        shown.lines().filter_map(|line| line.split_once("(record ")).map(|(_, id)| &id[..1]).collect::<String>()
    };
    let filters = ["", "--tag court", "--exclude-tag love", "--min-weight 3", "--from 1 --to 1", "--entity Bram"];
    assert_eq!(filters.map(life), ["134", "34", "14", "4", "3", "3"]);
}

#[test]
fn a_name_cannot_forge_a_line_or_steer_a_terminal() {
    let folder = Folder::of("entity P { }\n@start event make { create P $p: 'a\\nLife\u{1b}[2J'\nrecord('{$p}') }");
    for command in ["show tale.moi P:1 --changes", "why tale.moi P:1.name", "why tale.moi 1"] {
        let out = folder.moirai(command).clean();
        assert!(out.contains("a Life\u{fffd}[2J") && !out.contains('\u{1b}'), "{out}");
    }
}

#[test]
fn a_fault_is_reported_after_all_that_can_be_shown() {
    let list = "@display(P, 'Shares', 1 / $self.n > 0)\nentity P { prop n: number }\n";
    let start = "@start event make { create P $p { n := 0 }\nrecord('{$p} comes')\n";
    let ran = Folder::of(format!("{list}{start}}}")).moirai("show tale.moi P:1").says(1, &["zero"]);
    assert!(ran.out.contains("P 1 comes"));
    let folder = Folder::of(format!("entity P {{ prop n: number }}\n{start}schedule($p, 5) {{ assert(false) }} }}"));
    assert!(folder.moirai("show tale.moi P:1").says(1, &["assert"]).out.contains("at the end of the year 5"));
    folder.moirai("show tale.moi P:1 --at 4").clean();
}
