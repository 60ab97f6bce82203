//! What a map is coloured by, and the colour of each value.

use super::{Chart, cell_type, sites};
use crate::atlas::{Area, CATEGORIES, WASHES, category, shade, wash};
use crate::land::Biome;
use crate::maps::{Map, Set};
use crate::program::{PropId, Schema, Type, TypeId};
use crate::words::Rng;
use crate::world::ledger::Raw;
use crate::world::table::Row;

/// The most classes that amounts are cut into.
const CLASSES: f64 = 8.0;

/// A property of the cells or of some places, or one that their references lead to.
#[derive(Clone, Debug)]
pub(crate) struct Colouring {
    pub ty: TypeId,
    /// It is not empty.
    pub path: Vec<PropId>,
    /// By row, for a path that is one reference.
    categories: Map<u64, usize>,
}

impl Colouring {
    pub(super) fn new(schema: &Schema, path: Vec<PropId>) -> Colouring {
        Colouring { ty: schema.props[path[0].index()].owner, path, categories: Map::default() }
    }

    /// The story's `@territory`, that of the cells before any other.
    pub(crate) fn usual(schema: &Schema) -> Option<Colouring> {
        let mut types = cell_type(schema).into_iter().chain((0..schema.types.len() as u32).map(TypeId));
        types.find_map(|ty| Some(Colouring::new(schema, vec![schema.types[ty.index()].roles.territory?])))
    }

    /// The usual one if there is no text, and none if it is empty.
    pub(crate) fn chosen(
        schema: &Schema,
        text: Option<&str>,
        shows: &dyn Fn(PropId) -> bool,
    ) -> Result<Option<Colouring>, String> {
        match text {
            None => Ok(Colouring::usual(schema)),
            Some("") => Ok(None),
            Some(text) => Colouring::parse(schema, text, shows).map(Some),
        }
    }

    /// Reads `owner`, `owner.faith` or `Town.size`. The error is a sentence for whoever wrote it.
    fn parse(schema: &Schema, text: &str, shows: &dyn Fn(PropId) -> bool) -> Result<Colouring, String> {
        let drawn = Vec::from_iter(cell_type(schema).into_iter().chain(sites::types(schema)));
        let mut names: Vec<_> = text.split('.').map(str::trim).collect();
        let named = drawn.iter().position(|ty| schema.types[ty.index()].name == names[0]).filter(|_| names.len() > 1);
        let mut types = named.map_or(drawn.clone(), |at| vec![drawn[at]]);
        names.drain(..usize::from(named.is_some()));
        let mut path = vec![];
        for name in names {
            let Some(prop) = types.iter().find_map(|&ty| schema.property(ty, name)) else {
                let all = types.iter().flat_map(|ty| &schema.types[ty.index()].props);
                let all = all.filter(|&&prop| shows(prop)).map(|prop| &schema.props[prop.index()]);
                let all = Vec::from_iter(Set::from_iter(all.filter(|prop| !prop.is_set).map(|prop| &*prop.name)));
                let choice = if all.is_empty() { String::new() } else { format!("; there are {}", all.join(", ")) };
                return Err(format!("there is no property `{name}` to colour the map by{choice}"));
            };
            let declared = &schema.props[prop.index()];
            if declared.is_set {
                return Err(format!("`{name}` is a set, and a colour needs one value"));
            } else if !shows(prop) {
                return Err(format!("`{name}` is secret, so only a map with the secrets can be coloured by it"));
            }
            types = if let Type::Entity(next) = declared.ty { vec![next] } else { vec![] };
            path.push(prop);
        }
        Ok(Colouring::new(schema, path))
    }

    /// Gives each power a colour that no other had when it first held anything, and that had rested the longest. So
    /// those of one time differ, and none changes as the world goes on.
    pub(crate) fn settle(&mut self, chart: Chart) {
        let &[prop] = &self.path[..] else { return };
        let Type::Entity(powers) = chart.schema().props[prop.index()].ty else { return };
        let is_plain = |power: u64| power != 0 && chart.own_colour(powers, power as Row).is_none();
        // For each category: how much it covers, and when it last lost any.
        let (mut uses, mut held) = ([(0, 0); CATEGORIES], vec![None; chart.count(self.ty) as usize + 1]);
        for (offset, entry) in chart.world.machine.store.ledger.entries() {
            if let Raw::Changed(changed, row, power) = entry
                && changed == prop
                && chart.sight.number(self.ty, row).is_some()
            {
                let rank =
                    |&at: &usize| if uses[at].0 > 0 { (CATEGORIES, uses[at]) } else { (at / WASHES.len(), uses[at]) };
                let free = || (0..CATEGORIES).min_by_key(rank).unwrap_or(0);
                let category = is_plain(power).then(|| *self.categories.entry(power).or_insert_with(free));
                category.into_iter().for_each(|at| uses[at].0 += 1);
                if let Some(at) = std::mem::replace(&mut held[row as usize], category) {
                    uses[at] = (uses[at].0 - 1, offset);
                }
            }
        }
    }

    /// As a legend is headed.
    pub(crate) fn name(&self, schema: &Schema) -> String {
        Vec::from_iter(self.path.iter().map(|prop| &*schema.props[prop.index()].name)).join(" ")
    }

    /// Whether its values are named things, whose names go on the map.
    pub(super) fn is_political(&self, schema: &Schema) -> bool {
        matches!(schema.props[self.last().index()].ty, Type::Entity(_) | Type::Text)
    }

    fn last(&self) -> PropId {
        self.path[self.path.len() - 1]
    }
}

impl Chart<'_> {
    /// The areas that some rows make, and each row's. A thing keeps its colour from year to year.
    pub(super) fn colour(self, by: &Colouring, rows: &[Row]) -> (Vec<Area>, Vec<Option<u32>>) {
        let (last, hops) = (by.last(), &by.path[..by.path.len() - 1]);
        let ty = self.schema().props[last.index()].ty;
        let holder =
            |row: Row| hops.iter().try_fold(row, |row, &hop| Some(self.bits(row, hop) as Row).filter(|&it| it != 0));
        let holders: Vec<_> = rows.iter().map(|&row| holder(row)).collect();
        if ty == Type::Number || ty.is_float() {
            return classes(&Vec::from_iter(holders.iter().map(|row| Some(self.amount((*row)?, last)))), ty);
        }
        let value = |row: &Option<Row>| row.map(|row| (self.bits(row, last), row)).filter(|it| it.0 != 0);
        let mut values: Vec<_> = Map::from_iter(holders.iter().filter_map(value)).into_iter().collect();
        values.sort();
        let area = |&(bits, row): &(u64, Row)| {
            let (name, colour) = match ty {
                Type::Entity(ty) => {
                    let number = self.sight.number(ty, bits as Row)? as usize;
                    let usual = category(by.categories.get(&bits).copied().unwrap_or(number - 1));
                    (self.label(ty, bits as Row), self.own_colour(ty, bits as Row).unwrap_or(usual))
                }
                Type::Enum(id) => {
                    let (declared, at) = (&self.schema().enums[id.index()], bits as usize - 1);
                    let biome = Biome::named(&declared.values[at]).filter(|_| declared.name == "Biome");
                    (declared.values[at].clone(), biome.map_or(category(at), wash))
                }
                Type::Text => {
                    self.text(row, last).map(|text| (text.into(), category(Rng::label(text) as u32 as usize)))?
                }
                _ => ("yes".into(), category(0)),
            };
            Some((bits, Area { name, colour }))
        };
        let areas: Map<_, _> = values.iter().filter_map(area).collect();
        let places = holders.iter().map(|row| Some(areas.get_index_of(&value(row)?.0)? as u32)).collect();
        (areas.into_values().collect(), places)
    }

    /// From a string such as `#b03a2e` in a property `colour` or `color`.
    fn own_colour(self, ty: TypeId, row: Row) -> Option<[u8; 3]> {
        let prop = self.schema().property(ty, "colour").or_else(|| self.schema().property(ty, "color"))?;
        let digits = self.text(row, prop)?.strip_prefix('#').filter(|digits| digits.len() == 6)?;
        let [_, colour @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(colour)
    }
}

/// Cuts amounts into classes of one round width.
fn classes(amounts: &[Option<f64>], ty: Type) -> (Vec<Area>, Vec<Option<u32>>) {
    let (low, high) =
        amounts.iter().flatten().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    if low > high {
        return (vec![], vec![None; amounts.len()]);
    }
    let least = Some(high / CLASSES - low / CLASSES).filter(|&width| width > 0.0).unwrap_or(1.0);
    let least = if ty == Type::Number { least.max(1.0) } else { least };
    let power = libm::pow(10.0, libm::floor(libm::log10(least)));
    let width = [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= least).unwrap_or(10.0) * power;
    let first = (low / width).floor();
    // The top of a range of floats belongs to the class below it.
    let last = if ty == Type::Number { (high / width).floor() } else { (high / width).ceil() - 1.0 };
    let count = ((last - first) as u32).min(2 * CLASSES as u32) + 1;
    let area = |class: u32| {
        let [from, to] = [class, class + 1].map(|class| (first + f64::from(class)) * width);
        let name = match ty {
            Type::Number if width == 1.0 => format!("{from}"),
            Type::Number => format!("{from} to {}", to - 1.0),
            _ => format!("{} to {}{}", from as f32, to as f32, if ty == Type::Percentage { "%" } else { "" }),
        };
        Area { name, colour: shade(class as f32 / (count - 1).max(1) as f32) }
    };
    let class = |amount: f64| (((amount / width).floor() - first) as u32).min(count - 1);
    ((0..count).map(area).collect(), amounts.iter().map(|amount| amount.map(class)).collect())
}
