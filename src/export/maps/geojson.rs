//! A world's cells, places and roads as GeoJSON, by RFC 7946.

use std::io::{self, Write};

use serde_json::{Map, Value as Json, json};

use super::{Drafter, NO_MAP};
use crate::atlas::{Area, Point};
use crate::chart::{Chart, cell_type};
use crate::export::Export;
use crate::history::{Entity, Value};
use crate::maps::Set;
use crate::world::table::Row;

impl Export<'_> {
    /// Writes a polygon for each cell, a point for each place on the map, and a line for each stretch of road. It is an
    /// error if nothing in the story has a place.
    pub fn geojson(&self, out: &mut dyn Write) -> io::Result<()> {
        let (story, chart) = (&*self.world.story.0, Chart { world: self.world, sight: self });
        let Drafter { ground, colouring, .. } = self.drafter().ok_or_else(|| io::Error::other(NO_MAP))?;
        let (scene, sites) = chart.scene(&ground, colouring.as_ref());
        let area = |area: Option<u32>| area.map(|area| &scene.areas[area as usize]);

        let cells = cell_type(&story.program.schema).into_iter().flat_map(|ty| {
            let cell = move |(at, shape)| (Entity::new(story, ty, at as Row + 1), at, shape);
            ground.shapes().enumerate().map(cell)
        });
        let cells = cells.map(|(entity, at, shape): (_, usize, Vec<_>)| {
            let geometry = match &shape[..] {
                [polygon] => json!({ "type": "Polygon", "coordinates": polygon }),
                _ => json!({ "type": "MultiPolygon", "coordinates": shape }),
            };
            self.feature(&entity, geometry, ("fill", area(scene.cells.get(at).copied().flatten())))
        });
        let sites = scene.sites.iter().zip(sites).map(|(site, (ty, row))| {
            let geometry = json!({ "type": "Point", "coordinates": ground.degrees(site.at) });
            self.feature(&Entity::new(story, ty, row), geometry, ("marker-color", area(site.area)))
        });
        let mut seen = Set::default();
        let is_new = |ends: &&[Point; 2]| {
            let mut ends = ends.map(|end| end.map(f32::to_bits));
            ends.sort();
            ends[0] != ends[1] && seen.insert(ends)
        };
        let roads = scene.roads.iter().filter(is_new).map(|ends| {
            let geometry = json!({ "type": "LineString", "coordinates": ends.map(|end| ground.degrees(end)) });
            json!({ "type": "Feature", "geometry": geometry, "properties": { "@type": "road" } })
        });

        out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
        for (at, feature) in cells.chain(sites).chain(roads).enumerate() {
            out.write_all(if at == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut *out, &feature)?;
        }
        out.write_all(b"\n]}\n")
    }

    /// Its own keys start with `@` or are those by which viewers colour a feature, and give way to a story's.
    fn feature(&self, entity: &Entity, geometry: Json, (paint, area): (&str, Option<&Area>)) -> Json {
        let mut properties = Map::new();
        properties.insert("@type".into(), entity.type_name().into());
        properties.insert("name".into(), self.name(entity).into());
        if let Some(Area { name, colour: [red, green, blue] }) = area {
            properties.insert("@area".into(), name.as_str().into());
            properties.insert(paint.into(), format!("#{red:02x}{green:02x}{blue:02x}").into());
        }
        for &field in self.kind(entity.ty).into_iter().flat_map(|kind| &kind.fields) {
            properties.insert(field.name().into(), self.plain(self.value(entity, field)));
        }
        json!({ "type": "Feature", "id": self.key(entity).to_string(), "geometry": geometry, "properties": properties })
    }

    fn plain(&self, value: Value) -> Json {
        match value {
            Value::Null => Json::Null,
            Value::Bool(truth) => truth.into(),
            Value::Number(number) => number.into(),
            Value::Float(number) | Value::Percentage(number) => number.into(),
            Value::Text(text) | Value::Enum(text) => text.into(),
            Value::Entity(entity) => self.key(&entity).to_string().into(),
            Value::Set(members) => members.into_iter().map(|member| self.plain(member)).collect(),
        }
    }
}
