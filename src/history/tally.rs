//! What the queries of a [`Census`](super::Census) give, year by year, worked out from the changes alone. It needs no
//! copy of the world, and so is several times quicker than asking them.

use super::tracks::{Player, REMOVED};
use super::{EntityType, History, Property};
use crate::program::Type;
use crate::program::value::to_float;
use crate::world::table::Row;

/// The reasons not to count an entity.
const UNBORN: u8 = 1;
const NOT_ALIVE: u8 = 2;
const DEAD: u8 = 4;

/// One value of each entity, with running totals over those that count.
struct Tally {
    values: Vec<u64>,
    bars: Vec<u8>,
    /// How many have each value. The last is for all the values from there up.
    counts: Vec<i64>,
    sum: i128,
}

impl Tally {
    #[inline]
    fn weigh(&mut self, value: u64, sign: i64) {
        let last = self.counts.len() as u64 - 1;
        self.counts[value.min(last) as usize] += sign;
        self.sum += if sign < 0 { -i128::from(value as i64) } else { i128::from(value as i64) };
    }

    #[inline]
    fn bar(&mut self, row: Row, reason: u8, holds: bool) {
        let bars = &mut self.bars[row as usize];
        let counted = *bars == 0;
        *bars = if holds { *bars | reason } else { *bars & !reason };
        if counted != (*bars == 0) {
            self.weigh(self.values[row as usize], if counted { -1 } else { 1 });
        }
    }

    #[inline]
    fn set(&mut self, row: Row, value: u64) {
        let old = std::mem::replace(&mut self.values[row as usize], value);
        if self.bars[row as usize] == 0 {
            self.weigh(old, -1);
            self.weigh(value, 1);
        }
    }

    /// The values of the first rows, with `neutral` for those that do not count. It has no branch to guess.
    fn counted(&self, rows: Row, neutral: u64) -> impl Iterator<Item = u64> {
        let all = self.values[..=rows as usize].iter().zip(&self.bars);
        all.map(move |(&value, &bars)| neutral ^ (neutral ^ value) & u64::from(bars == 0).wrapping_neg())
    }

    /// As the language folds numbers or floats, unless that would overflow. But the average or extreme of nobody is NaN.
    fn fold(&self, rows: Row, aggregate: &str, is_float: bool) -> Option<f64> {
        let count: i64 = self.counts.iter().sum();
        let sum = match aggregate {
            _ if count == 0 => return Some(if aggregate == "sum" { 0.0 } else { f64::NAN }),
            "min" | "max" => {
                let flip = u64::from(aggregate == "max").wrapping_neg();
                let least = self.counted(rows, i64::MAX as u64 ^ flip).map(|value| (value ^ flip) as i64).min()?;
                let extreme = least as u64 ^ flip;
                return Some(if is_float { to_float(extreme) } else { extreme as i64 as f64 });
            }
            _ if is_float => self.counted(rows, 0).fold(0.0, |sum, value| sum + to_float(value)),
            _ => i64::try_from(self.sum).ok()? as f64,
        };
        sum.is_finite().then_some(if aggregate == "avg" { sum / count as f64 } else { sum })
    }
}

impl History {
    /// A line for each census of a type or of one of its properties, over some rising years of a kept history. It is
    /// `None` where only the queries can tell: for a singleton, a name, or a sum that faults.
    pub(crate) fn tally(
        &self,
        (ty, property): (EntityType, Option<Property>),
        aggregate: &str,
        living: bool,
        years: &[i64],
    ) -> Option<Vec<Vec<f64>>> {
        if ty.is_singleton() || property == Some(ty.name_property()) {
            return None;
        }
        let schema = &self.story.0.program.schema;
        let living = living && property.is_none_or(Property::tells_of_the_living);
        let roles = living.then_some(schema.types[ty.id.index()].roles);
        let (alive, dead) = roles.map_or((None, None), |roles| (roles.alive, roles.dead));
        let died = roles.and_then(|roles| roles.died).filter(|_| alive.or(dead).is_none());
        let props = [property.map(|it| it.id), alive, dead, died];
        let mut players = self.tracks(&Vec::from_iter(props.into_iter().flatten())).into_iter().map(Player::new);
        let [mut values, mut alive, mut dead, mut died] = props.map(|prop| prop.and_then(|_| players.next()));

        let is_set = property.is_some_and(Property::is_set);
        let kind = property.map(|it| if is_set { Type::Number } else { schema.props[it.id.index()].ty });
        let count = if let Some(Type::Enum(id)) = kind { schema.enums[id.index()].values.len() } else { 1 };
        let size = self.machine.store.tables[ty.id.index()].count() as usize + 1;
        let bars = vec![if alive.is_some() { UNBORN | NOT_ALIVE } else { UNBORN }; size];
        let mut tally = Tally { values: vec![0; size], bars, counts: vec![0; count + 1], sum: 0 };
        let (mut lines, mut deaths, mut rows) = (vec![vec![]; count], vec![0; died.as_ref().map_or(0, |_| size)], 0);
        for &year in years {
            let end = self.end_of_year(year);
            let before = std::mem::replace(&mut rows, self.created_before(ty.id, end));
            (before + 1..rows + 1).for_each(|row| tally.bar(row, UNBORN, false));
            for (flag, reason, living) in [(&mut alive, NOT_ALIVE, 1), (&mut dead, DEAD, 0)] {
                let Some(flag) = flag else { continue };
                flag.play(end, rows).for_each(|(row, value)| tally.bar(row, reason, value != living));
            }
            if let Some(died) = &mut died {
                died.play(end, rows).for_each(|(row, value)| deaths[row as usize] = value as i64);
                (0..=rows).zip(&deaths).for_each(|(row, &death)| tally.bar(row, DEAD, death != 0 && death <= year));
            }
            if let Some(values) = &mut values {
                values.play(end, rows).for_each(|(marked, value)| {
                    let row = marked & !REMOVED;
                    let size = |tally: &Tally| tally.values[row as usize] + 1 - 2 * u64::from(marked != row);
                    tally.set(row, if is_set { size(&tally) } else { value });
                });
            }
            for (line, &count) in lines.iter_mut().zip(&tally.counts[1..]) {
                line.push(match kind {
                    None => tally.counts[0] as f64,
                    Some(kind) if kind == Type::Number || kind.is_float() => {
                        tally.fold(rows, aggregate, kind.is_float())?
                    }
                    Some(_) => count as f64,
                });
            }
        }
        Some(lines)
    }
}
