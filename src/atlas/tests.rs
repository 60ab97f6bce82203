use super::overlay::Overlay;
use super::*;
use crate::land::{Form, Land};
use crate::sheet::shapes::Polygon;
use crate::words::Rng;

fn area(rings: &[Line]) -> f32 {
    let sides = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    sides.map(|(a, b)| f64::from(a[0]) * f64::from(b[1]) - f64::from(a[1]) * f64::from(b[0])).sum::<f64>() as f32 / 2.0
}

fn areas(count: usize) -> Vec<Area> {
    (0..count).map(|nth| Area { name: format!("Realm of {nth}"), colour: category(nth) }).collect()
}

#[test]
fn territories_cover_the_land_exactly_and_no_names_collide() {
    for (seed, (_, form)) in (0..).zip(Form::ALL) {
        let land = Land::new(Rng::new(seed), 600, form);
        let ground = Ground::generated(&land.mesh);
        let soil = |cell: &crate::land::Cell| Soil { water: cell.biome.is_water(), ..Soil::default() };
        let terrain = Terrain::new(&ground, &Vec::from_iter(land.cells.iter().map(soil)));
        let cells = ground.sites.iter().map(|&[x, y]| Some((x / 250.0) as u32 * 3 + (y / 240.0) as u32)).collect();
        let site =
            |nth: usize| Site { name: "Wickham".into(), at: ground.sites[nth * 3], rank: nth.min(2) as u8, area: None };
        let scene =
            Scene { areas: areas(12), cells, political: true, sites: (0..200).map(site).collect(), roads: vec![] };
        let overlay = Overlay::new(&ground, &terrain, &scene, &[], 1.0);

        let covered: f32 = overlay.regions.iter().map(|region| area(&region.1)).sum();
        assert!((covered - area(&terrain.land)).abs() < 1.0, "{covered}");
        assert!(overlay.labels.len() > 150 && !overlay.borders.is_empty());
        for (at, label) in overlay.labels.iter().enumerate() {
            assert!(overlay.labels[..at].iter().all(|other| !other.patch.meets(&label.patch)));
            assert!(overlay.marks.iter().all(|mark| !labels::Patch::level(mark.at, [1.5; 2]).meets(&label.patch)));
        }
    }
}

#[test]
fn brought_polygons_merge_whichever_way_they_run_and_keep_their_holes() {
    let square = |x: f64, y: f64, side: f64| vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]];
    let mut backward = square(4.0, 0.0, 4.0);
    backward.reverse();
    backward.insert(1, backward[1]);
    let shapes: [Vec<Polygon>; 3] = [
        vec![vec![square(0.0, 0.0, 4.0), square(1.0, 1.0, 1.0)]],
        vec![vec![backward], vec![square(9.0, 0.0, 1.0)]],
        vec![],
    ];
    let ground = Ground::brought(&shapes.each_ref().map(|shape| ([0.0; 2], &shape[..])), &[], Plane::Degrees);
    let terrain = Terrain::new(&ground, &[Soil::default(); 3]);
    let unit = (ground.scale[0] * ground.scale[1]).abs() as f32;
    assert_eq!((terrain.land.len(), (area(&terrain.land) / unit).round()), (3, 32.0));
    assert!(ground.project([0.0, 4.0])[1] < ground.project([0.0, 0.0])[1]);
    let rings: Vec<Vec<_>> = ground.shapes().map(|shape| shape.iter().map(Vec::len).collect()).collect();
    assert_eq!(rings, [vec![2], vec![1, 1], vec![]]);
    assert!(ground.shapes().next().unwrap()[0][0].contains(&[4.0, 4.0]));

    let scene = Scene { areas: areas(2), cells: vec![Some(0), Some(1)], political: true, ..Scene::default() };
    assert_eq!(Overlay::new(&ground, &terrain, &scene, &[], 1.0).borders.len(), 1);
}
