//! Two worlds that differ only in secrets give players the same bytes, over generated stories.
//!
//! The param `world` decides only secret values. No story here is tagged `public`, and in none does a secret decide a
//! draw that players see, or a public write. Secrets do decide records, stops, calls, schedules and hidden creations.

use std::collections::BTreeMap;
use std::io;

use moirai::export::{Export, ExportOptions, Folder};
use moirai::words::Rng;
use moirai::{LoadOptions, Source, Story, World, WorldOptions};

use crate::Tale;

const YEARS: u64 = 4;
/// Each routine calls only later ones.
const ROUTINES: u64 = 5;

const WORLD: &str = "
param world = 0
@secret entity Cult { prop leader: Person }
@title('Of {count Cult $c} cults') singleton Time {}
@summary('{$self} is kept by {keeper}') entity Lair { prop keeper: Person }
@summary('{$self} has {count Lair $l} lairs')
entity Town { prop size: number, @secret prop unrest: number }
@display(Lair, 'Lairs', $other.keeper = $self)
@summary('{$self} is a {$self.calling()}')
@display(Person, 'Admirers', $other.lover = $self)
@display(Person, 'Neighbours', $other != $self, '{$other} {$other.plot}')
entity Person {
    prop alive: bool, prop coin: number, prop next: Person, prop parent1: Person, prop partner: Person
    @secret prop wolf: bool, @secret prop plot: number, @secret prop lover: Person, @secret prop spies: [Person]
    function calling(): string { if wolf { return 'wolf' }\n 'villager' }
    function wealth(): number { coin }
    function bow() { record('{$self} bows') }
}
table Guarded { 'a wolf' if $p.wolf, 'a lamb' if not $p.wolf }
table Plain { 'good {$p}' }
function nth($n: number): Person { pick Person $p: (id = $n % 5 + 1) }
function twice($n: number): number { $n * 2 }
@start event founding {
    create Town $t: 'Ash'
    repeat(5) { create Person $p { alive := true, coin := random(4) } }
    each Person $p {
        if $p.id > 2 { set $p.parent1 = nth($p.id % 2) }
        set $p.next = nth($p.id)
        set $p.wolf = ($p.id + world) % 2 = 0
        set $p.plot = $p.id * (world + 1) % 4
        if ($p.id + world) % 3 > 0 { set $p.lover = nth($p.id + world) }
        add($p.spies, nth($p.id * 2 + world))
    }
}
@frequency(1, EveryXYear, 1) event building {
    pick Town $t
    pick Person $p
    set $t.size = $t.size + 1
    create Lair $l { keeper := $p }
    record('{$p} builds {$l}', 3)
}
trigger stirring { when Town $t\n record('{$t} stirs') }
";

struct Writer {
    rng: Rng,
    /// The first routine that may be called here.
    callable: u64,
    in_trigger: bool,
}

impl Writer {
    fn one_of<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.rng.below(all.len() as u64) as usize]
    }

    fn person(&mut self) -> &'static str {
        self.one_of(&["$p", "$p", "$p", "$q", "$q", "$p.next", "$p.lover", "($q.lover ?? $p)"])
    }

    fn number(&mut self) -> String {
        let form = self.one_of(&[
            "$n",
            "2",
            "@.coin",
            "@.wealth()",
            "twice($n)",
            "#Time.year",
            "@.id",
            "@.plot",
            "count(@.spies)",
            "(count Person $c: (wolf))",
            "(count Person $c: (coin > $n))",
            "(count Cult $c)",
            "since_last(@)",
        ]);
        form.replace('@', self.person())
    }

    fn condition(&mut self) -> String {
        match self.rng.below(6) {
            0 => format!("{}.wolf", self.person()),
            1 => format!("{} = {}", self.person(), self.person()),
            2 => format!("({} and {})", self.condition(), self.condition()),
            _ => format!("{} % 2 = 0", self.number()),
        }
    }

    fn hole(&mut self) -> String {
        match self.rng.below(7) {
            0 | 1 => self.person().into(),
            2 => self.one_of(&["Guarded", "Plain", "Plain", "$p.calling()", "$p.spies"]).into(),
            3 => "$s".into(),
            _ => self.number(),
        }
    }

    fn block(&mut self, depth: u32) -> String {
        let statements: Vec<_> = (0..=self.rng.below(3)).map(|_| self.statement(depth + 1)).collect();
        format!("{{\n{}\n}}", statements.join("\n"))
    }

    fn statement(&mut self, depth: u32) -> String {
        match self.rng.below(if depth < 3 { 24 } else { 14 }) {
            5 => format!("set $n = {} % 5", self.number()),
            6 => format!("set $q = {} ?? $p", self.person()),
            7 => format!("set $s = '{{{}}}'", self.hole()),
            8 if self.callable < ROUTINES && !self.in_trigger => {
                let callee = self.callable + self.rng.below(ROUTINES - self.callable);
                format!("r{callee}({} ?? $p, $q, {} % 5, $s)", self.person(), self.number())
            }
            9 => format!("{}.bow()", self.person()),
            10 => format!("if {} {{ return }}", self.condition()),
            11 => format!("if true {{ pick Person $x: ($x = {}) }}", self.person()),
            12 if !self.in_trigger => {
                let form = self.one_of(&[
                    "set $p.plot = $n",
                    "set $p.lover.wolf = $n > 1",
                    "mark($q)",
                    "each Town $t { set $t.unrest = $t.unrest + 1 }",
                    "if $p.wolf { create Cult $c { leader := $q } }",
                    "if $q.wolf { create Lair $l { keeper := $q }\n record('{$l} is dug') }",
                ]);
                form.into()
            }
            14..=16 => format!("if {} {}", self.condition(), self.block(depth)),
            17 => format!("if {} {} else {}", self.condition(), self.block(depth), self.block(depth)),
            18 => format!("match {} % 2 {{\n0 => {}\n_ => {}\n}}", self.number(), self.block(depth), self.block(depth)),
            19 => format!("repeat({} % 3) {}", self.number(), self.block(depth)),
            20 => format!(
                "each Person $e: (id < 3, {}) {{\nset $q = $e\nif true {}\n}}",
                self.condition(),
                self.block(depth)
            ),
            21 => format!(
                "if pick Person $x: ($x = {}) {{\nset $q = $x\nif true {}\n}}",
                self.person(),
                self.block(depth)
            ),
            22 => {
                let (entity, delay, body) = (self.person(), self.number(), self.block(depth));
                format!(
                    "schedule({entity}, #Time.year + 1 + {delay} % 2) {{\nrecord('{{$self}} wakes')\nif true {body}\n}}"
                )
            }
            _ => format!("record('Line {} says {{{}}}', 2)", self.rng.below(1000), self.hole()),
        }
    }

    fn body(&mut self) -> String {
        (0..4).map(|_| self.statement(0) + "\n").collect()
    }
}

fn story(seed: u64) -> String {
    let (mut writer, mut text) = (Writer { rng: Rng::new(seed), callable: 0, in_trigger: false }, WORLD.to_owned());
    for at in 0..3 {
        text += &format!(
            "@frequency(1, EveryXYear, 1) event e{at} {{
            pick Person $p\n pick Person $q\n var $n = random(5)\n var $s = 'news'
            set $p.coin = $p.coin + 1\n set $p.partner = $q\n{}}}\n",
            writer.body()
        );
    }
    for at in 0..ROUTINES {
        writer.callable = at + 1;
        let head = writer.one_of(&["function", "function", "event", "event", "@tag('secret') event"]);
        text += &format!("{head} r{at}($p: Person, $q: Person, $n: number, $s: string) {{\n{}}}\n", writer.body());
    }
    writer.in_trigger = true;
    for (at, when) in ["coin > $old.coin", "plot != $old.plot", "coin > 1, wolf"].iter().enumerate() {
        let variables = "var $q = $p\n var $n = $old.coin\n var $s = 'word'";
        text += &format!("trigger t{at} {{\nwhen Person $p: ({when})\n{variables}\n{}}}\n", writer.body());
    }
    text
}

#[derive(Default, PartialEq)]
struct Files(BTreeMap<String, String>);

impl Folder for Files {
    fn write(&mut self, path: &str, text: &str) -> io::Result<()> {
        self.0.insert(path.into(), text.into());
        Ok(())
    }
}

fn world(text: &str, world: u32) -> World {
    let options = LoadOptions { params: vec![("world".into(), world.to_string())], ..LoadOptions::default() };
    let story = Story::load(Source::new("tale.moi", text), &options).unwrap_or_else(|error| panic!("{error}"));
    let mut world = World::new(&story, 7, WorldOptions { keep_history: true, ..WorldOptions::default() });
    world.run(YEARS, &mut ()).unwrap_or_else(|halt| panic!("{halt}\n{text}"));
    world
}

fn for_players(world: &World) -> BTreeMap<String, String> {
    let (export, mut files) = (Export::new(world, ExportOptions::default(), |_| true), Files::default());
    let mut texts: [Vec<u8>; 5] = Default::default();
    export.json(&mut texts[0]).and(export.markdown(&mut texts[1])).and(export.dot(&mut texts[2])).unwrap();
    export.gedcom(&mut texts[3]).and(export.vault(&mut files)).and(export.html(&mut files)).unwrap();
    export.gazetteer(&mut texts[4]).unwrap();
    let names = ["a.json", "a.md", "a.dot", "a.ged", "b.md"].map(String::from);
    files.0.into_iter().chain(names.into_iter().zip(texts.map(|text| String::from_utf8(text).unwrap()))).collect()
}

#[test]
fn worlds_that_differ_only_in_secrets_give_players_the_same_files() {
    const STORIES: usize = 150;
    let (mut differing, mut told) = (0, 0);
    for seed in 0..STORIES as u64 {
        let text = story(seed);
        let pair = [0, 1].map(|number| world(&text, number));
        let [first, second] = pair.each_ref().map(for_players);
        assert!(first.keys().eq(second.keys()), "story {seed}\n{text}");
        for ((path, first), second) in first.iter().zip(second.values()) {
            let lines = first.lines().zip(second.lines()).find(|(first, second)| first != second);
            assert!(first == second, "story {seed}, {path}: {lines:?}\n{text}");
        }
        let [first, second] = pair.each_ref().map(|world| world.records().map(|record| record.text()));
        differing += usize::from(first.ne(second));
        told += pair[0].records().filter(|record| !record.is_secret() && record.text().starts_with("Line")).count();
    }
    // Neither hiding all nor having nothing to hide would do.
    assert!(differing > STORIES * 9 / 10 && told > STORIES * 10, "{differing} pairs differ, and {told} lines are told");
}

#[test]
fn and_the_same_database_and_the_same_lines_of_a_run() {
    for seed in 1000..1006 {
        let tale = Tale::new(&story(seed));
        let arguments = |world: u32| format!("--years {YEARS} --set world={world}");
        let database = |world| tale.export("sqlite", &arguments(world)).files("out");
        assert!(database(0) == database(1), "story {seed}");
        for format in ["text", "jsonl", "csv"] {
            let run = |world| tale.run(&format!("--no-secrets --format {format} {}", arguments(world)));
            assert_eq!(run(0), run(1), "story {seed}");
        }
    }
}
