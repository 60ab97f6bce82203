//! Matches the rows of data files, and holds a world's entities to their types' keys.

use super::{Fitting, Target};
use crate::check::counted;
use crate::diagnostic::Diagnostic;
use crate::lines::excerpt;
use crate::maps::Map;
use crate::program::{IMPORT_RULE, PropId, RuleId, Type, TypeId};
use crate::run::Lasting;
use crate::save::SaveError;
use crate::save::rows::Imported;
use crate::save::state::Bygones;
use crate::world::table::Row;

/// The most rows that are told of one by one, for one type and one kind of change.
const LISTED: usize = 10;

/// What two rows may share, and so be the same one.
type Likeness = fn(&Imported) -> Option<(&str, u64)>;

/// The surest first. The last two see a row through a new `id` column, or another `id`.
const LIKENESSES: [Likeness; 4] = [
    |row| Some((&row.identity, row.values)),
    |row| Some((&row.identity, 0)),
    |row| (row.name != 0).then_some(("", row.name)),
    |row| (row.values != 0).then_some(("", row.values)),
];

/// For each row of the story, the place of the saved one.
fn pair(own: &[Imported], saved: &[Imported]) -> Vec<Option<usize>> {
    let (mut pairs, mut is_taken) = (vec![None; own.len()], vec![false; saved.len()]);
    for likeness in LIKENESSES {
        let mut free = Map::<_, Vec<usize>>::default();
        for (at, row) in saved.iter().enumerate().rev().filter(|(at, _)| !is_taken[*at]) {
            likeness(row).into_iter().for_each(|like| free.entry((row.ty, like)).or_default().push(at));
        }
        for (row, pair) in own.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            *pair = likeness(row).and_then(|like| free.get_mut(&(row.ty, like))?.pop());
            pair.iter().for_each(|&at| is_taken[at] = true);
        }
    }
    pairs
}

impl Fitting {
    /// Gives each row its entity, and has the import run again if any has none.
    pub(super) fn rows(
        &mut self,
        target: &Target,
        world: &mut Lasting,
        bygones: &mut Bygones,
    ) -> Result<(), SaveError> {
        let (program, numbers) = (&target.story.program, target.meaning.ids.numbers());
        let own = Vec::from_iter(program.data.rows.iter().map(|row| Imported::new(program, row, &numbers)));
        let saved = std::mem::take(&mut self.state.rows);
        saved.iter().try_for_each(|then| target.meaning.entity(then.ty, then.row.into()).map(drop))?;
        let (pairs, mut changes) = (pair(&own, &saved), Map::<_, Vec<&str>>::default());
        for (now, then) in own.iter().zip(&pairs).map(|(now, at)| (now, at.map(|at| &saved[at]))) {
            world.imported.push(then.map_or(0, |then| then.row));
            let change = then.map_or(Some("added"), |then| (then.values != now.values).then_some("edited"));
            change.into_iter().for_each(|change| changes.entry((now.ty, change)).or_default().push(&now.identity));
        }
        for (then, _) in saved.iter().zip(super::names::reversed(&pairs, saved.len())).filter(|(_, now)| now.is_none())
        {
            if !then.gone {
                changes.entry((then.ty, "removed")).or_default().push(&then.identity);
            }
            bygones.rows.push(Imported { gone: true, ..then.clone() });
        }
        for ((ty, change), rows) in changes {
            self.note_rows(&program.schema.types[target.meaning.ids.types[ty as usize].index()].name, change, &rows);
        }
        let rule = (0..).map(RuleId).zip(&program.rules).find(|(_, rule)| rule.name == IMPORT_RULE);
        if let Some((rule, _)) = rule.filter(|(rule, _)| world.imported.contains(&0) && !world.starts.contains(rule)) {
            world.starts.insert(world.starts.partition_point(|&other| other < rule), rule);
        }
        Ok(())
    }

    fn note_rows(&mut self, ty: &str, change: &'static str, rows: &[&str]) {
        let what = match change {
            "added" => "is new, so it is created on resuming",
            "edited" => "is edited, but its entity keeps the values that it has in the save",
            _ => "is gone, but its entity stays",
        };
        for row in rows.iter().take(LISTED).map(|row| excerpt(row, 60)) {
            self.report.say(change, "row", &format!("{ty}:{row}"), format!("the row `{row}` of `{ty}` {what}"));
        }
        if rows.len() > LISTED {
            let more = counted(rows.len() - LISTED, "more row");
            self.report.say(change, "row", ty, format!("the same goes for {more} of `{ty}`"));
        }
    }

    /// Refuses a key that saved entities share, or that a new row would share with one of them.
    pub(super) fn refuse_shared_keys(&mut self, target: &Target, world: &Lasting) {
        let (schema, data) = (&target.story.program.schema, &target.story.program.data);
        for (ty, declared) in (0..).map(TypeId).zip(&schema.types).filter(|(_, ty)| !ty.key.is_empty()) {
            let key = |part: &dyn Fn(PropId) -> u64| -> Option<Vec<u64>> {
                let known = |&prop: &PropId| {
                    Some(part(prop)).filter(|&it| it != 0 || !schema.props[prop.index()].ty.is_nullable())
                };
                declared.key.iter().map(known).collect()
            };
            let (name, mut holders) = (&declared.name, Map::<_, Row>::default());
            let shared = (1..=world.types[ty.index()].count).find_map(|row| {
                let held = key(&|prop| world.props[prop.index()].words.get(row as usize - 1).copied().unwrap_or(0))?;
                Some((holders.insert(held, row)?, row))
            });
            if let Some((one, other)) = shared {
                let message = format!("{name}:{one} and {name}:{other} have the same key in the save");
                let place = super::entities::place(target.story, name, None);
                self.refuse(Diagnostic::error("duplicate-key", place, message).help(
                    "add a property to the key that tells them apart; or first resume without `@key`, and change one",
                ));
            }
            let new = data.rows.iter().zip(&world.imported).filter(|(from, row)| from.ty == ty && **row == 0);
            let taken = new.filter_map(|(from, _)| {
                let wanted = key(&|prop| match (
                    data.cells(from).iter().find(|it| it.0 == prop),
                    schema.props[prop.index()].ty,
                ) {
                    (None, _) => 0,
                    (Some(&(_, text)), Type::Text) => target.texts.find(data.text(text)).unwrap_or(0).into(),
                    (Some(&(_, row)), Type::Entity(to)) if !schema.types[to.index()].singleton => {
                        world.imported[row as usize - 1].into()
                    }
                    (Some(&(_, value)), _) => value,
                })?;
                Some((from.span, *holders.get(&wanted)?))
            });
            taken.take(LISTED).for_each(|(span, row)| {
                let message = format!("this row is new, and {name}:{row} has its key in the save");
                let help = "remove the row, and give that entity its values in a new `@start` event";
                self.refuse(Diagnostic::error("duplicate-row", span, message).help(help));
            });
        }
    }
}
