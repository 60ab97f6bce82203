//! Compares the drawer, on random grammars, with a plain listing of every allowed expansion.

use super::*;
use crate::words::PieceDef;

/// The owner, the pool and the text of each claim, in order.
type Claimed = Vec<(usize, usize, String)>;

/// Every result that a pool allows after these claims, with the claims that it leaves.
fn allowed(pools: &[PoolDef], id: usize, watchers: &[usize], claimed: &Claimed) -> BTreeSet<(String, Claimed)> {
    let pool = &pools[id];
    let inner_watchers = [&[id], watchers].concat();
    let mut results = BTreeSet::new();
    for entry in pool.entries.iter().filter(|entry| entry.guard.is_none_or(|guard| guard.0 % 2 == 0)) {
        let mut partial = BTreeSet::from([(String::new(), claimed.clone())]);
        for piece in &entry.pieces {
            let extend = |(text, claimed): (String, Claimed)| {
                let rest = match piece {
                    PieceDef::Literal(literal) => [(literal.clone(), claimed)].into(),
                    PieceDef::Slot(slot) => allowed(pools, slot.pool.parse().unwrap(), &inner_watchers, &claimed),
                    PieceDef::Recall { .. } | PieceDef::Hole { .. } => unreachable!(),
                };
                rest.into_iter().map(move |(more, claimed)| (text.clone() + &more, claimed))
            };
            partial = partial.into_iter().flat_map(extend).collect();
        }
        results.append(&mut partial);
    }
    let watches = |owner: &&usize| pools[**owner].distinct.iter().flatten().any(|name| *name == pool.name);
    let owners: Vec<_> = pool.distinct.iter().map(|_| &id).chain(watchers.iter().filter(watches)).collect();
    let admit = |(text, mut claimed): (String, Claimed)| {
        let claims: Claimed = owners.iter().map(|&&owner| (owner, id, text.to_lowercase())).collect();
        let refused = pool.avoid.contains(&text.to_lowercase()) || claims.iter().any(|claim| claimed.contains(claim));
        claimed.extend(claims);
        (!refused).then_some((text, claimed))
    };
    results.into_iter().filter_map(admit).collect()
}

/// Four pools, each drawing only later ones, with weights lopsided enough that redraws often fail.
fn random_pools(rng: &mut Rng) -> Vec<PoolDef> {
    const POOLS: u64 = 4;
    let letter = |rng: &mut Rng| ["a", "b", "c", "A", ""][rng.below(5) as usize].to_string();
    let define = |id: u64| {
        let later = |rng: &mut Rng| (id + 1 + rng.below(POOLS - id - 1)).to_string();
        let entries: Vec<_> = (0..1 + rng.below(3))
            .map(|_| {
                let weight = ["1=>", "100000=>"][rng.below(2) as usize];
                let text: String =
                    (0..1 + rng.below(2))
                        .map(|_| {
                            if id + 1 < POOLS && rng.below(3) > 0 { format!("{{{}}}", later(rng)) } else { letter(rng) }
                        })
                        .collect();
                let guard = if id < 2 && rng.below(6) == 0 { format!(" if {}", rng.below(2)) } else { String::new() };
                format!("{weight}{text}{guard}")
            })
            .collect();
        let mut pool = pool(&id.to_string(), entries);
        pool.avoid = (0..rng.below(4)).map(|_| (letter(rng) + &letter(rng)).to_lowercase()).collect();
        let components = if id + 1 < POOLS { rng.below(3) } else { 0 };
        pool.distinct = (rng.below(3) == 0).then(|| (0..components).map(|_| later(rng)).collect());
        pool.deck = rng.below(4) == 0;
        pool
    };
    (0..POOLS).map(define).collect()
}

#[test]
fn a_draw_fails_exactly_when_nothing_is_allowed_and_memos_change_no_result() {
    let (mut drawn, mut failed) = (0, 0);
    for seed in 0..1_000 {
        let mut rng = Rng::new(seed);
        let pools = random_pools(&mut rng);
        if !Grammar::build(&pools).1.is_empty() {
            continue;
        }
        let [mut world, mut forgetful] = [(); 2].map(|()| World::with(&pools, seed, Limits::default()));
        // Two sets of claims may differ only in their owners, which the drawer does not show.
        let mut states = BTreeSet::from([Claimed::new()]);
        for _ in 0..12 {
            let id = rng.below(4).min(rng.below(4)) as usize;
            let (pool, listings) = (PoolId(id as u32), states.iter().map(|claimed| allowed(&pools, id, &[], claimed)));
            let listings: Vec<_> = listings.collect();
            let exhausted = world.exhausted(pool);
            let outcome = world.draw(pool);
            forgetful.drawer.search.forget();
            assert_eq!(forgetful.draw(pool), outcome, "seed {seed}");
            assert_eq!(exhausted, outcome.is_err(), "seed {seed}");
            let Ok(text) = outcome else {
                assert!(listings.iter().any(BTreeSet::is_empty), "seed {seed}: {outcome:?} with results left");
                failed += 1;
                continue;
            };
            let claims = &world.drawer.claims;
            let held = || {
                (0..claims.len())
                    .map(|index| claims.get(index))
                    .map(|(pool, text)| (pool.0 as usize, text.to_lowercase()))
            };
            let fits = |claimed: &Claimed| claimed.iter().map(|(_, pool, text)| (*pool, text.clone())).eq(held());
            let results = listings.into_iter().flatten();
            states = results.filter(|result| result.0 == text && fits(&result.1)).map(|result| result.1).collect();
            assert!(!states.is_empty(), "seed {seed}: {text:?} is not allowed");
            drawn += 1;
        }
    }
    assert!(drawn > 1_500 && failed > 1_500, "{drawn} drawn, {failed} failed");
}
