//! Which entities are part of the present, and how much each matters in it.

use crate::chart::Chart;
use crate::export::Export;
use crate::export::view::Kind;
use crate::export::wiki::Wiki;
use crate::history::{Entity, Record};

/// The most entries of a type.
const MOST_ENTRIES: usize = 20;
/// In years. A record this old counts for half. What has had none for so long, and is nothing to anyone, is forgotten.
const GENERATION: u64 = 25;
/// What it counts for to be the ruler or the seat of something, beside a record of this year with the weight 1.
const OFFICE: f64 = 10.0;

pub(super) struct Shelf<'e, 'w> {
    pub kind: &'e Kind<'w>,
    /// Those that matter most come first.
    pub entries: Vec<Entity>,
    /// How many there were to choose from.
    pub present: usize,
}

/// Singletons, then the types by how much their entries matter, and people last.
pub(super) fn shelves<'e, 'w>(wiki: &Wiki<'e, 'w>) -> Vec<Shelf<'e, 'w>> {
    let export = wiki.export;
    let shelf = |kind: &'e Kind<'w>| {
        let mut ranked: Vec<_> = wiki.entities(kind).filter_map(|it| Some((standing(wiki, kind, &it)?, it))).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let present = ranked.len();
        // A crowd is not padded out with those of whom nothing is told.
        let is_crowd = present > MOST_ENTRIES && ranked[0].0 > 0.0;
        ranked.truncate(MOST_ENTRIES);
        ranked.retain(|it| !is_crowd || it.0 > 0.0);
        let usual = ranked.iter().map(|it| it.0).sum::<f64>() / ranked.len() as f64;
        let entries = ranked.into_iter().map(|(_, entity)| entity).collect();
        (present > 0).then_some((usual, Shelf { kind, entries, present }))
    };
    let mut shelves: Vec<_> = wiki.kinds().filter_map(shelf).collect();
    let group = |Shelf { kind, .. }: &Shelf| (!kind.ty.is_singleton(), export.is_born(kind));
    shelves.sort_by(|a, b| group(&a.1).cmp(&group(&b.1)).then(b.0.total_cmp(&a.0)));
    shelves.into_iter().map(|(_, shelf)| shelf).collect()
}

/// What a record counts for today. Weights are squared, so that one great deed outweighs many small ones.
pub(super) fn worth(export: &Export, record: &Record) -> f64 {
    let (weight, age) = (record.weight().max(0.0), export.world.year().abs_diff(record.year()));
    weight * weight * libm::exp2(-(age as f64) / GENERATION as f64)
}

/// Whether it stands today, if its type can tell.
pub(super) fn stands(export: &Export, entity: &Entity) -> Option<bool> {
    let ty = export.kind(entity.ty)?.ty;
    let now = export.world.year();
    let lasts = export.years(entity).map(|(from, to)| from <= now && to.is_none_or(|to| to >= now));
    let is_placed = || Chart { world: export.world, sight: export }.finder(entity.ty)(entity.row).is_some();
    export.life(entity).alive.or(lasts).or_else(|| (ty.is_singleton() || is_placed()).then_some(true))
}

/// How much it matters, unless it is no part of the present or there is nothing to say of it.
fn standing(wiki: &Wiki, kind: &Kind, entity: &Entity) -> Option<f64> {
    let (export, annals) = (wiki.export, &wiki.annals);
    let stands_today = stands(export, entity);
    if stands_today == Some(false) {
        return None;
    }
    // Ten towns make a realm matter more than one does, but not ten times more.
    let holders = |others: Vec<Entity>| others.iter().filter(|it| stands(export, it) == Some(true)).count() as f64;
    let held: f64 = wiki.referrers(entity).map(|(_, others)| OFFICE * libm::log2(1.0 + holders(others))).sum();
    let records = || annals.life(entity).iter().map(|&place| annals.record(place));
    let is_recent = records().any(|record| export.world.year().abs_diff(record.year()) <= GENERATION);
    let is_original = export.life(entity).created.is_some_and(|year| year <= export.world.first_year());
    let is_present = stands_today.is_some() || held > 0.0 || is_recent || is_original;
    let is_told = || {
        let refers = kind.ty.is_singleton() && kind.rows().any(|field| export.targets(entity, field).next().is_some());
        export.own_name(entity).is_some() || records().next().is_some() || refers || export.summary(entity).is_some()
    };
    (is_present && is_told()).then(|| records().fold(held, |sum, record| sum + worth(export, record)))
}
