use super::*;
use crate::words::Kept;
use crate::words::kept::Dealt;

fn sorted(cards: &[String]) -> String {
    let mut cards = cards.to_vec();
    cards.sort();
    cards.concat()
}

#[test]
fn each_round_has_every_card_and_a_single_one_never_comes_twice_running() {
    for guard in ["", " if 0"] {
        let cards = World::new(&[pool("D", ["a", &format!("b{guard}"), "2=>c", "0=>d"]).dealt()]).take_many("D", 4_000);
        assert!(cards.chunks(4).all(|round| sorted(round) == "abcc"));
        assert!(cards.windows(2).all(|pair| pair[0] != pair[1] || pair[0] == "c"));
        assert_eq!(cards.chunks(4).collect::<BTreeSet<_>>().len(), 12);
    }
    assert_eq!(World::new(&[pool("D", ["a"]).dealt()]).take_many("D", 3).concat(), "aaa");
}

#[test]
fn every_order_is_as_likely() {
    let first = |seed| World::with(&[pool("D", ["a", "b", "2=>c"]).dealt()], seed, Limits::default()).take_many("D", 4);
    let rounds: Vec<_> = (0..2_400).map(first).collect();
    for round in rounds.iter().collect::<BTreeSet<_>>() {
        assert!(rounds.iter().filter(|&other| other == round).count().abs_diff(200) < 60, "{round:?}");
    }
}

#[test]
fn a_refused_draw_or_a_look_takes_no_card() {
    let pools = [pool("T", ["{D}{Coin}"]).avoiding(&["a0", "b0", "c0"]), pool("Coin", ["9=>0", "9=>1"])];
    let mut world = World::new(&[&pools[..], &[pool("D", ["a", "b", "c"]).dealt()]].concat());
    for _ in 0..50 {
        assert!(!world.exhausted(TOP));
        assert_eq!(sorted(&world.take_many("T", 3)), "a1b1c1");
    }
}

#[test]
fn a_card_that_can_give_nothing_does_not_hold_up_the_deck() {
    let mut world = World::new(&[pool("D", ["a", "b", "c", "{Never}"]).dealt(), pool("Never", ["x if 1"])]);
    assert!(world.take_many("D", 60).chunks(3).all(|round| sorted(round) == "abc"));
}

#[test]
fn a_restored_deck_goes_on_as_the_original_does() {
    let pools = [pool("D", ["a", "a", "3=>{N}", "{N}", "b if 0", "c if 1"]).dealt(), numbered("N", 3).dealt()];
    for before in 0..16 {
        let mut world = World::new(&pools);
        world.take_many("D", before);
        let mut copy = world.restored(&pools, world.kept());
        assert_eq!(copy.take_many("D", 20), world.take_many("D", 20));
        assert_eq!(copy.kept(), world.kept());
    }
}

#[test]
fn a_deck_knows_its_cards_through_edits() {
    let mut world = World::new(&[pool("D", ["a", "b", "{Old}"]).dealt(), pool("Old", ["c"])]);
    world.take_many("D", 3);
    let mut kept = world.restored(&[pool("D", ["no deck"])], world.kept()).kept();
    kept.rename("Old", "New");
    kept.rename("D", "E");
    let edited = [pool("New", ["c"]), pool("E", ["d", "{New}", "2=>a"]).dealt()];
    assert_eq!(sorted(&world.restored(&edited, kept).take_many("E", 2)), "ad");

    let times = [("a".into(), u64::MAX), ("d".into(), u64::MAX)].into();
    let damaged = Kept { decks: [("E".into(), Dealt { times, last: Some("?".into()) })].into(), ..Kept::default() };
    assert_eq!(world.restored(&edited, damaged).take_many("E", 1), ["c"]);
}

#[test]
fn draws_since_a_checkpoint_can_be_taken_back() {
    let mut world = World::new(&[pool("T", ["{D}{N}"]).with_distinct(&[]), numbered("D", 4).dealt(), numbered("N", 9)]);
    world.take_many("T", 3);
    let before = world.kept();
    world.drawer.checkpoint();
    for _ in 0..2 {
        world.take_many("T", 6);
        assert_ne!(world.kept(), before);
        world.drawer.roll_back();
        assert_eq!(world.kept(), before);
    }
    world.take_many("T", 1);
    world.drawer.commit();
    world.drawer.roll_back();
    assert_ne!(world.kept(), before);
}
