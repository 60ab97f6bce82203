//! Where the little pictures of mountains, hills, trees and dunes stand.

use super::ground::Ground;
use super::raster::{PIXEL, Raster};
use super::terrain::Soil;
use super::{Line, Point};
use crate::land::Biome;
use crate::words::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Picture {
    Mountain,
    Hill,
    Tree,
    Pine,
    Palm,
    Reeds,
    Dune,
    Grass,
}

pub(crate) struct Glyph {
    pub(crate) picture: Picture,
    /// Which of the ways to draw it, from 0 to 2.
    pub(crate) variant: u8,
    /// The middle of its foot.
    pub(crate) at: Point,
    /// Half its width.
    pub(crate) size: f32,
}

/// What may stand on a cell, how large, and at what odds.
type Choice = fn(&Soil) -> Option<(Picture, f32, f32)>;

/// The largest first, each on a lattice of its own with this gap. None stands on a river, a shore or an earlier one.
const LAYERS: [(f32, Choice); 3] = [
    (8.0, |soil| {
        let size = 7.0 + (soil.height - 45.0).max(0.0) * 0.17;
        soil.is_mountain().then_some((Picture::Mountain, size.min(15.0), 1.0))
    }),
    (12.0, |soil| (soil.height >= 29.0).then_some((Picture::Hill, 4.6 + (soil.height - 29.0).min(17.0) * 0.1, 0.75))),
    (5.6, |soil| match soil.biome? {
        Biome::Forest => Some((Picture::Tree, 2.7, 0.86)),
        Biome::Taiga => Some((Picture::Pine, 2.3, 0.8)),
        Biome::Jungle => Some((Picture::Palm, 3.0, 0.75)),
        Biome::Marsh => Some((Picture::Reeds, 3.0, 0.5)),
        Biome::Desert => Some((Picture::Dune, 5.0, 0.12)),
        Biome::Savanna => Some((Picture::Grass, 2.0, 0.1)),
        Biome::Grassland | Biome::Tundra => Some((Picture::Grass, 1.7, 0.04)),
        Biome::Sea | Biome::Lake | Biome::Ice | Biome::Mountain => None,
    }),
];

pub(super) fn scatter(ground: &Ground, soils: &[Soil], offshore: &Raster, rivers: &[Line]) -> Vec<Glyph> {
    let mut taken = Raster::new(ground.size);
    let take = |taken: &mut Raster, [x, y]: Point, [wide, tall]: Point| {
        let upright = |x: f32| [[x, y - tall], [x, y + PIXEL / 2.0]];
        taken.paint(0, [upright(x - wide), upright(x + wide)].into_iter());
    };
    rivers.iter().flatten().for_each(|&point| take(&mut taken, point, [PIXEL / 2.0; 2]));
    let mut glyphs = vec![];
    for (layer, (gap, choose)) in LAYERS.into_iter().enumerate() {
        let [columns, rows] = [ground.size[0] / gap, ground.size[1] / (gap * 0.8)].map(|count| count as u64);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let mut rng = Rng::new(layer as u64).fork(row).fork(column);
            let mut unit = || rng.unit() as f32;
            let x = (column as f32 + 0.5 * (row % 2) as f32 + 0.6 * unit()) * gap;
            let y = (row as f32 + 0.7 * unit()) * gap * 0.8;
            let soil = soils.get(ground.raster.at([x, y]) as usize).filter(|soil| !soil.water);
            let Some((picture, size, _)) = soil.and_then(choose).filter(|choice| unit() < choice.2) else { continue };
            let size = size * (0.82 + 0.36 * unit());
            let feet = [[x, y], [x - size * 0.55, y - 1.0], [x + size * 0.55, y - 1.0], [x, y - size * 0.5]];
            if offshore.at([x, y - size / 2.0]) as f32 > size * 0.9 + 2.0 && feet.iter().all(|&at| taken.at(at) != 0) {
                glyphs.push(Glyph { picture, variant: rng.below(3) as u8, at: [x, y], size });
                if size > 4.0 {
                    take(&mut taken, [x, y], [size * 0.6, size * 0.6]);
                }
            }
        }
    }
    glyphs.sort_by(|a, b| a.at[1].total_cmp(&b.at[1]));
    glyphs
}
