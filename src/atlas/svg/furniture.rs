//! What stands around a map: its frame, title, scale, compass and legend, each where it hides the least.

use maud::{Markup, html};

use super::{FLAT, Hex, INK, PAPER, Short, plain};
use crate::atlas::ground::{Ground, Plane};
use crate::atlas::labels::{Patch, width};
use crate::atlas::overlay::{Area, Scene};
use crate::atlas::terrain::Terrain;
use crate::atlas::{Point, gap};

/// The most rows that a legend has, and the height of one.
const ROWS: usize = 16;
const ROW: f32 = 12.0;
const COMPASS: f32 = 34.0;

/// The words around a map.
#[derive(Default)]
pub(crate) struct Margins {
    pub(crate) title: String,
    pub(crate) date: String,
    /// What the colours stand for, if they need a legend.
    pub(crate) legend: Option<String>,
}

pub(super) struct Furniture<'a> {
    ground: &'a Ground,
    margins: &'a Margins,
    areas: &'a [Area],
    title: Patch,
    title_size: f32,
    legend: Option<Patch>,
    compass: Patch,
}

impl<'a> Furniture<'a> {
    pub(super) fn new(ground: &'a Ground, terrain: &Terrain, scene: &'a Scene, margins: &'a Margins) -> Furniture<'a> {
        let mut taken: Vec<Patch> = vec![];
        let mut place = |half: Point, inset: f32| {
            let spot = |share: Point| {
                let along = |at: usize| half[at] + inset + share[at] * (ground.size[at] - 2.0 * (half[at] + inset));
                Patch::level([along(0), along(1)], half)
            };
            let hidden = |patch: &Patch| {
                let points = (0..81).map(|at| patch.point((at % 9) as f32 / 3.6 - 1.1, (at / 9) as f32 / 3.6 - 1.1));
                let land = points.filter(|&at| terrain.dry.get(ground.raster.at(at) as usize) == Some(&true)).count();
                let sites = scene.sites.iter().filter(|site| patch.meets(&Patch::level(site.at, [12.0; 2]))).count();
                land + sites * 20 + taken.iter().filter(|other| other.meets(patch)).count() * 1_000_000
            };
            let spots =
                [[0.0, 0.0], [1.0, 1.0], [0.0, 1.0], [1.0, 0.0], [0.0, 0.5], [1.0, 0.5], [0.5, 0.0], [0.5, 1.0]];
            let best = spots.map(spot).into_iter().min_by_key(hidden).unwrap_or(spot(spots[0]));
            taken.push(best);
            best
        };
        let title_size = (250.0 / width(&margins.title)).min(21.0);
        let wide = (width(&margins.title) * title_size).max(width(&margins.date) * 10.5).max(120.0);
        let title = place([wide / 2.0 + 14.0, 38.0], 12.0);
        let legend = margins.legend.as_ref().filter(|_| !scene.areas.is_empty()).map(|heading| {
            let names = scene.areas.iter().take(ROWS).map(|area| width(&area.name) * 8.5 + 16.0);
            let wide = names.fold(width(heading) * 10.5, f32::max).clamp(60.0, 260.0);
            place([wide / 2.0 + 11.0, scene.areas.len().min(ROWS + 1) as f32 * ROW / 2.0 + 17.0], 12.0)
        });
        let compass = place([COMPASS + 4.0, COMPASS + 12.0], 18.0);
        Furniture { ground, margins, areas: &scene.areas, title, title_size, legend, compass }
    }

    pub(super) fn patches(&self) -> Vec<Patch> {
        [self.title, self.compass].into_iter().chain(self.legend).collect()
    }

    /// Faint lines from the compass across the sea, as on an old chart.
    pub(super) fn bearings(&self) -> Markup {
        let ([x, y], far) = (self.compass.at.map(Short), Short(gap([0.0; 2], self.ground.size)));
        html! {
            g transform={ "translate(" (x) " " (y) ")" } stroke=(INK) stroke-opacity="0.13" stroke-width="0.4" {
                @for step in 0..16 { path d={ "M-" (far) " 0H" (far) } transform={ "rotate(" (step as f32 * 11.25) ")" } {} }
            }
        }
    }

    pub(super) fn draw(&self) -> Markup {
        let [wide, tall] = self.ground.size;
        let frame = |out: f32| format!("M{0} {0}H{1}V{2}H{0}z", Short(-out), Short(wide + out), Short(tall + out));
        html! {
            g #frame fill="none" stroke=(INK) stroke-linejoin="miter" stroke-linecap="butt" {
                path d=(frame(0.0)) stroke-width="0.8" {}
                path d=(frame(2.0)) stroke-width="4" stroke-dasharray="25" stroke-opacity="0.8" {}
                path d=(frame(4.0)) stroke-width="0.8" {}
                path d=(frame(8.5)) stroke-width="1.8" {}
            }
            (self.compass())
            (panel(&self.title, html! {
                g text-anchor="middle" transform={ "translate(" (Short(self.title.half[0])) ")" } {
                    text y="28" font-size=(Short(self.title_size)) font-weight="bold" { (plain(&self.margins.title)) }
                    text y="43" font-size="10.5" font-style="italic" { (plain(&self.margins.date)) }
                    (self.scale())
                }
            }))
            @if let (Some(patch), Some(heading)) = (&self.legend, &self.margins.legend) {
                (panel(patch, html! {
                    text x="11" y="19" font-size="10" font-weight="bold" { (plain(heading)) }
                    @for (row, area) in self.areas.iter().take(ROWS + 1).enumerate() {
                        g transform={ "translate(11 " (25.0 + row as f32 * ROW) ")" } font-size="8.5" {
                            @if row < ROWS {
                                rect width="11" height="8.5" fill=(Hex(area.colour)) fill-opacity=(FLAT) stroke=(INK) stroke-width="0.4" {}
                                text x="16" y="7.2" { (plain(&area.name)) }
                            } @else {
                                text y="7.2" font-style="italic" { "and " (self.areas.len() - ROWS) " more" }
                            }
                        }
                    }
                }))
            }
        }
    }

    /// A bar of a round length, in the units that `distance` gives.
    fn scale(&self) -> Markup {
        let unit = self.ground.scale[1].abs();
        let power = libm::pow(10.0, libm::floor(libm::log10(110.0 / unit)));
        let length = [5.0, 2.0].into_iter().find(|times| times * power * unit <= 110.0).unwrap_or(1.0) * power;
        let (wide, degrees) = ((length * unit) as f32, self.ground.plane == Plane::Degrees);
        html! {
            g transform={ "translate(" (Short(-wide / 2.0)) " 52)" } font-size="7" {
                rect width=(Short(wide)) height="3" fill="none" stroke=(INK) stroke-width="0.5" {}
                @for quarter in [0.0, 0.5] { rect x=(Short(wide * quarter)) width=(Short(wide / 4.0)) height="3" {} }
                text y="12" { "0" }
                text x=(Short(wide)) y="12" { (length as f32) @if degrees { "°" } }
            }
        }
    }

    fn compass(&self) -> Markup {
        let [x, y] = self.compass.at.map(Short);
        html! {
            g #compass transform={ "translate(" (x) " " (y) ")" } stroke=(INK) stroke-width="0.5" {
                circle r="23" fill=(PAPER) fill-opacity="0.55" {}
                circle r="20.5" fill="none" stroke-width="2" stroke-dasharray="0.4 3.625" stroke-linecap="butt" {}
                @for point in [1, 3, 5, 7, 0, 2, 4, 6] {
                    @let (long, wide) = if point % 2 == 0 { (COMPASS, 4.6) } else { (21.0, 3.6) };
                    g transform={ "rotate(" (point * 45) ")" } {
                        path d={ "M0 0V-" (long) "L-" (wide) "-" (wide) "z" } fill=(PAPER) {}
                        path d={ "M0 0V-" (long) "L" (wide) "-" (wide) "z" } fill=(if point == 0 { "#a32a1d" } else { INK }) {}
                    }
                }
                text y=(-COMPASS - 3.0) text-anchor="middle" font-size="10" font-weight="bold" fill=(INK) stroke="none" { "N" }
            }
        }
    }
}

/// A slip of paper with a double rule. What it holds is measured from its top left.
fn panel(patch: &Patch, contents: Markup) -> Markup {
    let ([x, y], [wide, tall]) = (patch.point(-1.0, -1.0).map(Short), patch.half.map(|half| half * 2.0));
    html! {
        g transform={ "translate(" (x) " " (y) ")" } fill=(INK) {
            rect width=(Short(wide)) height=(Short(tall)) fill=(PAPER) stroke=(INK) stroke-width="1.1" {}
            rect x="3" y="3" width=(Short(wide - 6.0)) height=(Short(tall - 6.0)) fill="none" stroke=(INK) stroke-width="0.4" {}
            (contents)
        }
    }
}
