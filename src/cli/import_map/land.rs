//! The cells as GeoJSON, with the properties that generated land has.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::export::{Export, id, items, number, text, within};

/// The generator's heights run from 0 to 100, and land starts here.
const SHORE: f64 = 20.0;

/// Its own biomes in their order, each with the nearest of ours.
const BIOMES: [(&str, &str); 13] = [
    ("Marine", "Sea"),
    ("Hot desert", "Desert"),
    ("Cold desert", "Desert"),
    ("Savanna", "Savanna"),
    ("Grassland", "Grassland"),
    ("Tropical seasonal forest", "Forest"),
    ("Temperate deciduous forest", "Forest"),
    ("Tropical rainforest", "Jungle"),
    ("Temperate rainforest", "Forest"),
    ("Taiga", "Taiga"),
    ("Tundra", "Tundra"),
    ("Glacier", "Ice"),
    ("Wetland", "Marsh"),
];

pub(super) fn geojson(export: &Export) -> Result<String, String> {
    let (downstream, towns) = (downstream(export), towns(export));
    let [roads, lanes] = [false, true].map(|by_sea| ways(export, by_sea));
    let mut features = vec![];
    for (at, cell) in export.cells.iter().enumerate() {
        let (water, level) = (is_water(cell), number(&cell["h"]).unwrap_or(0.0).clamp(0.0, 100.0) - SHORE);
        let is_lake =
            water && id(&cell["f"]).and_then(|id| export.features.get(&id)).is_some_and(|it| it["type"] == "lake");
        let height = if is_lake { 0.0 } else { level * 100.0 / if water { SHORE } else { 100.0 - SHORE } };
        let biome = id(&cell["biome"]).unwrap_or(0);
        let named = BIOMES.iter().find(|known| export.biomes.get(biome).is_some_and(|name| name == known.0));
        let biome = match named.or(BIOMES.get(biome)).map(|known| known.1) {
            _ if is_lake => "Lake",
            _ if water => "Sea",
            _ if height >= 50.0 => "Mountain",
            None | Some("Sea") => "Grassland",
            Some(biome) => biome,
        };
        let stream = within(&export.rivers, &cell["r"]).filter(|_| !water);
        let members = |cells: &BTreeSet<usize>| Vec::from_iter(cells.iter().map(usize::to_string)).join(";");
        let mut properties = json!({
            "id": at,
            "neighbours": Vec::from_iter(neighbours(export, at)),
            "height": height.floor() as i64,
            "water": water,
            "coast": !water && neighbours(export, at).any(|other| is_water(&export.cells[other])),
            "biome": biome,
            "river": stream.map(|_| number(&cell["fl"]).unwrap_or(0.0).max(1.0) as i64),
            "stream": stream,
            "downstream": downstream[at],
            "population": (number(&cell["pop"]).unwrap_or(0.0) * export.rural).round() as i64,
            "owner": within(&export.states, &cell["state"]),
            "province": within(&export.provinces, &cell["province"]),
            "culture": within(&export.cultures, &cell["culture"]),
            "faith": within(&export.religions, &cell["religion"]),
            "town": towns[at],
            "road": members(&roads[at]),
            "lane": members(&lanes[at]),
        });
        properties.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null() && *value != ""));
        let geometry = json!({ "type": "Polygon", "coordinates": [ring(export, at)?] });
        features.push(json!({ "type": "Feature", "geometry": geometry, "properties": properties }).to_string());
    }
    Ok(format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", features.join(",\n")))
}

/// The usual distance between two cells of land that touch, to a tenth.
pub(super) fn stride(export: &Export) -> f64 {
    let land = (0..export.cells.len()).filter(|&cell| !is_water(&export.cells[cell]));
    let step = |cell: usize| neighbours(export, cell).map(move |other| gap(export.site(cell), export.site(other)));
    let mut steps: Vec<_> = land.flat_map(step).collect();
    steps.sort_by(f64::total_cmp);
    (steps.get(steps.len() / 2).unwrap_or(&10.0).clamp(0.1, 1e6) * 10.0).round() / 10.0
}

fn is_water(cell: &Value) -> bool {
    number(&cell["h"]).is_none_or(|height| height < SHORE)
}

fn neighbours(export: &Export, cell: usize) -> impl Iterator<Item = usize> {
    items(&export.cells[cell]["c"]).iter().filter_map(|other| export.cell(other)).filter(move |&other| other != cell)
}

fn gap(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn ring(export: &Export, cell: usize) -> Result<Vec<[f64; 2]>, String> {
    let corner = |vertex: &Value| {
        let point = &export.vertices.get(id(vertex)?)?["p"];
        Some([number(&point[0])?, number(&point[1])?].map(|at| (at * 100.0).round() / 100.0))
    };
    let mut ring: Vec<_> =
        items(&export.cells[cell]["v"]).iter().map(corner).collect::<Option<_>>().unwrap_or_default();
    ring.extend(ring.first().copied());
    ring.dedup();
    if ring.len() < 4 {
        return Err(format!(
            "the shape of cell {cell} is broken, as shapes are in exports from before version 1.93.12: load the map in \
             today's generator, and export it again"
        ));
    }
    Ok(ring)
}

/// A river's cells end with one of the water or of the river that it joins, or with -1 where it leaves the map.
fn downstream(export: &Export) -> Vec<Option<usize>> {
    let mut downstream = vec![None; export.cells.len()];
    for (&river, course) in export.rivers.iter().map(|(id, river)| (id, items(&river["cells"]))) {
        for pair in course.windows(2).filter(|pair| pair[0] != pair[1]) {
            if let Some(cell) = export.cell(&pair[0])
                && (downstream[cell].is_none() || id(&export.cells[cell]["r"]) == Some(river))
            {
                downstream[cell] = export.cell(&pair[1]);
            }
        }
    }
    downstream
}

/// For each cell, those that a route leads to next.
fn ways(export: &Export, by_sea: bool) -> Vec<BTreeSet<usize>> {
    let mut ways = vec![BTreeSet::new(); export.cells.len()];
    for route in export.routes.values().filter(|route| (text(&route["group"]) == "searoutes") == by_sea) {
        for pair in export.course(route).windows(2) {
            ways[pair[0]].insert(pair[1]);
            ways[pair[1]].insert(pair[0]);
        }
    }
    ways
}

/// For each cell of a state, the nearest burg of that state. Of land in no state a burg has only its own cell.
fn towns(export: &Export) -> Vec<Option<usize>> {
    let mut by_state = BTreeMap::<_, Vec<_>>::new();
    let mut towns = vec![None; export.cells.len()];
    for (&burg, item) in &export.burgs {
        let Some(cell) = export.cell(&item["cell"]) else { continue };
        towns[cell] = Some(burg);
        by_state
            .entry(within(&export.states, &export.cells[cell]["state"]))
            .or_default()
            .push((burg, export.position(item)));
    }
    for (at, cell) in export.cells.iter().enumerate().filter(|(_, cell)| !is_water(cell)) {
        let burgs = within(&export.states, &cell["state"]).and_then(|state| by_state.get(&Some(state)));
        let site = export.site(at);
        let nearest = burgs.and_then(|all| all.iter().min_by(|a, b| gap(a.1, site).total_cmp(&gap(b.1, site))));
        towns[at] = towns[at].or(nearest.map(|burg| burg.0));
    }
    towns
}
