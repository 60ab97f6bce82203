//! The lie of the land, before water has had its way with it.

use fastnoise_lite::{FastNoiseLite, FractalType};

use super::{Form, HEIGHT, Mesh, TREE_LINE, WIDTH};
use crate::words::Rng;

/// Smooth noise from about -1 to 1.
pub(super) struct Noise(FastNoiseLite);

impl Noise {
    pub(super) fn new(rng: Rng, name: &str, wavelength: f32, octaves: i32) -> Noise {
        // The crate adds to the seed for each octave, so it is kept well short of overflowing.
        let mut noise = FastNoiseLite::with_seed(rng.fork(Rng::label(name)).below(1 << 30) as i32);
        noise.set_frequency(Some(1.0 / wavelength));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        noise.set_fractal_gain(Some(0.55));
        Noise(noise)
    }

    pub(super) fn at(&self, [x, y]: [f32; 2]) -> f32 {
        // Every octave is 0 at the origin, whatever the seed.
        self.0.get_noise_2d(x + 3170.0, y + 1930.0)
    }
}

/// From 0 at `from` to 1 at `to`, level at both ends.
pub(super) fn ramp(from: f32, to: f32, at: f32) -> f32 {
    let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The value that this share of the values are below.
pub(super) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let at = (values.len() as f32 * share) as usize;
    if at < values.len() { *values.select_nth_unstable_by(at, f32::total_cmp).1 } else { 0.0 }
}

/// Each cell's height, from -1 to 1 with the sea below 0. `pull` draws the land towards the middle.
pub(super) fn raise(mesh: &Mesh, rng: Rng, form: Form, pull: f32) -> Vec<f32> {
    let mut dice = rng.fork(Rng::label("form"));
    let (wavelength, dome, land) = match form {
        Form::Continent => (500.0, 0.42, 0.41 + 0.08 * dice.unit() as f32),
        Form::Islands => (230.0, 0.0, 0.24 + 0.06 * dice.unit() as f32),
        Form::Inland => (700.0, 0.0, 1.0),
    };
    let noise = |name, wavelength, octaves| Noise::new(rng, name, wavelength, octaves);
    let (east, south) = (noise("east", 330.0, 2), noise("south", 330.0, 2));
    let (masses, hills) = (noise("masses", wavelength, 6), noise("hills", 130.0, 3));
    let (folds, belts) = (noise("folds", 560.0, 1), noise("belts", 430.0, 1));
    let (reefs, isles) = (noise("reefs", 380.0, 1), noise("isles", 62.0, 3));
    let tilt = [0; 2].map(|_| dice.unit() as f32 - 0.5);

    // A range stands where one slow noise crosses zero, which is a long line, and another is high, which breaks it up.
    let (mut bases, mut ranges) = (Vec::with_capacity(mesh.len()), Vec::with_capacity(mesh.len()));
    for cell in 0..mesh.len() {
        let [x, y] = mesh.site(cell).map(|at| at as f32);
        let bent = [x + 42.0 * east.at([x, y]), y + 42.0 * south.at([x, y])];
        let range = ramp(0.34, 0.0, folds.at(bent).abs()) * ramp(-0.7, 0.0, belts.at(bent));
        let (across, down) = (x / WIDTH as f32 * 2.0 - 1.0, y / HEIGHT as f32 * 2.0 - 1.0);
        let lie = if form == Form::Inland {
            0.5 * (across * tilt[0] + down * tilt[1])
        } else {
            // The sea deepens towards the frame along a crooked line, so that no coast follows the frame.
            let inside = (1.0 - across * across) * (1.0 - down * down);
            let crooked = inside * (1.0 + 0.016 * (bent[0] - x) + 0.012 * (bent[1] - y)).max(0.3);
            (dome + pull) * inside - 1.25 * ramp(0.52, -0.2, crooked) - ramp(0.2, 0.0, inside)
        };
        bases.push(masses.at(bent) + lie + 0.16 * range);
        ranges.push(range);
    }

    let (shore, top) = (quantile(bases.iter().copied(), 1.0 - land), quantile(bases.iter().copied(), 0.99));
    let height = |cell: usize| {
        let (above, site) = ((bases[cell] - shore) / (top - shore).max(0.01), mesh.site(cell).map(|at| at as f32));
        // Some stretches of coast are drowned, and break up into inlets and isles.
        let drowned = if form == Form::Inland || pull > 1.0 { 0.0 } else { ramp(0.55, 0.1, (above + 0.15).abs()) };
        let broken = if drowned > 0.0 { drowned * ramp(-0.25, 0.55, reefs.at(site)) } else { 0.0 };
        let above = if broken > 0.0 { above + 0.5 * broken * isles.at(site) } else { above };
        if above < 0.0 {
            return -0.001 + above / (1.0 - above) * 0.999;
        }
        let rough = hills.at(site);
        let upland = above * (0.18 + 0.1 * above) + (0.03 + 0.11 * above) * (rough + 0.5);
        let peaks = ranges[cell] * ranges[cell] * (0.56 + 0.25 * rough) * ramp(-0.12, 0.3, above);
        (upland + peaks).clamp(0.002, 1.0)
    };
    let mut heights: Vec<_> = (0..mesh.len()).map(height).collect();

    // Where the ranges have missed the land, its uplands are raised until a little of it is mountain.
    let summits = quantile(heights.iter().copied().filter(|&height| height >= 0.0), 0.965);
    if summits > 0.0 && summits < TREE_LINE {
        let lift = |height: f32| height + (TREE_LINE - summits) * ramp(summits * 0.6, summits, height);
        heights.iter_mut().for_each(|height| *height = lift(*height).min(1.0));
    }
    heights
}
