//! GeoJSON, whose features are rows. Each has its properties, and the `x` and `y` of its geometry.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::shapes::{self, Polygon};
use super::{Cell, File, Sheet, folded};
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::{Map, Set};

/// The most ways in which one file may spell the properties that are understood.
const MOST_COLUMNS: usize = 1000;

type Read<T> = Result<T, Box<Diagnostic>>;

/// A collection, a feature or a geometry. Its parts are read later, so that each keeps its place.
#[derive(Deserialize)]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: String,
    #[serde(borrow)]
    features: Option<Vec<Option<&'a RawValue>>>,
    id: Option<&'a RawValue>,
    properties: Option<BTreeMap<String, &'a RawValue>>,
    geometry: Option<&'a RawValue>,
    coordinates: Option<&'a RawValue>,
}

/// It may have a height after its two numbers.
#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position([f64; 2]);

impl TryFrom<Vec<f64>> for Position {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Position, &'static str> {
        /// Areas and centres are worked out from products of three.
        const FURTHEST: f64 = 1e12;
        let &pair = numbers.first_chunk::<2>().ok_or("a position has two numbers")?;
        pair.iter()
            .all(|number| number.abs() <= FURTHEST)
            .then_some(Position(pair))
            .ok_or("a position lies within 1e12")
    }
}

fn points(positions: Vec<Position>) -> Vec<[f64; 2]> {
    positions.into_iter().map(|position| position.0).collect()
}

impl<'a> File<'a> {
    /// The first character of a part, since all of it may fill a long line.
    fn start_of(self, part: &str) -> Span {
        self.span(&part[..part.chars().next().map_or(0, char::len_utf8)])
    }

    fn refusal(self, part: &str, message: &str, help: &str) -> Box<Diagnostic> {
        Diagnostic::error("bad-sheet", self.start_of(part), message).help(help.to_owned()).into()
    }

    fn parse<T: Deserialize<'a>>(self, part: &'a str) -> Read<T> {
        serde_json::from_str(part).map_err(|error| {
            let line: usize = part.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let at = (0..(line + error.column()).min(part.len())).rfind(|&at| part.is_char_boundary(at)).unwrap_or(0);
            let reason = error.to_string();
            let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
            let reason = reason.replace("struct Object", "an object").replace("f64", "a number");
            self.refusal(&part[at..], &format!("this is not GeoJSON: {reason}"), "export the file again, as GeoJSON")
        })
    }

    /// The middle of a feature's geometry, and its polygons.
    fn geometry(self, written: &'a str) -> Read<([f64; 2], Vec<Polygon>)> {
        let geometry: Object = self.parse(written)?;
        let coordinates = geometry.coordinates.map_or("[]", RawValue::get);
        let along = |lines: Vec<Vec<Position>>| {
            let longest = lines.into_iter().rev().max_by_key(Vec::len).map_or(vec![], points);
            (longest.get(longest.len() / 2).copied(), vec![])
        };
        let within = |polygons: Vec<Vec<Vec<Position>>>| {
            let polygons =
                Vec::from_iter(polygons.into_iter().map(|rings| Polygon::from_iter(rings.into_iter().map(points))));
            let is_whole = polygons.iter().all(|rings| !rings.is_empty() && rings.iter().all(|ring| ring.len() >= 3));
            (is_whole.then(|| shapes::middle(&polygons)).flatten(), polygons)
        };
        let (middle, polygons) = match &*geometry.kind {
            "Point" if geometry.coordinates.is_none() => (None, vec![]),
            "Point" => (Some(self.parse::<Position>(coordinates)?.0), vec![]),
            "MultiPoint" | "LineString" => along(vec![self.parse(coordinates)?]),
            "MultiLineString" => along(self.parse(coordinates)?),
            "Polygon" => within(vec![self.parse(coordinates)?]),
            "MultiPolygon" => within(self.parse(coordinates)?),
            _ => {
                return Err(self.refusal(
                    written,
                    "this geometry is no point, line or polygon",
                    "give each part a feature",
                ));
            }
        };
        let broken =
            || self.refusal(written, "this geometry has too few positions", "a ring needs three, and a point one");
        Ok((middle.ok_or_else(broken)?, polygons))
    }

    /// A list is a set's members.
    fn value(self, value: &'a RawValue) -> Read<Cell<'a>> {
        let plain = |written: &'a str| -> Read<Cow<'a, str>> {
            Ok(match written {
                "null" => "".into(),
                _ if written.starts_with('"') => self.parse::<String>(written)?.trim().to_owned().into(),
                _ => written.into(),
            })
        };
        if !value.get().starts_with('[') {
            return Ok(self.cell(value.get(), plain(value.get())?));
        }
        let members = self.parse::<Vec<&RawValue>>(value.get())?.into_iter().map(|member| plain(member.get()));
        Ok(self.cell(value.get(), members.collect::<Read<Vec<_>>>()?.join(";").into()))
    }

    /// The name of a property, which stands before its value.
    fn key(self, name: String, value: &RawValue) -> Cell<'a> {
        let before = &self.text[..(self.span(value.get()).start - self.start) as usize];
        let before = &before[..before.rfind('"').unwrap_or(0)];
        Cell { span: self.span(&before[before.rfind('"').map_or(0, |quote| quote + 1)..]), text: name.into() }
    }
}

/// What a property's name stands for, if it is understood.
fn column_for(name: &str, is_column: &dyn Fn(&str) -> bool) -> Option<String> {
    let is = |word: &str| folded(name).eq(word.chars());
    let spellings =
        if is("neighbors") || is("neighbours") { &[name, "neighbours", "neighbors"][..] } else { &[name][..] };
    spellings.iter().find(|name| is_column(name)).map(|&name| name.into())
}

pub(super) fn read<'a>(file: File<'a>, is_column: &dyn Fn(&str) -> bool) -> Read<Sheet<'a>> {
    let whole = file.text.trim();
    let features = match file.parse::<Object>(whole)? {
        Object { features: Some(features), .. } => features.into_iter().flatten().map(RawValue::get).collect(),
        Object { kind, .. } if kind == "Feature" => vec![whole],
        _ => {
            return Err(file.refusal(
                whole,
                "this file holds no features",
                "export it as a GeoJSON `FeatureCollection`",
            ));
        }
    };
    let made = |text: String, at| Cell { text: text.into(), span: file.start_of(at) };
    // The first column is for the features' own ids.
    let mut sheet = Sheet { header: ["", "x", "y"].map(|name| made(name.into(), whole)).into(), ..Sheet::default() };
    let (mut columns, mut others, mut in_degrees) = (Map::<String, Option<usize>>::default(), vec![], true);
    for written in features {
        let (feature, start): (Object, _) = (file.parse(written)?, sheet.cells.len());
        let lacking =
            || file.refusal(written, "this feature has no geometry", "give it a point or a polygon, or remove it");
        let (middle, polygons) = file.geometry(feature.geometry.ok_or_else(lacking)?.get())?;
        sheet.cells.push(feature.id.map_or(Ok(made(String::new(), written)), |id| file.value(id))?);
        sheet.cells.extend(middle.map(|number| made(number.to_string(), written)));
        for (name, value) in feature.properties.into_iter().flatten() {
            if !columns.contains_key(&name) {
                // The geometry has the last word on `x` and `y`.
                let header = column_for(&name, is_column)
                    .filter(|name| !["x", "y"].iter().any(|it| name.eq_ignore_ascii_case(it)));
                let key = file.key(header.clone().unwrap_or_else(|| name.clone()), value);
                columns.insert(name.clone(), header.is_some().then_some(sheet.header.len()));
                match header {
                    Some(_) => sheet.header.push(key),
                    None => others.extend((!is_column(&name)).then_some(key)),
                }
            }
            let Some(column) = columns[&name] else { continue };
            if column >= MOST_COLUMNS {
                return Err(file.refusal(value.get(), "this file has too many properties", "spell each in one way"));
            }
            sheet.cells.resize(sheet.cells.len().max(start + column + 1), made(String::new(), written));
            sheet.cells[start + column] = file.value(value)?;
        }
        sheet.rows.push(start..sheet.cells.len());
        // Rounding may take a corner just past the edge of the world.
        let is_on_earth = |[x, y]: &[f64; 2]| x.abs() <= 180.001 && y.abs() <= 90.001;
        in_degrees &= polygons.iter().flatten().flatten().chain([&middle]).all(is_on_earth);
        sheet.shapes.push(polygons);
    }
    // Those ids are optional, so they count only if they tell all the features apart, and no property does that.
    let ids = Set::from_iter(sheet.column(0).map(|id| &*id.text)).len();
    if ids == sheet.len() && !sheet.header.iter().any(|header| folded(&header.text).eq("id".chars())) {
        sheet.header[0].text = "id".into();
    } else {
        sheet.rows.iter().for_each(|row| sheet.cells[row.start].text = "".into());
    }
    sheet.header.extend(others);
    Ok(Sheet { fixed_mark: Some('.'), in_degrees: Some(in_degrees), ..sheet })
}
