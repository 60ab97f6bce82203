//! Land from a seed: cells, heights, lakes, rivers, rain, warmth and biomes. It uses nothing else here but the `Rng`.
//!
//! A map is part of a seed's promise, so every number here is frozen, and the two crates that shape it are pinned.
//! Lengths are in the land's own units and not in cells: a seed has the same coasts and ranges at any number of cells.

mod climate;
mod heights;
mod mesh;
#[cfg(test)]
mod tests;
mod water;

use std::ops::RangeInclusive;

pub(crate) use mesh::Mesh;

use crate::words::Rng;

pub(crate) const WIDTH: f64 = 1000.0;
pub(crate) const HEIGHT: f64 = 700.0;
/// The height at which mountains begin.
const TREE_LINE: f32 = 0.5;
/// How many cells a land may have.
pub(crate) const CELLS: RangeInclusive<usize> = 10..=1_000_000;

/// How land and sea are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Continent,
    Islands,
    Inland,
}

impl Form {
    pub(crate) const ALL: [(&str, Form); 3] =
        [("Continent", Form::Continent), ("Islands", Form::Islands), ("Inland", Form::Inland)];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Biome {
    Sea,
    Lake,
    Ice,
    Tundra,
    Taiga,
    Forest,
    Grassland,
    Marsh,
    Desert,
    Savanna,
    Jungle,
    Mountain,
}

impl Biome {
    /// Each with its name, in the order of the enum that a story sees.
    pub(crate) const ALL: [(&str, Biome); 12] = [
        ("Sea", Biome::Sea),
        ("Lake", Biome::Lake),
        ("Ice", Biome::Ice),
        ("Tundra", Biome::Tundra),
        ("Taiga", Biome::Taiga),
        ("Forest", Biome::Forest),
        ("Grassland", Biome::Grassland),
        ("Marsh", Biome::Marsh),
        ("Desert", Biome::Desert),
        ("Savanna", Biome::Savanna),
        ("Jungle", Biome::Jungle),
        ("Mountain", Biome::Mountain),
    ];

    pub(crate) fn named(name: &str) -> Option<Biome> {
        Biome::ALL.iter().find(|biome| biome.0 == name).map(|biome| biome.1)
    }

    pub(crate) fn is_water(self) -> bool {
        matches!(self, Biome::Sea | Biome::Lake)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    /// From -100 to 100. A lake has the height of its surface.
    pub(crate) height: i8,
    pub(crate) coast: bool,
    /// The flow, or 0 where there is no river.
    pub(crate) river: u32,
    /// Where its rain runs. The sea has none, and nor has a cell that drains off the map.
    pub(crate) downstream: Option<u32>,
    pub(crate) rain: u8,
    pub(crate) warmth: u8,
    pub(crate) biome: Biome,
}

pub(crate) struct Land {
    pub(crate) mesh: Mesh,
    pub(crate) cells: Vec<Cell>,
}

impl Land {
    /// The land of a seed, with a number of cells within [`CELLS`].
    pub(crate) fn new(seed: Rng, cells: usize, form: Form) -> Land {
        let (mesh, rng) = (Mesh::new(seed, cells), seed.fork(Rng::label("@map")));
        // A continent that falls apart is drawn together, more each time, and at last is a plain dome.
        let mut pull = 0.0;
        let drained = loop {
            let drained = water::drain(&mesh, heights::raise(&mesh, rng, form, pull), form);
            if form != Form::Continent || is_a_continent(&mesh, &drained.water) || pull > 1000.0 {
                break drained;
            }
            pull = pull * 2.0 + 0.25;
        };
        let weather = climate::weather(&mesh, &drained, rng);
        let rivers = drained.rivers(&mesh, &weather.rain);
        let cell = |at: usize| Cell {
            height: libm::floorf(drained.heights[at] * 100.0).clamp(-100.0, 100.0) as i8,
            coast: !drained.water[at] && mesh.neighbours(at).any(|other| drained.water[other]),
            river: rivers[at],
            downstream: drained.downstream[at],
            rain: (weather.rain[at] * 100.0 + 0.5) as u8,
            warmth: (weather.warmth[at] * 100.0 + 0.5) as u8,
            biome: weather.biome(&drained, at),
        };
        Land { cells: (0..cells).map(cell).collect(), mesh }
    }
}

/// Whether a quarter to three quarters is land, and most of that is one mass.
fn is_a_continent(mesh: &Mesh, water: &[bool]) -> bool {
    let (mut land, mut largest) = (0, 0);
    mesh.patches(|at| !water[at], |mass| (land, largest) = (land + mass.len(), largest.max(mass.len())));
    (mesh.len()..=mesh.len() * 3).contains(&(land * 4)) && largest * 3 >= land * 2
}
