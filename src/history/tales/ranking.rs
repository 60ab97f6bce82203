//! Which tales are best: those with weighty records and rare casts, spread over shapes and people.
//!
//! Rarity follows "Select the Unexpected" (Kreminski, Dickinson, Wardrip-Fruin and Mateas): a match is as surprising as
//! the traits of its cast are rare among the matches of its shape.

use std::collections::BinaryHeap;

use super::{Cited, Draft, Key, Matter, unkey};
use crate::history::History;
use crate::maps::{Map, Set};
use crate::program::{PropId, Type};

/// What a tale's score is multiplied by for each chosen one of its shape, each that shares its lead, and each that
/// shares another of its cast.
const SAME_SHAPE: f64 = 0.72;
const SAME_LEAD: f64 = 0.4;
const SAME_CAST: f64 = 0.75;
/// Only so many of a cast count for that.
const LEADING: usize = 5;
/// Only so many of a tale's records count, so that length alone does not win.
const WEIGHED: usize = 6;

/// The heaviest count most.
pub(super) fn weight(weights: impl Iterator<Item = f32>) -> f64 {
    let mut heaviest = [0.0_f32; WEIGHED];
    for mut weight in weights {
        heaviest.iter_mut().for_each(|held| (*held, weight) = (held.max(weight), held.min(weight)));
    }
    (2..).zip(heaviest).map(|(place, weight)| 2.0 * f64::from(weight) / f64::from(place)).sum()
}

/// Visits what can be said of a cast, each as a number: every truth and enum value, and how its members refer to each
/// other. Who they are counts too, so that one who is in every tale surprises nobody.
fn traits(world: &History, telling: &[Vec<PropId>], draft: &Draft, mut visit: impl FnMut([u32; 4])) {
    let schema = &world.story.0.program.schema;
    for (place, &member) in (0..).zip(&draft.cast) {
        let (ty, row) = unkey(member);
        visit([draft.shape, u32::MAX, ty.0, row]);
        for &prop in &telling[ty.index()] {
            let value = world.bits(row, prop) as u32;
            let value = match schema.props[prop.index()].ty {
                Type::Entity(other) => {
                    let shares =
                        |&it: &Key| it != member && unkey(it).0 == ty && world.bits(unkey(it).1, prop) as u32 == value;
                    let held = draft.cast.iter().position(|&it| it == super::key(other, value));
                    held.map_or(u32::from(value != 0 && draft.cast.iter().any(shares)), |at| at as u32 + 2)
                }
                _ => value,
            };
            visit([draft.shape, place, prop.0, value]);
        }
    }
}

/// Without `secrets`, no secret has a part in them.
pub(super) fn scores(world: &History, drafts: &[&Draft], secrets: bool) -> Vec<f64> {
    let schema = &world.story.0.program.schema;
    let tells = |&prop: &PropId| {
        let it = &schema.props[prop.index()];
        !it.is_set && matches!(it.ty, Type::Bool | Type::Enum(_) | Type::Entity(_)) && !schema.is_secret(prop)
    };
    let telling = Vec::from_iter(schema.types.iter().map(|ty| Vec::from_iter(ty.props.iter().copied().filter(tells))));
    let (mut counts, mut places, mut ends) = (Map::<_, u32>::default(), vec![], vec![]);
    let mut totals = vec![0_u32; world.story.0.program.tales.len()];
    for draft in drafts {
        if matches!(draft.matter, Matter::Matched(_)) {
            totals[draft.shape as usize] += 1;
            traits(world, &telling, draft, |it| {
                let entry = counts.entry(it);
                places.push(entry.index() as u32);
                *entry.or_default() += 1;
            });
        }
        ends.push(places.len());
    }
    // From 0 for a trait that all have, to nearly 1 for one that only one of many has.
    let surprise = |(it, &count): (&[u32; 4], &u32)| {
        let total = f64::from(totals[it[0] as usize]);
        libm::log(total / f64::from(count)).max(0.0) / libm::log(total + 1.0)
    };
    let (surprises, mut from) = (Vec::from_iter(counts.iter().map(surprise)), 0);
    let scores = drafts.iter().zip(ends).map(|(draft, end)| {
        let own = places[std::mem::replace(&mut from, end)..end].iter().map(|&at| surprises[at as usize]);
        let (sum, most) = own.clone().fold((0.0, 0.0_f64), |(sum, most), it| (sum + it, most.max(it)));
        let rarity = 1.0 + most / 2.0 + sum / own.len().max(1) as f64;
        match &draft.matter {
            Matter::Matched(_) => (0.1 + weight(draft.read(secrets).map(|record| record.weight))) * rarity,
            Matter::Found(found) => found.score,
        }
    });
    scores.collect()
}

/// The places of the best so many, the best first. Among equals the earlier comes first.
pub(super) fn best(drafts: &[&Draft], scores: &[f64], secrets: bool, count: usize) -> Vec<usize> {
    // A positive float orders as its bits do.
    let entry = |score: f64, at: usize| (score.clamp(0.0, f64::MAX).to_bits(), std::cmp::Reverse(at));
    let mut shapes = Map::<u32, Vec<_>>::default();
    drafts.iter().enumerate().for_each(|(at, it)| shapes.entry(it.shape).or_default().push(entry(scores[at], at)));
    let mut shapes = Vec::from_iter(shapes.into_values().map(|all| (BinaryHeap::from(all), 1.0)));
    let (mut chosen, mut seen, mut told) = (vec![], Map::<Key, f64>::default(), Set::<u32>::default());
    while chosen.len() < count {
        // Choosing only ever lowers the others' scores, so it is enough to bring the top of each heap up to date.
        let fresh = |at: usize| {
            let (draft, is_told) = (drafts[at], |record: &&Cited| told.contains(&record.id));
            let repeated =
                draft.read(secrets).filter(is_told).count() as f64 / draft.read(secrets).count().max(1) as f64;
            let cast: f64 = draft.cast.iter().take(LEADING).filter_map(|member| seen.get(member)).product();
            entry(scores[at] * cast * (1.0 - 0.95 * repeated) * (1.0 - 0.95 * repeated), at)
        };
        for (heap, _) in &mut shapes {
            while let Some(mut top) = heap.peek_mut()
                && let now = fresh(top.1.0)
                && now < *top
            {
                *top = now;
            }
        }
        let worth = |(heap, share): &(BinaryHeap<(u64, std::cmp::Reverse<usize>)>, f64)| {
            heap.peek().map(|&(bits, at)| entry(f64::from_bits(bits) * share, at.0))
        };
        let Some((heap, share)) = shapes.iter_mut().max_by_key(|it| worth(it)) else { break };
        let Some((_, std::cmp::Reverse(at))) = heap.pop() else { break };
        *share *= SAME_SHAPE;
        // Where one entity is in every tale, its factor would soon call for a pass over all of them at each choice.
        for (place, &member) in drafts[at].cast.iter().take(LEADING).enumerate() {
            let factor = seen.entry(member).or_insert(1.0);
            *factor = (*factor * if place == 0 { SAME_LEAD } else { SAME_CAST }).max(0.05);
        }
        told.extend(drafts[at].read(secrets).map(|record| record.id));
        chosen.push(at);
    }
    chosen
}
