//! The filters on records.

use crate::{FIXED, FIXED_HISTORY, Folder, at_start};

/// Checks which records of the fixed history pass, by their numbers from 1.
#[track_caller]
fn keeps(filters: &str, numbers: &[usize]) {
    let lines: Vec<_> = FIXED_HISTORY.split_inclusive('\n').collect();
    let wanted: String = numbers.iter().map(|number| lines[number - 1]).collect();
    assert_eq!(Folder::of(FIXED).moirai(&format!("run tale.moi {filters}")).clean(), wanted);
}

#[test]
fn by_tag() {
    keeps("--tag court", &[3, 4]);
    keeps("--tag love --tag birth", &[1, 2, 3]);
    keeps("--exclude-tag birth --exclude-tag love", &[4, 5]);
    keeps("--tag court --exclude-tag love", &[4]);
}

#[test]
fn by_weight_and_year_with_the_bounds_included() {
    keeps("--min-weight 2", &[3, 4]);
    keeps("--min-weight 0.6", &[3, 4, 5]);
    keeps("--from 1 --to 2", &[3, 4]);
    keeps("--from -5 --to 0 --min-weight -1", &[1, 2]);
}

#[test]
fn by_entity_id_or_a_name_that_it_has_or_had() {
    for entity in ["Person:1", "Ada", "Queen~Ada"] {
        keeps(&format!("--entity {entity}"), &[1, 3, 4]);
    }
    keeps("--entity Person:2 --entity Ada", &[1, 2, 3, 4]);
    keeps("--entity Bram --from 1", &[3]);
}

#[test]
fn an_entity_that_never_was_is_a_wrong_call() {
    let folder = Folder::of(FIXED);
    folder.moirai("run tale.moi --entity Cleo").refuses(2, &["`Cleo`", "year 100"]);
    folder.moirai("run tale.moi --entity Person:3").refuses(2, &["no Person:3", "from 1 to 2"]);
    folder.moirai("run tale.moi --entity Town:1").refuses(2, &["no Town:1", "types are Time, Person"]);
    folder.moirai("run tale.moi --entity queen").refuses(2, &["`queen`", "Person:1  Queen Ada"]);
}

#[test]
fn a_tag_or_a_year_that_the_story_lacks_gets_a_warning() {
    let folder = Folder::of(FIXED);
    for command in ["run tale.moi", "show tale.moi Ada", "export tale.moi --format json --out -"] {
        let warns = |filter, phrase| folder.moirai(&format!("{command} {filter}")).says(0, &["warning", phrase]);
        warns("--tag curt", "no tag `curt`; it has `birth`, `court`, `love`");
        warns("--exclude-tag Love", "no tag `Love`");
        warns("--from 101", "ends in 100");
        warns("--to -1", "begins in 0");
        warns("--from 2 --to 1", "later than");
    }
}

#[test]
fn no_secrets_drops_what_is_tagged_and_what_prints_one() {
    let body = "create Cat $c: 'Tom' { lives := 9 }\nrecord('{$c} naps')\nrecord('{$c.lives} lives')\nrecord('Hush', 1, 'secret')";
    let folder = Folder::of(format!("entity Cat {{ @secret prop lives: number }}\n{}", at_start(body)));
    assert_eq!(folder.moirai("run tale.moi --no-secrets").clean(), "0: Tom naps\n");
    assert_eq!(folder.moirai("run tale.moi").clean().lines().count(), 3);
}

#[test]
fn an_ambiguous_name_lists_the_candidates() {
    let folder = Folder::of(format!("entity Cat {{}}\n{}", at_start("repeat(25) { create Cat $c: 'Tom' }")));
    folder.moirai("run tale.moi --entity Tom").refuses(2, &["25 entities", "Cat:1 ", "Cat:20 ", "and 5 more"]);
}

#[test]
fn the_pass_that_finds_a_name_is_silent_and_keeps_the_history_before_a_fault() {
    let body = "create Cat $c: 'Tom'\ndebug('purr')\nrecord('{$c.name} naps')\nassert($c.id = 2)";
    let folder = Folder::of(format!("entity Cat {{}}\n{}", at_start(body)));
    let ran = folder.moirai("run tale.moi --entity Tom").says(1, &["tale.moi:7:"]);
    assert_eq!((&*ran.out, ran.err.matches("purr").count(), ran.err.matches("error").count()), ("0: Tom naps\n", 1, 1));
    folder.moirai("run tale.moi --entity Tib").refuses(1, &["tale.moi:7:"]);
}
