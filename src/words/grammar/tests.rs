use super::*;
use crate::words::testing::{chain, grammar, on_small_stack, pool};
use GrammarErrorKind::*;

fn at(pool: u32, entry: impl Into<Option<usize>>, piece: impl Into<Option<usize>>) -> Place {
    Place { pool: PoolId(pool), entry: entry.into(), piece: piece.into() }
}

fn errors(pools: &[PoolDef]) -> Vec<(Place, GrammarErrorKind)> {
    let (grammar, errors) = Grammar::build(pools);
    // A faulty grammar still answers every query.
    for pool in (0..pools.len() as u32).map(PoolId) {
        assert_eq!(grammar.has_context(pool), !grammar.holes(pool).is_empty());
        let _ = (grammar.capacity(pool), grammar.check_fix(pool, Fix::Once), grammar.check_form(pool, PoolId(0)));
    }
    errors.into_iter().map(|error| (error.place, error.kind)).collect()
}

fn drawing(mut pool: PoolDef, name: &str) -> PoolDef {
    let PieceDef::Hole { draws, .. } = &mut pool.entries[0].pieces[0] else { panic!("no hole") };
    draws.push(name.into());
    pool
}

#[test]
fn independent_errors_come_together_with_their_places() {
    let found = errors(&[
        pool("A", ["a"]),
        pool("B", ["b", "x {Nope} {A|once|sticky}"]),
        pool("A", ["again"]),
        pool("Empty", [""; 0]),
        pool("Gone", ["0=>x", "Y"]).avoiding(&["y"]),
        pool("Heavy", ["18446744073709551615=>a", "b"]),
        pool("D", ["{A}"]).with_distinct(&["A", "Z"]),
    ]);
    let expected = [
        (at(1, 1, 1), UnknownPool { name: "Nope".into() }),
        (at(1, 1, 3), OnceAndSticky),
        (at(2, None, None), DuplicatePool { first: PoolId(0) }),
        (at(3, None, None), EmptyPool),
        (at(4, None, None), NothingLeft),
        (at(5, None, None), WeightOverflow),
        (at(6, None, None), UnknownComponent { index: 1, name: "Z".into() }),
    ];
    assert_eq!(found, expected);
}

#[test]
fn an_unknown_pool_causes_no_other_error() {
    let found = errors(&[
        pool("A", ["a"]),
        pool("P", ["{A}", "{Aa}"]).avoiding(&[""]),
        pool("Q", ["{p=P}{p.A}{q=Nope}{q}{q.A}"]),
    ]);
    assert_eq!(found.iter().map(|(place, _)| *place).collect::<Vec<_>>(), [at(1, 1, 0), at(2, 0, 2)]);
}

#[test]
fn a_recall_needs_an_earlier_binding() {
    let mut late = pool("P", ["{a=A}{a}"]);
    late.entries[0].pieces.reverse();
    assert_eq!(errors(&[pool("A", ["a"]), late]), [(at(1, 0, 0), UnknownBinding { name: "a".into() })]);
}

#[test]
fn each_knot_of_recursion_is_one_error() {
    let found = errors(&[
        pool("Top", ["{A}{Me}"]),
        pool("A", ["9=>end", "{B}"]),
        pool("B", ["{C}{C}"]),
        pool("C", ["{B}", "x{A}"]),
        drawing(pool("Me", ["{$0}"]), "Me"),
        pool("Never", ["end", "0=>{Never}"]),
    ]);
    let cycle = |pools: &[u32]| Recursion { cycle: pools.iter().copied().map(PoolId).collect() };
    assert_eq!(found, [(at(3, 1, 1), cycle(&[1, 2, 3])), (at(4, 0, 0), cycle(&[4]))]);
}

#[test]
fn a_missing_form_gives_the_first_entry_without_it() {
    let pools = [pool("A", ["a"]), pool("P", ["0=>x", "{A}", "{A}{A}", "stranger", "{A}"]), pool("Q", ["{p=P} {p.A}"])];
    let missing = MissingForm { binding: "p".into(), form: PoolId(0), pool: PoolId(1), entry: 3 };
    assert_eq!(errors(&pools), [(at(2, 0, 2), missing)]);
    let (grammar, _) = Grammar::build(&pools);
    assert_eq!(grammar.check_form(PoolId(2), PoolId(1)), Ok(()));
    assert_eq!(grammar.check_form(PoolId(2), PoolId(0)), Err(0), "a form is a direct slot");
}

#[test]
fn once_sticky_and_distinct_are_kept_from_what_they_may_not_reach() {
    let found = errors(&[
        pool("Hole", ["{$1}"]),
        pool("Guarded", ["x if 2"]),
        pool("Rare", ["x"]).with_distinct(&[]),
        drawing(pool("Through", ["{$3}"]), "Rare"),
        pool("Uses", ["{Hole|once}{Hole|sticky}{Guarded|sticky}{Rare|once}{Through|sticky}"]),
        pool("Plain", ["x"]),
        pool("Fixed", ["{Plain|sticky}"]),
        pool("D1", ["{Fixed}"]).with_distinct(&[]),
        pool("D2", ["{Guarded}"]).with_distinct(&[]),
    ]);
    let reached = |place, what| Reached { place, what };
    let (guard, rare) =
        (reached(at(1, 0, None), Feature::Guard(HoleId(2))), reached(at(2, None, None), Feature::Distinct));
    let expected = [
        (at(4, 0, 0), OnceReaches(reached(at(0, 0, 0), Feature::Text(HoleId(1))))),
        (at(4, 0, 2), StickyReaches(guard)),
        (at(4, 0, 3), OnceReaches(rare)),
        (at(4, 0, 4), StickyReaches(rare)),
        (at(7, None, None), DistinctReaches(reached(at(6, 0, 0), Feature::Sticky))),
    ];
    assert_eq!(found, expected);
}

#[test]
fn reachable_holes_are_listed_once() {
    let grammar = grammar(&[
        drawing(pool("Top", ["{$0}{Low}{Low|s($1)}", "0=>{$2}"]), "Aside"),
        pool("Low", ["x if 3"]),
        pool("Aside", ["{$4}{Low}"]),
        pool("Far", ["{$5}"]),
    ]);
    let found: Vec<_> = grammar.holes(PoolId(0)).iter().map(|reached| reached.what).collect();
    let [a, b, c, d] = [0, 1, 4, 3].map(HoleId);
    assert_eq!(found, [Feature::Text(a), Feature::Count(b), Feature::Text(c), Feature::Guard(d)]);
}

#[test]
fn long_chains_and_cycles_fit_a_small_stack() {
    on_small_stack(|| {
        let mut pools = chain(20_000, |name, next| pool(name, [next, "x"]));
        pools.push(pool("P20000", ["{$0}"]));
        let grammar = grammar(&pools);
        assert_eq!((grammar.capacity(PoolId(0)), grammar.holes(PoolId(0)).len()), (20_001, 1));

        pools[20_000] = pool("P20000", ["{P0}"]);
        let (_, errors) = Grammar::build(&pools);
        assert!(matches!(&errors[..], [GrammarError { kind: Recursion { cycle }, .. }] if cycle.len() == 20_001));
    });
}
