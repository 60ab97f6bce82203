//! `run --coverage` and `run --profile`.

use crate::{FIXED, FIXED_HISTORY, Folder};

const FLAWED: &str = "\
entity Person { prop age: number, prop friend: Person }
entity Dragon {}
@frequency(1, EveryXYear, 1)
event birth {
    create Person $p: 'Ada' { age := 3, friend := null }
    schedule($p, #Time.year + 500) { record('late') }
    record('{$p.name} misses {$p.friend.name}')
}
@frequency(1, EveryXYear, 2)
event council {
    pick Person $p: (age > 1,
                     age > 200)
    record('{$p.name} speaks')
}
@frequency(1, EveryXYear, 1)
event raid {
    pick Person $p: (#Time.year > 5)
    if (pick Dragon $d) { record('{$d.name} eats {$p.name}') }
}
trigger ageing {
    when Person $p: (age > 3)
    record('{$p.name} ages')
}
";

#[test]
fn coverage_says_what_never_worked_and_why() {
    let ran = Folder::of(FLAWED).moirai("run tale.moi --years 10 --quiet --coverage").says(0, &[]);
    insta::assert_snapshot!(ran.err);
}

#[test]
fn looking_changes_nothing() {
    let ran = Folder::of(FIXED).moirai("run tale.moi --coverage --profile --stats");
    assert_eq!(ran.says(0, &["Every rule completed"]).out, FIXED_HISTORY);
}

#[test]
fn the_profile_has_a_row_for_each_rule_and_block_costliest_first() {
    let ran = Folder::of(FLAWED).moirai("run tale.moi --years 10 --quiet --profile").says(0, &["inclusive ms"]);
    // From the right: bytes, inclusive time, own time, hit rate and firings.
    let rows: Vec<Vec<_>> = ran.err.lines().skip(1).map(|row| row.split_whitespace().rev().collect()).collect();
    let row = |word| rows.iter().find(|row| row[5] == word).unwrap();
    assert_eq!(rows.len(), 5);
    assert_eq!([&row("raid")[3..5], &row("council")[3..5], &row("6")[3..5]], [["50%", "10"], ["0%", "5"], ["-", "0"]]);
    assert!(row("birth")[0] != "0" && row("council")[0] == "0");
    assert!(rows.iter().map(|row| row[2].parse::<f64>().unwrap()).rev().is_sorted());
}
