//! What a reader may see of a world. Formats read it only through here, so that secrets are kept in one place.

use super::Export;
use super::annals::USUAL_RECORD;
use super::text::{self, years};
use crate::history::{DisplayList, Entity, EntityType, History, Life, Partnership, Property, Record, Value, ValueType};
use crate::program::{Schema, Type, TypeId};
use crate::world::ledger::Raw;
use crate::world::table::Row;

/// In bytes. A name is cut to this where it is repeated, as in lists and links.
const LONGEST_LABEL: usize = 120;

/// A type that is shown.
pub(super) struct Kind<'w> {
    pub ty: EntityType<'w>,
    /// The properties that are shown, but for `name`.
    pub fields: Vec<Property<'w>>,
    pub parents: Vec<Property<'w>>,
    pub has_partner: bool,
    shows_birth: bool,
    shows_alive: bool,
    shows_death: bool,
}

fn is_secret(property: Property) -> bool {
    property.story.program.schema.is_secret(property.id)
}

impl<'w> Kind<'w> {
    pub(super) fn new(ty: EntityType<'w>, secrets: bool) -> Option<Kind<'w>> {
        let (shown, roles) = (|property: &Property| secrets || !is_secret(*property), ty.roles());
        let flags = [roles.alive, roles.dead];
        (secrets || !ty.is_secret()).then(|| Kind {
            ty,
            fields: ty.properties().filter(|property| *property != ty.name_property()).filter(shown).collect(),
            parents: roles.parents.into_iter().filter(shown).collect(),
            has_partner: roles.partner.iter().any(shown),
            shows_birth: roles.born.iter().all(shown),
            shows_alive: if flags == [None, None] { [roles.died, None] } else { flags }.iter().flatten().all(shown),
            shows_death: flags.iter().chain([&roles.died]).flatten().all(shown),
        })
    }

    /// Whether readers get pages of it. Nobody wants one of `Time` with only its clock.
    pub(super) fn is_read(&self) -> bool {
        let is_clock = |field: Property| field.story.program.schema.is_clock(field.id);
        !self.ty.is_internal() && (self.ty.id != Schema::TIME || !self.rows().all(is_clock))
    }

    /// The fields that readers get.
    pub(super) fn rows(&self) -> impl Iterator<Item = Property<'w>> + use<'_, 'w> {
        self.fields.iter().copied().filter(|field| !field.is_internal())
    }
}

/// A property's kind of value, and for an enum or a reference which one.
pub(super) fn describe(property: Property<'_>) -> (String, Option<&str>) {
    match property.value_type() {
        ValueType::Enum(ty) => ("enum".into(), Some(ty.name())),
        ValueType::Entity(ty) => ("entity".into(), Some(ty.name())),
        plain => (plain.to_string(), None),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Secret,
    Filtered,
    /// With its id among the records that are not secret, so that no gap tells of one that is.
    Shown(u32),
}

pub(super) fn standings(world: &History, secrets: bool, mut keep: impl FnMut(&Record) -> bool) -> Vec<Standing> {
    let mut id = 0;
    let standing = |record: Record| {
        if !secrets && record.is_secret() {
            return Standing::Secret;
        }
        id += 1;
        if keep(&record) { Standing::Shown(id) } else { Standing::Filtered }
    };
    world.records().map(standing).collect()
}

/// A record that is shown, with its id in the export.
#[derive(Clone, Copy)]
pub(super) struct Passage<'w> {
    pub id: u32,
    pub record: Record<'w>,
}

#[derive(Clone, Copy)]
pub(super) struct Key<'w> {
    type_name: &'w str,
    id: u32,
}

impl std::fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.pieces(&mut itoa::Buffer::new()).into_iter().try_for_each(|piece| f.write_str(piece))
    }
}

impl Key<'_> {
    pub(super) fn pieces<'a>(&'a self, digits: &'a mut itoa::Buffer) -> [&'a str; 3] {
        [self.type_name, ":", digits.format(self.id)]
    }
}

/// What an export leaves out for being secret.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Withheld {
    /// How many records.
    pub records: usize,
    /// How many types.
    pub types: usize,
    /// How many properties of the other types.
    pub properties: usize,
    /// How many entities of the other types.
    pub entities: usize,
}

impl<'w> Export<'w> {
    /// What is left out for being secret.
    pub fn withheld(&self) -> Withheld {
        let properties = self.kinds().flat_map(|kind| kind.ty.properties());
        Withheld {
            records: self.standings.iter().filter(|&&standing| standing == Standing::Secret).count(),
            types: self.kinds.len() - self.kinds().count(),
            entities: self.kinds().map(|kind| self.world.entities(kind.ty).len() - self.entities(kind).len()).sum(),
            properties: properties.filter(|&property| !self.shows(property)).count(),
        }
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &Kind<'w>> {
        self.kinds.iter().flatten()
    }

    pub(super) fn kind(&self, ty: TypeId) -> Option<&Kind<'w>> {
        self.kinds.get(ty.index())?.as_ref()
    }

    /// The story's population, or if that is secret or internal, the first other type that can be alive.
    pub(super) fn population(&self) -> Option<&Kind<'w>> {
        let population = self.world.story().population().and_then(|ty| self.kind(ty.id));
        population.into_iter().chain(self.kinds().filter(|kind| kind.ty.can_be_alive())).find(|kind| kind.is_read())
    }

    pub(super) fn shows(&self, property: Property) -> bool {
        self.options.secrets || !is_secret(property)
    }

    pub(super) fn shows_change(&self, entry: &Raw) -> bool {
        let is_known = |ty, row| self.roster.number(ty, row).is_some();
        match *entry {
            Raw::Created(ty, row, _) => self.kind(ty).is_some() && is_known(ty, row),
            Raw::Changed(id, row, value) | Raw::Added(id, row, value) | Raw::Removed(id, row, value) => {
                let story = &*self.world.story.0;
                let declared = &story.program.schema.props[id.index()];
                // An entity may have held an unknown one while it was unknown itself.
                let holds_unknown =
                    matches!(declared.ty, Type::Entity(ty) if value != 0 && !is_known(ty, value as Row));
                self.shows(Property { story, id }) && is_known(declared.owner, row) && !holds_unknown
            }
            _ => false,
        }
    }

    pub(super) fn standing(&self, record: &Record) -> Standing {
        self.standings[(record.id() - u64::from(self.world.forgotten())) as usize - 1]
    }

    /// Whether a record that is shown is one to keep from players.
    pub(super) fn reveals(&self, record: &Record) -> bool {
        self.options.secrets && record.is_secret()
    }

    pub(super) fn passage(&self, record: Record<'w>) -> Option<Passage<'w>> {
        if let Standing::Shown(id) = self.standing(&record) { Some(Passage { id, record }) } else { None }
    }

    /// The seed would tell players every secret.
    pub(super) fn seed(&self) -> Option<u64> {
        self.options.secrets.then_some(self.options.seed)
    }

    /// What follows a document's first line, if it is not for players.
    pub(super) fn secrets_notice(&self) -> String {
        self.seed().map_or(String::new(), |seed| format!(" Seed {seed}. Secrets are included."))
    }

    /// A rule's name would give a cover story away.
    pub(super) fn rule<'a>(&self, name: &'a str) -> Option<&'a str> {
        self.options.secrets.then_some(name)
    }

    pub(super) fn tags<'a>(&self, record: &Record<'a>) -> Vec<&'a str> {
        if self.options.secrets { record.tags().collect() } else { record.public_tags().collect() }
    }

    pub(super) fn text(&self, record: &Record) -> String {
        let mut text = Vec::with_capacity(USUAL_RECORD);
        self.roster.write_text(record, &mut text);
        String::from_utf8(text).expect("a record is UTF-8")
    }

    pub(super) fn date(&self, record: &Record) -> String {
        let mut date = vec![];
        if self.options.secrets {
            record.write_date(&mut date)
        } else {
            self.roster.write_date(record, &mut date)
        }
        String::from_utf8(date).expect("a date is UTF-8")
    }

    /// The date on one short line, and never blank.
    pub(super) fn dateline(&self, record: &Record) -> String {
        let date =
            record.has_date().then(|| text::one_line(&text::cut(&self.date(record), LONGEST_LABEL)).trim().to_owned());
        date.filter(|date| !date.is_empty()).unwrap_or_else(|| record.year().to_string())
    }

    pub(super) fn knows(&self, entity: &Entity) -> bool {
        self.kind(entity.ty).is_some() && self.roster.id(entity).is_some()
    }

    pub(super) fn is_internal(&self, entity: &Entity) -> bool {
        self.world.story.0.program.schema.types[entity.ty.index()].internal
    }

    /// Those that it shows. A record that has been revealed may name one of a secret type.
    pub(super) fn participants(&self, record: &Record) -> Vec<Entity> {
        let mut entities = record.entities();
        entities.retain(|entity| self.knows(entity));
        entities
    }

    /// An entity's number in the export. Those of a type run from 1 with no gap, in the order of [`Export::entities`].
    pub(super) fn id(&self, entity: &Entity) -> u32 {
        self.roster.id(entity).expect("nothing that is shown leads to an unknown entity")
    }

    /// An entity as the export names it, such as `Person:12`. It is no key to the world.
    pub(super) fn key(&self, entity: &Entity) -> Key<'w> {
        Key { type_name: &self.world.story.0.type_names[entity.ty.index()], id: self.id(entity) }
    }

    #[inline]
    pub(super) fn known_key(&self, ty: TypeId, row: Row) -> Option<Key<'w>> {
        let id = self.kind(ty).and(self.roster.number(ty, row))?;
        Some(Key { type_name: &self.world.story.0.type_names[ty.index()], id })
    }

    pub(super) fn entities<'e>(&'e self, kind: &Kind) -> impl ExactSizeIterator<Item = Entity> + use<'e, 'w> {
        let (story, ty, rows) = (&*self.world.story.0, kind.ty.id, self.roster.rows(kind.ty.id));
        let count = rows.map_or(self.world.entities(kind.ty).len(), <[_]>::len);
        (0..count).map(move |at| Entity::new(story, ty, rows.map_or(at as Row + 1, |rows| rows[at])))
    }

    pub(super) fn value(&self, entity: &Entity, field: Property) -> Value<'w> {
        if self.shows(field) { self.world.get(entity, field) } else { Value::Null }
    }

    /// The members of a set, or else the one value unless it is null.
    pub(super) fn values(&self, entity: &Entity, field: Property) -> Vec<Value<'w>> {
        match self.value(entity, field) {
            Value::Set(members) => members,
            Value::Null => vec![],
            value => vec![value],
        }
    }

    /// The entities that a reference or a set of them holds.
    pub(super) fn targets(&self, entity: &Entity, field: Property) -> impl Iterator<Item = Entity> + use<'w> {
        let target = |value| if let Value::Entity(target) = value { Some(target) } else { None };
        self.values(entity, field).into_iter().filter_map(target)
    }

    pub(super) fn own_name(&self, entity: &Entity) -> Option<&'w str> {
        let name = self.value(entity, self.kind(entity.ty)?.ty.name_property());
        if let Value::Text(name) = name { Some(name).filter(|name| self.is_own_name(entity, name)) } else { None }
    }

    /// A default name that was stored holds a number, which may not be the export's.
    pub(super) fn is_own_name(&self, entity: &Entity, name: &str) -> bool {
        self.roster.renamed(entity, name).is_none()
    }

    pub(super) fn nameless(&self, entity: &Entity) -> String {
        format!("{} {}", entity.type_name(), self.id(entity))
    }

    /// An entity whose name is secret is called as one that has none.
    pub(super) fn name(&self, entity: &Entity) -> String {
        self.own_name(entity).map_or_else(|| self.nameless(entity), str::to_owned)
    }

    /// The name on one short line, and never blank.
    pub(super) fn label(&self, entity: &Entity) -> String {
        let label = self.own_name(entity).map(|name| text::one_line(&text::cut(name, LONGEST_LABEL)).trim().to_owned());
        label.filter(|label| !label.is_empty()).unwrap_or_else(|| self.nameless(entity))
    }

    /// The whole name, and never blank.
    pub(super) fn heading(&self, entity: &Entity) -> String {
        self.own_name(entity)
            .filter(|name| !name.trim().is_empty())
            .map_or_else(|| self.nameless(entity), str::to_owned)
    }

    pub(super) fn life(&self, entity: &Entity) -> Life {
        let Some(kind) = self.kind(entity.ty) else { return Life::default() };
        let Life { created, born, died, alive } = self.world.life(entity);
        Life {
            created,
            born: born.filter(|_| kind.shows_birth),
            died: died.filter(|_| kind.shows_death),
            alive: alive.filter(|_| kind.shows_alive),
        }
    }

    /// Whether its entities are born and live, where a town is founded and stands.
    pub(super) fn is_born(&self, kind: &Kind) -> bool {
        // A story of realms has them as its population.
        let is_on_map = || crate::chart::is_on_map(&self.world.story.0.program.schema, kind.ty.id);
        kind.has_kin() || self.population().is_some_and(|it| it.ty == kind.ty) && !is_on_map()
    }

    /// The first year of a period, and its last unless it goes on.
    pub(super) fn years(&self, period: &Entity) -> Option<(i64, Option<i64>)> {
        let (from, to) = self.kind(period.ty)?.ty.roles().period?;
        self.world.years_of(period).filter(|_| self.shows(from) && self.shows(to))
    }

    /// Its years in a few characters, such as `1600–1652` or `b. 1640`. It may be empty.
    pub(super) fn dates(&self, entity: &Entity) -> String {
        let Some(kind) = self.kind(entity.ty).filter(|kind| !kind.ty.is_singleton()) else { return String::new() };
        if kind.ty.roles().period.is_some() {
            let tell = |(from, to): (_, Option<_>)| to.map_or_else(|| format!("since {from}"), |to| years(from, to));
            return self.years(entity).map(tell).unwrap_or_default();
        }
        let life = self.life(entity);
        // What was made before the start had set the clock, as a sheet's rows are, has no year of the story's.
        let is_ageless = (life.born, life.created) == (Some(0), Some(0)) && self.world.first_year() != 0;
        match (life.born.filter(|_| !is_ageless || self.is_born(kind)), life.died) {
            (Some(born), Some(died)) => years(born, died),
            (Some(born), None) if self.is_born(kind) => format!("b. {born}"),
            (Some(born), None) => format!("from {born}"),
            (None, Some(died)) if self.is_born(kind) => format!("d. {died}"),
            (None, Some(died)) => format!("until {died}"),
            (None, None) => String::new(),
        }
    }

    /// Each once, with the property that holds it.
    pub(super) fn parents(&self, entity: &Entity) -> Vec<(Property<'w>, Entity)> {
        let fields = self.kind(entity.ty).into_iter().flat_map(|kind| &kind.parents);
        let mut parents: Vec<_> =
            fields.filter_map(|&field| Some((field, self.targets(entity, field).next()?))).collect();
        parents.dedup_by(|a, b| a.1 == b.1);
        parents
    }

    pub(super) fn children(&self, entity: &Entity) -> Vec<Entity> {
        let mut children = self.world.children(entity);
        children.retain(|child| self.knows(child) && self.parents(child).iter().any(|(_, parent)| parent == entity));
        children
    }

    pub(super) fn partners(&self, entity: &Entity) -> Vec<Partnership> {
        let Some(kind) = self.kind(entity.ty).filter(|kind| kind.has_partner) else { return vec![] };
        let mut partners = self.world.partners(entity);
        partners.retain(|partnership| self.knows(&partnership.partner));
        // A partnership ends at a death, so where deaths are secret no end can be told.
        for partnership in partners.iter_mut().filter(|_| !kind.shows_death) {
            (partnership.to, partnership.ended_by_death) = (None, false);
        }
        partners
    }

    pub(super) fn lists(&self, entity: &Entity) -> Vec<DisplayList> {
        let mut lists = self.displayed(|world| world.of(entity));
        if !self.options.secrets {
            lists.retain(|list| !list.secret);
            for DisplayList { items, secret_texts, .. } in &mut lists {
                items.retain(|(entity, _)| self.knows(entity));
                for (entity, text) in items {
                    // With no format, the text is the name.
                    let name = self.world.type_of(entity).map(EntityType::name_property);
                    if *secret_texts || name.is_some_and(is_secret) || !self.is_own_name(entity, text) {
                        *text = self.label(entity);
                    }
                }
            }
        }
        lists
    }
}
