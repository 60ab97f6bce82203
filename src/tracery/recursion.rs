//! Finds the tables that need `@recursive`, and how deep each may go. Tracery has no bound but its stack.

use super::Report;
use super::convert::Table;
use super::rule::Grammar;

/// Deep enough that most grammars all but never come to it.
const DEEPEST: usize = 64;
/// A grammar that tends to grow is stopped where a draw makes this many expansions on average.
const MOST_EXPANSIONS: f64 = 2_000.0;
/// A draw that is stopped more often than this is worth a warning.
const NOTICEABLE: f64 = 1e-4;

/// By table, its depth if it is recursive.
pub(super) fn depths(grammar: &Grammar, tables: &[Table], report: &mut Report) -> Vec<Option<usize>> {
    let (order, is_recursive) = search(tables);
    let count = is_recursive.iter().filter(|&&it| it).count();
    let mut depths = vec![None; tables.len()];
    if count == 0 {
        return depths;
    }
    // After so many rounds of recursion: a draw's expansions on average, and the chance that it has ended.
    let (mut sizes, mut ended) = (vec![0.0; tables.len()], vec![0.0; tables.len()]);
    let mut first_sizes = Vec::new();
    for round in 0..=DEEPEST {
        for &at in &order {
            let rules = tables[at].draws.iter();
            let mean = |sum: f64| sum / tables[at].draws.len().max(1) as f64;
            sizes[at] = 1.0 + mean(rules.clone().flatten().map(|&drawn| sizes[drawn]).sum());
            ended[at] = mean(rules.map(|drawn| drawn.iter().map(|&drawn| ended[drawn]).product::<f64>()).sum());
        }
        if round == 0 {
            first_sizes = sizes.clone();
        }
        for at in (0..tables.len()).filter(|&at| is_recursive[at]) {
            let has_grown = sizes[at] > MOST_EXPANSIONS + 4.0 * first_sizes[at];
            if depths[at].is_none() && (has_grown || round == DEEPEST) {
                // The rounds are shared among the tables that lie on the way.
                let depth = if has_grown { (round / count).max(1) } else { DEEPEST };
                depths[at] = Some(depth);
                if has_grown || 1.0 - ended[at] > NOTICEABLE {
                    let message = format!("its recursion tends to go on, and is brought to an end {depth} levels deep");
                    report.warn(grammar.owner(at), message);
                }
            }
        }
    }
    let mut ends = vec![false; tables.len()];
    let learn = |ends: &mut [bool], at: usize| {
        let can_end = tables[at].draws.iter().any(|drawn| drawn.iter().all(|&drawn| ends[drawn]));
        std::mem::replace(&mut ends[at], can_end) != can_end
    };
    while order.iter().filter(|&&at| learn(&mut ends, at)).count() > 0 {}
    for at in (0..tables.len()).filter(|&at| is_recursive[at] && !ends[at]) {
        report.error(grammar.owner(at), "its recursion never ends; give it a rule that does not lead back to it");
    }
    depths
}

/// Gives the tables, each after those that it draws, and marks those where that cannot be. Every cycle has one.
fn search(tables: &[Table]) -> (Vec<usize>, Vec<bool>) {
    let (mut order, mut is_recursive) = (Vec::new(), vec![false; tables.len()]);
    let (mut is_seen, mut is_open) = (vec![false; tables.len()], vec![false; tables.len()]);
    let mut pending: Vec<_> = (0..tables.len()).rev().map(|at| (at, false)).collect();
    while let Some((at, is_done)) = pending.pop() {
        if is_done {
            is_open[at] = false;
            order.push(at);
        } else if std::mem::replace(&mut is_seen[at], true) {
            is_recursive[at] |= is_open[at];
        } else {
            is_open[at] = true;
            pending.push((at, true));
            pending.extend(tables[at].draws.iter().flatten().map(|&drawn| (drawn, false)));
        }
    }
    (order, is_recursive)
}
