use super::*;

/// Lands of every form, from the least number of cells up.
fn lands() -> impl Iterator<Item = (String, Form, Land)> {
    let sizes = (10..70).chain([100, 101, 333, 500, 1000, 2000, 3001]);
    sizes.zip(0..).flat_map(|(cells, seed)| {
        Form::ALL.map(|(name, form)| {
            (format!("{name} of {cells}, seed {seed}"), form, Land::new(Rng::new(seed), cells, form))
        })
    })
}

#[test]
fn cells_touch_each_other_and_fill_the_frame() {
    for (name, _, Land { mesh, cells }) in lands() {
        let (corners, mut area) = (mesh.corners(), 0.0);
        assert_eq!(cells.len(), mesh.len());
        for at in 0..mesh.len() {
            let [x, y] = mesh.site(at);
            assert!(x > 0.0 && x < WIDTH && y > 0.0 && y < HEIGHT, "{name}");
            assert!(mesh.neighbours(at).count() >= 2, "{name}");
            assert!(mesh.neighbours(at).all(|to| to != at && mesh.neighbours(to).any(|back| back == at)), "{name}");
            let ring: Vec<_> = mesh.ring(at).map(|corner| corners[corner as usize]).collect();
            let sides = ring.iter().zip(ring.iter().cycle().skip(1));
            area += sides.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0;
        }
        assert!((area - WIDTH * HEIGHT).abs() < 0.01, "{name}: {area}");
    }
}

#[test]
fn no_seed_leaves_a_corner_with_one_neighbour() {
    for seed in 0..1500 {
        let mesh = Mesh::new(Rng::new(seed), 49);
        assert!((0..49).all(|at| mesh.neighbours(at).count() >= 2), "{seed}");
    }
}

#[test]
fn water_runs_down_to_the_sea_or_off_the_map() {
    for (name, _, Land { mesh, cells }) in lands() {
        for (at, cell) in cells.iter().enumerate() {
            let water = cell.biome.is_water();
            assert!((-100..=100).contains(&cell.height) && cell.rain <= 100 && cell.warmth <= 100, "{name}");
            assert_eq!(cell.height < 0, cell.biome == Biome::Sea, "{name}");
            assert_eq!(cell.coast, !water && mesh.neighbours(at).any(|to| cells[to].biome.is_water()), "{name}");
            assert!(!water || cell.river == 0, "{name}");
            if let Some(next) = cell.downstream.map(|next| next as usize) {
                assert!(mesh.neighbours(at).any(|to| to == next) && cells[next].height <= cell.height, "{name}");
                assert!(cells[next].river >= cell.river || cells[next].biome.is_water(), "{name}");
            }
            let course = std::iter::successors(Some(at), |&at| cells[at].downstream.map(|next| next as usize));
            let end = course.take(cells.len()).last().unwrap();
            assert!(cells[end].downstream.is_none(), "{name}");
            assert!(cells[end].biome == Biome::Sea || mesh.is_outer(end), "{name}");
        }
    }
}

#[test]
fn each_form_has_its_share_of_land() {
    let continents =
        (100..160).map(|seed| (format!("{seed}"), Form::Continent, Land::new(Rng::new(seed), 400, Form::Continent)));
    for (name, form, Land { mesh, cells }) in lands().chain(continents) {
        assert!(cells.len() < 300 || cells.iter().any(|cell| cell.biome == Biome::Mountain), "{name}");
        let mut masses = vec![];
        mesh.patches(|at| !cells[at].biome.is_water(), |mass| masses.push(mass.len()));
        let (land, largest) = (masses.iter().sum::<usize>(), *masses.iter().max().unwrap());
        match form {
            Form::Continent => assert!(land * 4 >= cells.len() && land * 4 <= cells.len() * 3 && largest * 2 >= land),
            Form::Islands => assert!(land * 2 < cells.len() && (cells.len() < 300 || masses.len() > 3), "{name}"),
            Form::Inland => assert!(land * 10 > cells.len() * 8 && cells.iter().all(|cell| cell.height >= 0), "{name}"),
        }
    }
}

#[test]
fn every_biome_is_found_and_every_land_has_rivers_that_join() {
    let lands = [0, 1, 2, 3, 4, 5].map(|seed| Land::new(Rng::new(seed), 2000, Form::Continent));
    for (name, biome) in Biome::ALL {
        assert!(lands.iter().any(|land| land.cells.iter().any(|cell| cell.biome == biome)), "{name}");
    }
    for land in lands {
        let rivers = land.cells.iter().filter(|cell| cell.river > 0).filter_map(|cell| cell.downstream);
        let mut into: Vec<_> = rivers.filter(|&next| land.cells[next as usize].river > 0).collect();
        into.sort_unstable();
        assert!(into.len() > 20 && into.windows(2).any(|pair| pair[0] == pair[1]));
    }
}

#[test]
fn a_seed_has_the_same_coasts_at_any_number_of_cells() {
    let (coarse, fine) = (Land::new(Rng::new(3), 500, Form::Continent), Land::new(Rng::new(3), 3000, Form::Continent));
    let agrees = |at: &usize| {
        let [x, y] = coarse.mesh.site(*at);
        let gap = |other: &usize| libm::hypot(fine.mesh.site(*other)[0] - x, fine.mesh.site(*other)[1] - y) as u32;
        let nearest = (0..3000).min_by_key(gap).unwrap();
        (coarse.cells[*at].height < 0) == (fine.cells[nearest].height < 0)
    };
    assert!((0..500).filter(agrees).count() > 450);
}
