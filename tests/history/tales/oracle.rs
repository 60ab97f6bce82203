//! Holds the matcher to a plain search, over generated stories and shapes: at the end of a run, as it goes, and from a save.
//!
//! The search knows nothing of keys or of a copy that follows the ledger. It keeps the whole world as each firing left
//! it, and for each match of a first step it walks through all the later firings.

use std::collections::BTreeMap;

use moirai::words::Rng;
use moirai::{Cause, Entry, History, LoadOptions, Source, Tale, TaleSearch, TaleTurn, Value, World, WorldOptions};

const YEARS: u64 = 12;
const EVENTS: [&str; 3] = ["hit", "aid", "meet"];
const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];

/// By id: each person's rank and lord.
type State = BTreeMap<u32, (i64, u32)>;

#[derive(Clone, Copy)]
enum Clause {
    RankAbove(usize, i64),
    Outranks(usize, usize),
    /// The one kind that the matcher turns into a key.
    Serves(usize, usize),
    Differs(usize, usize),
    CrowdIsEven,
    Rose,
}

#[derive(Clone, Copy, PartialEq)]
enum Awaits {
    Run(usize),
    Created,
    Changed,
}

struct Line {
    unless: bool,
    awaits: Awaits,
    variables: Vec<Option<usize>>,
    clauses: Vec<Clause>,
    within: Option<i64>,
}

#[derive(Default)]
struct Firing {
    rule: String,
    year: i64,
    parent: Option<usize>,
    arguments: Vec<u32>,
    wrote: bool,
    created: Vec<u32>,
    /// By person and property: the value before its first write, and after its last.
    writes: BTreeMap<u32, BTreeMap<String, [i64; 2]>>,
    left: State,
}

struct Dice(Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u64) as usize
    }

    fn statements(&mut self, callable: &[&str]) -> String {
        let mut statement = || {
            let [x, y] = [(); 2].map(|()| ["$x", "$y"][self.below(2)]);
            match self.below(8) {
                0 | 1 => format!("set {x}.rank = random(4)"),
                2 => format!("set {x}.lord = {y}"),
                3 => format!("record('{{{x}}} acts')"),
                4 => "chance(15%) { create Man $n { rank := 1 } }".into(),
                5 | 6 if !callable.is_empty() => format!("{}({x}, {y})", callable[self.below(callable.len())]),
                _ => format!("if {x}.rank > 1 {{ record('{{{y}}} bows') }}"),
            }
        };
        [(); 3].map(|()| statement()).join("\n")
    }

    /// An event that does anything makes a record, from which the search learns its arguments.
    fn story(&mut self) -> String {
        let mut text = String::from("entity Man { prop rank: number, prop lord: Man }\n");
        text += "@start event begin { repeat(3) { create Man $m } }\n";
        for (at, name) in EVENTS.iter().enumerate() {
            let body = self.statements(&EVENTS[at + 1..]);
            text += &format!("event {name}($x: Man, $y: Man) {{\nif $x = $y and $x.rank = 0 {{ return }}\n");
            text += &format!("record('', 0)\n{body}\n}}\n");
            text += &format!(
                "@frequency(1, PerXYear, 1) event to_{name} {{\npick Man $x\npick Man $y\n{name}($x, $y)\n}}\n"
            );
        }
        let (body, later) = (self.statements(&EVENTS[2..]), self.statements(&EVENTS));
        text += &format!("trigger rise {{\nwhen Man $x: (rank = 3, $old.rank = 0)\npick Man $y\n{body}\n}}\n");
        text + &format!(
            "trigger born {{\nwhen created Man $x\nschedule($x, #Time.year + 2) {{\npick Man $y\n{later}\n}}\n}}\n"
        )
    }

    fn line(&mut self, unless: bool, is_first: bool, bound: &mut Vec<usize>) -> Line {
        let awaits = [Awaits::Created, Awaits::Changed, Awaits::Changed].get(self.below(9)).copied();
        let awaits = awaits.unwrap_or_else(|| Awaits::Run(self.below(3)));
        let variables = match awaits {
            Awaits::Run(_) => Vec::from_iter([(); 2].map(|()| Some(self.below(5)).filter(|&it| it < 4))),
            _ => vec![Some(self.below(4))],
        };
        let mut known = bound.clone();
        variables.iter().flatten().for_each(|it| known.extend((!known.contains(it)).then_some(it)));
        let clauses = (0..if known.is_empty() { 0 } else { self.below(3) }).map(|_| {
            let [a, b] = [(); 2].map(|()| known[self.below(known.len())]);
            match self.below(6) {
                0 => Clause::RankAbove(a, self.below(2) as i64),
                1 => Clause::Outranks(a, b),
                2 => Clause::Serves(a, b),
                3 => Clause::Differs(a, b),
                4 if awaits == Awaits::Changed => Clause::Rose,
                _ => Clause::CrowdIsEven,
            }
        });
        let (clauses, within) =
            (clauses.collect(), Some(self.below(8) as i64).filter(|&it| it < 4 && !unless && !is_first));
        if !unless {
            *bound = known;
        }
        Line { unless, awaits, variables, clauses, within }
    }

    fn shape(&mut self) -> Vec<Line> {
        let (mut lines, mut bound) = (vec![], vec![]);
        for step in 0..1 + self.below(3) {
            for _ in 0..if step > 0 { self.below(3) } else { 0 } {
                lines.push(self.line(true, false, &mut bound));
            }
            lines.push(self.line(false, step == 0, &mut bound));
        }
        lines
    }
}

fn written(name: usize, lines: &[Line]) -> String {
    let variable = |at: usize| format!("${}", VARIABLES[at]);
    let line = |line: &Line| {
        let names = Vec::from_iter(line.variables.iter().map(|it| it.map_or("_".into(), variable))).join(", ");
        let head = match line.awaits {
            Awaits::Run(event) => format!("{}({names})", EVENTS[event]),
            Awaits::Created => format!("created Man {names}"),
            Awaits::Changed => format!("Man {names}"),
        };
        let clauses = line.clauses.iter().map(|clause| match *clause {
            Clause::RankAbove(a, rank) => format!("{}.rank > {rank}", variable(a)),
            Clause::Outranks(a, b) => format!("{}.rank >= {}.rank", variable(a), variable(b)),
            Clause::Serves(a, b) => format!("{}.lord = {}", variable(a), variable(b)),
            Clause::Differs(a, b) => format!("{} != {}", variable(a), variable(b)),
            Clause::CrowdIsEven => "(count Man $m: ($m.rank > 0)) % 2 = 0".into(),
            Clause::Rose => "$new.rank > $old.rank".into(),
        });
        let clauses = Vec::from_iter(clauses.chain(["true".into()])).join(", ");
        let within = line.within.map_or(String::new(), |years| format!(" within {years}"));
        format!("{} {head}: ({clauses}){within}\n", if line.unless { "unless" } else { "when" })
    };
    let title = "'{sum Man $m: (true, $m.rank)}'";
    format!("tale t{name} {{\n{}open {title}\n{title}\n}}\n", String::from_iter(lines.iter().map(line)))
}

fn number(value: &Value) -> i64 {
    match value {
        Value::Number(number) => *number,
        Value::Entity(entity) => entity.id().into(),
        _ => 0,
    }
}

/// In the order of their beginning.
fn firings(world: &History) -> Vec<Firing> {
    let (mut all, mut owners) = (Vec::<Firing>::new(), BTreeMap::new());
    let (mut state, mut year, mut running) = (State::new(), 0, 0);
    for (id, entry) in world.history() {
        let wrote = !matches!(entry, Entry::Firing { .. } | Entry::Resume(_));
        match entry {
            Entry::Year(now) => {
                year = now;
                continue;
            }
            Entry::Firing { rule, cause } => {
                let parent = if let Cause::Call(by) | Cause::Change(by) = cause { Some(owners[&by]) } else { None };
                all.push(Firing { rule: rule.into(), year, parent, ..Firing::default() });
                running = all.len() - 1;
            }
            Entry::Resume(firing) => running = owners[&firing],
            Entry::Created(entity) => {
                state.insert(entity.id(), (0, 0));
                all[running].created.push(entity.id());
            }
            Entry::Changed(entity, property @ ("rank" | "lord"), value) => {
                let (man, new) = (state.get_mut(&entity.id()).unwrap(), number(&value));
                let old = match property {
                    "rank" => std::mem::replace(&mut man.0, new),
                    _ => std::mem::replace(&mut man.1, new as u32).into(),
                };
                all[running].writes.entry(entity.id()).or_default().entry(property.into()).or_insert([old; 2])[1] = new;
            }
            Entry::Record(record) => {
                all[running].arguments = record.arguments().map(|it| number(&it.1) as u32).collect()
            }
            _ => {}
        }
        owners.insert(id, running);
        all[running].left = state.clone();
        let mut next = Some(running).filter(|_| wrote);
        while let Some(at) = next {
            (all[at].wrote, next) = (true, all[at].parent);
        }
    }
    all
}

type Bound = [Option<u32>; 4];

/// Each way in which a firing fits a line.
fn fits(line: &Line, firing: &Firing, bound: Bound) -> Vec<Bound> {
    let subject = line.variables[0];
    let watches = |property: &str| {
        let reads = |clause: &Clause| match *clause {
            Clause::RankAbove(a, _) => (Some(a) == subject).then_some("rank"),
            Clause::Outranks(a, b) => [Some(a), Some(b)].contains(&subject).then_some("rank"),
            Clause::Serves(a, _) => (Some(a) == subject).then_some("lord"),
            Clause::Rose => Some("rank"),
            Clause::Differs(..) | Clause::CrowdIsEven => None,
        };
        let watched = Vec::from_iter(line.clauses.iter().filter_map(reads));
        watched.is_empty() || watched.contains(&property)
    };
    let offers: Vec<Vec<u32>> = match line.awaits {
        Awaits::Run(event) => {
            Vec::from_iter((firing.rule == EVENTS[event] && firing.wrote).then(|| firing.arguments.clone()))
        }
        Awaits::Created => firing.created.iter().map(|&man| vec![man]).collect(),
        Awaits::Changed => (firing.writes.iter())
            .filter(|(man, writes)| {
                !firing.created.contains(man) && writes.iter().any(|(it, [old, new])| old != new && watches(it))
            })
            .map(|(&man, _)| vec![man])
            .collect(),
    };
    let fit = |given: Vec<u32>| {
        let mut bound = bound;
        for (variable, &value) in line.variables.iter().zip(&given) {
            if variable.is_some_and(|it| *bound[it].get_or_insert(value) != value) {
                return None;
            }
        }
        let man = |at: usize| firing.left.get(&bound[at].unwrap()).copied().unwrap_or_default();
        let holds = |clause: &Clause| match *clause {
            Clause::RankAbove(a, rank) => man(a).0 > rank,
            Clause::Outranks(a, b) => man(a).0 >= man(b).0,
            Clause::Serves(a, b) => Some(man(a).1) == bound[b],
            Clause::Differs(a, b) => bound[a] != bound[b],
            Clause::CrowdIsEven => firing.left.values().filter(|it| it.0 > 0).count() % 2 == 0,
            Clause::Rose => {
                firing.writes[&given[0]].get("rank").is_some_and(|[old, _]| firing.left[&given[0]].0 > *old)
            }
        };
        line.clauses.iter().all(holds).then_some(bound)
    };
    offers.into_iter().filter_map(fit).collect()
}

/// Those that have ended and those that are open, as [`summed`] gives them.
fn search(name: usize, lines: &[Line], all: &[Firing], now: i64) -> [Vec<String>; 2] {
    let mut found = [vec![], vec![]];
    for (first, opening) in all.iter().enumerate() {
        'tales: for mut bound in fits(&lines[0], opening, [None; 4]) {
            let (mut last, mut is_open) = (first, false);
            for group in lines[1..].split_inclusive(|line| !line.unless) {
                let (step, unless) = group.split_last().unwrap();
                let (since, mut next) = (all[last].year, None);
                let is_late = |year: i64| step.within.is_some_and(|within| year - since > within);
                for (at, firing) in all.iter().enumerate().skip(last + 1).take_while(|it| !is_late(it.1.year)) {
                    next = fits(step, firing, bound).first().map(|&bound| (at, bound));
                    if next.is_some() {
                        break;
                    } else if unless.iter().any(|line| !fits(line, firing, bound).is_empty()) {
                        continue 'tales;
                    }
                }
                match next {
                    Some(next) => (last, bound) = next,
                    None if is_late(now) => continue 'tales,
                    None => {
                        is_open = true;
                        break;
                    }
                }
            }
            let title: i64 = all[if is_open { first } else { last }].left.values().map(|it| it.0).sum();
            found[usize::from(is_open)].push(format!("t{name} {title} {} {} {bound:?}", opening.year, all[last].year));
        }
    }
    found
}

fn summed<'a>(tales: impl IntoIterator<Item = Tale<'a>>) -> Vec<String> {
    let line = |tale: Tale| {
        let role = |name| tale.roles.iter().find(|it| it.0 == name).map(|it| number(&it.1) as u32);
        format!("{} {} {} {} {:?}", tale.shape, tale.title, tale.from, tale.to, VARIABLES.map(role))
    };
    sorted(tales.into_iter().map(line).collect())
}

fn sorted(mut lines: Vec<String>) -> Vec<String> {
    lines.sort();
    lines
}

fn both(world: &History) -> [Vec<Tale<'_>>; 2] {
    [false, true].map(|open| world.tales(&TaleSearch { open, ..TaleSearch::default() }).unwrap())
}

#[test]
fn the_matcher_finds_what_a_plain_search_does() {
    let mut totals = [0; 2];
    for seed in 0..120 {
        let mut dice = Dice(Rng::new(seed));
        let (bare, shapes) = (dice.story(), [(); 4].map(|()| dice.shape()));
        let text = shapes.iter().enumerate().fold(bare.clone(), |text, (name, lines)| text + &written(name, lines));
        let mut world = World::savable(&crate::load(&text), seed, WorldOptions::default());
        let (mut watcher, mut heard) = (world.watch_tales().unwrap(), vec![]);
        for _ in 0..YEARS {
            world.run(1, &mut ()).unwrap();
            heard.extend(summed(
                watcher.news(&world).unwrap().into_iter().filter(|it| it.0 == TaleTurn::Ended).map(|it| it.1),
            ));
        }
        let all = firings(&world);
        let found =
            Vec::from_iter(shapes.iter().enumerate().map(|(name, lines)| search(name, lines, &all, world.year())));
        let wanted = [0, 1].map(|kind| sorted(found.iter().flat_map(|it| it[kind].clone()).collect()));
        assert_eq!(both(&world).map(summed), wanted, "seed {seed}\n{text}");
        assert_eq!([sorted(heard), summed(watcher.open(&world).unwrap())], wanted, "live, seed {seed}\n{text}");

        let mut without = World::savable(&crate::load(&bare), seed, WorldOptions::default());
        without.run(YEARS, &mut ()).unwrap();
        let story = without.keep().unwrap().revise(Source::new("tale.moi", &text), &LoadOptions::default()).unwrap();
        let restored = World::restore(&story, WorldOptions::default(), &mut ()).unwrap();
        assert_eq!(both(&restored), both(&world), "from a save, seed {seed}\n{text}");
        totals = [0, 1].map(|kind| totals[kind] + wanted[kind].len());
    }
    assert!(totals.iter().all(|&total| total > 500), "{totals:?}");
}
