use moirai::{Halt, Limits, LoadOptions, Source, Story, TaleSearch, TaleTurn, World, WorldOptions};

use super::{ended, lived, open, story, told};

const REVENGE: &str = "
    tale revenge {
        when slay($killer, $victim); unless pardon(_, $killer); when slay($avenger, $killer) within 3
        open '{$victim} lies unavenged'; '{$avenger} avenges {$victim}'
    }";

#[test]
fn within_counts_its_last_year_and_unless_ends_a_tale() {
    let with = |deeds: &str| lived(&format!("@at(1) event a {{ slay(<Ada>, <Bo>) }}; {deeds} {REVENGE}"));
    assert_eq!(ended(&with("@at(4) event b { slay(<Cy>, <Ada>) }")), ["Cy avenges Bo: Ada slays Bo | Cy slays Ada"]);
    assert!(ended(&with("@at(5) event b { slay(<Cy>, <Ada>) }")).is_empty());
    assert!(ended(&with("@at(2) event b { pardon(<Cy>, <Ada>); slay(<Cy>, <Ada>) }")).is_empty());
    let late = with("@at(7) event b { slay(<Cy>, <Ada>) }");
    assert_eq!(told(&late, &open()), ["Ada lies unavenged: Cy slays Ada"]);
    let step = &late.tale_reports().unwrap()[0].steps[1];
    assert_eq!((step.taken, step.expired, step.waiting), (0, 1, 1));
}

#[test]
fn a_step_beats_an_unless_that_the_same_firing_meets() {
    let world = lived(
        "@at(1) event a { slay(<Ada>, <Bo>); slay(<Cy>, <Ada>) }
        tale t { when slay($k, _); unless Person $k: (not alive); when slay(_, $k); '{$k} falls' }",
    );
    assert_eq!(ended(&world), ["Ada falls: Ada slays Bo | Cy slays Ada"]);
}

#[test]
fn a_predicate_sees_its_firings_end_and_not_its_cascade() {
    let world = lived(
        "event inner($p: Person) { set $p.rank = 1 }
        event outer($p: Person) { inner($p); create Person $q; set $p.rank = 2 }
        trigger more { when Person $p: (rank = 2); set $p.rank = 3 }
        @at(1) event a { outer(<Ada>) }
        tale t {
            when outer($p): ($p.rank = 2, count Person $q = 4)
            when inner($p): ($p.rank = 1, count Person $q = 3)
            when Person $p: (rank = 3, $old.rank = 2)
            '{$p} at {$p.rank}'
        }",
    );
    assert_eq!(ended(&world), ["Ada at 3: "]);
}

#[test]
fn a_run_that_wrote_nothing_is_no_step() {
    let world = lived(
        "event idle($p: Person) { set $p.alive = true; schedule($p, 99) { record('later') } }
        event proxy($p: Person) { pardon($p, $p) }
        @at(1) event a { idle(<Ada>); proxy(<Bo>) }
        tale t { when idle($p); '{$p} idles' }; tale u { when proxy($p); '{$p} asks' }",
    );
    assert_eq!(ended(&world), ["Bo asks: Bo pardons Bo"]);
}

#[test]
fn the_text_is_what_the_steps_cascades_say_of_the_cast() {
    let deeds =
        "trigger grief { when Person $p: (not alive); record('Bells toll'); if $p = <Bo> { record('{<Cy>} swears') } }
        @at(1) event a { slay(<Ada>, <Bo>); record('{<Ada>} sleeps') }; @at(2) event b { slay(<Cy>, <Ada>) }
        tale bare { when a; when b; 'Both' }";
    let world = lived(&[deeds, REVENGE].concat());
    assert_eq!(
        ended(&world),
        [
            "Both: Ada slays Bo | Bells toll | Cy swears | Ada sleeps | Cy slays Ada | Bells toll",
            "Cy avenges Bo: Ada slays Bo | Cy swears | Cy slays Ada",
        ]
    );
}

#[test]
fn steps_read_old_sets_values_and_text() {
    let world = lived(
        "event cry($p: Person, $words: string, $loud: number) { record('{$p} cries {$words}') }
        @at(1) event a { add(<Ada>.friends, <Bo>); cry(<Ada>, 'for {<Bo>}', 2) }
        @at(2) event b { remove(<Ada>.friends, <Bo>); add(<Ada>.friends, <Cy>); cry(<Cy>, 'for Bo', 1); cry(<Bo>, 'for Bo', 2) }
        tale swap { when Person $p: (contains($old.friends, <Bo>), count($old.friends) = 1, not contains(friends, <Bo>)); '{$p.friends}' }
        tale echo { when cry(_, $words, _); when cry($q, $words, 2); '{$q} echoes {$words}' }
        tale named { when cry(_, $words, 1); when cry($q, _, _): ('for {$q}' = $words); 'It is {$q}' }",
    );
    let titles = Vec::from_iter(world.tales(&TaleSearch::default()).unwrap().into_iter().map(|it| it.title));
    assert_eq!(titles, ["Cy", "Bo echoes for Bo", "Bo echoes for Bo", "It is Bo"]);
}

#[test]
fn a_title_reads_as_its_last_step_left_the_world() {
    let world = lived(&format!(
        "@at(1) event a {{ slay(<Ada>, <Bo>); slay(<Cy>, <Ada>) }}; @at(2) event b {{ set <Cy>.name = 'Cyril' }} {REVENGE}"
    ));
    assert!(ended(&world)[0].starts_with("Cy avenges Bo"));
}

#[test]
fn what_a_fate_undid_is_no_step() {
    let world = lived(&format!(
        "fate f {{ <Bo>.alive }}; @frequency(1, EveryXYear, 1) event a {{ slay(<Ada>, <Bo>) }} {REVENGE}"
    ));
    assert_eq!(world.tale_reports().unwrap()[0].steps[0].taken, 0);
}

#[test]
fn a_watcher_hears_of_each_turn_and_a_restored_world_has_the_same_open_tales() {
    let mut world = World::savable(&crate::load(&story(REVENGE)), 1, WorldOptions::default());
    let mut watcher = world.watch_tales().unwrap();
    let mut ids = vec![];
    let mut after = |world: &mut World, call: &str, years| {
        world.call(call, &mut ()).unwrap();
        world.run(years, &mut ()).unwrap();
        let news = watcher.news(world).unwrap().into_iter().map(|(turn, it)| {
            ids.extend((!ids.contains(&it.id)).then_some(it.id));
            (turn, 1 + ids.iter().position(|&id| id == it.id).unwrap(), it.title)
        });
        Vec::from_iter(news)
    };
    assert_eq!(after(&mut world, "slay(Ada, Bo)", 1), [(TaleTurn::Opened, 1, "Bo lies unavenged".into())]);
    let saved = world.keep().unwrap().story(&LoadOptions::default()).unwrap();
    let restored = World::restore(&saved, WorldOptions::default(), &mut ()).unwrap();
    assert_eq!(restored.watch_tales().unwrap().open(&restored).unwrap(), world.tales(&open()).unwrap());
    assert_eq!(
        after(&mut world, "slay(Cy, Ada)", 4),
        [
            (TaleTurn::Ended, 1, "Cy avenges Bo".into()),
            (TaleTurn::Opened, 2, "Ada lies unavenged".into()),
            (TaleTurn::Dropped, 2, "Ada lies unavenged".into()),
        ]
    );
}

#[test]
fn an_older_storys_events_match_by_name_or_was_unless_their_parameters_differ() {
    let first = story("@at(1) event a { slay(<Ada>, <Bo>); slay(<Cy>, <Ada>) }");
    let save = crate::lived(&first, 2).keep().unwrap();
    let under = |edit: &dyn Fn(String) -> String| {
        let text = edit(first.clone() + &REVENGE.replace("; ", "\n"));
        let story = save.revise(Source::new("tale.moi", text), &LoadOptions::default()).unwrap();
        (ended(&World::restore(&story, WorldOptions::default(), &mut ()).unwrap()).len(), story.tale_notices().len())
    };
    assert_eq!(under(&|text| text), (1, 0));
    assert_eq!(under(&|text| text.replace("slay(", "kill(").replace("event kill", "@was('slay') event kill")), (1, 0));
    assert_eq!(under(&|text| text.replace("slay($a: Person, $b: Person)", "slay($b: Person, $a: Person)")), (0, 1));
}

#[test]
fn tales_that_never_end_count_against_the_limit_on_memory() {
    let sifted = |within: &str| {
        let text = story(&format!(
            "@frequency(100, EveryXYear, 1) event a {{ pardon(<Ada>, <Bo>) }}; tale vigil {{ when pardon($a, _); when slay($a, _) {within}; 'x' }}"
        ));
        let mut limits = Limits::default();
        limits.memory_bytes = 3 << 20;
        let story =
            Story::load(Source::new("tale.moi", text), &LoadOptions { limits, ..LoadOptions::default() }).unwrap();
        let mut world = World::savable(&story, 1, WorldOptions::default());
        world.run(200, &mut ()).unwrap();
        world.tale_reports()
    };
    assert_eq!(sifted("within 5").unwrap()[0].steps[1].waiting, 600);
    let Err(Halt::Fault(fault)) = sifted("") else { panic!("it fits") };
    assert!(fault.code == "limit" && fault.message.contains("`vigil`"), "{}", fault.message);
}

#[test]
fn the_best_have_weight_and_rare_casts_and_are_spread_over_people() {
    let world = lived(
        "enum Job { Smith, King }; entity Man { prop job: Job }
        event duel($a: Man, $weight: number) { record('{$a} duels', $weight) }
        @at(1) event a {
            repeat(9) { create Man $m { job := Job.Smith }; duel($m, 1) }
            create Man $k: 'Rex' { job := Job.King }; duel($k, 1)
            create Man $h: 'Hero' { job := Job.Smith }; duel($h, 2); duel($h, 2)
        }
        tale t { when duel($a, _); '{$a}' }",
    );
    let best = world.tales(&TaleSearch { top: Some(3), ..TaleSearch::default() }).unwrap();
    assert_eq!(Vec::from_iter(best.iter().map(|it| &*it.title)), ["Hero", "Rex", "Man 1"]);
}

#[test]
fn a_watcher_hears_the_same_of_a_world_that_runs_in_slices_and_forgets() {
    let deeds =
        "@frequency(30, EveryXYear, 1) event a { pick Person $a; pick Person $b; slay($a, $b); set $b.alive = true }
        tale back { when Person $p: (not alive); when Person $p: (alive, $old.rank = 0); '{$p} is back' }";
    let story = crate::load(&story(&[deeds, REVENGE].concat()));
    let heard = |kept_years, steps| {
        let mut world = World::savable(&story, 1, WorldOptions::default());
        world.keep_years(kept_years).unwrap();
        let (mut watcher, mut heard) = (world.watch_tales().unwrap(), vec![]);
        world.queue_years(60);
        while world.is_paused() {
            world.run_slice(steps, &mut ()).unwrap();
            heard.extend(watcher.news(&world).unwrap().iter().map(|news| format!("{news:?}")));
        }
        assert_eq!(world.first_year() > 0, kept_years.is_some());
        heard
    };
    let whole = heard(None, u64::MAX);
    assert!(whole.len() > 1000 && heard(Some(5), 7) == whole);
}
