//! A map as an SVG for print. It uses no filter, script or outside file, so every reader draws it alike.

mod furniture;
mod pictures;

use std::fmt::{self, Display};

use maud::{Markup, html};

use self::furniture::Furniture;
pub(crate) use self::furniture::Margins;
pub(crate) use self::pictures::drawings;
use super::ground::Ground;
use super::labels::{LEADING, Label, Named, Patch, RANKS, SPACING};
use super::overlay::{Mark, Overlay, Scene};
use super::palette::Colour;
use super::relief::Glyph;
use super::terrain::Terrain;
use super::{Line, Point};

const INK: &str = "#3b3024";
const PAPER: &str = "#f3ead0";
const SEA: &str = "#a9c6c6";
const RIVER: &str = "#5689a0";
const FONT: &str = "'Palatino Linotype', Palatino, 'Book Antiqua', P052, Georgia, 'Liberation Serif', serif";
/// How strongly a value is painted.
const FLAT: f32 = 0.6;
/// The paper around the map.
const MARGIN: f32 = 22.0;
/// Strokes along the coast, widest first: the shallows, and the ripples within them.
const SHALLOWS: [(f32, &str); 9] = [
    (52.0, "#adc9c8"),
    (36.0, "#b2cdca"),
    (23.0, "#a2bfc0"),
    (22.0, "#b8d1cc"),
    (13.6, "#9bb9bb"),
    (12.6, "#bfd6cf"),
    (6.6, "#8fb0b4"),
    (5.6, "#c8dcd3"),
    (2.6, "#b4ceca"),
];

pub(crate) fn svg(ground: &Ground, terrain: &Terrain, scene: &Scene, margins: &Margins) -> String {
    let furniture = Furniture::new(ground, terrain, scene, margins);
    let overlay = Overlay::new(ground, terrain, scene, &furniture.patches(), scene.lettering(terrain));
    let ([wide, tall], bare) = (ground.size, terrain.land.is_empty());
    let fine = overlay.lettering * overlay.lettering;
    let (paper_wide, paper_tall) = (wide + 2.0 * MARGIN, tall + 2.0 * MARGIN);
    let map = html! {
        svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img"
            viewBox={ (-MARGIN) " " (-MARGIN) " " (Short(paper_wide)) " " (Short(paper_tall)) }
            width=(Short(paper_wide)) height=(Short(paper_tall))
            font-family=(FONT) stroke-linejoin="round" stroke-linecap="round" fill-rule="evenodd" clip-rule="evenodd" {
            title { (plain(&margins.title)) ", " (plain(&margins.date)) }
            defs {
                path #land d=(Path(&terrain.land, true)) {}
                path #coast d=(Path(&terrain.coasts, false)) {}
                clipPath #dry { use xlink:href="#land" {} }
                clipPath #page { rect width=(Short(wide)) height=(Short(tall)) {} }
                (pictures::definitions())
            }
            rect x=(-MARGIN) y=(-MARGIN) width=(Short(paper_wide)) height=(Short(paper_tall)) fill=(PAPER) {}
            g clip-path="url(#page)" {
                @if !bare {
                    g #sea fill="none" {
                        rect width=(Short(wide)) height=(Short(tall)) fill=(SEA) {}
                        @for (width, colour) in SHALLOWS { use xlink:href="#coast" stroke=(colour) stroke-width=(width) {} }
                    }
                }
                (furniture.bearings())
                use xlink:href="#land" fill=(PAPER) {}
                g #biomes opacity=(if is_painted(&overlay) { 0.0 } else if overlay.political { 0.7 } else { 1.0 }) {
                    @for (colour, rings) in &terrain.tints { path fill=(colour) d=(Path(rings, true)) {} }
                }
                (regions(&overlay))
                path #rivers clip-path="url(#dry)" fill=(RIVER) fill-rule="nonzero" d=(Path(&terrain.rivers, true)) {}
                use xlink:href="#coast" fill="none" stroke=(INK) stroke-width="0.85" {}
                (relief(&terrain.relief, &overlay))
                g fill="none" {
                    path #borders stroke=(INK) stroke-width="0.9" stroke-dasharray="0.1 2.2" d=(Path(&overlay.borders, false)) {}
                    path #roads stroke="#7a4a26" stroke-width=(Short(0.85 * fine)) stroke-dasharray={ (Short(3.0 * fine)) " " (Short(2.0 * fine)) }
                        d=(Path(&overlay.roads, false)) {}
                }
                g #places stroke=(INK) { @for place in &overlay.marks { (mark(place, &overlay)) } }
                g #names { @for name in &overlay.labels { (label(name, &overlay)) } }
            }
            (furniture.draw())
        }
    };
    map.into_string() + "\n"
}

/// Whether values cover the land, which biomes and their pictures would only muddy.
fn is_painted(overlay: &Overlay) -> bool {
    !overlay.political && overlay.regions.iter().any(|region| !region.1.is_empty())
}

/// A power is washed lightly, and more strongly just within its border. A value is painted flat.
fn regions(overlay: &Overlay) -> Markup {
    html! {
        g #territories {
            @for (at, (area, rings)) in overlay.regions.iter().enumerate().filter(|region| !region.1.1.is_empty()) {
                @let (colour, shape) = (Hex(area.colour), format!("#area{at}"));
                g fill=(colour) fill-opacity=(if overlay.political { 0.17 } else { FLAT }) {
                    path id=(shape[1..]) d=(Path(rings, true)) { title { (plain(&area.name)) } }
                }
                @if overlay.political {
                    clipPath id={ "within" (at) } { use xlink:href=(shape) {} }
                    g clip-path={ "url(#within" (at) ")" } fill="none" stroke=(colour) {
                        @for (width, opacity) in [(13.0, 0.1), (7.5, 0.14), (3.2, 0.34)] {
                            use xlink:href=(shape) stroke-width=(width) stroke-opacity=(opacity) {}
                        }
                    }
                }
            }
        }
    }
}

/// The pictures, but for those that would clutter a place, a road or a name.
fn relief(glyphs: &[Glyph], overlay: &Overlay) -> Markup {
    let marks = overlay
        .marks
        .iter()
        .map(|mark| Patch::level(mark.at, [RANKS[mark.rank as usize].0 * overlay.lettering + 1.0; 2]));
    let clear: Vec<_> = marks.chain(overlay.labels.iter().map(|label| label.patch)).collect();
    let painted = is_painted(overlay);
    let square = |[x, y]: Point| [x as i32 / 4, y as i32 / 4];
    let roads: crate::maps::Set<_> = overlay.roads.iter().flatten().map(|&point| square(point)).collect();
    let shown = |glyph: &&Glyph| {
        let body = [glyph.at[0], glyph.at[1] - glyph.size * 0.55];
        let patch = Patch::level(body, [glyph.size * 0.35; 2]);
        !roads.contains(&square(body)) && !clear.iter().any(|other| other.meets(&patch))
    };
    html! {
        g #relief stroke=(INK) {
            @for glyph in glyphs.iter().filter(|it| !painted || it.picture.is_high()).filter(shown) {
                @let ([x, y], size) = (glyph.at, glyph.size);
                use xlink:href={ "#" (pictures::name(glyph.picture, glyph.variant)) }
                    transform={ "translate(" (Short(x)) " " (Short(y)) ")scale(" (format!("{:.2}", size / 10.0)) ")" } {}
            }
        }
    }
}

fn mark(mark: &Mark, overlay: &Overlay) -> Markup {
    let ([x, y], radius) = (mark.at.map(Short), RANKS[mark.rank as usize].0);
    let own = mark.area.map(|area| Hex(overlay.regions[area as usize].0.colour).to_string());
    html! {
        g transform={ "translate(" (x) " " (y) ")scale(" (format!("{:.2}", overlay.lettering)) ")" } {
            circle r=(radius) fill=(own.as_deref().unwrap_or("#fffaf0")) stroke-width="0.85" {}
            @if mark.rank == 0 {
                circle r="2" fill="#a32a1d" stroke="none" {}
            } @else if mark.rank == 1 && own.is_none() {
                circle r="1.1" fill=(INK) stroke="none" {}
            }
        }
    }
}

fn label(Label { lines, patch, size, of }: &Label, overlay: &Overlay) -> Markup {
    let (side, colour, spacing, bold) = match *of {
        Named::Area(area) => {
            // However pale the wash, its ink is as dark.
            let wash = overlay.regions[area].0.colour.map(f32::from);
            let (least, most) = (wash[0].min(wash[1]).min(wash[2]) * 0.6, wash[0].max(wash[1]).max(wash[2]));
            let dark = wash.map(|channel| (12.0 + 76.0 * (channel - least) / (most - least).max(1.0)) as u8);
            (0, Hex(dark).to_string(), Some(Short(size * SPACING)), true)
        }
        Named::Site { side, rank, .. } => (side, "#2a2118".into(), None, rank == 0),
    };
    let [x, y] = patch.point(-f32::from(side), 0.0).map(Short);
    let turn = Short(libm::atan2f(patch.along[1], patch.along[0]).to_degrees());
    let text = html! {
        @for (at, line) in lines.iter().enumerate() {
            text y=(Short(size * (0.33 + LEADING * (at as f32 - (lines.len() - 1) as f32 / 2.0)))) { (plain(line)) }
        }
    };
    html! {
        g transform={ "translate(" (x) " " (y) ")rotate(" (turn) ")" } font-size=(Short(*size)) letter-spacing=[spacing]
            text-anchor=(["end", "middle", "start"][(side + 1) as usize]) font-weight=[bold.then_some("bold")] {
            g aria-hidden="true" fill="none" stroke=(PAPER) stroke-opacity="0.75" stroke-width=(Short(1.4 * overlay.lettering + size * 0.1)) { (text) }
            g fill=(colour) { (text) }
        }
    }
}

/// A text without the characters that XML cannot hold.
fn plain(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ")
}

/// A length, to a tenth.
#[derive(Clone, Copy)]
struct Short(f32);

impl Display for Short {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        tenths(out, (self.0 * 10.0).round() as i64)
    }
}

fn tenths(out: &mut fmt::Formatter, tenths: i64) -> fmt::Result {
    let (whole, part) = (tenths.unsigned_abs() / 10, (tenths.unsigned_abs() % 10) as u8);
    out.write_str(if tenths < 0 { "-" } else { "" })?;
    if whole > 0 || part == 0 {
        out.write_str(itoa::Buffer::new().format(whole))?;
    }
    if part > 0 { write!(out, ".{}", char::from(b'0' + part)) } else { Ok(()) }
}

struct Hex(Colour);

impl Display for Hex {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// Lines as a path's data, and whether they are closed.
pub(crate) struct Path<'a>(pub &'a [Line], pub bool);

impl Display for Path<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for line in self.0 {
            let mut last = None;
            for point in line.iter().map(|point| point.map(|at| (at * 10.0).round() as i64)) {
                let [x, y] = last.unwrap_or([0; 2]);
                if last != Some(point) {
                    out.write_str(if last.is_none() { "M0 0m" } else { " " })?;
                    tenths(out, point[0] - x)?;
                    out.write_str(if point[1] < y { "" } else { " " })?;
                    tenths(out, point[1] - y)?;
                }
                last = Some(point);
            }
            out.write_str(if self.1 { "z" } else { "" })?;
        }
        Ok(())
    }
}
