//! A restored world goes on as if it had never been saved.

use moirai::Limits;
use moirai::words::Rng;

use super::*;

const MOVES: u64 = 60;

/// One thing that a game might do, chosen by its number. Gives all that the game would see of it.
fn play(world: &mut World, seed: u64, number: u64) -> Vec<String> {
    let (mut rng, mut batch) = (Rng::new(seed).fork(number), Batch::new(world.story()));
    let sailor = format!("Sailor:{}", 1 + rng.below(4));
    let told = |result: Result<String, Box<moirai::LoadError>>| result.unwrap_or_else(|error| panic!("{error}"));
    let drawn = match rng.below(9) {
        0 => told(world.draw("Name", &[], &mut batch)),
        1 => told(world.draw("Toast", &[("s", &sailor)], &mut batch)),
        2 => told(world.draw("Sign", &[("town", "Hythe")], &mut batch)),
        3 => told(world.call("sign_on()", &mut batch).map(|()| String::new())),
        4 => {
            let (fame, luck) = (rng.below(200) as i64 - 50, rng.below(1000));
            let title = ["'the Bold'", "null", "'of {count Ship $s} ships'"][rng.below(3) as usize];
            let call = format!("honour({sailor}, {title}, {fame}, -{luck} / 7.0, 33.3%, Trade.Pilot, true)");
            told(world.call(&call, &mut batch).map(|()| String::new()))
        }
        _ => world.run(rng.below(6), &mut batch).map(|()| String::new()).unwrap(),
    };
    [lines(&batch), vec![drawn]].concat()
}

#[test]
fn a_world_saved_after_any_move_goes_on_the_same() {
    let calls = vec!["712: sign_on()".into(), "730: honour(Sailor:2, 'late', 1, 0.1, 5%, Trade.Fisher, true)".into()];
    let story = port_with(LoadOptions { params: vec![("crew".into(), "6".into())], calls, ..LoadOptions::default() });
    for seed in 0..2 {
        let (mut world, mut saves, mut seen) = (World::savable(&story, seed, UNKEPT), vec![], vec![]);
        for number in 0..MOVES {
            saves.push(world.save().unwrap());
            seen.push(play(&mut world, seed, number));
        }
        assert!(world.year() > 730 && world.calls().len() > 5);
        for (from, save) in (0..).zip(&saves).step_by(3) {
            let mut restored = restore(save, if from % 2 == 0 { KEPT } else { UNKEPT });
            assert_eq!(restored.save().unwrap(), *save);
            for number in from..MOVES {
                assert_eq!(play(&mut restored, seed, number), seen[number as usize], "move {number}, saved at {from}");
            }
            assert_eq!((state(&restored), restored.calls()), (state(&world), world.calls()));
            assert_eq!(restored.save(), world.save());
        }
    }
}

#[test]
fn saving_and_restoring_after_every_move_changes_nothing() {
    let (mut plain, mut hopping) = (World::new(&port(), 9, KEPT), World::savable(&port(), 9, UNKEPT));
    for number in 0..MOVES {
        assert_eq!(play(&mut hopping, 9, number), play(&mut plain, 9, number));
        hopping = restore(&hopping.save().unwrap(), UNKEPT);
    }
    assert_eq!(hopping.save(), plain.save());
}

#[test]
fn a_save_holds_the_whole_history_with_its_causes() {
    let mut world = World::new(&port(), 3, KEPT);
    (0..MOVES).for_each(|number| drop(play(&mut world, 3, number)));
    let restored = restore(&world.save().unwrap(), KEPT);
    let history = |world: &World| Vec::from_iter(world.history().map(|entry| format!("{entry:?}")));
    assert_eq!(history(&restored), history(&world));
}

#[test]
fn a_name_in_a_call_keeps_the_entity_that_it_meant() {
    let mut world = World::savable(&port(), 1, UNKEPT);
    for call in ["rename(Sailor:1, 'Kit')", "rename(Kit, 'Old')", "rename(Sailor:2, 'Kit')"] {
        world.call(call, &mut ()).unwrap();
    }
    let then = world.save().unwrap();
    world.run(3, &mut ()).unwrap();
    // By now `Kit` would fit both.
    assert_eq!(world.keep().unwrap().rewind(world.first_year(), Limits::default(), &mut ()).unwrap().to_bytes(), then);
}

#[test]
fn a_file_that_is_imported_under_two_names_is_saved_once() {
    struct Folder;
    impl Loader for Folder {
        fn read(&self, _: &str, path: &str) -> Result<(String, Vec<u8>), String> {
            let text = if path.ends_with("a.moi") { "import './b.moi'\nimport './main.moi'" } else { "entity B {}" };
            Ok((path.into(), text.into()))
        }
        fn identity(&self, name: &str) -> String {
            name.trim_start_matches("./").into()
        }
    }
    let source = Source::new("main.moi", "import 'a.moi'\nimport 'b.moi'\nimport './a.moi'");
    let story = Story::load(source, &LoadOptions { loader: Some(&Folder), ..LoadOptions::default() }).unwrap();
    let world = World::savable(story.query("count B $b").unwrap().story(), 0, UNKEPT);
    let restored = restore(&world.save().unwrap(), UNKEPT);
    assert_eq!(Vec::from_iter(restored.story().source().file_names()), ["main.moi", "a.moi", "./b.moi"]);
}

#[test]
fn a_save_can_lower_a_limit_and_only_the_host_can_raise_one() {
    let limits = |steps| {
        let mut limits = Limits::default();
        limits.steps = steps;
        LoadOptions { limits, ..LoadOptions::default() }
    };
    let steps_after = |saved, host: LoadOptions| {
        let bytes = World::savable(&port_with(limits(saved)), 0, UNKEPT).save().unwrap();
        Save::read(&bytes).unwrap().story(&host).unwrap().limits().steps
    };
    assert_eq!(steps_after(5000, LoadOptions::default()), 5000);
    assert_eq!(steps_after(u64::MAX, LoadOptions::default()), Limits::default().steps);
    assert_eq!(steps_after(5000, limits(u64::MAX)), u64::MAX);
}

/// The fixture is never made again: if this fails, a change has broken the saves that users have.
#[test]
fn a_save_of_version_1_still_opens_and_goes_on() {
    let mut world = restore(include_bytes!("version-1.moisave"), KEPT);
    (MOVES..MOVES + 20).for_each(|number| drop(play(&mut world, 7, number)));
    let records = Vec::from_iter(world.records().map(|record| record.to_string()));
    insta::assert_snapshot!(format!("{} records\n{}", records.len(), records[records.len() - 25..].join("\n")));
}

const ISLE: &str = "@map(300) entity Land {}
@start event dawn { record('Dawn') }
@frequency(1, EveryXYear, 1) event walk { pick Land $l: (height > 0)\n record('{$l.height}') }";

#[test]
fn a_world_on_a_map_is_saved_again_to_the_same_bytes() {
    let save = go_on(&load(ISLE), 1, 5);
    assert_eq!(open(&save).save().unwrap(), save.to_bytes());
}

#[test]
fn a_saved_world_keeps_its_land() {
    let error = revise(&go_on(&load(ISLE), 1, 5), &ISLE.replace("300", "400")).unwrap_err().to_string();
    assert!(error.contains("the saved world lies on `@map(300)`, and this is `@map(400)`"), "{error}");
}
