//! A world that kept no history, and is saved after all.

use moirai::{LoadOptions, Save, Source, Story, World};

use crate::{KEPT, UNKEPT, port_with, state};

fn play(world: &mut World) {
    for _ in 0..3 {
        world.run(7, &mut ()).unwrap();
        world.call("honour(Sailor:2, 'the Bold', 3, 0.5, 40%, Trade.Pilot, true)", &mut ()).unwrap();
        world.draw("Toast", &[("s", "Sailor:1")], &mut ()).unwrap();
        world.draw("Bird", &[], &mut ()).unwrap();
    }
}

#[test]
fn it_gives_the_save_of_one_that_kept_it_and_so_again_after_a_resumption() {
    let calls = ["700: sign_on()", "710: sign_on()", "730: sign_on()", "790: sign_on()"].map(String::from).into();
    let mut story = port_with(LoadOptions { calls, ..LoadOptions::default() });
    // The second goes on in the save's epoch, and the third begins another.
    for seed in [5, 5, 6] {
        let [mut kept, mut unkept] = [KEPT, UNKEPT].map(|options| World::new(&story, seed, options));
        [&mut kept, &mut unkept].into_iter().for_each(play);
        assert_eq!(unkept.records().count(), 0);
        unkept.recall(UNKEPT, &mut ()).unwrap();
        let bytes = unkept.save().unwrap();
        assert!(bytes == kept.save().unwrap(), "{seed}");
        [&mut kept, &mut unkept].into_iter().for_each(play);
        assert_eq!((state(&unkept), unkept.calls()), (state(&kept), kept.calls()));
        story = Save::read(&bytes).unwrap().story(&LoadOptions::default()).unwrap();
    }
}

#[test]
fn it_outlives_the_faults_that_it_survived() {
    let text = "@frequency(1, EveryXYear, 1) event toll { record('{6 / (#Time.year % 2)}') }";
    let story = Story::load(Source::new("toll.moi", text), &LoadOptions::default()).unwrap();
    let mut world = World::new(&story, 1, UNKEPT);
    world.survive_faults(true);
    world.run(3, &mut ()).unwrap();
    world.recall(UNKEPT, &mut ()).unwrap();
    world.run(2, &mut ()).unwrap();
    assert!(world.records().map(|record| record.year()).eq([1, 3, 5]));
}
