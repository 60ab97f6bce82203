use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const OLD: &str = "\
---
type: \"Person\"
id: 1
name: \"Ada\"
alive: true
luck: 2.0
motto: \"\\u005Bever] on\"
house:
partner: \"[[Person/Bram|Bram]]\"
---

# Ada

[[Person|Person]] · *b. 3*

## Partners

- [[Person/Bram|Bram]] (together from 20)

## Life

- **3** Ada is born.
- **20** Ada marries [[Person/Bram|Bram]].
";

const NEW: &str = "\
---
type: \"Person\"
id: 1
name: \"Queen Ada\"
aliases:
  - \"Ada\"
alive: false
luck: 2.0
motto: \"\\u005Bever] on\"
house:
partner:
---

# Queen Ada

[[Person|Person]] · *3 to 60*

## Partners

- [[Person/Bram|Bram]] (together 20 to 60)

## Children

- [[Person/Col|Col]] (b. 25)

## Life

- **3** Ada is born.
- **20** Ada marries [[Person/Bram|Bram]].
- **60** Queen Ada dies.
";

fn merged(base: &str, theirs: &str, new: &str) -> String {
    Annotated::new(theirs, Some(&Entry::of("a.md", base))).merge(new).text
}

fn merged_without_marks(theirs: &str) -> Merged {
    Annotated::new(theirs, Some(&Entry { marks: vec![], ..Entry::of("a.md", OLD) })).merge(NEW)
}

/// The same edit to the old note and to the new. The result must then stay as it is.
#[track_caller]
fn carries(old: (&str, &str), new: (&str, &str)) -> String {
    let (theirs, wanted) = (OLD.replacen(old.0, old.1, 1), NEW.replacen(new.0, new.1, 1));
    assert!(theirs != OLD);
    assert_eq!(merged(OLD, &theirs, NEW), wanted);
    assert_eq!(merged(NEW, &wanted, NEW), wanted);
    theirs
}

#[test]
fn an_addition_keeps_its_place_with_marks_or_without() {
    let (married, died) = ("marries [[Person/Bram|Bram]].\n", "Ada dies.\n");
    for (old, new, addition) in [
        ("\"\n---\n", "r:\n---\n", "Above the title.\n"),
        ("# Ada\n", "# Queen Ada\n", "\n> [!note]\n> Under the title.\n"),
        ("*b. 3*\n", "*3 to 60*\n", "\nTall.\n\n---\n\nProud.\n"),
        ("from 20)\n", "20 to 60)\n", "\t- He lies.\n"),
        ("from 20)\n", "20 to 60)\n", "\nAn unhappy match.\n"),
        ("## Life\n", "## Life\n", "\nSo the priests say:\n"),
        (married, married, "- **21** The party robs her.\n"),
        (married, died, "\n## My notes\n\n```\n# no heading\n\n- **3** Ada is born.\n```\n"),
        (married, died, "\n## Life\n\nAgain.\n"),
        ("id: 1\n", "id: 1\n", "tags: [villain]\n# ask Sam\nstats:\n  hp: 7\n"),
    ] {
        let wanted = format!("{new}{addition}");
        let theirs = carries((old, &format!("{old}{addition}")), (new, &wanted));
        let merged = merged_without_marks(&theirs);
        assert_eq!((merged.text, merged.is_guess), (NEW.replacen(new, &wanted, 1), false));
    }
}

#[test]
fn a_remark_stays_under_its_record_and_a_section_at_the_foot() {
    let wanted = NEW.replace("- **60**", "\t- A sham.\n- **60**") + "\n## Mine\n";
    assert_eq!(merged(OLD, &format!("{OLD}\t- A sham.\n\n## Mine\n"), NEW), wanted);
}

#[test]
fn a_line_or_a_value_that_was_changed_is_the_users() {
    for edit in
        [("is born.", "is born. In a ==storm==! ^birth"), ("house:", "house: Vale"), ("## Life", "## Life and lies")]
    {
        carries(edit, edit);
    }
    carries(("alive: true", "alive: undead"), ("alive: false", "alive: undead"));
    carries(("alive: true", "alive: true # for now"), ("alive: false\n", "alive: false\n# for now\n"));
    carries(
        ("house:", "aliases: [Addy]\nhouse:"),
        (
            "aliases:\n  - \"Ada\"\nalive: false\nluck: 2.0\nmotto: \"\\u005Bever] on\"\n",
            "alive: false\nluck: 2.0\nmotto: \"\\u005Bever] on\"\naliases:\n  - \"Ada\"\n  - \"Addy\"\n",
        ),
    );
    let both = "(together from 20), unhappily\n- [[Person/Bram|Bram]] (together 20 to 60)";
    let text = merged(OLD, &OLD.replace("from 20)", "from 20), unhappily"), NEW);
    assert!(both.lines().all(|line| text.contains(line)), "{text}");
}

#[test]
fn what_is_written_above_the_front_matter_goes_below_it() {
    let wanted = NEW.replace("\n# Queen", "\nFirst!\n\n# Queen");
    assert_eq!(merged(OLD, &format!("First!\n{OLD}"), NEW), wanted);
    let wanted = wanted.replace("partner:\n", "partner:\nmood: grim\n");
    assert_eq!(merged(OLD, &format!("---\nmood: grim\n---\nFirst!\n\n{OLD}"), NEW), wanted);
}

#[test]
fn another_spelling_is_no_addition() {
    let theirs = OLD.replace("\"Person\"", "Person").replace("\"Ada\"", "'Ada'").replace("2.0", "2");
    let theirs = theirs.replace("\"\\u005Bever] on\"", ">-\n  [ever]\n  on").replace("house:", "house: null");
    let theirs = theirs.replace("Person/Bram|", "Bram the Liar|").replace("\n- ", "\n* ").replace("*b. 3*", "_b. 3_  ");
    let merged = Annotated::new(&theirs, Some(&Entry::of("a.md", OLD))).merge(NEW);
    assert!(!merged.has_additions && merged.text.contains("type: Person\n"), "{}", merged.text);
    assert_eq!(marks(&merged.text), marks(NEW));
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    let saved = |text: &str| format!("{BOM}{text}\n## Mine\n").replace('\n', "\r\n");
    assert_eq!(merged(OLD, &saved(OLD), NEW), saved(NEW));
    assert_eq!(merged_without_marks(&saved(OLD)).text, saved(NEW));
}

#[test]
fn with_no_marks_and_no_checksum_to_go_by_the_look_of_a_line_decides() {
    let edit =
        |text: &str| format!("{}\n## Foes\n\n- [[Person/Eve|Eve]]\n", text.replace("\"Person\"", "Person\nmood: grim"));
    let merged = merged_without_marks(&edit(OLD).replace("house:", "house: Vale"));
    assert_eq!((merged.text, merged.is_guess), (edit(NEW).replace("house:\n", "house:\n# house was \"Vale\"\n"), true));
}

#[test]
fn a_guess_knows_a_title_by_its_name_and_a_record_that_has_become_a_turning_point() {
    let note = |title: &str, mine: &str, record: &str| {
        format!("---\ntitle: \"{title}\"\n---\n\n# {title}\n{mine}\n[[Tale|Chronicle]]\n\n**7** · {record}\n")
    };
    let merged = Annotated::new(&note("Dawn", "Mine\n", "War."), None).merge(&note("Dusk", "", "**War.**"));
    assert_eq!(merged.text, note("Dusk", "Mine\n", "**War.**"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// A note is a subset of 30 lines. Before each export, the user adds a line anywhere in the body.
    #[test]
    fn over_many_exports_a_note_is_the_last_one_and_every_addition(rounds in prop::collection::vec(any::<(u32, usize, u8)>(), 2..8)) {
        let note = |bits: u32| {
            let line = |at| if at % 6 == 0 { format!("\n## Part {at}\n\n") } else { format!("- **{at}** Ada sails.\n") };
            format!("---\ntitle: \"Ada\"\n---\n\n# Ada\n{}", String::from_iter((0..30).filter(|at| bits >> at & 1 == 1).map(line)))
        };
        let (mut base, mut saved) = (note(rounds[0].0), note(rounds[0].0));
        for (round, &(bits, place, style)) in rounds.iter().enumerate().skip(1) {
            let mut lines: Vec<_> = saved.lines().map(String::from).collect();
            let start = ["", "\n", "## ", "- ", "- **7** Ada sails. "][usize::from(style % 5)];
            lines.insert(3 + place % (lines.len() - 2), format!("{start}mine{round}"));
            let theirs = lines.join("\n");
            saved = merged(&base, &theirs, &note(bits));
            base = note(bits);
            let only = |text: &str, mine| Vec::from_iter(text.lines().filter(|it| !it.is_empty() && it.contains("mine") == mine).map(String::from));
            prop_assert_eq!(only(&saved, true), only(&theirs, true));
            prop_assert_eq!(only(&saved, false), only(&base, false));
        }
    }
}
