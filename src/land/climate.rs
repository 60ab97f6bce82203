//! Rain and warmth, and what grows in them.

use super::heights::{Noise, quantile, ramp};
use super::water::Drained;
use super::{Biome, HEIGHT, Mesh, TREE_LINE};
use crate::words::Rng;

/// For each cell, from 0 to 1.
pub(super) struct Weather {
    pub(super) rain: Vec<f32>,
    pub(super) warmth: Vec<f32>,
}

pub(super) fn weather(mesh: &Mesh, land: &Drained, rng: Rng) -> Weather {
    let mut dice = rng.fork(Rng::label("weather"));
    let wind = [if dice.below(3) == 0 { -1.0 } else { 1.0 }, dice.unit() - 0.5];
    let (north, south) = (0.08 + 0.2 * dice.unit() as f32, 0.72 + 0.24 * dice.unit() as f32);
    let (clouds, spells) = (Noise::new(rng, "clouds", 210.0, 3), Noise::new(rng, "spells", 260.0, 2));
    let site = |cell: usize| mesh.site(cell).map(|at| at as f32);

    let mut rain = blow(mesh, land, wind);
    rain.iter_mut().enumerate().for_each(|(cell, rain)| *rain += 0.34 * clouds.at(site(cell)));
    // Every land has its dry parts and its wet ones.
    let on_land = || (0..mesh.len()).filter(|&cell| !land.water[cell]).map(|cell| rain[cell]);
    let (dry, wet) = (quantile(on_land(), 0.05), quantile(on_land(), 0.95));
    rain.iter_mut().for_each(|rain| *rain = (0.1 + 0.78 * (*rain - dry) / (wet - dry).max(0.01)).clamp(0.02, 1.0));

    let warmth = |cell: usize| {
        let latitude = north + (south - north) * site(cell)[1] / HEIGHT as f32;
        (latitude + 0.07 * spells.at(site(cell)) + 0.05 - 0.34 * land.heights[cell].max(0.0)).clamp(0.0, 1.0)
    };
    Weather { rain, warmth: (0..mesh.len()).map(warmth).collect() }
}

/// Carries damp air downwind. It fills over water and is wrung out by heights, which leaves a shadow behind them.
fn blow(mesh: &Mesh, land: &Drained, wind: [f64; 2]) -> Vec<f32> {
    let downwind = |cell: usize| (mesh.site(cell)[0] * wind[0] + mesh.site(cell)[1] * wind[1] + 2000.0) as f32;
    let mut order: Vec<_> = (0..mesh.len()).map(|at| u64::from(downwind(at).to_bits()) << 32 | at as u64).collect();
    order.sort_unstable();
    let step = libm::sqrtf(mesh.cell_area()) * 0.7;
    let (mut damp, mut rain) = (vec![None; mesh.len()], vec![0.0; mesh.len()]);
    for cell in order.into_iter().map(|key| key as u32 as usize) {
        let upwind = mesh.neighbours(cell).filter_map(|other| damp[other]);
        let (sum, count) = upwind.fold((0.0, 0.0), |(sum, count), damp: f32| (sum + damp, count + 1.0));
        let air = if count > 0.0 { sum / count } else { 0.9 };
        let high = ramp(0.25, 0.8, land.heights[cell]);
        let (towards, within) = if land.water[cell] { (1.0, 110.0) } else { (0.5 - 0.5 * high, 420.0 - 385.0 * high) };
        damp[cell] = Some(air + (towards - air) * step / (step + within));
        rain[cell] = air * (1.0 + 0.5 * high);
    }
    rain
}

impl Weather {
    pub(super) fn biome(&self, land: &Drained, cell: usize) -> Biome {
        let (height, rain, warmth) = (land.heights[cell], self.rain[cell], self.warmth[cell]);
        let fall = land.downstream[cell].map_or(1.0, |next| height - land.heights[next as usize]);
        match () {
            () if height < 0.0 => Biome::Sea,
            () if land.water[cell] => Biome::Lake,
            () if height >= TREE_LINE => Biome::Mountain,
            () if warmth < 0.11 => Biome::Ice,
            () if warmth < 0.22 => Biome::Tundra,
            () if rain > 0.66 && fall == 0.0 || rain > 0.84 && height < 0.025 => Biome::Marsh,
            () if warmth < 0.36 && rain > 0.42 => Biome::Taiga,
            () if warmth < 0.3 => Biome::Tundra,
            () if warmth > 0.7 && rain > 0.62 => Biome::Jungle,
            () if rain > 0.56 => Biome::Forest,
            () if warmth > 0.45 && rain < 0.24 => Biome::Desert,
            () if warmth > 0.64 => Biome::Savanna,
            () => Biome::Grassland,
        }
    }
}
