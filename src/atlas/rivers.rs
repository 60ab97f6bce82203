//! Rivers, as winding shapes that widen towards their mouths.

use super::ground::Ground;
use super::outline::{rounded, wander};
use super::terrain::Soil;
use super::{Line, Point, between, gap};

/// Half the width of a spring, and of the greatest river's mouth.
const WIDTHS: [f32; 2] = [0.22, 1.35];

/// A ring for each river, from its spring to the water or to a greater river. It ends under the water, not at its edge.
pub(super) fn courses(ground: &Ground, soils: &[Soil]) -> Vec<Line> {
    let flows = |cell: usize| soils[cell].river > 0.0 && !soils[cell].water;
    let next = |cell: usize| soils[cell].downstream.map(|next| next as usize).filter(|&next| next < soils.len());
    // The greatest of the cells that run into each, whose river goes on through it.
    let mut feeder: Vec<Option<usize>> = vec![None; soils.len()];
    for cell in (0..soils.len()).filter(|&cell| flows(cell)) {
        if let Some(next) = next(cell).filter(|&to| feeder[to].is_none_or(|by| soils[by].river < soils[cell].river)) {
            feeder[next] = Some(cell);
        }
    }
    let mut lakes = vec![None; soils.len()];
    (0..soils.len())
        .filter(|&cell| soils[cell].water)
        .for_each(|cell| next(cell).into_iter().for_each(|to| lakes[to] = Some(cell)));
    let point = |cell: usize| match (feeder[cell], next(cell)) {
        (Some(before), Some(after)) if flows(cell) => {
            between(ground.sites[cell], between(ground.sites[before], ground.sites[after], 0.5), 0.3)
        }
        _ => ground.sites[cell],
    };
    let greatest = soils.iter().fold(0.0, |most: f32, soil| most.max(soil.river));
    let width = |cell: usize| WIDTHS[0] + (WIDTHS[1] - WIDTHS[0]) * (soils[cell].river / greatest).sqrt();

    let mut rivers = vec![];
    for spring in (0..soils.len()).filter(|&cell| flows(cell) && feeder[cell].is_none()) {
        let mut stops = vec![(spring, point(spring), WIDTHS[0] / 2.0)];
        if let Some(lake) = lakes[spring] {
            stops = vec![(lake, point(lake), width(spring)), (spring, point(spring), width(spring))];
        }
        let mut cell = spring;
        loop {
            let Some(to) = next(cell) else {
                stops.extend(way_out(ground, point(cell)).map(|end| (cell, end, width(cell))));
                break;
            };
            let goes_on = flows(to) && feeder[to] == Some(cell);
            stops.push((to, point(to), width(if goes_on { to } else { cell })));
            if !goes_on {
                break;
            }
            cell = to;
        }
        let (mut line, mut widths) = (vec![stops[0].1], vec![stops[0].2]);
        for pair in stops.windows(2) {
            let start = line.len();
            wander(&mut line, (pair[0].0, pair[0].1), (pair[1].0, pair[1].1), 0.2);
            line.push(pair[1].1);
            let count = line.len() - start;
            widths.extend((1..=count).map(|at| pair[0].2 + (pair[1].2 - pair[0].2) * at as f32 / count as f32));
        }
        // A brook that runs straight into the sea is only a scratch.
        if line.windows(2).map(|pair| gap(pair[0], pair[1])).sum::<f32>() > 9.0 || lakes[spring].is_some() {
            rivers.push(banks(&rounded(&line), &widths));
        }
    }
    rivers
}

/// The point of the frame by which a river leaves, if it ends near one.
fn way_out(ground: &Ground, [x, y]: Point) -> Option<Point> {
    let reach = 1.5 * (ground.size[0] * ground.size[1] / ground.sites.len() as f32).sqrt();
    let ends = [[0.0, y], [ground.size[0], y], [x, 0.0], [x, ground.size[1]]].into_iter();
    ends.min_by(|&a, &b| gap(a, [x, y]).total_cmp(&gap(b, [x, y]))).filter(|&end| gap(end, [x, y]) < reach)
}

/// Down one bank and up the other. There is a width for every two points.
fn banks(line: &[Point], widths: &[f32]) -> Line {
    let bank = |at: usize, side: f32| {
        let (a, b) = (line[at.saturating_sub(2)], line[(at + 2).min(line.len() - 1)]);
        let out = side * widths[at / 2] / gap(a, b).max(0.001);
        [line[at][0] + (b[1] - a[1]) * out, line[at][1] - (b[0] - a[0]) * out]
    };
    (0..line.len()).map(|at| bank(at, 1.0)).chain((0..line.len()).rev().map(|at| bank(at, -1.0))).collect()
}
