//! A world's map, now and in past years, as SVG.

mod geojson;

use std::io::{self, Write};

use super::Export;
use super::text::{self, caption};
use crate::atlas::{self, Ground, Margins, Soil, Terrain};
use crate::chart::{self, Chart, Colouring, Sight};
use crate::history::{Entity, History, Property};
use crate::program::{PropId, TypeId};
use crate::story::Story;
use crate::world::table::Row;

/// In bytes. A name on a map is cut to this.
const LONGEST_NAME: usize = 60;
pub(crate) const NO_MAP: &str =
    "this story has no map: put `@map(4000)` before a type, or give a type the numbers `x` and `y`";

/// Says why a story's map cannot be drawn with that colouring, before a world of it is run.
///
/// # Errors
///
/// As for [`Export::coloured_by`], and if nothing in the story has a place.
pub fn check_map(story: &Story, colour: Option<&str>, secrets: bool) -> Result<(), String> {
    let schema = &story.0.program.schema;
    if !chart::has_map(schema) {
        return Err(NO_MAP.into());
    }
    Colouring::chosen(schema, colour, &|prop| secrets || !schema.is_secret(prop)).map(drop)
}

/// A name as a map has it, unless it is blank.
pub(crate) fn inscription(name: &str) -> Option<String> {
    (!name.trim().is_empty()).then(|| text::capitalised(text::one_line(&text::cut(name, LONGEST_NAME)).trim()))
}

impl Sight for Export<'_> {
    fn shows(&self, id: PropId) -> bool {
        Export::shows(self, Property { story: &self.world.story.0, id })
    }

    fn number(&self, ty: TypeId, row: Row) -> Option<u32> {
        self.kind(ty).and_then(|_| self.roster.number(ty, row))
    }

    fn label(&self, ty: TypeId, row: Row, name: Option<&str>) -> String {
        let entity = Entity::new(&self.world.story.0, ty, row);
        name.filter(|name| self.is_own_name(&entity, name))
            .and_then(inscription)
            .unwrap_or_else(|| self.nameless(&entity))
    }
}

/// Draws the maps of one world. It keeps the terrain for as long as the land does not change.
pub(super) struct Drafter<'e, 'w> {
    export: &'e Export<'w>,
    ground: Ground,
    colouring: Option<Colouring>,
    terrain: Option<(Vec<Soil>, Terrain)>,
}

impl Drafter<'_, '_> {
    /// `world` is the export's, or a past year of it.
    pub(super) fn draw(&mut self, world: &History) -> String {
        let (export, ground) = (self.export, &self.ground);
        let (chart, by) = (Chart { world, sight: export }, self.colouring.as_ref());
        let soils = chart.soils(ground);
        self.terrain.take_if(|(known, _)| *known != soils);
        let (_, terrain) = self.terrain.get_or_insert_with(|| (soils.clone(), Terrain::new(ground, &soils)));
        let scene = chart.scene(ground, by).0;
        let legend = by.filter(|_| !scene.political).map(|by| caption(&by.name(&world.story.0.program.schema)));
        let title = text::cut(&export.options.title, LONGEST_NAME).into_owned();
        atlas::svg(ground, terrain, &scene, &Margins { title, date: format!("in the year {}", world.year()), legend })
    }
}

impl<'w> Export<'w> {
    /// Colours its maps by a property, such as `biome`, `owner.faith` or `Town.size`, and not by the `@territory`.
    /// An empty text leaves them uncoloured.
    ///
    /// # Errors
    ///
    /// If nothing on the map has the property, or it is a set, or it is a secret that the export leaves out.
    pub fn coloured_by(mut self, property: &str) -> Result<Self, String> {
        let shows = |prop| Sight::shows(&self, prop);
        self.colouring = Colouring::chosen(&self.world.story.0.program.schema, Some(property), &shows)?;
        Ok(self)
    }

    /// Writes the map as an SVG. It is an error if nothing in the story has a place.
    pub fn map(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.drafter().ok_or_else(|| io::Error::other(NO_MAP))?.draw(self.world).as_bytes())
    }

    pub(super) fn drafter(&self) -> Option<Drafter<'_, 'w>> {
        let chart = Chart { world: self.world, sight: self };
        chart::has_map(&self.world.story.0.program.schema).then(|| {
            let mut colouring = self.colouring.clone();
            colouring.iter_mut().for_each(|colouring| colouring.settle(chart));
            Drafter { export: self, ground: chart.ground(), colouring, terrain: None }
        })
    }
}
