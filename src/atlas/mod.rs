//! Drawing a map. It knows nothing of stories or worlds: cells' shapes and plain values go in, and geometry comes out.
//!
//! A [`Ground`] is the cells' shapes on a page. [`Terrain`] is what nature puts on them, which seldom changes, and an
//! [`Overlay`] is what people do, which is made anew for each year. [`svg`] prints the two.

mod ground;
mod labels;
mod outline;
mod overlay;
mod palette;
mod raster;
mod relief;
mod rivers;
mod svg;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use ground::{Ground, Plane};
pub(crate) use labels::{Label, MARKS, Named, RANKS};
pub(crate) use outline::thinned;
pub(crate) use overlay::{Area, Mark, Overlay, SMALL_PRINT, Scene, Site};
pub(crate) use palette::{CATEGORIES, WASHES, category, shade, wash};
pub(crate) use relief::Picture;
pub(crate) use svg::{Margins, Path, drawings, svg};
pub(crate) use terrain::{Soil, Terrain};

/// East and south, on a page whose longer side is 1,000.
pub(crate) type Point = [f32; 2];
/// Points joined in turn. Where it bounds something, the last joins the first, and a ring within a ring is a hole.
pub(crate) type Line = Vec<Point>;

/// No cell, side or group.
const NONE: u32 = u32::MAX;

fn between(a: Point, b: Point, share: f32) -> Point {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
}

fn gap(a: Point, b: Point) -> f32 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}
