//! What a seed promises. That plans change nothing is the job of `oracle`, and the platform that of `golden`.

use crate::odds::assert_fits;
use crate::support::*;
use moirai::{Entry, LoadOptions, Story, Value, World, WorldOptions};

const HARBOUR: &str = include_str!("harbour.moi");
const YEARS: u64 = 150;

/// Checks that each edit leaves what `view` sees alone.
#[track_caller]
fn assert_unmoved(edits: &[(&str, &str)], view: impl Fn(&World) -> Vec<String>) {
    let views = |text: &str| {
        let story = load(text);
        (1..=3).flat_map(|seed| view(&run(&story, seed, YEARS))).collect::<Vec<_>>()
    };
    let before = views(HARBOUR);
    assert!(before.len() > 10);
    for (from, to) in edits {
        assert_eq!(difference(&before, &views(&edit(HARBOUR, from, to))), None, "with `{to}` for `{from}`");
    }
}

/// Every write but those of text.
fn fate(world: &World) -> Vec<String> {
    let line = |(_, entry)| match entry {
        Entry::Changed(_, _, Value::Text(_)) => None,
        Entry::Changed(..) | Entry::Created(_) | Entry::Added(..) => Some(format!("{entry:?}")),
        _ => None,
    };
    world.history().filter_map(line).collect()
}

#[test]
fn a_seed_fixes_the_history_on_any_thread() {
    let story = load(HARBOUR);
    let history = |story: &Story, seed| ledger(&run(story, seed, YEARS));
    let elsewhere = std::thread::scope(|scope| scope.spawn(|| history(&story, 7)).join().unwrap());
    assert_same(&history(&load(HARBOUR), 7), &elsewhere);
    assert_same(&history(&story, 7), &elsewhere);
    assert_ne!(history(&story, 8), elsewhere);
    assert_ne!(history(&story, 7 + (1 << 63)), elsewhere);
}

#[test]
fn prose_does_not_move_fate() {
    let chatter = "record('{random(9)} {chance(5%)} {Load} {Trade} {Omen} {gossip()}', random(3))";
    let gossip = "function gossip(): number { if pick Sailor $x { random_weighted { 1 => $x.id, 1 => roll(Load) } } }";
    let chatty = HARBOUR.replace("    pick ", &format!("    {chatter}\n    pick ")) + gossip;
    let chatty = edit(&chatty, "    chance(50%)", &format!("    {chatter}\n    chance(50%)"));
    let chatty = edit(&chatty, "        random_weighted 10", &format!("{chatter}\n random_weighted 10"));
    let edits = [
        (HARBOUR, &*chatty),
        ("'auk', 'gull'", "'auk', 'tern', 9 => '{Hue} gull'"),
        ("record('{$s} signs on as {$s.trade|lower|a}')", ""),
        ("roll(ShipName)", "'{Load} {random(70)}' + roll(Bird)"),
        ("'silence', ", "'silence', '{roll(Load)} gulls', "),
        ("    set $ship.cargo = random", "    var $word = roll(Bird)\n    set $ship.cargo = random"),
    ];
    assert_unmoved(&edits, fate);
}

#[test]
fn a_function_that_is_joined_to_text_still_draws_from_fate() {
    let text = "
        entity Box { prop n: number }
        function grow($b: Box): string {
            set $b.n = random(1000000)
            'grown'
        }
        @start
        event all {
            create Box $b
            record('{1}')
            var $s = 'a ' + grow($b) + link($b, '{1}') + grow($b)
            create Box $c: 'c ' + grow($b)
            set $c.name = if chance(50%) { grow($b) + '{1}' } else { grow($c) + '{1}' }
            assert_eq(grow($b) + '', grow($b))
            debug('{1}')
            grow($b)
        }";
    let history = |text: &str| fate(&run(&load(text), 1, 0));
    assert_same(&history(text), &history(&edit(text, "{1}", "{random(5)}")));
}

#[test]
fn prose_does_not_move_other_tables() {
    let names = |world: &World| {
        let name = |(_, entry)| matches!(entry, Entry::Changed(_, "name", _)).then(|| format!("{entry:?}"));
        world.history().filter_map(name).collect()
    };
    let edits = [
        ("'{Name}'", "'{spare=Omen|hide}{Name}'"),
        ("'{Given} {Family}'", "'{spare=Hue|hide}{Given} {Family}'"),
        ("'silence', ", ""),
        ("    create Ship", "    record('{Given} {Greeting} {random(4)}')\n    create Ship"),
    ];
    assert_unmoved(&edits, names);
}

#[test]
fn rules_do_not_move_each_other() {
    let weather = "
        entity Cloud { prop size: number }
        enum Wind { East, West }
        table Sky { 'clear', '{Hue}' }
        @start
        event dawn { create Cloud $c }
        @frequency(3, PerXYear, 1)
        event weather {
            pick Sailor $s: (fame >= 0)
            create Cloud $c: '{Sky} {Bird}' { size := roll(Load) + random(Wind) }
            schedule($c, #Time.year + 1) { gust() }
        }
        event gust { pick Cloud $c
            set $c.size = random(9) }
        trigger watch_ships { when Ship $s
            gust() }
        trigger watch_launches { when created Ship $s
            schedule($s, 0) { gust() } }
        trigger watch_sailors { when Sailor $s: (count(ships) > count($old.ships))
            gust() }
    ";
    let (types, rest) = HARBOUR.split_at(HARBOUR.find("table Given").unwrap());
    let (tables, rules) = rest.split_at(rest.find("@start").unwrap());
    let wreck = &rules[rules.find("trigger wreck").unwrap()..rules.find("@frequency(1, EveryXYear, 7)").unwrap()];
    let stories = [
        format!("{weather}{HARBOUR}"),
        format!("{HARBOUR}{weather}"),
        format!("{rules}{tables}{types}"),
        format!("{wreck}{}", edit(HARBOUR, wreck, "")),
        edit(HARBOUR, "    prop afloat: bool\n", "    prop spare: float\n    prop afloat: bool\n"),
        edit(HARBOUR, "$ship", "$vessel").replace("\n}", " /* end */\n\n}").replace("    ", "\t"),
    ];
    assert_unmoved(&stories.each_ref().map(|story| (HARBOUR, &**story)), lines);
}

#[test]
fn renaming_a_rule_gives_it_new_luck() {
    let history = |text: &str| fate(&run(&load(text), 1, YEARS));
    for rule in ["event founding", "event launch", "trigger voyage", "trigger wreck"] {
        assert_ne!(history(HARBOUR), history(&edit(HARBOUR, rule, &format!("{rule}_anew"))), "{rule}");
    }
}

#[test]
fn a_run_in_parts_with_looks_between_is_the_same_run() {
    for text in [HARBOUR.into(), bench("valley")] {
        let story = load_with(&text, &LoadOptions { examine_picks: true, ..LoadOptions::default() });
        let mut world = World::new(&story, 5, WorldOptions { profile: Some(|| 1), ..KEEP });
        for years in [0, 0, 1, 2, 13, 16, 68, 100] {
            world.run(years, &mut Listener(describe, vec![])).unwrap();
            std::hint::black_box((world.report(), world.stats(), world.entities_named("Odo Reed"), story.explain()));
        }
        assert_same(&ledger(&world), &ledger(&run(&load(&text), 5, 200)));
    }
}

/// Each of these gives a number from 0 to 3 for each run.
const DIE: &str = "
    entity Face { prop n: number }
    table Side { 0, 1, 2, 3 }
    table Hole { '{random(4)}' }
    @start
    event faces { repeat(4) { create Face $f } }
    event called { record('{random(4)}') }
    @frequency(1, EveryXYear, 1)
    event throw {
        var $n = random(4)
        pick Face $f
        record('{$n}')
        record('{$f.id - 1}')
        repeat(2) {
            record('{Side}')
            record('{Hole}')
            schedule($f, #Time.year + 1) { record('{random(4)}') }
        }
        called()
        called()
        schedule($f, #Time.year + 1) { each Face $g: (id < 3) { set $g.n = #Time.year } }
    }
    trigger turned { when Face $f
        var $n = random(4)
        record('{$n}') }
";

/// Checks that any throw of one row tells nothing of any other in that row or the next.
fn assert_unrelated(rows: &[&[usize]]) {
    let width = rows[0].len();
    for (a, b, gap) in (0..width).flat_map(|a| (0..width).flat_map(move |b| [(a, b, 0), (a, b, 1), (a, b, 2)])) {
        if gap > 0 || a < b {
            let pairs = rows.iter().zip(&rows[gap..]).map(|(first, second)| first[a] * 4 + second[b]);
            assert_fits(pairs, &[1.0; 16], &format!("throws {a} and {b}, {gap} apart"));
        }
    }
}

#[test]
fn near_years_are_unrelated() {
    let throws = stream(&load(DIE), 1, 2000, |record| record.text().parse().unwrap());
    assert_unrelated(&throws[8..].chunks(12).collect::<Vec<_>>());
}

#[test]
fn near_seeds_are_unrelated_also_a_year_apart() {
    let story = load(DIE);
    let worlds: Vec<Vec<_>> =
        (0..1000).map(|seed| stream(&story, seed, 2, |record| record.text().parse().unwrap())).collect();
    assert_unrelated(&worlds.iter().map(Vec::as_slice).collect::<Vec<_>>());
}

#[test]
fn decks_and_arguments_in_prose_do_not_move_a_deck_that_decides() {
    let text = "
        entity Box { prop n: number }
        @deck table Lot($high: bool) { 1, 2, 3 => 3, 9 if $high }
        @deck table Mood { 'glad', 'sad' }
        @recursive(4) table Tale($n: number) { '{$n}', '{Mood} {Tale(random(9))}' }
        @frequency(3, PerXYear, 1)
        event fill {
            record('A box')
            create Box $b { n := roll(Lot(chance(50%))) }
        }";
    let fates = |text: &str| fate(&run(&load(text), 1, 40));
    assert!(fates(text).len() > 100);
    assert_same(&fates(text), &fates(&edit(text, "A box", "A {Mood} box, {Tale(random(9))}")));
}
