//! Watching a world that keeps no history, and keeping only the last years of one that does.

use moirai::{Amendment, Limits, News, RecordSearch, Watcher};

use super::*;

/// Its strings come and go, and its blocks wait for longer than any years are kept.
const CHURN: &str = "
entity Hive { prop bees: number\n prop motto: string\n prop joy: float\n prop friends: [Hive] }
entity Cell { prop of: Hive }
singleton Sky { prop word: string }
@start event begin {\n create Sky $s\n repeat(6) { create Hive $h: 'Hive {random(1000)}' } }
@frequency(40, EveryXYear, 1)
event buzz {
    pick Hive $h
    pick Hive $other
    sing($h, 'song {random(1000000)} of a long and happy summer among the clover, the heather and the lime trees')
    if contains($h.friends, $other) { remove($h.friends, $other) } else { add($h.friends, $other) }
    chance(1%) { schedule($h, #Time.year + 60) { record('{$self} remembers') } }
}
event sing($h: Hive, $song: string) {
    set $h.motto = $song
    set $h.joy = random(100) / 7
    set $h.bees = random(20)
}
trigger swarm {
    when Hive $h: (bees = 0)
    set $h.name = 'Hive {random(1000000)}'
    record('{$h} swarms to {$h.motto}')
}
@at(2) @tag('secret') event hide { create Cell $c }
@at(3) event build { create Cell $c }
";

fn told(watcher: &mut Watcher, world: &World) -> Vec<String> {
    let tell = |news: News| match news {
        News::Changed(it) => format!("{} {} {} {:?}", it.year, it.entity, it.property.name(), it.edit),
        created => format!("{created:?}"),
    };
    watcher.news(world).into_iter().map(tell).collect()
}

fn small(memory_bytes: u64) -> Story {
    let mut limits = Limits::default();
    limits.memory_bytes = memory_bytes;
    Story::load(Source::new("tale.moi", CHURN), &LoadOptions { limits, ..LoadOptions::default() }).unwrap()
}

#[test]
fn a_watcher_tells_the_same_whatever_is_kept() {
    let news = |options, years: Option<u64>| {
        let mut world = World::new(&load(CHURN), 5, options);
        world.keep_years(years).unwrap();
        let (mut watcher, mut news) = (world.watch(&["Hive", "Cell"]).unwrap(), vec![]);
        for years in [0, 1, 3, 250, 1, 40] {
            world.run(years, &mut ()).unwrap();
            world.call("sing(Hive:1, 'a call')", &mut ()).unwrap();
            if years == 40 {
                world.recall(KEPT, &mut ()).unwrap();
                world.run(1, &mut ()).unwrap();
            }
            news.extend(told(&mut watcher, &world));
        }
        news
    };
    let whole = news(KEPT, None);
    assert!(whole.len() > 40_000 && whole == news(UNKEPT, None) && whole == news(KEPT, Some(3)));
}

#[test]
fn memory_follows_the_entities() {
    let story = small(1 << 20);
    let lasts = |options, years| {
        let mut world = World::new(&story, 5, options);
        world.keep_years(years).unwrap();
        let mut watcher = world.watch(&["Hive.name"]).unwrap();
        (0..10).all(|_| world.run(100, &mut ()).is_ok() && !watcher.news(&world).is_empty())
    };
    assert_eq!([lasts(KEPT, None), lasts(UNKEPT, None), lasts(KEPT, Some(10))], [false, true, true]);
    assert_eq!(World::new(&story, 5, UNKEPT).keep_years(Some(1)).unwrap_err().diagnostics[0].code, "bad-year");
}

/// All that can be read of the years after one.
fn since(world: &mut World, year: i64) -> Vec<String> {
    let hive = world.entity("Hive:1").unwrap();
    let records = Vec::from_iter(world.records().filter(|it| it.year() > year));
    let ids =
        world.find_records(&RecordSearch { from: Some(year + 1), entity: Some(hive.clone()), ..Default::default() });
    let changes = world.changes_of(&hive).filter(|it| it.year > year).map(|it| format!("{} {:?}", it.year, it.edit));
    let mut all = Vec::from_iter(records.iter().map(|it| format!("{it:?} {:?}", world.record(it.id()))).chain(changes));
    assert!(records.iter().all(|it| !world.why_record(it.id(), 9).unwrap().lines().is_empty()));
    let cells = ["Cell:1", "Cell:2"].map(|id| world.roster().id(&world.entity(id).unwrap()));
    let calls = Vec::from_iter(world.calls().iter().filter(|call| call.year > year));
    all.extend([format!("{ids:?} {cells:?} {calls:?}")].into_iter().chain(state(world)));
    all.push(ask(&mut world.as_of(year).unwrap(), "'{Hive:2} {Hive:2.friends} {Hive:2.motto} {Hive:2.joy} {#Sky}'"));
    all
}

#[test]
fn the_last_years_read_as_they_do_in_the_whole_history() {
    for (kept, calendar) in [(0, ""), (7, ""), (25, ""), (7, "@calendar(5) enum Moon { Wolf, Hare }")] {
        let story = load(&format!("{CHURN}{calendar}"));
        let [mut whole, mut last] = [(); 2].map(|()| World::new(&story, 5, KEPT));
        for session in 0..3 {
            last.keep_years(Some(kept)).unwrap();
            for world in [&mut whole, &mut last] {
                for _ in 0..14 {
                    world.run(5, &mut ()).unwrap();
                    world.run_days(1, &mut ()).ok();
                    world.call("sing(Hive:1, 'a call')", &mut ()).unwrap();
                }
            }
            let first = last.first_year();
            assert!(first > 70 * session && first <= last.year() - kept as i64, "{kept}: {first}");
            assert_eq!(since(&mut last, first), since(&mut whole, first));
            last = open(&last.keep().unwrap());
            assert_eq!((last.first_year(), since(&mut last, first)), (first, since(&mut whole, first)));
        }
        assert!(last.save().unwrap().len() * 2 < whole.save().unwrap().len());
    }
}

#[test]
fn a_save_that_has_forgotten_takes_edits_and_amendments_and_refuses_a_rewind() {
    let mut world = World::new(&load(CHURN), 5, KEPT);
    world.keep_years(Some(10)).unwrap();
    world.run(100, &mut ()).unwrap();
    let (save, limits, id) = (world.keep().unwrap(), Limits::default(), world.records().last().unwrap().id());
    assert!(save.rewind(99, limits, &mut ()).unwrap_err().to_string().contains("has forgotten its earlier years"));
    assert!(save.amend(&[Amendment::Hide(1)], limits).is_err() && save.years() == 100);
    let why = world.why_entity(&world.entity("Cell:2").unwrap(), 9).unwrap().lines().join("\n");
    assert!(why.contains("or before it, something created") && why.contains("has been forgotten"), "{why}");

    let save = save.amend(&[Amendment::Reword { record: id, text: "Hush".into() }], limits).unwrap();
    let mut world = World::savable(&revise(&save, &CHURN.replace("swarms", "flies")).unwrap(), 5, KEPT);
    world.keep_years(Some(10)).unwrap();
    world.run(9, &mut ()).unwrap();
    let rewound = open(&world.keep().unwrap().rewind(104, limits, &mut ()).unwrap());
    assert_eq!((rewound.year(), rewound.record(id).unwrap().text()), (104, "Hush".into()));
    world.run(40, &mut ()).unwrap();
    let again = open(&world.keep().unwrap());
    assert!(again.first_year() > 100 && chronicle(&again) == chronicle(&world) && again.record(id).is_none());
}
