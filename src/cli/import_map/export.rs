//! Reading the generator's JSON, in the shapes that its versions have given it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

const HOW: &str = "in Azgaar's generator, load the map, choose Export, and under JSON take Full";

/// What is read of a file. The rest, which is most of it, is passed over.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    settings: Value,
    pack: Pack,
    /// The pack of a Pack Cells export.
    cells: Value,
    name_bases: Value,
    biomes_data: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pack {
    cells: Value,
    vertices: Value,
    features: Value,
    biomes: Value,
    cultures: Value,
    burgs: Value,
    states: Value,
    provinces: Value,
    religions: Value,
    rivers: Value,
    routes: Value,
}

/// Things by their ids, without the placeholders and the removed.
pub(super) type List = BTreeMap<usize, Value>;

pub(super) struct Export {
    pub cells: Vec<Value>,
    pub vertices: Vec<Value>,
    pub features: List,
    pub cultures: List,
    pub burgs: List,
    pub states: List,
    pub provinces: List,
    pub religions: List,
    pub rivers: List,
    pub routes: List,
    /// Their names, by id. It is empty if the export does not tell.
    pub biomes: Vec<String>,
    pub name_bases: Vec<Value>,
    pub year: i64,
    /// The people in one unit of a cell's population, and of a burg's.
    pub rural: f64,
    pub urban: f64,
    /// The length of a pixel, such as `3 mi`.
    pub scale: Option<String>,
}

/// A number, which may be written as a string.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

pub(super) fn id(value: &Value) -> Option<usize> {
    number(value).filter(|id| *id >= 0.0 && id.fract() == 0.0).map(|id| id as usize)
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The id that a value holds, if the list has it.
pub(super) fn within(list: &List, value: &Value) -> Option<usize> {
    id(value).filter(|id| list.contains_key(id))
}

fn owned(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { vec![] }
}

/// Ids below `first` mean none.
fn list(value: Value, first: usize) -> List {
    let kept = owned(value).into_iter().filter(|item| item["removed"] != true);
    kept.filter_map(|item| Some((id(&item["i"]).filter(|&id| id >= first)?, item))).collect()
}

impl Export {
    /// The error says why not, and what to do.
    pub(super) fn read(bytes: &[u8]) -> Result<Export, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        if bytes.starts_with(&[0x1f, 0x8b]) {
            return Err(format!(
                "it is compressed. If it is a JSON export, unpack it first; if it is a saved map, then {HOW}"
            ));
        } else if !bytes.starts_with(b"{") {
            return Err(format!("it is not a JSON export, and a saved .map file cannot be read: {HOW}"));
        }
        let file: File = serde_json::from_slice(bytes).map_err(|error| format!("its JSON is broken: {error}"))?;
        let pack =
            if file.pack.cells.is_null() { Pack::deserialize(file.cells).unwrap_or_default() } else { file.pack };
        if items(&pack.cells).first().is_none_or(|cell| cell.get("state").is_none()) {
            return Err(format!(
                "it has no cells with states, as a Minimal, Grid Cells or GeoJSON export has none: {HOW}"
            ));
        }
        let names = items(&pack.biomes).iter().map(|biome| &biome["name"]).chain(items(&file.biomes_data["name"]));
        let setting = |name: &str| number(&file.settings[name]).filter(|&number| number >= 0.0);
        let (rural, unit) = (setting("populationRate").unwrap_or(1000.0), text(&file.settings["distanceUnit"]));
        let is_unit = (1..20).contains(&unit.len()) && unit.chars().all(char::is_alphabetic);
        let mut export = Export {
            biomes: names.map(|name| text(name).into()).collect(),
            cells: owned(pack.cells),
            vertices: owned(pack.vertices),
            features: list(pack.features, 1),
            cultures: list(pack.cultures, 1),
            burgs: list(pack.burgs, 1),
            states: list(pack.states, 1),
            provinces: list(pack.provinces, 1),
            religions: list(pack.religions, 1),
            rivers: list(pack.rivers, 1),
            routes: list(pack.routes, 0),
            name_bases: owned(file.name_bases),
            year: number(&file.settings["options"]["year"]).filter(|year| year.abs() < 1e9).unwrap_or(0.0) as i64,
            rural,
            urban: rural * setting("urbanization").unwrap_or(1.0),
            scale: setting("distanceScale").filter(|_| is_unit).map(|scale| format!("{scale} {unit}")),
        };
        let cells = export.cells.len();
        export.burgs.retain(|_, burg| id(&burg["cell"]).is_some_and(|cell| cell < cells));
        Ok(export)
    }

    /// The cell that a value names, if there is one.
    pub(super) fn cell(&self, value: &Value) -> Option<usize> {
        id(value).filter(|&cell| cell < self.cells.len())
    }

    /// A burg's position, or else that of its cell.
    pub(super) fn position(&self, burg: &Value) -> [f64; 2] {
        let site = self.cell(&burg["cell"]).map_or([0.0; 2], |cell| self.site(cell));
        [number(&burg["x"]).unwrap_or(site[0]), number(&burg["y"]).unwrap_or(site[1])]
    }

    pub(super) fn site(&self, cell: usize) -> [f64; 2] {
        [0, 1].map(|axis| number(&self.cells[cell]["p"][axis]).unwrap_or(0.0))
    }

    /// The cells that a route passes, in turn.
    pub(super) fn course(&self, route: &Value) -> Vec<usize> {
        let mut cells: Vec<_> = items(&route["points"]).iter().filter_map(|point| self.cell(&point[2])).collect();
        cells.dedup();
        cells
    }
}
