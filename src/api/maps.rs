//! The map of any year, as shapes for the explorer to paint.

use super::memo::Memo;
use super::types::*;
use super::worlds::Held;
use super::{Answer, Session, lock, view};
use crate::atlas::{
    self, Ground, Label, Line, MARKS, Named, Overlay, Path, Plane, Point, RANKS, SMALL_PRINT, Soil, Terrain, thinned,
};
use crate::chart::{self, Chart, Colouring, Sight};
use crate::export::maps::{NO_MAP, inscription};
use crate::program::{PropId, Schema, TypeId};
use crate::words::Rng;
use crate::world::table::Row;
use crate::{Entity, History, RecordSearch};

const RECORDS_SHOWN: usize = 24;
/// A quiet year is filled up to this many records, from so many years before it.
const RECORDS_RECALLED: (usize, i64) = (6, 20);
/// The most places on a small map. More would leave no room for names.
const FEW_PLACES: usize = 16;

#[derive(Default)]
pub(super) struct Memos {
    ground: Option<Ground>,
    past: Memo<i64, History, 1>,
    /// With the digest of the soils.
    terrain: Memo<Vec<Soil>, (Terrain, u32), 1>,
    colourings: Memo<Option<String>, Option<Colouring>, 4>,
}

/// The explorer shows its author everything.
struct Author<'a>(&'a Schema);

impl Sight for Author<'_> {
    fn shows(&self, _: PropId) -> bool {
        true
    }

    fn number(&self, _: TypeId, row: Row) -> Option<u32> {
        Some(row)
    }

    fn label(&self, ty: TypeId, row: Row, name: Option<&str>) -> String {
        name.and_then(inscription).unwrap_or_else(|| format!("{} {row}", self.0.types[ty.index()].name))
    }
}

/// One year of a world, ready to be drawn.
struct Survey<'a> {
    now: &'a History,
    then: Chart<'a>,
    ground: &'a Ground,
    terrain: &'a (Terrain, u32),
    by: Option<&'a Colouring>,
}

impl Session {
    fn survey<T>(
        &self,
        (world, year, colour): (u32, Option<i64>, Option<String>),
        draw: impl FnOnce(Survey) -> Answer<T>,
    ) -> Answer<T> {
        let held = self.world(world)?;
        let Held { world, memos, .. } = &mut *lock(&held);
        let (now, Memos { ground, past, terrain, colourings }): (&History, _) = (world, &mut memos.maps);
        let schema = &now.story.0.program.schema;
        if !chart::has_map(schema) {
            return Err(Failure::new(FailureCode::NotFound, NO_MAP));
        }
        let present = Chart { world: now, sight: &Author(schema) };
        let by = colourings.get(colour, |colour| {
            let mut by = Colouring::chosen(schema, colour.as_deref(), &|_| true).map_err(Failure::bad_request)?;
            by.iter_mut().for_each(|by| by.settle(present));
            Ok(by)
        })?;
        let then = match year.filter(|&year| year != now.year()) {
            Some(year) => Chart { world: past.get(year, |_| in_year(now, year))?, ..present },
            None => present,
        };
        let ground = ground.get_or_insert_with(|| present.ground());
        let terrain = terrain.get(then.soils(ground), |soils| Ok((Terrain::new(ground, soils), digest(soils))))?;
        draw(Survey { now, then, ground, terrain, by: by.as_ref() })
    }

    pub(super) fn map(&mut self, request: MapRequest) -> Answer<MapView> {
        let MapRequest { world, year, colour, lettering, within, entity } = request;
        let lettering = lettering.unwrap_or(1.0);
        if !(0.05..=8.0).contains(&lettering) {
            return Err(Failure::bad_request("`lettering` is from 0.05 to 8"));
        }
        self.survey((world, year, colour), |survey| {
            let sought = entity.map(|id| view::find(survey.now, &id)).transpose()?;
            Ok(survey.map(lettering, within, sought))
        })
    }

    pub(super) fn terrain(&mut self, TerrainRequest { world, year }: TerrainRequest) -> Answer<TerrainView> {
        self.survey((world, year, Some(String::new())), |Survey { now, ground, terrain: (terrain, _), .. }| {
            let schema = &now.story.0.program.schema;
            let picture = |(picture, strokes): (atlas::Picture, &[(&str, &str, f32)])| MapPicture {
                high: picture.is_high(),
                strength: picture.strength(),
                strokes: strokes.iter().map(|&(data, fill, width)| (data.into(), fill.into(), width)).collect(),
            };
            let tenths = |length: f32| (length * 10.0).round() / 10.0;
            Ok(TerrainView {
                size: ground.size,
                unit: ground.scale[1].abs(),
                degrees: ground.plane == Plane::Degrees,
                land: rings(&terrain.land),
                coasts: Path(&terrain.coasts, false).to_string(),
                at_sea: terrain.is_at_sea(),
                rivers: rings(&terrain.rivers),
                tints: terrain.tints.iter().map(|(colour, outline)| ((*colour).into(), rings(outline))).collect(),
                pictures: atlas::drawings().map(picture).collect(),
                relief: terrain.relief.iter().map(|it| (it.drawing(), it.at.map(tenths), tenths(it.size))).collect(),
                colourings: Colouring::offered(schema).iter().map(|by| by.text(schema)).collect(),
            })
        })
    }

    pub(super) fn cell(&mut self, CellRequest { world, at }: CellRequest) -> Answer<Option<EntityRef>> {
        self.survey((world, None, Some(String::new())), |survey| {
            let cell = chart::cell_type(&survey.now.story.0.program.schema).zip(survey.ground.cell_at(at));
            Ok(cell.map(|(ty, cell)| view::entity(survey.now, &survey.entity((ty, cell as Row + 1)))))
        })
    }
}

impl Survey<'_> {
    fn map(&self, lettering: f32, within: Option<[f32; 4]>, sought: Option<Entity>) -> MapView {
        let Survey { then, ground, terrain: (terrain, digest), by, .. } = *self;
        let (mut scene, entities) = then.scene(ground, by);
        let holders = by.map_or(vec![], |by| then.holders(by, &scene, &entities));
        let crowded = scene.sites.len() > MARKS;
        let [left, top, right, bottom] = within.unwrap_or([f32::MIN, f32::MIN, f32::MAX, f32::MAX]);
        let is_within = |[x, y]: Point| (left..=right).contains(&x) && (top..=bottom).contains(&y);
        let sites = scene.sites.into_iter().zip(entities).filter(|(site, _)| is_within(site.at));
        let sites = sites.take(if lettering > SMALL_PRINT { FEW_PLACES } else { usize::MAX });
        let entities: Vec<_>;
        (scene.sites, entities) = sites.unzip();
        let Overlay { political, regions, borders, roads, marks, labels, .. } =
            Overlay::new(ground, terrain, &scene, &[], lettering);

        let found = sought.and_then(|entity| {
            let area = holders.iter().position(|&holder| holder == Some((entity.ty, entity.row)));
            let at = self.place(&entity);
            let bounds = bounds(area.iter().flat_map(|&area| &regions[area].1).flatten().chain(&at))?;
            Some(Whereabouts { entity: view::entity(then.world, &entity), at, area: area.map(|it| it as u32), bounds })
        });
        let area = |((area, outline), holder): ((atlas::Area, Vec<Line>), Option<_>)| MapArea {
            name: area.name,
            entity: holder.map(|holder| self.entity(holder).to_string()),
            colour: area.colour,
            outline: rings(&outline),
            rough: if political { rings(&Vec::from_iter(outline.iter().map(thinned))) } else { String::new() },
            bounds: bounds(outline.iter().flatten()),
        };
        let mark = |&atlas::Mark { site, at, rank, area }: &_| {
            let entity =
                EntityRef { id: self.entity(entities[site]).to_string(), name: scene.sites[site].name.clone() };
            MapMark { entity, at, radius: RANKS[rank as usize].0 * lettering, rank, area }
        };
        let label = |Label { lines, patch, size, of }| {
            let (side, area, mark) = match of {
                Named::Area(area) => (0, Some(area as u32), None),
                Named::Site { site, side, .. } => (side, None, Some(marks.partition_point(|it| it.site < site) as u32)),
            };
            MapLabel { lines, size, at: patch.at, half: patch.half, along: patch.along, side, area, mark }
        };
        let (records, total, earlier) = self.records();
        MapView {
            year: then.world.year(),
            terrain: *digest,
            colour: by.map(|by| by.text(&self.now.story.0.program.schema)),
            political,
            areas: regions.into_iter().zip(holders).map(area).collect(),
            borders: Path(&borders, false).to_string(),
            roads: Path(&roads, false).to_string(),
            marks: marks.iter().map(mark).collect(),
            labels: labels.into_iter().map(label).collect(),
            crowded,
            found,
            records,
            total,
            earlier,
        }
    }

    fn records(&self) -> (Vec<Happening>, u32, Vec<RecordView>) {
        let (now, year) = (self.now, self.then.world.year());
        let between =
            |from, to| now.find_records(&RecordSearch { from: Some(from), to: Some(to), ..Default::default() });
        let ids = between(year, year);
        let mut records: Vec<_> = ids.iter().filter_map(|&id| now.record(id.into())).collect();
        records.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        records.truncate(RECORDS_SHOWN);
        records.sort_by_key(|record| record.id());
        let happening = |record: &crate::Record| {
            let placed = record.links().into_iter().rev().filter_map(|link| {
                Some((chart::hops(&now.story.0.program.schema, link.entity.ty)?, self.place(&link.entity)?))
            });
            Happening { record: view::record(now, record), at: placed.min_by_key(|it| it.0).map(|it| it.1) }
        };
        let (room, years) = (RECORDS_RECALLED.0.saturating_sub(records.len()), RECORDS_RECALLED.1);
        let before = if room > 0 { between(year.saturating_sub(years), year.saturating_sub(1)) } else { vec![] };
        let earlier = before.iter().rev().take(room).filter_map(|&id| Some(view::record(now, &now.record(id.into())?)));
        (records.iter().map(happening).collect(), ids.len() as u32, earlier.collect())
    }

    fn place(&self, entity: &Entity) -> Option<Point> {
        self.then.world.type_of(entity)?;
        self.then.finder(entity.ty)(entity.row).map(|point| self.ground.project(point))
    }

    fn entity(&self, (ty, row): (TypeId, Row)) -> Entity {
        Entity::new(&self.now.story.0, ty, row)
    }
}

/// A past year without the sets that no map draws: the cells' neighbours would take longer than all the rest.
fn in_year(now: &History, year: i64) -> Answer<History> {
    let schema = &now.story.0.program.schema;
    let is_drawn = |prop: &PropId| {
        let declared = &schema.props[prop.index()];
        !declared.is_set || schema.types[declared.owner.index()].roles.roads == Some(*prop)
    };
    let props: Vec<_> = now.stored_props().into_iter().filter(is_drawn).collect();
    now.partly_as_of(year, &props).map_err(|error| Failure::new(FailureCode::NotFound, error.message))
}

fn rings(rings: &[Line]) -> String {
    Path(rings, true).to_string()
}

fn bounds<'a>(points: impl Iterator<Item = &'a Point>) -> Option<[f32; 4]> {
    let boxes = points.map(|&[x, y]| [x, y, x, y]);
    boxes.reduce(|[left, top, right, bottom], [x, y, ..]| [left.min(x), top.min(y), right.max(x), bottom.max(y)])
}

fn digest(soils: &[Soil]) -> u32 {
    let add = |rng: Rng, &Soil { water, height, biome, river, downstream }: &Soil| {
        let kind = u64::from(water) | biome.map_or(0, |biome| biome as u64 + 1) << 1;
        let amounts = u64::from(height.to_bits()) << 32 | u64::from(river.to_bits());
        rng.fork(kind << 32 | u64::from(downstream.unwrap_or(u32::MAX))).fork(amounts)
    };
    soils.iter().fold(Rng::new(0), add).below(1 << 32) as u32
}
