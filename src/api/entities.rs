//! Entities, families and queries.

use std::collections::BTreeMap;

use super::failure::halt_problem;
use super::memo::Memo;
use super::types::*;
use super::view::{self, Window};
use super::worlds::Held;
use super::{Answer, Session, lock};
use crate::history::Alias;
use crate::{Entity, EntityType, History};

const ITEMS_DISPLAYED: usize = 200;
const MOST_KIN: usize = 400;

/// Each is for one year.
#[derive(Default)]
pub(super) struct Memos {
    past: Past,
    answers: Memo<(i64, String), (crate::Answer, Option<String>), 4>,
    lists: Memo<(i64, Listed, Option<Sort>), List, 4>,
    aliases: Option<Vec<Alias>>,
}

struct List {
    entities: Vec<Entity>,
    /// Of those that a search found by an alias, its place among all.
    aliases: BTreeMap<Entity, usize>,
}

#[derive(PartialEq)]
enum Listed {
    Named { type_name: Option<String>, search: Option<String> },
    Matches(String),
}

#[derive(Default)]
struct Past(Memo<i64, History, 1>);

impl Past {
    fn at<'a>(&'a mut self, world: &'a History, year: Option<i64>) -> Answer<&'a History> {
        Ok(self.before(world, year)?.map_or(world, |past| past))
    }

    /// The same, to ask questions of.
    fn at_mut<'a>(&'a mut self, world: &'a mut History, year: Option<i64>) -> Answer<&'a mut History> {
        Ok(self.before(world, year)?.unwrap_or(world))
    }

    fn before(&mut self, world: &History, year: Option<i64>) -> Answer<Option<&mut History>> {
        let Some(year) = year.filter(|&year| year != world.year()) else { return Ok(None) };
        let replay = |_: &_| world.as_of(year).map_err(|error| Failure::new(FailureCode::NotFound, error.message));
        self.0.get(year, replay).map(Some)
    }
}

pub(super) fn entity_type<'a>(world: &'a History, name: &str) -> Answer<EntityType<'a>> {
    world.story().entity_type(name).ok_or_else(|| Failure::missing(format_args!("type `{name}` in this story")))
}

pub(super) fn property<'a>(ty: EntityType<'a>, name: &str) -> Answer<crate::Property<'a>> {
    ty.property(name).ok_or_else(|| Failure::missing(format_args!("property `{name}` in {}", ty.name())))
}

fn sorted(
    world: &History,
    mut entities: Vec<Entity>,
    ty: Option<EntityType>,
    sort: &Option<Sort>,
) -> Answer<Vec<Entity>> {
    let Some(Sort { column, descending }) = sort else { return Ok(entities) };
    match (ty, *descending == Some(true)) {
        (_, true) if column == "id" => entities.sort_by(|a, b| b.cmp(a)),
        _ if column == "id" => entities.sort(),
        (Some(ty), descending) => world.sort_entities(&mut entities, property(ty, column)?, descending),
        (None, _) => return Err(Failure::bad_request("to sort by a property, give a type")),
    }
    Ok(entities)
}

/// `world` is `now` in the year that was asked about.
fn table([world, now]: [&History; 2], list: &List, aliases: &[Alias], ty: Option<EntityType>, window: Window) -> Table {
    let columns: Vec<_> =
        ty.iter().flat_map(|ty| world.properties(*ty).filter(|it| *it != ty.name_property())).collect();
    let row = |entity: &Entity| {
        let cells = columns.iter().map(|&column| view::value(world, &world.get(entity, column))).collect();
        let alias = list.aliases.get(entity).map(|&at| aliases[at].text.clone());
        Some(Row { entity: view::entity(world, entity), cells, life: view::life(now, entity), alias, summary: None })
    };
    let (type_name, rows) = (ty.map(|ty| ty.name().into()), window.page(&list.entities, row));
    Table { type_name, columns: columns.iter().map(|column| column.name().into()).collect(), rows }
}

fn display_list(list: crate::DisplayList) -> DisplayList {
    let (total, items) = (list.items.len() as u32, list.items.into_iter().take(ITEMS_DISPLAYED));
    let items = items.map(|(entity, name)| EntityRef { id: entity.to_string(), name }).collect();
    DisplayList { label: list.label, secret: list.secret || list.secret_texts, items, total }
}

impl Session {
    pub(super) fn entities(&mut self, request: EntitiesRequest) -> Answer<Table> {
        let EntitiesRequest { world, type_name, search, summaries, year, sort, offset, limit } = request;
        let held = self.world(world)?;
        let Held { world: now, memos, .. } = &mut *lock(&held);
        let Memos { past, lists, aliases, .. } = &mut memos.entities;
        let (world, search) = (past.at(now, year)?, search.filter(|text| !text.trim().is_empty()));
        let aliases: &[_] = if search.is_some() { aliases.get_or_insert_with(|| now.aliases()) } else { &[] };
        let ty = type_name.as_ref().map(|name| entity_type(world, name)).transpose()?;
        let key = (world.year(), Listed::Named { type_name, search: search.clone() }, sort);
        let list = lists.get(key, |(.., sort)| {
            let types = world.story().types().filter(|it| ty.map_or(!it.is_internal(), |ty| ty == *it));
            let (all, mut found_by) = (types.flat_map(|ty| world.entities(ty)), BTreeMap::new());
            let note = |(entity, alias): (Entity, Option<usize>)| {
                found_by.extend(alias.map(|alias| (entity.clone(), alias)));
                entity
            };
            let entities = match &search {
                Some(text) => world.namesakes(all, text, aliases).into_iter().map(note).collect(),
                None => all.collect(),
            };
            Ok(List { entities: sorted(world, entities, ty, sort)?, aliases: found_by })
        })?;
        let window = Window::new(offset, limit, None);
        let mut table = table([world, now], list, aliases, ty, window);
        if summaries == Some(true) {
            let world = past.at_mut(now, year)?;
            for (row, entity) in table.rows.items.iter_mut().zip(list.entities.iter().skip(window.range().start)) {
                row.summary = world.summary(entity).ok().flatten().map(view::summary);
            }
        }
        Ok(table)
    }

    pub(super) fn counts(&mut self, request: CountsRequest) -> Answer<Counts> {
        let held = self.world(request.world)?;
        let Held { world, memos, .. } = &mut *lock(&held);
        let world = memos.entities.past.at(world, request.year)?;
        let count = |ty: EntityType| (ty.name().into(), world.entities(ty).len() as u32);
        Ok(Counts { entities: world.story().types().map(count).collect() })
    }

    pub(super) fn query(&mut self, request: QueryRequest) -> Answer<QueryResult> {
        let QueryRequest { world, query, year, sort, offset, limit } = request;
        let held = self.world(world)?;
        let Held { world: now, memos, .. } = &mut *lock(&held);
        let Memos { past, answers, lists, .. } = &mut memos.entities;
        let world = past.at_mut(now, year)?;
        let (answer, listed) = answers.get((world.year(), query.clone()), |_| {
            let answer = world.query(&query)?;
            let listed = answer.query().listed_type().map(Into::into);
            Ok((answer, listed))
        })?;
        let world = past.at(now, year)?;
        let Some(listed) = listed else { return Ok(QueryResult::Value { value: view::value(world, &answer.value()) }) };
        let ty = Some(entity_type(world, listed)?);
        let key = (world.year(), Listed::Matches(query), sort);
        let list = lists.get(key, |(.., sort)| {
            Ok(List { entities: sorted(world, answer.entities().collect(), ty, sort)?, aliases: BTreeMap::new() })
        })?;
        Ok(QueryResult::Table { table: table([world, now], list, &[], ty, Window::new(offset, limit, None)) })
    }

    pub(super) fn entity(&mut self, request: EntityRequest) -> Answer<EntityView> {
        let held = self.world(request.world)?;
        let Held { world: now, memos, .. } = &mut *lock(&held);
        let entity = view::find(now, &request.entity)?;
        let world = memos.entities.past.at_mut(now, request.year)?;
        let (summary, lists) = (world.summary(&entity), world.display_lists(&entity));
        let world = memos.entities.past.at(now, request.year)?;
        let ty = world.type_of(&entity);
        let properties = ty.iter().flat_map(|ty| world.properties(*ty)).map(|property| PropertyValue {
            name: property.name().into(),
            value: view::value(world, &world.get(&entity, property)),
        });
        let mut fault = None;
        let mut note = |halt| _ = fault.get_or_insert_with(|| halt_problem(world.story(), halt));
        let summary = summary.map_err(&mut note).unwrap_or_default().map(view::summary);
        let displays = lists.map_err(note).unwrap_or_default().into_iter().map(display_list).collect();
        Ok(EntityView {
            entity: view::entity(if ty.is_some() { world } else { now }, &entity),
            type_name: entity.type_name().into(),
            exists: ty.is_some(),
            life: view::life(now, &entity),
            summary,
            properties: properties.collect(),
            displays,
            fault,
        })
    }

    pub(super) fn changes(&mut self, request: ChangesRequest) -> Answer<Page<ChangeView>> {
        let held = self.world(request.world)?;
        let world = &lock(&held).world;
        let entity = view::find(world, &request.entity)?;
        let ty = entity_type(world, entity.type_name())?;
        let only = request.property.map(|name| property(ty, &name)).transpose()?;
        let changes = world.changes_of(&entity).filter(|change| {
            only.is_none_or(|only| only == change.property) && request.to.is_none_or(|to| change.year <= to)
        });
        let window = Window::new(request.offset, request.limit, request.newest_first);
        Ok(window.page(&changes.collect::<Vec<_>>(), |change| Some(view::change(world, change))))
    }

    pub(super) fn family(&mut self, request: FamilyRequest) -> Answer<Family> {
        let held = self.world(request.world)?;
        let world = &lock(&held).world;
        let reach = (request.up.unwrap_or(2), request.down.unwrap_or(2));
        let tree = world.family_tree(&view::find(world, &request.entity)?, reach, MOST_KIN);
        let shown: std::collections::BTreeSet<_> = tree.people.iter().map(|(entity, _)| entity).collect();
        let people = tree.people.iter().map(|(entity, generation)| {
            let (parents, hidden): (Vec<_>, Vec<_>) =
                world.parents(entity).into_iter().partition(|it| shown.contains(it));
            Kin {
                entity: view::entity(world, entity),
                generation: *generation,
                life: view::life(world, entity),
                parents: parents.iter().map(ToString::to_string).collect(),
                more_parents: !hidden.is_empty(),
                more_children: world.children(entity).iter().any(|child| !shown.contains(child)),
            }
        });
        let couples = tree.couples.iter().map(|((older, younger), unions)| Couple {
            partners: (older.to_string(), younger.to_string()),
            unions: unions
                .iter()
                .map(|it| Union { from: it.from, to: it.to, ended_by_death: it.ended_by_death })
                .collect(),
        });
        Ok(Family { people: people.collect(), couples: couples.collect(), truncated: tree.truncated })
    }
}
