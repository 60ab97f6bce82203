//! The page of one entity.

use std::collections::{BTreeMap, BTreeSet};

use super::{Item, Page, Section, Style, Subject, Wiki};
use crate::export::Export;
use crate::export::annals::Linked;
use crate::export::text::{caption, years};
use crate::export::view::Kind;
use crate::history::{DisplayList, Entity, Entry, Property, Value, ValueType};
use crate::program::PropId;
use crate::world::table::Row;

/// Each child of a larger brood would list all the others. They are on the parent's page.
const MOST_SIBLINGS: usize = 30;
/// Of those in a period's years. Many long periods would each repeat the whole chronicle.
const MOST_CHAPTERS: usize = 12;

/// What an entity's own properties do not tell.
pub(in crate::export) struct Relations<'w> {
    /// By the type referred to, and sorted: the row referred to, the property, and the row that has it.
    referrers: Vec<Vec<(Row, PropId, Row)>>,
    former_names: BTreeMap<Entity, Vec<&'w str>>,
}

impl<'w> Relations<'w> {
    pub(super) fn new(export: &Export<'w>) -> Self {
        let mut referrers = vec![vec![]; export.kinds.len()];
        for kind in export.kinds().filter(|kind| kind.is_read()) {
            // Siblings are found by their parents, be those properties internal or not.
            let fields = kind.fields.iter().filter(|field| !field.is_internal() || kind.parents.contains(field));
            for &field in fields.filter(|field| matches!(field.value_type(), ValueType::Entity(_))) {
                for entity in export.entities(kind) {
                    for target in export.targets(&entity, field) {
                        referrers[target.ty.index()].push((target.row, field.id, entity.row));
                    }
                }
            }
        }
        referrers.iter_mut().for_each(|list| list.sort_unstable());
        let (mut former_names, mut seen) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for (_, entry) in export.world.history() {
            if let Entry::Changed(entity, "name", Value::Text(name)) = entry
                && export.knows(&entity)
                && export.own_name(&entity).is_some_and(|now| now != name)
                && export.is_own_name(&entity, name)
                && seen.insert((entity.clone(), name))
            {
                former_names.entry(entity).or_default().push(name);
            }
        }
        Relations { referrers, former_names }
    }

    pub(in crate::export) fn former_names(&self, entity: &Entity) -> &[&'w str] {
        self.former_names.get(entity).map_or(&[], Vec::as_slice)
    }

    fn referrers(&self, entity: &Entity, within: std::ops::RangeInclusive<PropId>) -> &[(Row, PropId, Row)] {
        let all = &self.referrers[entity.ty.index()];
        let start = all.partition_point(|&(row, prop, _)| (row, prop) < (entity.row, *within.start()));
        &all[start..all.partition_point(|&(row, prop, _)| (row, prop) <= (entity.row, *within.end()))]
    }
}

impl Export<'_> {
    /// The properties that are set, in words, but for sets and for those that dates and family tell.
    pub(in crate::export) fn facts(&self, entity: &Entity) -> Vec<(String, Linked<Entity>)> {
        let Some(kind) = self.kind(entity.ty) else { return vec![] };
        let (roles, life) = (kind.ty.roles(), self.life(entity));
        let mut told = roles.parents;
        told.extend(
            [roles.partner, roles.born, roles.died.filter(|_| life.alive == Some(life.died.is_none()))]
                .into_iter()
                .flatten(),
        );
        told.extend([roles.alive, roles.dead].into_iter().flatten().filter(|_| life.died.is_some()));
        let fields = kind.rows().filter(|field| !field.is_set() && !told.contains(field));
        fields
            .filter_map(|field| Some((caption(field.name()), self.in_words(self.values(entity, field).pop()?))))
            .collect()
    }

    fn in_words(&self, value: Value) -> Linked<Entity> {
        match value {
            Value::Entity(entity) => Linked::link(self.label(&entity), entity),
            Value::Bool(truth) => Linked::plain(if truth { "yes" } else { "no" }),
            value => Linked::plain(self.world.print(&value)),
        }
    }
}

impl Wiki<'_, '_> {
    pub(super) fn article(&self, kind: &Kind, entity: Entity, lists: Vec<DisplayList>) -> Page {
        let export = self.export;
        let to_page = |text: Linked<Entity>| text.retarget(|entity| self.address(entity));
        let mut sections = vec![Section::new("Remembered for", Style::Timeline, self.remembered_for(&entity))];
        sections.extend(self.years(&entity));
        sections.extend(self.family(kind, &entity));
        let life = self.excerpts(self.annals.life(&entity), Some(&entity));
        sections.push(Section::new(if export.is_born(kind) { "Life" } else { "History" }, Style::Timeline, life));
        let names =
            self.relations.former_names(&entity).iter().map(|&name| Item::listed(Linked::plain(name), String::new()));
        sections.push(Section::new("Formerly", Style::Aside, names.collect()));
        for set in kind.rows().filter(|field| field.is_set()) {
            let members = export.values(&entity, set).into_iter().map(|member| match member {
                Value::Entity(member) => self.dated_mention(&member),
                member => Item::listed(to_page(export.in_words(member)), String::new()),
            });
            sections.push(Section::new(caption(set.name()), Style::Aside, members.collect()));
        }
        // The story's own lists take the place of any of ours that would repeat them.
        let lists: Vec<_> = lists.into_iter().map(|list| self.display(list)).collect();
        let has_heading =
            |section: &Section| lists.iter().any(|list| list.heading == section.heading && !list.items.is_empty());
        sections.retain(|section| section.style != Style::Aside || !has_heading(section));
        let is_new = |section: &Section| !lists.iter().any(|list| list.targets().eq(section.targets()));
        let backlinks: Vec<_> = self.backlinks(&entity).filter(is_new).collect();
        sections.extend(lists.into_iter().chain(backlinks));
        Page {
            above: Some(Self::index_link(kind)),
            subtitle: self.dates(&entity).into(),
            summary: self.summary(&entity),
            sections,
            ..Page::new(Subject::Entity(entity.clone()), export.heading(&entity))
        }
    }

    fn display(&self, list: DisplayList) -> Section {
        let item = |(entity, text): (Entity, String)| match text {
            _ if text.trim().is_empty() || text == self.export.name(&entity) => self.dated_mention(&entity),
            _ => Item::listed(self.link(text, entity), String::new()),
        };
        Section::new(list.label, Style::Aside, list.items.into_iter().map(item).collect())
    }

    /// Few records name a period, so its page tells the turning points of its years, and leads to their chapters.
    fn years(&self, period: &Entity) -> Vec<Section> {
        let Some((from, to)) = self.export.years(period) else { return vec![] };
        let to = to.unwrap_or(i64::MAX);
        let first = self.chapters.partition_point(|chapter| chapter.last_year < from);
        let is_within = |place: &&u32| (from..=to).contains(&self.annals.record(**place).year());
        let begun = |number: &usize| self.annals.record(self.chapters[*number].passages[0]).year() <= to;
        let numbers: Vec<_> = (first..self.chapters.len()).take_while(begun).take(MOST_CHAPTERS).collect();
        let turning_points = numbers.iter().flat_map(|&number| &self.chapters[number].turning_points).filter(is_within);
        let chapters = numbers.iter().filter_map(|&number| self.chapter_item(number));
        vec![
            Section::new("Turning points", Style::Timeline, self.excerpts(turning_points, Some(period))),
            Section::new("Told in", Style::Aside, chapters.collect()),
        ]
    }

    fn family(&self, kind: &Kind, entity: &Entity) -> Vec<Section> {
        let export = self.export;
        let parents: Vec<_> = export.parents(entity).into_iter().map(|(_, parent)| parent).collect();
        let broods = parents.iter().flat_map(|parent| {
            kind.parents.iter().map(move |field| self.relations.referrers(parent, field.id..=field.id))
        });
        let is_large = broods.clone().any(|brood| brood.len() > MOST_SIBLINGS);
        let siblings: BTreeSet<_> = broods.filter(|_| !is_large).flatten().map(|&(.., row)| row).collect();
        let siblings = siblings.into_iter().filter(|&row| row != entity.row);
        let siblings = siblings.map(|row| self.dated_mention(&Entity::new(kind.ty.story, entity.ty, row)));
        let partners = export.partners(entity).into_iter().map(|union| {
            let when = union.to.map_or_else(|| format!("from {}", union.from), |to| years(union.from, to));
            self.mention(&union.partner, ["together ", &when].concat())
        });
        let list = |entities: &[Entity]| entities.iter().map(|entity| self.dated_mention(entity)).collect();
        vec![
            Section::new("Parents", Style::Aside, list(&parents)),
            Section::new("Siblings", Style::Aside, siblings.collect()),
            Section::new("Partners", Style::Aside, partners.collect()),
            Section::new("Children", Style::Aside, list(&export.children(entity))),
        ]
    }

    fn backlinks(&self, entity: &Entity) -> impl Iterator<Item = Section> {
        self.referrers(entity).map(|(field, referrers)| {
            let heading = match field.is_set() {
                true => format!("Among the {} of", field.name().replace('_', " ")),
                false => format!("{} of", caption(field.name())),
            };
            Section::new(heading, Style::Aside, referrers.iter().map(|it| self.dated_mention(it)).collect())
        })
    }

    /// Each property, other than those of family, by which others that have pages refer to the entity, with those others.
    pub(in crate::export) fn referrers(&self, entity: &Entity) -> impl Iterator<Item = (Property<'_>, Vec<Entity>)> {
        let story = &*self.export.world.story.0;
        let all = self.relations.referrers(entity, PropId(0)..=PropId(u32::MAX));
        all.chunk_by(|a, b| a.1 == b.1).filter_map(move |referrers| {
            let field = Property { story, id: referrers[0].1 };
            let (owner, roles) = (field.owner(), field.owner().roles());
            if roles.parents.contains(&field) || roles.partner == Some(field) {
                return None;
            }
            let referrers = referrers.iter().map(|&(.., row)| Entity::new(story, owner.id, row));
            Some((field, referrers.filter(|it| !self.is_bare_cell(it)).collect()))
        })
    }
}
