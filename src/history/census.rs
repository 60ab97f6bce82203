//! The queries that sum up a type or a property, for a chart.

use super::{EntityType, Property, ValueType};

/// A query that gives a number, with a label for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    /// What it counts, in a few words.
    pub label: String,
    /// Its text.
    pub query: String,
}

impl EntityType<'_> {
    /// A predicate that holds if `$it` lives, if this type can be alive.
    pub fn living(self) -> Option<String> {
        let roles = self.roles();
        let flags = [("", roles.alive), ("not ", roles.dead)].into_iter();
        let flags: Vec<_> = flags.filter_map(|(sign, flag)| Some(format!("{sign}$it.{}", flag?.name()))).collect();
        let by_year = |died: Property| format!("($it.{0} = 0 or $it.{0} > #Time.year)", died.name());
        if flags.is_empty() { roles.died.map(by_year) } else { Some(flags.join(", ")) }
    }

    /// Counts its entities, or with `living` only those that live.
    pub fn census(self, living: bool) -> Census {
        Census { label: self.name().into(), query: self.summary("count", living, None) }
    }

    fn summary(self, keyword: &str, living: bool, last: Option<String>) -> String {
        let parts: Vec<_> = self.living().filter(|_| living).into_iter().chain(last).collect();
        let head = format!("{keyword} {} $it", self.name());
        if parts.is_empty() { head } else { format!("{head}: ({})", parts.join(", ")) }
    }
}

impl Property<'_> {
    /// Among the living, a flag of life says nothing.
    pub(super) fn tells_of_the_living(self) -> bool {
        let roles = self.owner().roles();
        ![roles.alive, roles.dead].contains(&Some(self))
    }

    /// Sums it up over its type. A number, or the size of a set, goes by `aggregate`, which is `avg`, `sum`, `min` or
    /// `max`. An enum gives a count for each value, and anything else a count of those that have it true or set.
    pub fn census(self, aggregate: &str, living: bool) -> Vec<Census> {
        let (owner, name) = (self.owner(), self.name());
        let living = living && self.tells_of_the_living();
        let one = |label, keyword, last| Census { label, query: owner.summary(keyword, living, Some(last)) };
        let label = format!("{}.{name}", owner.name());
        match self.value_type() {
            _ if self.is_set() => {
                vec![one(format!("{label} ({aggregate} size)"), aggregate, format!("count($it.{name})"))]
            }
            ValueType::Number | ValueType::Float | ValueType::Percentage => {
                vec![one(format!("{label} ({aggregate})"), aggregate, format!("$it.{name}"))]
            }
            ValueType::Bool => vec![one(label, "count", format!("$it.{name}"))],
            ValueType::Text | ValueType::Entity(_) => vec![one(label, "count", format!("$it.{name} != null"))],
            ValueType::Enum(ty) => {
                let is = |value: &str| format!("$it.{name} = {}.{}", ty.name(), value.replace(' ', "_"));
                ty.values().map(|value| one(value.into(), "count", is(value))).collect()
            }
        }
    }
}
