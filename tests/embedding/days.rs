//! Running a day at a time, and saving in the middle of a year.

use moirai::{Amendment, Batch, Limits, LoadOptions, Save, Source, Story, World};

use super::{KEPT, UNKEPT, restore, state};

const FARM: &str = "
@calendar(4, 3, 5)
enum Moon { Wolf, Hare, Crow }
@date('{day} {month} {year} under {#Farm.reeve}, {#Farm.reeve|upper}')
singleton Time {}
entity Person {}
singleton Farm { prop reeve: Person, prop grain: number }
@start
event settle {
    create Person $p: 'Odo'
    set #Farm.reeve = $p
}
@frequency(2, PerXDay, 3)
event sow {
    var $sown = 'on day {#Time.elapsed}'
    schedule(#Farm, days(random(20))) {
        set #Farm.grain = #Farm.grain + random(5)
        record('reaped {#Farm.grain}, sown {$sown}')
    }
    chance(30%) { schedule(#Farm, #Time.year + 1) { record('tithe') } }
}
@frequency(2, EveryXDay, 5)
@during(Moon.Wolf, Moon.Crow)
event market { record('market {random(100)}') }
@frequency(1, EveryXYear, 1)
event feast { record('feast') }
@at(2) @at(3, Moon.Hare) @at(4, Moon.Crow, 5)
event comet { record('comet') }
/// A gift.
event gift { record('gift {random(100)}') }
";
const YEAR: u64 = 12;

fn begin(text: &str) -> World {
    let story = Story::load(Source::new("farm.moi", text), &LoadOptions::default()).unwrap_or_else(|it| panic!("{it}"));
    World::savable(&story, 7, KEPT)
}

fn told(world: &World) -> Vec<String> {
    world.records().map(|record| record.to_string()).collect()
}

fn revise(world: &World, text: &str) -> World {
    let save = Save::read(&world.save().unwrap()).unwrap();
    let story = save.revise(Source::new("farm.moi", text), &LoadOptions::default()).unwrap_or_else(|it| panic!("{it}"));
    World::restore(&story, KEPT, &mut ()).unwrap()
}

fn after_days(text: &str, days: u64) -> World {
    let mut world = begin(text);
    world.run_days(days, &mut ()).unwrap();
    world
}

fn feasts(world: &World) -> Vec<i64> {
    world.records().filter(|it| it.rule() == "feast").map(|it| it.year()).collect()
}

#[test]
fn the_history_is_the_same_wherever_a_host_stops_and_saves() {
    let mut whole = begin(FARM);
    whole.run(5, &mut ()).unwrap();
    assert!(told(&whole).len() > 50);
    for (stride, saves) in [(1, false), (1, true), (5, true), (15, false), (60, false)] {
        let mut world = begin(FARM);
        for day in (stride..=5 * YEAR).step_by(stride as usize) {
            world.run_days(stride, &mut ()).unwrap();
            assert_eq!(world.today().unwrap().elapsed, (YEAR + day - 1) as i64);
            if saves {
                world = restore(&restore(&world.save().unwrap(), KEPT).save().unwrap(), KEPT);
            }
        }
        assert_eq!((told(&world), state(&world)), (told(&whole), state(&whole)), "by {stride}");
    }
}

#[test]
fn a_year_from_the_middle_of_one_comes_to_the_same_day() {
    let mut world = after_days(FARM, 5);
    world.run(2, &mut ()).unwrap();
    assert_eq!(told(&world), told(&after_days(FARM, 5 + 2 * YEAR)));
    let day = |year| world.as_of(year).unwrap().today().unwrap().day_of_year;
    assert_eq!([0, 1, 3].map(day), [1, 12, 5]);
}

#[test]
fn a_call_falls_on_the_day_reached_and_a_dated_one_on_the_last() {
    let options = LoadOptions { calls: vec!["0: gift()".into(), "1: gift()".into()], ..LoadOptions::default() };
    let mut world = World::savable(&Story::load(Source::new("farm.moi", FARM), &options).unwrap(), 7, KEPT);
    world.run_days(6, &mut ()).unwrap();
    world.call("gift()", &mut ()).unwrap();
    world.run_days(7, &mut ()).unwrap();
    let gifts = world.records().filter(|it| it.rule() == "gift").map(|it| it.date().replace(" under Odo, ODO", ""));
    assert_eq!(Vec::from_iter(gifts), ["5 Crow 0", "2 Hare 1", "5 Crow 1"]);
}

#[test]
fn a_rewind_replays_calls_and_edits_on_their_days() {
    let mut world = after_days(FARM, YEAR + 2);
    world.call("gift()", &mut ()).unwrap();
    world.run_days(3, &mut ()).unwrap();
    let mut world = revise(&world, &FARM.replace("'tithe'", "'tax'"));
    world.run_days(2, &mut ()).unwrap();
    world.call("gift()", &mut ()).unwrap();
    world.run_days(5, &mut ()).unwrap();
    let then = (told(&world), state(&world));
    world.run_days(YEAR + 4, &mut ()).unwrap();
    let rewind = |year| world.keep().unwrap().rewind(year, Limits::default(), &mut ());
    let mut again = restore(&rewind(2).unwrap().to_bytes(), KEPT);
    assert_eq!((told(&again), state(&again)), then);
    again.run_days(YEAR + 4, &mut ()).unwrap();
    assert_eq!(told(&again), told(&world));
    assert_eq!(told(&restore(&rewind(1).unwrap().to_bytes(), KEPT)), told(&after_days(FARM, YEAR)));
    assert!(rewind(4).unwrap_err().to_string().contains("the year 4 is not over"));
}

#[test]
fn a_world_with_no_history_recalls_it_up_to_the_day() {
    let mut kept = begin(FARM);
    let mut unkept = World::new(kept.story(), 7, UNKEPT);
    for world in [&mut kept, &mut unkept] {
        world.run_days(3, &mut ()).unwrap();
        world.call("gift()", &mut ()).unwrap();
        world.run_days(YEAR + 2, &mut ()).unwrap();
    }
    unkept.recall(KEPT, &mut ()).unwrap();
    assert_eq!(unkept.save().unwrap(), kept.save().unwrap());
}

#[test]
fn new_luck_in_the_middle_of_a_year_keeps_its_count() {
    for day in 1..YEAR {
        let story = after_days(FARM, day).keep().unwrap().story(&LoadOptions::default()).unwrap();
        let mut world = World::savable(&story, day, KEPT);
        world.run_days(3 * YEAR - day, &mut ()).unwrap();
        assert_eq!(feasts(&world), [1, 2, 3]);
    }
}

const PLAIN: &str = "
enum Moon { Wolf, Hare, Crow }
@start
event plant { schedule(#Time, 2) { record('ripe') } }
@frequency(1, EveryXYear, 1)
event feast { record('feast') }
";

#[test]
fn a_calendar_may_be_added_and_taken_away_on_any_day() {
    let dated = format!("@date('{{day}} {{month}} {{year}}') singleton Time {{}}\n@calendar(4, 3, 5){PLAIN}");
    for day in 0..=YEAR {
        let mut first = begin(PLAIN);
        first.run(1, &mut ()).unwrap();
        assert!(first.run_days(1, &mut ()).is_err() && !first.is_halted());
        let mut second = revise(&first, &dated);
        assert!(second.story().adjustments().iter().any(|it| (it.change, it.kind) == ("added", "calendar")));
        second.run_days(day, &mut ()).unwrap();
        let mut third = restore(&revise(&second, PLAIN).save().unwrap(), KEPT);
        third.run(3 - third.year() as u64, &mut ()).unwrap();
        assert!(told(&third).starts_with(&told(&second)) && told(&second).starts_with(&told(&first)));
        assert_eq!(feasts(&third), [1, 2, 3]);
        assert_eq!(Vec::from_iter(third.records().filter(|it| it.rule() == "plant").map(|it| it.year())), [2]);
        let rewound = third.keep().unwrap().rewind(2, Limits::default(), &mut ()).unwrap();
        assert_eq!(feasts(&restore(&rewound.to_bytes(), KEPT)), [1, 2]);
    }
}

#[test]
fn what_is_pending_keeps_its_date_under_other_months() {
    let story = |calendar: &str| {
        let waits = "schedule(#Time, days(6)) { record('a') }\nschedule(#Time, days(12)) { record('b') }";
        format!("{calendar}\n@date('{{day}} {{month}}') singleton Time {{}}\n@start event plant {{ {waits} }}")
    };
    let first = after_days(&story("@calendar(4, 3, 5) enum Moon { Wolf, Hare, Crow }"), 2);
    let daily = "@frequency(1, EveryXDay, 1) @during(Moon.Wolf) event howl { record('howl') }";
    let mut second =
        revise(&first, &(story("@calendar(3, 9, 9, 2) enum Moon { Wolf, Owl, Hare, Crow }") + "\n" + daily));
    second.run_days(21, &mut ()).unwrap();
    assert_eq!(told(&second), ["3 Wolf: howl", "2 Hare: a", "2 Crow: b"]);
}

#[test]
fn a_batch_gives_each_date_and_one_for_players() {
    let secret = FARM.replace("prop grain", "@secret prop era: string, prop grain").replace("under", "{#Farm.era}");
    for (text, is_public) in [(FARM, true), (&secret, false)] {
        let mut world = begin(text);
        let mut batch = Batch::new(world.story());
        world.run(1, &mut batch).unwrap();
        assert_eq!(Vec::from_iter(batch.records().map(|it| it.to_string())), told(&world));
        let feast = batch.records().find(|it| it.rule() == "feast").unwrap();
        assert!(feast.date().ends_with("ODO") && !feast.is_secret());
        assert_eq!(feast.public_date(), if is_public { feast.date() } else { "1".into() });
    }
}

#[test]
fn an_amendment_keeps_a_date_and_renames_within_it() {
    let world = after_days(FARM, YEAR);
    let rename = Amendment::Rename { entity: "Odo".into(), name: "Maud".into() };
    let reword = Amendment::Reword { record: 1, text: "nothing".into() };
    let save = world.keep().unwrap().amend(&[rename, reword], Limits::default()).unwrap();
    let amended = restore(&save.to_bytes(), KEPT);
    let dates = |world: &World| Vec::from_iter(world.records().map(|it| it.date()));
    let renamed = dates(&world).into_iter().map(|date| date.replace("Odo", "Maud").replace("ODO", "MAUD"));
    assert_eq!(dates(&amended), Vec::from_iter(renamed));
    assert_eq!(amended.record(1).unwrap().text(), "nothing");
}
