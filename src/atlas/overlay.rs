//! What people put on a map: territories, borders, roads, places and names.

use super::ground::Ground;
use super::labels::{Label, Page, Patch};
use super::outline::{rounded, wander};
use super::palette::Colour;
use super::terrain::Terrain;
use super::{Line, NONE, Point, gap};
use crate::maps::{Map, Set};

/// Lettering larger than this is for a map so small that it has room for little but its countries' names.
pub(crate) const SMALL_PRINT: f32 = 1.8;

/// The land that a place and its name need at the usual lettering, if the map is not to look crowded.
const ELBOW_ROOM: f32 = 2300.0;

/// What to draw for one year.
#[derive(Default)]
pub(crate) struct Scene {
    pub(crate) areas: Vec<Area>,
    /// For each cell, its place in `areas`. Water is left uncoloured.
    pub(crate) cells: Vec<Option<u32>>,
    /// Whether the areas are powers, with borders and names on the map, or only values, which the legend explains.
    pub(crate) political: bool,
    /// The most notable first. Those that there is no room for are left out.
    pub(crate) sites: Vec<Site>,
    /// The ends of each stretch of road, in either order and any number of times.
    pub(crate) roads: Vec<[Point; 2]>,
}

impl Scene {
    /// The lettering for a whole map in print, which is finer where many places share little land.
    pub(super) fn lettering(&self, terrain: &Terrain) -> f32 {
        (terrain.area / (ELBOW_ROOM * self.sites.len().max(1) as f32)).sqrt().clamp(0.62, 1.0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Area {
    pub(crate) name: String,
    pub(crate) colour: Colour,
}

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub(crate) name: String,
    pub(crate) at: Point,
    /// 0 for a capital, 1 for a city and 2 for the rest.
    pub(crate) rank: u8,
    /// Its place in the scene's `areas`, if it has a colour of its own.
    pub(crate) area: Option<u32>,
}

pub(crate) struct Mark {
    /// Its place in the scene's `sites`.
    pub(crate) site: usize,
    pub(crate) at: Point,
    pub(crate) rank: u8,
    pub(crate) area: Option<u32>,
}

pub(crate) struct Overlay {
    pub(crate) political: bool,
    pub(super) lettering: f32,
    /// Each of the scene's areas, and the rings around it.
    pub(crate) regions: Vec<(Area, Vec<Line>)>,
    /// The lines between areas over land, each once.
    pub(crate) borders: Vec<Line>,
    pub(crate) roads: Vec<Line>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) labels: Vec<Label>,
}

impl Overlay {
    /// Nothing is written within the patches to be kept `clear`. Marks and names are `lettering` times their usual size.
    pub(crate) fn new(ground: &Ground, terrain: &Terrain, scene: &Scene, clear: &[Patch], lettering: f32) -> Overlay {
        let group = |cell: usize| scene.cells.get(cell).copied().flatten().filter(|_| terrain.dry[cell]);
        let groups: Vec<_> = (0..ground.sites.len()).map(|cell| group(cell).unwrap_or(NONE)).collect();
        let mut regions: Vec<_> = scene.areas.iter().map(|area| (area.clone(), vec![])).collect();
        let mut borders = vec![];
        for outline in terrain.pen.outlines(ground, &groups) {
            let drawn = |beyond: Option<usize>| beyond.is_some_and(|at| terrain.dry[at] && groups[at] > outline.group);
            let mut end = 0;
            for run in outline.sides.chunk_by(|a, b| drawn(a.1) == drawn(b.1)) {
                end += run.len();
                if scene.political && drawn(run[0].1) {
                    let last = outline.sides.get(end).map_or(outline.ring.len(), |side| side.0);
                    borders.push((run[0].0..=last).map(|at| outline.ring[at % outline.ring.len()]).collect());
                }
            }
            regions[outline.group as usize].1.push(outline.ring);
        }

        let mut page = Page::new(ground.size, clear, lettering);
        let mark = |(site, &Site { at, rank, area, .. }): (usize, &Site)| Mark { site, at, rank, area };
        // On a crowded map only the most notable places are sure of a mark, so that countries keep their names.
        let room = (terrain.area / (ELBOW_ROOM * lettering * lettering)) as usize;
        let sure = room.max(scene.sites.partition_point(|site| site.rank == 0));
        let mut sites = scene.sites.iter().enumerate().map(mark);
        let mut marks: Vec<_> = sites.by_ref().take(sure).filter(|mark| page.mark(mark)).collect();
        // Capitals are named before countries, which can give way, and other places after them.
        let name = |page: &mut Page, first: bool| {
            let marks = marks.iter().filter(|mark| (mark.rank == 0 && lettering <= SMALL_PRINT) == first);
            marks.for_each(|mark| page.name_mark(mark, &scene.sites[mark.site].name));
        };
        name(&mut page, true);
        if scene.political {
            let areas = ground.raster.map(|cell| groups.get(cell as usize).copied().unwrap_or(NONE));
            page.name_areas(&areas, &terrain.peaks, &scene.areas);
        }
        name(&mut page, false);
        marks.extend(sites.filter(|mark| page.squeeze_in(mark, &scene.sites[mark.site].name)));
        let roads = roads(&scene.roads, ground.natural);
        Overlay { political: scene.political, lettering, regions, borders, roads, marks, labels: page.labels }
    }
}

/// Joins stretches into lines that run from one fork or end to the next.
fn roads(stretches: &[[Point; 2]], winding: bool) -> Vec<Line> {
    let mut stops: Map<[u32; 2], Vec<usize>> = Map::default();
    let mut left = Set::default();
    for ends in stretches {
        let mut ends = ends.map(|point| {
            let stop = stops.entry(point.map(f32::to_bits));
            let number = stop.index();
            stop.or_default();
            number
        });
        ends.sort();
        if ends[0] != ends[1] && left.insert(ends) {
            stops[ends[0]].push(ends[1]);
            stops[ends[1]].push(ends[0]);
        }
    }
    let point = |stop: usize| stops.get_index(stop).map_or([0.0; 2], |stop| stop.0.map(f32::from_bits));
    let mut lines = vec![];
    // What is left after starting from every fork and end is loops.
    for first in (0..stops.len()).filter(|&stop| stops[stop].len() != 2).chain(0..stops.len()) {
        for &second in &stops[first] {
            let (mut line, mut from, mut to) = (vec![point(first)], first, second);
            while left.swap_remove(&[from.min(to), from.max(to)]) {
                // A long stretch ends at a town, which the road must not cut past.
                let long = gap(point(from), point(to)) > 30.0;
                if winding && long {
                    wander(&mut line, (from, point(from)), (to, point(to)), 0.09);
                }
                line.extend(std::iter::repeat_n(point(to), 1 + usize::from(long)));
                if let [a, b] = stops[to][..] {
                    (from, to) = (to, if a == from { b } else { a });
                }
            }
            if line.len() > 1 {
                lines.push(if winding { rounded(&rounded(&line)) } else { line });
            }
        }
    }
    lines
}
