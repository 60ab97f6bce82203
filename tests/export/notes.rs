//! A game master writes in the vault, and exports again after each game.

use std::fs;

use crate::{KIN, SKERRIES, Tale};

/// Ada is crowned in the year 5, which leaves her name to a namesake. Cato is born in the year 8.
const COURT: &str = "
param first = 'Ada'
entity Person { prop rank: number }
@start event all { create Person $a: first\n create Person $b: 'Bram'\n create Person $c: 'Ada' }
@frequency(1, EveryXYear, 1)
event years {
    pick Person $a: (id = 1)
    set $a.rank = #Time.year
    record('{$a} holds court for the {#Time.year}th time')
    if #Time.year = 5 { set $a.name = 'Queen Ada' }
    if #Time.year = 8 { create Person $c: 'Cato' }
}";

const NOTE: &str = "\n## Mine\n\nShe owes the party a favour.\n";

impl Tale {
    #[track_caller]
    fn again(&self, arguments: &str) -> String {
        self.ends(0, &format!("--format vault --out out --force {arguments}"))
    }

    fn annotate(&self, path: &str) {
        self.write(&format!("out/{path}"), &(self.read(&format!("out/{path}")) + NOTE));
    }

    /// Exports again, and expects a fresh export with the note at the end of each of the paths.
    #[track_caller]
    fn keeps(&self, arguments: &str, paths: &[&str]) -> String {
        let errors = self.again(arguments);
        let _ = fs::remove_dir_all(self.path("fresh"));
        self.ends(0, &format!("--format vault --out fresh {arguments}"));
        let (mut wanted, found) = (self.files("fresh"), self.files("out"));
        paths.iter().for_each(|&path| wanted.get_mut(path).unwrap().extend(NOTE.bytes()));
        assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(wanted.keys()));
        wanted.iter().for_each(|(path, text)| assert_eq!(str::from_utf8(&found[path]), str::from_utf8(text), "{path}"));
        errors
    }
}

#[test]
fn notes_follow_an_entity_through_its_names_and_back() {
    let tale = Tale::new(COURT);
    tale.export("vault", "--years 2").annotate("Person/Ada.md");
    assert!(tale.keeps("--years 4", &["Person/Ada.md"]).contains("Kept what you wrote in 1 note."));
    assert!(tale.keeps("--years 9", &["Person/Queen Ada.md"]).contains("Person/Ada.md is now Person/Queen Ada.md"));
    tale.annotate("Person/Ada.md");
    tale.keeps("--years 3", &["Person/Ada.md", "Person/Ada (3).md"]);
    tale.keeps("--years 3 --set first=Zoe", &["Person/Zoe.md", "Person/Ada.md"]);
    tale.keeps("--years 3 --set first=ZOE", &["Person/ZOE.md", "Person/Ada.md"]);
}

#[test]
fn notes_stay_with_a_name_when_the_story_changes_its_id() {
    let tale = Tale::new(COURT);
    tale.export("vault", "--years 2").annotate("Person/Bram.md");
    tale.write("tale.moi", &COURT.replace("create Person $b:", "create Person $d: 'Dirk'\n create Person $b:"));
    tale.keeps("--years 2", &["Person/Bram.md"]);
}

#[test]
fn notes_follow_a_chapter_and_the_home_note() {
    let tale = Tale::new(COURT);
    let chapter = |year: &str| {
        let mut all = tale.files("fresh").into_iter().filter(|(path, _)| path.starts_with("Chronicle/"));
        all.find(|(_, text)| String::from_utf8_lossy(text).contains(year)).unwrap().0
    };
    tale.keeps("--years 24", &[]);
    let before = chapter("**22**");
    [&before, "Tale.md"].iter().for_each(|path| tale.annotate(path));
    tale.ends(0, "--format vault --out fresh --force --years 900");
    assert_ne!(before, chapter("**22**"));
    tale.keeps("--years 900 --title Saga", &[&chapter("**22**"), "Saga.md"]);
}

#[test]
fn a_note_whose_entity_is_gone_waits_for_it() {
    let tale = Tale::new(COURT);
    tale.export("vault", "--years 9").annotate("Person/Cato.md");
    let before = tale.read("out/Person/Cato.md");
    for _ in 0..2 {
        assert!(tale.again("--years 6").ends_with(":\n  Person/Cato.md\n"));
        assert_eq!(tale.read("out/Person/Cato.md"), before);
    }
    tale.keeps("--years 12", &["Person/Cato.md"]);
}

#[test]
fn notes_do_not_go_to_a_stranger_with_the_same_id() {
    let tale =
        Tale::new("entity Person {}\n@start event all { repeat(5) { create Person $p: 'No {random(1000000)}' } }");
    let path = tale.export("vault", "--seed 1").files("out/Person").into_keys().next().unwrap();
    tale.annotate(&format!("Person/{path}"));
    tale.again("--seed 2");
    let annotated = tale.files("out/Person").into_iter().filter(|(_, text)| text.ends_with(NOTE.as_bytes()));
    assert_eq!(Vec::from_iter(annotated.map(|it| it.0)), [path]);
}

#[test]
fn a_secret_goes_from_a_note_that_was_written_in() {
    let tale = Tale::new(&COURT.replace("time')", "time')\n record('{$a} poisons the well', 1, 'secret')"));
    tale.export("vault", "--years 3 --secrets").annotate("Person/Ada.md");
    assert!(tale.keeps("--years 3", &["Person/Ada.md"]).contains("Players who get this folder can read it"));
}

#[test]
fn every_note_of_a_real_story_can_be_written_in() {
    let tale = Tale::new(SKERRIES);
    let notes = tale.export("vault", "--years 20").files("out").into_keys().filter(|path| path.ends_with(".md"));
    let count = notes.map(|path| tale.annotate(&path)).count();
    for years in ["--years 21", "--years 60"] {
        tale.again(years);
        tale.ends(0, &format!("--format vault --out fresh --force {years}"));
        let (found, fresh) = (tale.files("out"), tale.files("fresh"));
        let lines = |text: &[u8]| String::from_utf8_lossy(text).replace(NOTE, "");
        fresh.iter().for_each(|(path, text)| assert_eq!(lines(&found[path]), lines(text), "{path}"));
        assert_eq!(
            found.values().map(|text| String::from_utf8_lossy(text).matches(NOTE).count()).sum::<usize>(),
            count
        );
    }
}

/// Version 0.1 listed only each file's checksum, and a copy may have no list at all.
#[test]
fn notes_survive_in_an_older_vault_and_without_the_manifest() {
    let tale = Tale::new(COURT);
    tale.export("vault", "--years 2").annotate("Person/Ada.md");
    let list = tale.read("out/.moirai-export");
    tale.write("out/.moirai-export", &String::from_iter(list.split_inclusive('\n').filter(|it| !it.starts_with('\t'))));
    assert!(!tale.keeps("--years 6", &["Person/Queen Ada.md"]).contains("warning"));

    fs::remove_file(tale.path("out/.moirai-export")).unwrap();
    let copy = tale.read("out/Person/Bram.md");
    tale.write("out/Person/Bram copy.md", &copy);
    tale.again("--years 7");
    let note = tale.read("out/Person/Queen Ada.md");
    assert!(note.contains("rank: 7") && note.contains("7th time") && note.ends_with(NOTE), "{note}");
    assert_eq!(tale.read("out/Person/Bram copy.md"), copy);
}

#[test]
fn a_note_takes_another_name_than_a_file_of_yours_in_any_case() {
    let tale = Tale::new(COURT);
    let mine = ["out/Person/cato.md", "out/Person.md", "out/Tale.md", "out/Chronicle/01 Years 0 to 9.md"];
    mine.iter().for_each(|path| tale.write(path, "mine"));
    for years in ["--years 3", "--years 9", "--years 9"] {
        assert_eq!(tale.again(years), "");
        assert_eq!(mine.map(|path| tale.read(path)), ["mine"; 4]);
    }
    assert!(tale.read("out/Person (index).md").contains("[[Person/Cato (4)|Cato]]"));
    assert!(tale.read("out/Tale (home).md").contains("[[Chronicle/01 Years 0 to 9 (chapter)|"));
}

#[test]
fn a_site_replaces_no_file_of_yours_and_none_that_you_edited() {
    let tale = Tale::new(COURT);
    tale.export("html", "--years 3");
    let mine = ["out/style.css", "out/index.html", "out/Person/4.html"];
    mine.iter().for_each(|path| tale.write(path, "mine"));
    for _ in 0..2 {
        let errors = tale.ends(0, "--format html --out out --force --years 9");
        assert!(errors.ends_with(":\n  Person/4.html\n  index.html\n"), "{errors}");
        assert_eq!(mine.map(|path| tale.read(path)), ["mine"; 3]);
    }
}

#[test]
fn a_note_in_utf16_is_read_and_one_that_cannot_be_is_left_alone() {
    let tale = Tale::new(COURT);
    let text = format!("\u{feff}{}{NOTE}", tale.export("vault", "--years 2").read("out/Person/Ada.md"));
    fs::write(tale.path("out/Person/Ada.md"), Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    fs::write(tale.path("out/Tale.md"), b"caf\xe9").unwrap();
    assert!(tale.again("--years 3").ends_with(":\n  Tale.md\n"));
    assert!(tale.read("out/Person/Ada.md").ends_with(&format!("3th time.\n{NOTE}")));
    assert_eq!(fs::read(tale.path("out/Tale.md")).unwrap(), b"caf\xe9");
}

#[test]
fn only_the_files_that_change_are_written() {
    let tale = Tale::new(KIN);
    for format in ["vault", "html"] {
        tale.export(format, "");
        if format == "vault" {
            tale.annotate("Person/Ada.md");
        }
        let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
        let open = |path: &str| fs::File::options().write(true).open(tale.path("out").join(path)).unwrap();
        for arguments in ["", "--years 50"] {
            let before = tale.files("out");
            before.keys().for_each(|path| open(path).set_modified(long_ago).unwrap());
            tale.ends(0, &format!("--format {format} --out out --force {arguments}"));
            for (path, bytes) in tale.files("out") {
                let is_untouched = open(&path).metadata().unwrap().modified().unwrap() == long_ago;
                assert_eq!(is_untouched, before.get(&path) == Some(&bytes), "{path}");
            }
        }
    }
}
