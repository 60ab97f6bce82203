//! The colours of a map, which are those of inks and washes on paper.

use super::Point;
use crate::land::Biome;

/// Red, green and blue.
pub(crate) type Colour = [u8; 3];

/// How many colours [`category`] has.
pub(crate) const CATEGORIES: usize = 3 * WASHES.len();

pub(crate) const WASHES: [u32; 14] = [
    0xc0392b, 0x2e6fb0, 0xd9a013, 0x7d4a9e, 0x2f8f5b, 0xdd6f1e, 0xc9548c, 0x1d949c, 0x8a5a2b, 0x86992a, 0x4c4fa8,
    0x8e2848, 0x3f9fd8, 0xe0806a,
];

/// The colour for the nth of some things that have no order. They come round again, a little darker and then lighter.
pub(crate) fn category(nth: usize) -> Colour {
    let [_, channels @ ..] = WASHES[nth % WASHES.len()].to_be_bytes();
    let (towards, share) = [(0.0, 0.0), (0.0, 0.35), (255.0, 0.3)][nth / WASHES.len() % 3];
    channels.map(|channel| mix([f32::from(channel), towards], share))
}

/// The colour for an amount, from 0 to 1.
pub(crate) fn shade(amount: f32) -> Colour {
    const STOPS: [[f32; 3]; 3] = [[250.0, 236.0, 170.0], [226.0, 120.0, 50.0], [105.0, 20.0, 60.0]];
    let (from, share) = if amount < 0.5 { (0, amount * 2.0) } else { (1, amount * 2.0 - 1.0) };
    [0, 1, 2].map(|at| mix([STOPS[from][at], STOPS[from + 1][at]], share))
}

fn mix([from, to]: Point, share: f32) -> u8 {
    (from + (to - from) * share) as u8
}

pub(super) fn tint(biome: Biome) -> &'static str {
    match biome {
        Biome::Sea | Biome::Lake => "#b9d0cc",
        Biome::Ice => "#f8f7f1",
        Biome::Tundra => "#e9e6d3",
        Biome::Taiga => "#d5dabb",
        Biome::Forest => "#d8dcae",
        Biome::Grassland => "#ece6bf",
        Biome::Marsh => "#d3dcbe",
        Biome::Desert => "#f5e3b5",
        Biome::Savanna => "#f0e2b2",
        Biome::Jungle => "#cbd7a3",
        Biome::Mountain => "#e4d9ba",
    }
}

/// A biome's colour where the map is coloured by them.
pub(crate) fn wash(biome: Biome) -> Colour {
    const COLOURS: [u32; Biome::ALL.len()] = [
        0x4f86a8, 0x6fa8c4, 0xffffff, 0xb7b9c4, 0x3f7f72, 0x4f9440, 0xb9cf62, 0x62a9a0, 0xf5d072, 0xd9a441, 0x1d6b35,
        0x8a7560,
    ];
    let [_, colour @ ..] = COLOURS[biome as usize].to_be_bytes();
    colour
}
