//! Maps. Lengths are on a page whose longer side is 1,000, from its top left, and shapes are the data of SVG paths.

use super::{EntityRef, RecordView};

incoming! {
    pub struct MapRequest {
        pub world: u32,
        pub year: Option<i64>,
        /// As for `--colour`. The default is the `@territory`, and an empty text is none.
        pub colour: Option<String>,
        /// How many times their size in print the marks and names are, from 0.05 to 8. The smaller, the more fit.
        pub lettering: Option<f32>,
        /// Marks only the places in this box: left, top, right and bottom.
        pub within: Option<[f32; 4]>,
        /// One to find on the map.
        pub entity: Option<String>,
    }

    pub struct TerrainRequest {
        pub world: u32,
        pub year: Option<i64>,
    }

    pub struct CellRequest {
        pub world: u32,
        pub at: [f32; 2],
    }
}

outgoing! {
    /// What people have put on the land by the end of a year.
    pub struct MapView {
        pub year: i64,
        /// Years of one world in which this is equal have the same terrain.
        pub terrain: u32,
        /// What it is coloured by, in the form of `colour`.
        pub colour: Option<String>,
        /// Whether the areas are powers, with borders and names, and not mere values.
        pub political: bool,
        pub areas: Vec<MapArea>,
        pub borders: String,
        pub roads: String,
        pub marks: Vec<MapMark>,
        /// None lies on another, or on a mark.
        pub labels: Vec<MapLabel>,
        /// Whether there are more places than one map marks, so that `within` would show others.
        pub crowded: bool,
        /// The entity that was asked for, if it is on the map in this year.
        pub found: Option<Whereabouts>,
        /// The year's weightiest records, in order.
        pub records: Vec<Happening>,
        /// How many the year has in all.
        pub total: u32,
        /// The last few before them, if they are few themselves.
        pub earlier: Vec<RecordView>,
    }

    pub struct MapArea {
        pub name: String,
        pub entity: Option<String>,
        /// Red, green and blue.
        pub colour: [u8; 3],
        /// It is empty if places are coloured, and not cells.
        pub outline: String,
        /// The same within 3, in far fewer points, which makes a wide stroke quick.
        pub rough: String,
        /// The box around it: left, top, right and bottom.
        pub bounds: Option<[f32; 4]>,
    }

    pub struct MapMark {
        pub entity: EntityRef,
        pub at: [f32; 2],
        pub radius: f32,
        /// 0 for a capital, 1 for a city and 2 for the rest.
        pub rank: u8,
        /// The area whose colour it has.
        pub area: Option<u32>,
    }

    /// A name in a box, which may be turned about its middle.
    pub struct MapLabel {
        pub lines: Vec<String>,
        pub size: f32,
        pub at: [f32; 2],
        /// Half the box's width and height.
        pub half: [f32; 2],
        /// The direction of the writing, as a unit.
        pub along: [f32; 2],
        /// -1 if it ends at its mark, 1 if it starts there, and otherwise 0.
        pub side: i8,
        /// Which of the areas, or else of the marks, it names.
        pub area: Option<u32>,
        pub mark: Option<u32>,
    }

    pub struct Whereabouts {
        pub entity: EntityRef,
        /// Its place, if it has one.
        pub at: Option<[f32; 2]>,
        /// The area that it is, if it holds any.
        pub area: Option<u32>,
        /// The box around both: left, top, right and bottom.
        pub bounds: [f32; 4],
    }

    pub struct Happening {
        pub record: RecordView,
        /// The place of the entity in it that is placed most directly, the last among equals.
        pub at: Option<[f32; 2]>,
    }

    /// What nature has put there.
    pub struct TerrainView {
        pub size: [f32; 2],
        /// The length on the page of 1 in the story's `y`, and whether that is a degree.
        pub unit: f64,
        pub degrees: bool,
        /// Lakes are holes in it. It is empty on a map of places alone.
        pub land: String,
        pub coasts: String,
        /// Whether there is land, with water all around it.
        pub at_sea: bool,
        pub rivers: String,
        /// The colour and the outline of each biome.
        pub tints: Vec<(String, String)>,
        pub pictures: Vec<MapPicture>,
        /// From back to front: which picture, the middle of its foot, and half its width.
        pub relief: Vec<(u8, [f32; 2], f32)>,
        /// Some of what `colour` may be.
        pub colourings: Vec<String>,
    }

    /// A mountain, a tree or the like, 20 wide and standing on its origin.
    pub struct MapPicture {
        /// Whether it shows height, and not what grows.
        pub high: bool,
        /// How dark its ink is, from 0 to 1.
        pub strength: f32,
        /// Each shape with its fill, or `none`, and the width of its stroke.
        pub strokes: Vec<(String, String, f32)>,
    }
}
