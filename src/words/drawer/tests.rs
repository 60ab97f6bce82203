mod decks;
mod invent;
mod keeping;
mod oracle;
mod recursion;

use std::collections::BTreeSet;

use super::*;
use crate::words::testing::{chain, grammar, on_small_stack, pool};
use crate::words::{Mark, PoolDef, PoolSpec, Words};

const TOP: PoolId = PoolId(0);

/// A drawer, and a caller for it: even guards hold, hole `n` is `<n>` with a mark, and count `n` is `n`.
struct World {
    grammar: Grammar,
    drawer: Drawer,
    luck: Rng,
}

impl World {
    fn new(pools: &[PoolDef]) -> World {
        World::with(pools, 1, Limits::default())
    }

    fn with(pools: &[PoolDef], seed: u64, limits: Limits) -> World {
        World { grammar: grammar(pools), drawer: Drawer::new(Rng::new(seed), limits), luck: Rng::new(seed).fork(1) }
    }

    fn begin(&mut self, pool: PoolId, fix: Fix) {
        self.drawer.begin(&self.grammar, pool, Rng::from_key(self.luck.next_u64()), fix);
    }

    fn resume(&mut self) -> Result<Step, DrawError> {
        self.drawer.resume(&self.grammar)
    }

    /// Takes the innermost draw to its end, with `hole` to give the text of each hole.
    fn run(&mut self, hole: &mut impl FnMut(&mut World, HoleId) -> Result<Text, DrawError>) -> Result<(), DrawError> {
        loop {
            match self.resume()? {
                Step::Done => return Ok(()),
                Step::Guard(guard) => self.drawer.supply_guard(guard.0 % 2 == 0),
                Step::Count(count) => self.drawer.supply_count(count.0.into()),
                Step::Arguments(_) | Step::Rewrite(_) => unreachable!("only a story has these"),
                Step::Text(id) => {
                    let text = hole(self, id)?;
                    self.drawer.supply_text(&text);
                }
            }
        }
    }

    fn take(&mut self) -> Text {
        let mut text = Text::default();
        self.drawer.append_result(&mut text);
        self.drawer.finish();
        text
    }

    fn draw(&mut self, pool: PoolId) -> Result<String, DrawError> {
        self.begin(pool, Fix::Fresh);
        self.run(&mut marked_hole).inspect_err(|_| self.drawer.abort())?;
        Ok(self.take().as_str().into())
    }

    /// A draw in which hole `n` draws pool `n`.
    fn draw_through_holes(&mut self, pool: PoolId) -> Result<String, DrawError> {
        fn hole(world: &mut World, hole: HoleId) -> Result<Text, DrawError> {
            let key = world.drawer.hole_key(&world.grammar);
            world.drawer.begin(&world.grammar, PoolId(hole.0), key, Fix::Fresh);
            world.run(&mut marked_hole)?;
            Ok(world.take())
        }
        self.begin(pool, Fix::Fresh);
        self.run(&mut hole).inspect_err(|_| self.drawer.abort())?;
        Ok(self.take().as_str().into())
    }

    fn exhausted(&mut self, pool: PoolId) -> bool {
        self.drawer.begin_look(&self.grammar, pool);
        self.run(&mut marked_hole).unwrap();
        self.drawer.end_look()
    }

    fn count(&mut self, draws: usize, text: &str) -> usize {
        (0..draws).filter(|_| self.draw(TOP).unwrap() == text).count()
    }

    /// Draws until nothing is left, and gives how many results there were and the steps that each took.
    fn drain(&mut self) -> (usize, u64) {
        self.drawer.set_steps(u64::MAX);
        let results: Vec<_> = std::iter::from_fn(|| self.draw(TOP).ok()).collect();
        assert_eq!(results.iter().collect::<BTreeSet<_>>().len(), results.len());
        assert!(self.exhausted(TOP));
        (results.len(), (u64::MAX - self.drawer.steps_left()) / results.len() as u64)
    }
}

fn marked_hole(_: &mut World, hole: HoleId) -> Result<Text, DrawError> {
    let mut text = Text::default();
    text.push_str(&format!("<h{}>", hole.0));
    text.mark(0, 4, hole.0.into());
    Ok(text)
}

fn numbered(name: &str, count: usize) -> PoolDef {
    pool(name, (0..count).map(|number| format!("{name}{number}")))
}

fn limit(outcome: Result<String, DrawError>) -> Option<Limit> {
    match outcome {
        Err(DrawError::Limit { pool: TOP, limit }) => Some(limit),
        _ => None,
    }
}

#[test]
fn words_gives_what_a_drawer_gives() {
    let entries = [
        ("Top", &["{Mid|cap} {Mid}{Low|a}", "{Low|upper}!", "a literal that is longer than a block", "é"][..]),
        ("Mid", &["{Low}-{Low|s}", "mid"]),
        ("Low", &["ox", "élan", "wolf"]),
        ("Fixed", &["{Top|once} {Top|sticky} {m=Mid|hide}{m}"]),
    ];
    let words = Words::new(&entries.map(|(name, entries)| PoolSpec::new(name, entries)), [""; 0]).unwrap();
    let mut world = World::new(&entries.map(|(name, entries)| pool(name, entries)));
    for (request, (name, _)) in (0..400).zip(entries.iter().cycle()) {
        let (pool, rng) = (world.grammar.find(name).unwrap(), Rng::new(1));
        let key = world.grammar.request_key(pool, &rng, request);
        world.drawer.begin(&world.grammar, pool, key, Fix::Fresh);
        assert_eq!(world.resume(), Ok(Step::Done));
        assert_eq!(world.take().as_str(), words.generate(name, &rng, request).unwrap());
    }
}

#[test]
fn the_short_way_gives_what_frames_give() {
    // A pool that can be refused is expanded in a frame, and its modifiers are not applied at load.
    let worlds = [&[][..], &["never"]].map(|avoid| {
        World::new(&[
            pool("T", ["{M|cap} {L|a|cap}{M}", "3=>{L|s} {M|upper|the} {L}"]).avoiding(avoid),
            pool("M", ["{L}-{L|title}", "mid"]).avoiding(avoid),
            pool(
                "L",
                ["ox", "2=>élan", "a literal that is longer than a block", if avoid.is_empty() { "x" } else { "{X}" }],
            )
            .avoiding(avoid),
            pool("X", ["x"]),
        ])
    });
    let [short, long] = worlds.map(|mut world| {
        let draw = |_| {
            world.begin(TOP, Fix::Fresh);
            world.resume().unwrap();
            let (entry, mut forms) = (world.drawer.entry(), Text::default());
            [1, 2].into_iter().for_each(|form| world.drawer.append_form(PoolId(form), &mut forms));
            (entry, forms, world.take())
        };
        (0..200).map(draw).collect::<Vec<_>>()
    });
    assert_eq!(short, long);
}

#[test]
fn slots_past_the_budget_for_modified_copies_are_modified_all_the_same() {
    let huge = "x".repeat(5 << 20);
    let mut world = World::new(&[pool("T", ["{Huge|cap}{Ox|s}"]), pool("Huge", [&huge]), pool("Ox", ["ox"])]);
    assert!(world.draw(TOP).unwrap() == format!("X{}oxen", &huge[1..]));
}

#[test]
fn the_plain_path_chooses_as_the_drawer_does() {
    let mut world =
        World::new(&[pool("A", ["0=>no", "3=>x", "Out", "y", "5=>{{z}}"]).avoiding(&["out"]), pool("B", ["{A}"])]);
    assert!(world.grammar.is_plain(TOP) && !world.grammar.is_plain(PoolId(1)));
    let mut entries = BTreeSet::new();
    for key in (0..200).map(Rng::new) {
        world.drawer.begin(&world.grammar, TOP, key, Fix::Fresh);
        world.resume().unwrap();
        let entry = world.grammar.choose(TOP, key);
        assert_eq!((entry, world.grammar.literal(TOP, entry)), (world.drawer.entry(), world.drawer.result()));
        entries.insert(entry);
        world.drawer.finish();
    }
    assert_eq!(entries, [1, 3, 4].into());
}

#[test]
fn guards_leave_the_odds_of_the_other_entries_alone() {
    let mut world = World::new(&[pool("T", ["1000000=>never if 1", "6=>six if 0", "one", "3=>three if 2"])]);
    for (text, expected) in [("six", 6_000), ("three", 3_000), ("one", 1_000), ("never", 0)] {
        assert!(world.count(10_000, text).abs_diff(expected) <= expected / 10, "{text}");
    }
}

#[test]
fn an_entry_that_can_give_nothing_leaves_the_odds_of_the_others_alone() {
    let mut pools = chain(5, |name, next| pool(name, [next]));
    pools.insert(0, pool("T", ["10=>{P0}", "9=>often", "seldom"]));
    pools.push(pool("P5", ["x if 1"]));
    assert!(World::new(&pools).count(2_000, "seldom").abs_diff(200) < 50);
}

#[test]
fn a_pool_whose_guards_all_fail_is_exhausted() {
    let mut world = World::new(&[pool("T", ["a if 1", "b if 3"])]);
    assert_eq!(world.draw(TOP), Err(DrawError::Exhausted { pool: TOP, capacity: 2 }));
}

#[test]
fn marks_survive_nesting_modifiers_recalls_and_forms() {
    let mut world = World::new(&[
        pool("T", ["{p=P|hide}{p.Who|upper}, {p} {Ox|s($1)} {Ox|s($2)}"]),
        pool("P", ["sir {Who}"]),
        pool("Who", ["{$7}"]),
        pool("Ox", ["ox"]),
    ]);
    world.begin(TOP, Fix::Fresh);
    world.run(&mut marked_hole).unwrap();
    let mut forms = Text::default();
    world.drawer.append_form(PoolId(1), &mut forms);
    world.drawer.append_form(PoolId(3), &mut forms);
    assert_eq!((forms.as_str(), forms.marks()), ("sir <h7>ox", &[Mark { start: 4, end: 8, tag: 7 }][..]));
    let text = world.take();
    assert_eq!(text.as_str(), "<H7>, sir <h7> ox oxen");
    assert_eq!(text.marks(), [Mark { start: 0, end: 4, tag: 7 }, Mark { start: 10, end: 14, tag: 7 }]);
}

#[test]
fn a_rule_and_a_table_agree_on_once_and_sticky() {
    let pools = [pool("T", ["{A|once} {A|sticky}"]), numbered("A", 1000)];
    let mut world = World::new(&pools);
    let [once, sticky] = [Fix::Once, Fix::Sticky].map(|fix| {
        world.begin(PoolId(1), fix);
        world.resume().unwrap();
        world.take()
    });
    assert_eq!(world.draw(TOP).unwrap(), format!("{} {}", once.as_str(), sticky.as_str()));
}

#[test]
fn what_a_hole_claims_counts_only_if_the_outer_draw_keeps_it() {
    let pools = [
        pool("T", ["1000=>{$1}!", "{$1}?"]).avoiding(&["a!", "b!", "c!"]),
        pool("D", ["a", "b", "c"]).with_distinct(&[]),
    ];
    let mut world = World::new(&pools);
    let results: BTreeSet<_> = (0..3).map(|_| world.draw_through_holes(TOP).unwrap()).collect();
    assert_eq!(results, ["a?", "b?", "c?"].map(String::from).into());
    assert!(world.exhausted(PoolId(1)));
}

#[test]
fn a_search_covers_what_holes_draw() {
    let pools = [
        pool("T", ["{$1}{$1}"]).avoiding(&["aa", "ab", "ba", "ca", "cb", "cc"]),
        pool("L", ["1000000=>a", "b", "c if 1", "{Gone}"]).avoiding(&["x"]),
        pool("Gone", ["x"]),
    ];
    for seed in 0..100 {
        assert_eq!(World::with(&pools, seed, Limits::default()).draw_through_holes(TOP).unwrap(), "bb");
    }
}

#[test]
fn an_aborted_draw_claims_nothing() {
    let mut world = World::new(&[pool("T", ["{D}{$0}"]), pool("D", ["only"]).with_distinct(&[])]);
    world.begin(TOP, Fix::Fresh);
    assert_eq!(world.resume(), Ok(Step::Text(HoleId(0))));
    assert!(world.exhausted(PoolId(1)));
    world.drawer.abort();
    assert!(!world.exhausted(PoolId(1)));
    assert_eq!(world.draw(TOP).unwrap(), "only<h0>");
}

#[test]
fn distinct_compares_before_the_slots_modifiers_and_ignoring_case() {
    let mut world = World::new(&[pool("T", ["{D|a}", "{D|s}"]), pool("D", ["Élan", "éLAN", "ox"]).with_distinct(&[])]);
    assert!(world.draw(TOP).is_ok() && !world.exhausted(PoolId(1)));
    assert!(world.draw(TOP).is_ok() && world.exhausted(PoolId(1)));
    assert_eq!(world.draw(TOP), Err(DrawError::Exhausted { pool: TOP, capacity: 6 }));
}

#[test]
fn draining_takes_a_bounded_number_of_steps_for_each_result() {
    let digits = numbered("d", 10);
    let skewed = |name| pool(name, ["1000000000=>heavy", "{d}{d}{d}{d}"]);
    let cases = [
        (vec![numbered("T", 5_000).with_distinct(&[])], 5_000),
        (vec![pool("T", ["{d}{d}{d}{d}"]).with_distinct(&[]), digits.clone()], 10_000),
        (vec![skewed("T").with_distinct(&[]), digits.clone()], 10_001),
        (vec![pool("T", ["{A} {B}"]).with_distinct(&["A", "B"]), numbered("A", 9_000), numbered("B", 5_000)], 5_000),
        (vec![pool("T", ["{A} {B}"]).with_distinct(&["A", "B"]), skewed("A"), skewed("B"), digits], 10_001),
    ];
    for (pools, results) in cases {
        let (drained, steps) = World::new(&pools).drain();
        assert_eq!(drained, results);
        assert!(steps < 200, "{steps} steps for each of {results}");
    }
}

#[test]
fn deep_chains_draw_search_and_fail_on_a_small_stack() {
    on_small_stack(|| {
        let world = |top: PoolDef, bottom: PoolDef| {
            let mut pools = chain(5_000, |name, next| pool(name, [next]));
            pools.insert(0, top);
            pools.push(bottom);
            World::new(&pools)
        };
        assert_eq!(world(pool("T", ["{P0}"]), pool("P5000", ["x"])).draw(TOP).unwrap(), "x");
        let rare = pool("P5000", ["1000000=>x", "y"]);
        assert_eq!(world(pool("T", ["{P0}"]).avoiding(&["x"]), rare).draw(TOP).unwrap(), "y");
        assert_eq!(world(pool("T", ["1000000=>{P0}", "z"]), pool("P5000", ["x if 1"])).draw(TOP).unwrap(), "z");
    });
}

#[test]
fn nested_avoid_lists_do_not_multiply_their_redraws() {
    let mut pools = chain(30, |name, next| pool(name, [&format!("1000000=>{next}!"), "ok"]).avoiding(&["ok!"]));
    pools.push(pool("P30", ["ok"]));
    assert_eq!(World::with(&pools, 1, Limits { steps: 500_000, ..Limits::default() }).draw(TOP).unwrap(), "ok");
}

#[test]
fn each_limit_ends_a_runaway_draw() {
    let limits = Limits { depth: 100, text: 10_000, steps: 100_000, dead_ends: 1_000 };
    let draw = |depth, link: fn(&str) -> String, bottom: &str| {
        let mut pools = chain(depth, |name, next| pool(name, [link(next)]));
        pools.push(pool(&format!("P{depth}"), [bottom]));
        let mut world = World::with(&pools, 1, limits);
        let outcome = limit(world.draw(TOP));
        world.drawer.set_steps(2);
        assert!(world.draw(PoolId(depth as u32)).is_ok(), "it draws again after a fault");
        outcome
    };
    for bottom in ["x", "{$0}"] {
        assert_eq!(draw(99, |next| next.into(), bottom), None);
        assert_eq!(draw(100, |next| next.into(), bottom), Some(Limit::Depth));
        assert_eq!(draw(60, |next| next.repeat(2), bottom), Some(Limit::Text));
        assert_eq!(draw(60, |next| next.replace('{', "{a=") + "{a}", bottom), Some(Limit::Text));
    }
    assert_eq!(draw(60, |next| next.repeat(2), ""), Some(Limit::Steps));

    let hopeless = [pool("T", ["{a=d|hide}".repeat(20)]).avoiding(&[""]), numbered("d", 10)];
    assert_eq!(limit(World::with(&hopeless, 1, limits).draw(TOP)), Some(Limit::DeadEnds));
}

#[test]
fn steps_count_expansions_and_memory_counts_claims() {
    let mut world = World::new(&[pool("T", ["{A}{A}"]).with_distinct(&[]), numbered("A", 1000)]);
    world.drawer.set_steps(10);
    world.draw(TOP).unwrap();
    assert_eq!(world.drawer.steps_left(), 7);

    world.drawer.set_steps(u64::MAX);
    let before = world.drawer.bytes();
    let drawn: usize = (0..1000).map(|_| world.draw(TOP).unwrap().len()).sum();
    assert!(world.drawer.bytes() > before + drawn);
}
