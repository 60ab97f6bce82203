use super::*;
use crate::words::Kept;

fn names() -> Vec<PoolDef> {
    let name = pool("Name", ["{First} {Last}", "{Last}son"]).with_distinct(&["First"]).avoiding(&["Last3son"]);
    vec![name, numbered("First", 9), numbered("Last", 6)]
}

impl World {
    pub(super) fn kept(&self) -> Kept {
        self.drawer.kept(&self.grammar)
    }

    pub(super) fn restored(&self, pools: &[PoolDef], kept: Kept) -> World {
        let mut world = World { luck: self.luck, ..World::new(pools) };
        world.drawer.restore(&world.grammar, kept);
        world
    }

    pub(super) fn take_many(&mut self, name: &str, most: usize) -> Vec<String> {
        let pool = self.grammar.find(name).unwrap();
        std::iter::from_fn(|| self.draw(pool).ok()).take(most).collect()
    }
}

#[test]
fn a_restored_drawer_goes_on_as_the_original_does() {
    for before in 0..=14 {
        let mut world = World::new(&names());
        assert_eq!(world.take_many("Name", before).len(), before);
        let mut copy = world.restored(&names(), world.kept());
        assert_eq!(copy.kept(), world.kept());
        let rest = world.take_many("Name", 99);
        assert_eq!((copy.take_many("Name", 99), rest.len()), (rest, 14 - before));
        assert_eq!(copy.kept(), world.kept());
    }
}

#[test]
fn claims_outlast_reordering_renaming_and_a_time_without_their_pool() {
    let mut world = World::new(&[pool("D", ["a", "b", "c"]).with_distinct(&[])]);
    let given = world.take_many("D", 2);

    let mut without = world.restored(&[pool("Other", ["a"]).with_distinct(&[])], world.kept());
    assert_eq!(without.take_many("Other", 9), ["a"]);
    let mut kept = without.kept();
    kept.rename("D", "E");

    let mut edited = world.restored(&[pool("New", ["x"]), pool("E", ["d", "c", "b", "a"]).with_distinct(&[])], kept);
    let mut all = [given, edited.take_many("E", 9)].concat();
    all.sort();
    assert_eq!(all, ["a", "b", "c", "d"]);
}

#[test]
fn renaming_a_component_keeps_its_claims() {
    let pools = |first: &str| {
        [pool("Name", [format!("{{{first}}}{{N}}")]).with_distinct(&[first]), pool(first, ["a", "b"]), numbered("N", 9)]
    };
    let mut world = World::new(&pools("Old"));
    world.take_many("Name", 1);
    let mut kept = world.kept();
    kept.rename("Old", "New");
    assert_eq!(world.restored(&pools("New"), kept).take_many("Name", 9).len(), 1);
}

#[test]
fn restoring_replaces_what_was_there_and_bears_nonsense() {
    let mut world = World::new(&names());
    world.take_many("Name", 99);
    let mut kept = Kept::default();
    for (owner, pool) in [(Some("First"), "Name"), (Some(""), "Name"), (None, "Last"), (Some("Name"), "Name")] {
        let claimant = crate::words::kept::Claimant { owner: owner.map(String::from), pool: pool.into() };
        kept.claims.insert(claimant, ["", "x", "X"].map(String::from).into());
    }
    world.drawer.restore(&world.grammar, kept);
    assert_eq!(world.take_many("Name", 99).len(), 14);
}
