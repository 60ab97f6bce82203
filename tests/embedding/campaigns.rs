//! Generated stories, saved, edited and rewound again and again.

use moirai::words::Rng;
use moirai::{History, Limits};

use super::*;

const WORLD: &str = "
enum Rank { RANKS }
PERSON_WAS entity PERSON {
    COIN_WAS prop COIN: MONEY
    prop rank: Rank
    prop trust: percentage
    prop motto: string
    prop friends: [PERSON]
    @secret prop lover: PERSON
    EXTRA
}
singleton Realm { prop king: PERSON }
NAMES_WAS @distinct table NAMES { '{Head|cap}{Tail}{Tail}{Tail}' }
table Head { HEADS }
table Tail { 'a', 'ric', 'wyn', 'os', 'el', 'ith', 'un', 'mar' }
@deck table Omen { 'an owl', 'a comet', 'a flood' }
event bless($p: PERSON, $n: number) { set $p.trust = $p.trust + 7%; record('{$p} is blessed {$n|spell} times') }
@start event dawn {
    set #Time.year = 50
    repeat(4) { create PERSON $p: '{NAMES}' { rank := Rank.Serf } }
}
trigger parting {
    when PERSON $p: (count(friends) < count($old.friends))
    schedule($p, #Time.year + 3) { record('{$self} remembers {$old.friends}, in {Tail|once}') }
}";

const STATEMENTS: &[&str] = &[
    "set $p.COIN = $p.COIN + random(-5, 400000000)",
    "set $p.rank = random(Rank); record('{$p} VERB as {$p.rank|a}', 2, 'court')",
    "pick PERSON $q; add($p.friends, $q); record('{$p|upper} VERB with {$p.friends}')",
    "if pick PERSON $q: (contains($p.friends, $q)) { remove($p.friends, $q) }",
    "if since_last($p) > 4 { mark($p); record('{$p} VERB after a while', random(4)) }",
    "set $p.motto = 'Fear {Omen}'; record('{$p.motto}, {link($p, \\'says one\\')}, at {$p.trust}')",
    "pick PERSON $q; set $p.lover = $q; record('{$p} loves {$p.lover}'); if $p.lover = #Realm.king { record('Whispers') }",
    "chance(40%) { create PERSON $c: '{NAMES}'; set #Realm.king = $c; bless($c, 2) }",
    "chance(30%) { set $p.name = '{$p} II' }",
    "RELIC",
];
const BLOCK: &str = "var $tale = 'the fall of {$p}'; var $was = $p.rank; var $sum = $p.COIN
    schedule($p, #Time.year + random(1, 15)) { record('{$self} VERB, after {$tale}, once {$was} with {$sum}: {random(99)}') }";
const FREQUENCIES: &[&str] =
    &["1, PerXYear, 2", "3, EveryXYear, 7", "1, EveryXYear, 4", "2, EveryXYear, 1", "5, PerXYear, 3"];

#[derive(Clone)]
struct Tale {
    rng: Rng,
    /// What stands for each word in capitals.
    words: Vec<(&'static str, String)>,
    /// Each a name, what it was, a frequency and a body.
    rules: Vec<[String; 4]>,
    starts: usize,
    edits: usize,
}

impl Tale {
    fn new(seed: u64) -> Tale {
        let words = [
            ("RELIC", "create Relic $r { holder := $p }; record('{$p} finds {$r}')"),
            ("EXTRA", "prop mood: number }\nentity Relic { prop holder: PERSON"),
            ("PERSON_WAS", ""),
            ("COIN_WAS", ""),
            ("NAMES_WAS", ""),
            ("PERSON", "Person"),
            ("COIN", "coin"),
            ("NAMES", "Name"),
            ("MONEY", "number"),
            ("RANKS", "Serf, Knight, High_Lord"),
            ("HEADS", "'al', 'bor', 'cu'"),
            ("VERB", "rides"),
        ];
        let words = words.map(|(word, text)| (word, text.to_owned())).into();
        let mut tale = Tale { rng: Rng::new(seed), words, rules: vec![], starts: 0, edits: 0 };
        (0..3 + seed % 3).for_each(|_| tale.add_rule());
        tale
    }

    fn one_of(&mut self, all: &[&str]) -> String {
        all[self.rng.below(all.len() as u64) as usize].into()
    }

    fn add_rule(&mut self) {
        let mut body: Vec<_> =
            (0..1 + self.rng.below(4)).map(|_| format!("if true {{ {} }}", self.one_of(STATEMENTS))).collect();
        body.extend((self.rng.below(2) == 0).then(|| BLOCK.to_owned()));
        let rule = [
            format!("rule{}_{}", self.rules.len(), self.edits),
            String::new(),
            self.one_of(FREQUENCIES),
            body.join("\n"),
        ];
        self.rules.push(rule);
    }

    fn word(&mut self, word: &str) -> &mut String {
        &mut self.words.iter_mut().find(|it| it.0 == word).unwrap().1
    }

    /// Gives everything another name, and changes nothing else.
    fn rename(&mut self) {
        for word in ["PERSON", "COIN", "NAMES"] {
            let old = self.word(word).clone();
            (*self.word(&format!("{word}_WAS")), *self.word(word)) = (format!("@was('{old}')\n"), format!("{old}x"));
        }
        self.rules
            .iter_mut()
            .for_each(|rule| (rule[1], rule[0]) = (format!("@was('{}')", rule[0]), format!("{}x", rule[0])));
    }

    /// One that loses nothing.
    fn edit(&mut self) {
        self.edits += 1;
        let fresh = self.edits;
        match 1 + self.rng.below(9) {
            1 => {
                *self.word("RANKS") =
                    format!("New{fresh}, {}", Vec::from_iter(self.word("RANKS").rsplit(", ")).join(", "))
            }
            2 => *self.word("MONEY") = "float".into(),
            3 => *self.word("HEADS") += &format!(", 'z{fresh}'"),
            4 => *self.word("VERB") = format!("walks {fresh}"),
            5 => self.add_rule(),
            6 => self.rules.reverse(),
            7 => self.rules[0][2] = self.one_of(FREQUENCIES),
            8 => self.starts += 1,
            _ => {
                let from = if self.word("EXTRA").is_empty() { Tale::new(0).words } else { vec![] };
                (0..2).for_each(|at| self.words[at].1 = from.get(at).map_or(String::new(), |it| it.1.clone()));
            }
        }
    }

    fn text(&self) -> String {
        let rule = |[name, was, frequency, body]: &[String; 4]| {
            format!("{was} @frequency({frequency}) event {name} {{\npick PERSON $p\n{body}\n}}")
        };
        let starts = (0..self.starts).map(|at| format!("@start event late{at} {{ create PERSON $p: '{{NAMES}}' }}"));
        let text =
            Vec::from_iter([WORLD.to_owned()].into_iter().chain(self.rules.iter().map(rule)).chain(starts)).join("\n");
        self.words
            .iter()
            .fold(text, |text, (word, meaning)| text.replace(word, meaning))
            .replace("; ", "\n")
            .replace("\\'", "\"")
    }
}

/// All that can be read of the records up to a year.
fn past(world: &History, last: usize) -> Vec<String> {
    let records = world.records().take(last).map(|it| {
        let links = Vec::from_iter(it.links().into_iter().map(|link| (link.range, link.entity.id())));
        let (tags, source) = (Vec::from_iter(it.tags()), world.story().source().text());
        let statement = &source[it.span().start as usize..it.span().end as usize];
        format!("{} {it} {} {} {} {tags:?} {links:?} {statement}", it.id(), it.weight(), it.rule(), it.is_secret())
    });
    records.collect()
}

/// The people and relics of a year, by names that no edit changes.
fn people(world: &History, year: i64) -> Vec<String> {
    let then = world.as_of(year).unwrap();
    let types = then.story().types().filter(|ty| ty.name().starts_with("Person") || ty.name() == "Relic");
    let values = types.flat_map(|ty| then.entities(ty).map(move |entity| (ty, entity))).flat_map(|(ty, entity)| {
        let name = |name: &str| name.trim_end_matches('x').to_owned();
        Vec::from_iter(ty.properties().map(|it| {
            format!("{}:{} {} {}", name(ty.name()), entity.id(), name(it.name()), then.print(&then.get(&entity, it)))
        }))
    });
    let mut values = Vec::from_iter(values);
    values.sort();
    values
}

#[test]
fn resuming_at_any_year_equals_a_straight_run_and_a_rewind_equals_the_save_of_that_year() {
    for seed in 0..16 {
        let story = load(&Tale::new(seed).text());
        let (cut, whole) = (seed % 23, go_on(&story, seed, 24));
        let then = go_on(&story, seed, cut);
        assert!(
            go_on(&then.story(&LoadOptions::default()).unwrap(), seed, 24 - cut).to_bytes() == whole.to_bytes(),
            "{seed}"
        );
        assert!(
            whole.rewind(50 + cut as i64, Limits::default(), &mut ()).unwrap().to_bytes() == then.to_bytes(),
            "{seed}"
        );
        assert!(whole.carries_on(&then) && !then.carries_on(&whole), "{seed}");
    }
}

#[test]
fn after_any_edits_the_past_reads_as_it_did_and_each_save_can_be_rewound_to() {
    for seed in 0..8 {
        let mut tale = Tale::new(seed);
        let mut saves = vec![go_on(&load(&tale.text()), seed, 9)];
        for session in 0..5 {
            if tale.rng.below(4) == 0 {
                tale.rename();
            }
            (0..1 + tale.rng.below(3)).for_each(|_| tale.edit());
            let (save, luck) = (saves.last().unwrap(), seed + u64::from(session % 3 == 2));
            let story = revise(save, &tale.text()).unwrap_or_else(|error| panic!("{seed}: {error}"));
            let (before, next) = (open(save), go_on(&story, luck, 1 + tale.rng.below(7)));
            let (after, records) = (open(&next), before.records().count());
            assert_eq!(past(&after, records), past(&before, records), "{seed}");
            for year in [50, before.year() - 1] {
                assert_eq!(people(&after, year), people(&before, year), "{seed}");
            }
            for id in (1..=records as u64).step_by(7) {
                let [then, now] = [&before, &after].map(|world| world.why_record(id, 12).unwrap().steps.len());
                assert_eq!(then, now, "{seed}");
            }
            assert!(next.carries_on(save), "{seed}");
            saves.push(next);
        }
        let last = saves.last().unwrap();
        for save in &saves {
            let year = 50 + save.years() as i64;
            let rewound = |save: &Save, year| save.rewind(year, Limits::default(), &mut ()).unwrap().to_bytes();
            assert!(
                rewound(last, year) == save.to_bytes() && rewound(last, year - 1) == rewound(save, year - 1),
                "{seed}"
            );
        }
    }
}

#[test]
fn renames_change_nothing_that_happens_even_once_their_marks_are_taken_off() {
    for seed in 0..6 {
        let mut tale = Tale::new(seed);
        let (straight, mut save) = (go_on(&load(&tale.text()), seed, 24), go_on(&load(&tale.text()), seed, 6));
        for _ in 0..2 {
            tale.rename();
            save = go_on(&revise(&save, &tale.text()).unwrap(), seed, 6);
        }
        let unmarked = Vec::from_iter(
            tale.text()
                .split("@was(")
                .map(|rest| if rest.starts_with('\'') { rest.split_once(')').unwrap().1 } else { rest }),
        )
        .concat();
        save = go_on(&revise(&save, &unmarked).unwrap(), seed, 6);
        assert_eq!(chronicle(&open(&save)), chronicle(&open(&straight)), "{seed}");
    }
}

/// The fixture is never made again: if this fails, a change has broken the saves that users have.
#[test]
fn a_save_of_version_2_still_opens_rewinds_and_goes_on() {
    let save = Save::read(include_bytes!("version-2.moisave")).unwrap();
    let rewound = open(&save.rewind(60, Limits::default(), &mut ()).unwrap());
    let world = open(&go_on(&save.story(&LoadOptions::default()).unwrap(), save.seed(), 3));
    let records = chronicle(&world);
    assert!(records.starts_with(&chronicle(&rewound)) && rewound.records().count() > 10);
    insta::assert_snapshot!(format!("{}\n\n{}", records.join("\n"), world.why_record(9, 12).unwrap()));
}

/// A world of several epochs, with something of everything that a save can hold.
pub(super) fn campaign() -> Save {
    let mut tale = Tale::new(0);
    tale.rules.truncate(1);
    tale.rules[0][2..].clone_from_slice(&["1, EveryXYear, 3".into(), [STATEMENTS, &[BLOCK]].concat().join("\n")]);
    let mut world = World::savable(&load(&tale.text()), 1, KEPT);
    world.run(7, &mut ()).unwrap();
    world.call("bless(Person:1, 3)", &mut ()).unwrap();
    world.draw("Name", &[], &mut ()).unwrap();
    tale.rename();
    (*tale.word("MONEY"), *tale.word("RANKS")) = ("float".into(), "High_Lord, Page, Knight, Serf".into());
    ["RELIC", "EXTRA"].into_iter().for_each(|word| tale.word(word).clear());
    let amendments = [
        moirai::Amendment::Rename { entity: "Personx:2".into(), name: "Kit".into() },
        moirai::Amendment::Replace { old: "rides".into(), new: "sails".into() },
        moirai::Amendment::Hide(1),
    ];
    let save = go_on(&revise(&world.keep().unwrap(), &tale.text()).unwrap(), 2, 6)
        .amend(&amendments, Limits::default())
        .unwrap();
    go_on(&save.story(&LoadOptions::default()).unwrap(), 2, 3)
}

#[test]
#[ignore = "writes the fixture of a new version of the format"]
#[allow(clippy::disallowed_methods, reason = "it is asked to write a file")]
fn write_the_fixture() {
    let path = format!("{}/tests/embedding/version-{}.moisave", env!("CARGO_MANIFEST_DIR"), Save::VERSION);
    std::fs::write(path, campaign().to_bytes()).unwrap();
}
