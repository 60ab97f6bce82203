//! Finding room for names, so that none lies on another or on a mark.

use std::cmp::Reverse;

use super::overlay::{Area, Mark};
use super::raster::{PIXEL, Raster};
use super::{NONE, Point};

/// The most marks that a page holds.
pub(crate) const MARKS: usize = 600;
/// In pixels of the raster.
const SMALLEST_PIECE: usize = 20;
const SMALLEST_EXCLAVE: usize = 1200;
/// How far a lesser place of a crowded map keeps from all else.
const SPARE: f32 = 9.0;
/// For each rank of mark: its radius, and the size of its name.
pub(crate) const RANKS: [(f32, f32); 3] = [(3.9, 10.5), (2.7, 9.0), (1.8, 7.6)];
/// The sizes at which an area's name is tried.
const SIZES: [f32; 9] = [20.0, 18.0, 16.0, 14.5, 13.0, 11.5, 10.0, 8.5, 7.5];
/// The room between the capitals of an area's name, and between two lines, in sizes.
pub(super) const SPACING: f32 = 0.2;
pub(super) const LEADING: f32 = 1.15;

/// A rectangle, turned about its middle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub(crate) at: Point,
    /// Half its width and height.
    pub(crate) half: Point,
    /// The direction of its width, as a unit.
    pub(crate) along: Point,
}

#[derive(Debug)]
pub(crate) struct Label {
    pub(crate) lines: Vec<String>,
    pub(crate) patch: Patch,
    pub(crate) size: f32,
    pub(crate) of: Named,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Named {
    Area(usize),
    /// `side` is -1 if the name ends at its mark, 1 if it starts there, and 0 if it is above or below.
    Site {
        site: usize,
        rank: u8,
        side: i8,
    },
}

impl Patch {
    pub(super) fn level(at: Point, half: Point) -> Patch {
        Patch { at, half, along: [1.0, 0.0] }
    }

    /// How far it reaches from its middle in a direction.
    fn reach(&self, [x, y]: Point) -> f32 {
        let [dx, dy] = self.along;
        self.half[0] * (x * dx + y * dy).abs() + self.half[1] * (y * dx - x * dy).abs()
    }

    pub(super) fn meets(&self, other: &Patch) -> bool {
        let apart = [other.at[0] - self.at[0], other.at[1] - self.at[1]];
        if apart[0].abs().max(apart[1].abs()) > self.half[0] + self.half[1] + other.half[0] + other.half[1] {
            return false;
        }
        let close =
            |axis: Point| (apart[0] * axis[0] + apart[1] * axis[1]).abs() < self.reach(axis) + other.reach(axis);
        [self.along, other.along].into_iter().all(|[x, y]| close([x, y]) && close([-y, x]))
    }

    /// A point of it, from -1 to 1 each way.
    pub(super) fn point(&self, across: f32, down: f32) -> Point {
        let ([dx, dy], x, y) = (self.along, across * self.half[0], down * self.half[1]);
        [self.at[0] + x * dx - y * dy, self.at[1] + x * dy + y * dx]
    }
}

/// How wide a text is at size 1. The reader's font is not known, so this errs on the wide side of a book face.
pub(super) fn width(text: &str) -> f32 {
    let letter = |letter: char| match letter {
        'i' | 'j' | 'l' | ' ' | '\'' | '.' | ',' => 0.3,
        'f' | 'r' | 't' | 'I' | 'J' | '-' => 0.39,
        'm' | 'w' => 0.86,
        'M' | 'W' => 0.98,
        '\u{2e80}'.. => 1.05,
        _ if letter.is_uppercase() => 0.73,
        _ => 0.54,
    };
    text.chars().map(letter).sum()
}

/// A page that is filling up.
pub(super) struct Page {
    size: Point,
    /// How many times their usual size the marks and names are.
    lettering: f32,
    taken: Vec<Patch>,
    marks: usize,
    pub(super) labels: Vec<Label>,
}

impl Page {
    pub(super) fn new(size: Point, clear: &[Patch], lettering: f32) -> Page {
        Page { size, lettering, taken: clear.to_vec(), marks: 0, labels: vec![] }
    }

    /// Takes room for a mark, if there is any.
    pub(super) fn mark(&mut self, mark: &Mark) -> bool {
        let patch = Patch::level(mark.at, [(RANKS[mark.rank as usize].0 + 0.6) * self.lettering; 2]);
        let fits = self.marks < MARKS && !self.taken.iter().any(|other| other.meets(&patch));
        if fits {
            self.taken.push(patch);
            self.marks += 1;
        }
        fits
    }

    pub(super) fn name_mark(&mut self, mark: &Mark, name: &str) {
        let (radius, size) = RANKS[mark.rank as usize];
        let [beside, above, size] = [radius + 1.6, radius + 0.8, size].map(|length| length * self.lettering);
        let half = [width(name) * size * if mark.rank == 0 { 0.53 } else { 0.5 }, size * 0.52];
        let ways = [(1, 0.0), (-1, 0.0), (0, -1.0), (0, 1.0), (1, -0.8), (1, 0.8), (-1, -0.8), (-1, 0.8)];
        let label = ways.into_iter().find_map(|(side, down): (i8, f32)| {
            let out = [f32::from(side) * (half[0] + beside), down * (half[1] + above)];
            let patch = Patch::level([mark.at[0] + out[0], mark.at[1] + out[1]], half);
            let of = Named::Site { site: mark.site, rank: mark.rank, side };
            self.is_free(&patch).then(|| Label { lines: vec![name.into()], patch, size, of })
        });
        self.write(label.filter(|_| !name.is_empty()));
    }

    /// Marks and names a place, but only if there is room for both and some to spare.
    pub(super) fn squeeze_in(&mut self, mark: &Mark, name: &str) -> bool {
        let named = self.labels.len();
        if self.marks < MARKS && self.is_free(&Patch::level(mark.at, [SPARE * self.lettering; 2])) {
            self.name_mark(mark, name);
        }
        self.labels.len() > named && self.mark(mark)
    }

    /// Names each area across its widest part. `raster` says which is where.
    pub(super) fn name_areas(&mut self, raster: &Raster, peaks: &Raster, areas: &[Area]) {
        let depths = raster.depths();
        let mut pieces = raster.pieces();
        pieces.sort_by_key(|piece| Reverse(piece.len()));
        // An area is named on its largest piece, and again on any other that is large itself.
        let mut is_named = vec![false; areas.len()];
        pieces.retain(|piece| {
            let is_first = !std::mem::replace(&mut is_named[raster.pixels[piece[0]] as usize], true);
            piece.len() > if is_first { SMALLEST_PIECE } else { SMALLEST_EXCLAVE }
        });
        // The small ones have the least choice.
        for pixels in pieces.iter().rev() {
            let (area, extent) = (raster.pixels[pixels[0]] as usize, (pixels.len() as f32).sqrt() * PIXEL);
            let deepest = pixels.iter().map(|&pixel| depths.pixels[pixel]).max().unwrap_or(0);
            let deep: Vec<_> = pixels.iter().filter(|&&pixel| depths.pixels[pixel] * 5 >= deepest * 2).collect();
            let spot = |&&pixel: &&usize| (raster.middle(pixel), depths.pixels[pixel] as f32 / deepest as f32);
            let mut spots: Vec<_> = deep.iter().step_by(deep.len() / 90 + 1).map(spot).collect();
            spots.sort_by(|a, b| b.1.total_cmp(&a.1));
            let welcome = |point: Point| match raster.at(point) {
                found if found as usize == area => 1.0 - 0.07 * peaks.at(point) as f32,
                NONE => 0.9,
                _ => 0.75,
            };
            let label = self.fit(&areas[area].name.to_uppercase(), area, &welcome, &spots, extent);
            self.write(label);
        }
    }

    /// The best way to write a name: large, level, deep within its area, and spilling into no other.
    fn fit(
        &self,
        name: &str,
        area: usize,
        welcome: &dyn Fn(Point) -> f32,
        spots: &[(Point, f32)],
        extent: f32,
    ) -> Option<Label> {
        const TURNS: [(Point, f32); 7] = [
            ([1.0, 0.0], 1.0),
            ([0.966, -0.259], 0.86),
            ([0.966, 0.259], 0.84),
            ([0.819, -0.574], 0.76),
            ([0.819, 0.574], 0.74),
            ([0.5, -0.866], 0.62),
            ([0.5, 0.866], 0.6),
        ];
        let middle = name.match_indices(' ').map(|space| space.0).min_by_key(|at| at.abs_diff(name.len() / 2));
        let layouts = [Some(vec![name]), middle.map(|at| vec![&name[..at], &name[at + 1..]])];
        let (mut best, mut most) = (None, 0.0);
        let largest = (extent / self.lettering * 0.07 + 5.5).max(8.5);
        for usual in SIZES.into_iter().filter(|&size| size <= largest && !name.is_empty()) {
            let size = usual * self.lettering;
            for lines in layouts.iter().flatten() {
                let wide = |line: &&str| width(line) + SPACING * line.chars().count() as f32;
                let half = [lines.iter().map(wide).fold(0.0, f32::max), lines.len() as f32 * LEADING - 0.2];
                let half = half.map(|side| side * size / 2.0);
                for (&(at, depth), (along, ease)) in spots.iter().flat_map(|spot| TURNS.map(|turn| (spot, turn))) {
                    let (patch, worth) = (Patch { at, half, along }, usual * ease * (0.7 + 0.3 * depth));
                    if worth <= most {
                        continue;
                    }
                    let spill = |step: u8| {
                        welcome(patch.point(f32::from(step / 2) / 4.0 - 1.0, f32::from(step % 2) * 2.0 - 1.0))
                    };
                    let worth = worth * (0..18).map(spill).product::<f32>();
                    if worth > most && worth > 0.9 && self.is_free(&patch) {
                        let lines = lines.iter().map(|&line| line.into()).collect();
                        (best, most) = (Some(Label { lines, patch, size, of: Named::Area(area) }), worth);
                    }
                }
            }
        }
        best
    }

    fn is_free(&self, patch: &Patch) -> bool {
        let reach = [patch.reach([1.0, 0.0]), patch.reach([0.0, 1.0])];
        (0..2).all(|at| patch.at[at] > reach[at] + 2.0 && patch.at[at] + reach[at] + 2.0 < self.size[at])
            && !self.taken.iter().any(|other| other.meets(patch))
    }

    fn write(&mut self, label: Option<Label>) {
        self.taken.extend(label.as_ref().map(|label| label.patch));
        self.labels.extend(label);
    }
}
