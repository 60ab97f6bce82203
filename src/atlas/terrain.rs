//! What nature puts on a map: coasts, the tints of biomes, rivers and relief.

use super::ground::Ground;
use super::outline::Pen;
use super::raster::{PIXEL, Raster};
use super::relief::{self, Glyph};
use super::{Line, NONE, palette, rivers};
use crate::land::Biome;

/// What is known of a cell. The default is dry land of no particular kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Soil {
    pub(crate) water: bool,
    /// From -100 to 100.
    pub(crate) height: f32,
    pub(crate) biome: Option<Biome>,
    /// The flow, in any unit, or 0.
    pub(crate) river: f32,
    pub(crate) downstream: Option<u32>,
}

impl Soil {
    pub(super) fn is_mountain(&self) -> bool {
        self.biome == Some(Biome::Mountain) || self.height >= 50.0
    }
}

pub(crate) struct Terrain {
    /// The rings around all land. Lakes are holes in it.
    pub(crate) land: Vec<Line>,
    /// The lines where land meets water, which leave out the frame.
    pub(crate) coasts: Vec<Line>,
    /// The colour and the rings of each biome.
    pub(crate) tints: Vec<(&'static str, Vec<Line>)>,
    /// Each river as a ring, since it widens.
    pub(crate) rivers: Vec<Line>,
    /// From back to front.
    pub(crate) relief: Vec<Glyph>,
    pub(super) pen: Pen,
    /// For each cell, whether it is land.
    pub(super) dry: Vec<bool>,
    /// How much land there is, or with no cells how much page.
    pub(super) area: f32,
    /// 1 among mountains, which names keep off if they can.
    pub(super) peaks: Raster,
}

impl Terrain {
    /// `soils` has one for each of the ground's cells.
    pub(crate) fn new(ground: &Ground, soils: &[Soil]) -> Terrain {
        let masses: Vec<_> = soils.iter().map(|soil| if soil.water { NONE } else { 0 }).collect();
        let pen = Pen::new(ground, &masses);
        let land: Vec<_> = pen.outlines(ground, &masses).into_iter().map(|outline| outline.ring).collect();
        let framed =
            |a: [f32; 2], b: [f32; 2]| (0..2).any(|at| a[at] == b[at] && [0.0, ground.size[at]].contains(&a[at]));
        let mut coasts = vec![];
        for ring in &land {
            let closed: Line = ring.iter().chain(ring.first()).copied().collect();
            coasts.extend(closed.chunk_by(|&a, &b| !framed(a, b)).filter(|run| run.len() > 1).map(<[_]>::to_vec));
        }

        let biome = |soil: &Soil| soil.biome.filter(|biome| !soil.water && !biome.is_water());
        let biomes: Vec<_> = soils.iter().map(|soil| biome(soil).map_or(NONE, |biome| biome as u32)).collect();
        let mut tints = Biome::ALL.map(|(_, biome)| (palette::tint(biome), vec![])).to_vec();
        for outline in pen.outlines(ground, &biomes) {
            tints[outline.group as usize].1.push(outline.ring);
        }
        tints.retain(|tint| !tint.1.is_empty());

        let offshore = ground.raster.map(|cell| masses.get(cell as usize).copied().unwrap_or(NONE)).depths();
        let rivers = rivers::courses(ground, soils);
        let relief = relief::scatter(ground, soils, &offshore, &rivers);
        let peaks = ground.raster.map(|cell| u32::from(soils.get(cell as usize).is_some_and(Soil::is_mountain)));
        let is_land = |&&cell: &&u32| soils.get(cell as usize).map_or(soils.is_empty(), |soil| !soil.water);
        let area = ground.raster.pixels.iter().filter(is_land).count() as f32 * PIXEL * PIXEL;
        let dry = soils.iter().map(|soil| !soil.water).collect();
        Terrain { land, coasts, tints, rivers, relief, pen, dry, area, peaks }
    }

    /// Whether there is land, and none of it reaches the frame.
    pub(crate) fn is_at_sea(&self) -> bool {
        let is_whole = |(coast, ring): (&Line, &Line)| coast.len() > ring.len();
        !self.land.is_empty()
            && self.coasts.len() == self.land.len()
            && self.coasts.iter().zip(&self.land).all(is_whole)
    }
}
