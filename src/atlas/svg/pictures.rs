//! The little pictures of the relief. Each is 20 wide, stands on its origin, and is lit from the west.

use maud::{Markup, html};

use crate::atlas::relief::{Glyph, Picture};

/// A path's data, its fill, and the width of its stroke.
type Stroke = (&'static str, &'static str, f32);

const ROCK: &str = "#efe6cc";
const SLOPE: &str = "#cdbf9b";
const SHADOW: &str = "#a8997c";

const PICTURES: [(Picture, &[&[Stroke]]); 8] = [
    (
        Picture::Mountain,
        &[
            &[
                ("M-10 0-6-5.5-4.5-6.5-.5-13 2.5-8.5 4-8 10 0Q0 2-10 0", ROCK, 0.0),
                ("M-.5-13 2.5-8.5 4-8 10 0 2.5 1 .2-3 1.2-5.5-.9-8.5z", SHADOW, 0.0),
                ("M-10 0-6-5.5-4.5-6.5-.5-13 2.5-8.5 4-8 10 0", "none", 0.75),
                ("M-.5-13-.9-8.5 1.2-5.5.2-3M-4.5-6.5l.3 2.5-1.5 2.2M4-6l1 3M6-3.5l.8 2.3", "none", 0.4),
            ],
            &[
                ("M-10 0-5.5-7.5-3.5-6 1.5-12.5 5-6.5 6.5-5.5 10 0Q0 2-10 0", ROCK, 0.0),
                ("M1.5-12.5 5-6.5 6.5-5.5 10 0 3 1 3.2-2.5 1-5.5 2-8zM-5.5-7.5l2 1.5 1.5 4-3-2z", SHADOW, 0.0),
                ("M-10 0-5.5-7.5-3.5-6 1.5-12.5 5-6.5 6.5-5.5 10 0", "none", 0.75),
                ("M1.5-12.5 2-8 1-5.5 3.2-2.5M-3.5-6l1.5 4M5.3-4.5l1.2 3.3", "none", 0.4),
            ],
            &[
                ("M-10 0-7-3.5-2-11.5-.5-11 2.5-6 5-7.5 10 0Q0 2-10 0", ROCK, 0.0),
                ("M-2-11.5-.5-11 2.5-6 5-7.5 10 0 1 1-1.5-3.5-.6-6z", SHADOW, 0.0),
                ("M-10 0-7-3.5-2-11.5-.5-11 2.5-6 5-7.5 10 0", "none", 0.75),
                ("M-2-11.5-.6-6-1.5-3.5M2.5-6l2 4M-5-4.5l-.8 2.5M5-7.5l1.2 4.5", "none", 0.4),
            ],
        ],
    ),
    (
        Picture::Hill,
        &[
            &[("M0-6Q5-6 10 0H3Q4-4 0-6", SLOPE, 0.0), ("M-10 0Q-4-6.5 0-6T10 0", "none", 1.0)],
            &[("M-2-6.5Q3-6.5 9 0H2Q2-4-2-6.5", SLOPE, 0.0), ("M-10 0Q-6-6.5-2-6.5T9 0", "none", 1.0)],
        ],
    ),
    (
        Picture::Tree,
        &[
            &[("M0 0V-7", "none", 1.9), ("M-5-5A5 5 0 0 1-7-14 7 7 0 0 1 6-15 5.5 5.5 0 0 1 5-5z", "#9db070", 1.5)],
            &[("M0 0V-7", "none", 1.9), ("M-4-5A6 6 0 0 1-6-15 6 6 0 0 1 6-15 6 6 0 0 1 4-5z", "#8ca566", 1.5)],
        ],
    ),
    (
        Picture::Pine,
        &[
            &[("M0 0V-5", "none", 2.0), ("M-8-4-3-12H-5L0-24 5-12H3L8-4z", "#7c9a78", 1.6)],
            &[("M0 0V-5", "none", 2.0), ("M-7-4 0-23 7-4z", "#8ba683", 1.6)],
        ],
    ),
    (
        Picture::Palm,
        &[
            &[
                ("M0 0Q2-6 0-13", "none", 1.5),
                (
                    "M0-13Q-7-15-9-7-5-12 0-13 7-15 9-7 5-12 0-13-3-21-9-17-3-17 0-13 3-21 9-17 3-17 0-13",
                    "#5f9158",
                    1.0,
                ),
            ],
            &[("M0 0V-7", "none", 1.6), ("M-6-6A4 4 0 0 1-7-13 8 6 0 0 1 7-13 4 4 0 0 1 6-6z", "#74a062", 1.3)],
        ],
    ),
    (Picture::Reeds, &[&[("M-10 0H10M-5 3H4M0 0V-9M-3 0-6-6M3 0 6-6", "none", 1.1)]]),
    (
        Picture::Dune,
        &[&[("M-10 0Q-4-1 0-4 4 0 10 0M0-4Q1-1-2 1", "none", 0.6)], &[("M-9 0Q-3-4 2-2T10-1", "none", 0.6)]],
    ),
    (Picture::Grass, &[&[("M0 0V-8M-4 0-7-5M4 0 7-5", "none", 1.4)]]),
];

impl Picture {
    /// Whether it shows height, and not what grows.
    pub(crate) fn is_high(self) -> bool {
        matches!(self, Picture::Mountain | Picture::Hill)
    }

    /// How dark its ink is.
    pub(crate) fn strength(self) -> f32 {
        if self == Picture::Mountain { 0.95 } else { 0.68 }
    }
}

impl Glyph {
    /// Its place among the [`drawings`].
    pub(crate) fn drawing(&self) -> u8 {
        let (before, ways) = (&PICTURES[..self.picture as usize], PICTURES[self.picture as usize].1);
        before.iter().map(|picture| picture.1.len() as u8).sum::<u8>() + self.variant % ways.len() as u8
    }
}

/// Every way to draw every picture.
pub(crate) fn drawings() -> impl Iterator<Item = (Picture, &'static [Stroke])> {
    PICTURES.into_iter().flat_map(|(picture, ways)| ways.iter().map(move |&strokes| (picture, strokes)))
}

/// The id of a picture's definition.
pub(super) fn name(picture: Picture, variant: u8) -> String {
    let ways = PICTURES[picture as usize].1.len() as u8;
    format!("{}{}", char::from(b'a' + picture as u8), variant % ways)
}

pub(super) fn definitions() -> Markup {
    html! {
        @for (picture, ways) in PICTURES {
            @for (strokes, variant) in ways.iter().zip(0..) {
                g id=(name(picture, variant)) stroke-opacity=(picture.strength()) {
                    @for (data, fill, width) in *strokes {
                        path d=(data) fill=(fill) stroke-width=(width) {}
                    }
                }
            }
        }
    }
}
