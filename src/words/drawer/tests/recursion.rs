use super::*;
use crate::words::GrammarErrorKind;

fn all(pools: &[PoolDef]) -> Vec<String> {
    let mut world = World::new(&[&[pool("T", ["{A}"]).with_distinct(&[])], pools].concat());
    let mut results = world.take_many("T", 999);
    assert!(results.len() as u64 <= world.grammar.capacity(TOP));
    results.sort();
    results
}

#[test]
fn a_pool_draws_itself_that_deep_and_no_deeper() {
    assert_eq!(all(&[pool("A", ["o", "1000=>v{A}"]).recursing(2)]), ["o", "vo", "vvo"]);
    assert_eq!(all(&[pool("A", ["o", "1000=>v{A}"]).recursing(0)]), ["o"]);
    let tree = [pool("A", ["o", "({A}{A})"]).recursing(3)];
    assert_eq!((all(&tree).len(), grammar(&tree).capacity(TOP)), (26, 26));
}

#[test]
fn at_its_depth_it_takes_the_shortest_way_out() {
    let through = [pool("A", ["a{B}"]).recursing(1), pool("B", ["{C}", "b{A}"]), pool("C", ["c", "d{A} if 1"])];
    assert_eq!(all(&through), ["abac", "ac"]);
    let both = [pool("A", ["a", "x{B}"]).recursing(1), pool("B", ["b", "y{A}"]).recursing(5)];
    assert_eq!(all(&both), ["a", "xb", "xya"]);
}

#[test]
fn the_entries_that_end_keep_their_odds() {
    let mut world = World::new(&[pool("A", ["9=>a", "b", "1000000=>v{A}"]).recursing(1)]);
    assert!(world.count(2_000, "vb").abs_diff(200) < 50);
}

#[test]
fn one_cycle_within_another_has_its_own_depth() {
    let pools = [pool("A", ["{B}", "{B}+{A}"]).recursing(1), pool("B", ["b", "-{B}"]).recursing(1)];
    assert_eq!(all(&pools), ["-b", "-b+-b", "-b+b", "b", "b+-b", "b+b"]);
}

#[test]
fn only_the_whole_result_of_a_distinct_pool_counts() {
    let pools = [pool("A", ["{L}", "{L}{A}"]).recursing(2).with_distinct(&[]), pool("L", ["a", "b"])];
    assert_eq!(World::new(&pools).drain().0, 14);
}

#[test]
fn a_cycle_needs_a_recursive_pool_and_a_way_out() {
    let error = |pools: &[PoolDef]| Grammar::build(pools).1.remove(0).kind;
    let beside = [pool("A", ["a", "{B}"]).recursing(2), pool("B", ["{A}", "{B}"])];
    assert_eq!(error(&beside), GrammarErrorKind::Recursion { cycle: vec![PoolId(1)] });
    assert_eq!(error(&[pool("A", ["{B}", "0=>a"]).recursing(2), pool("B", ["{A}"])]), GrammarErrorKind::NeverEnds);
    assert_eq!(error(&[pool("A", ["a", "{A|once}"]).recursing(2)]), GrammarErrorKind::FixedInCycle);
}
