//! All but the cells, as CSV files whose rows keep the generator's ids.

use serde_json::Value;

use super::export::{Export, List, number, text, within};
use super::names::Names;

type Column<'a> = (&'static str, &'a dyn Fn(&Value) -> String);

pub(super) fn all(export: &Export, names: &Names) -> impl Iterator<Item = (&'static str, String)> {
    let shown = |id: Option<usize>| id.map(|id| id.to_string()).unwrap_or_default();
    let word = |key: &'static str| move |item: &Value| plain(text(&item[key]));
    let cell = |key: &'static str| move |item: &Value| shown(export.cell(&item[key]));
    let one_of = |list, key: &'static str| move |item: &Value| shown(within(list, &item[key]));
    // A burg belongs to whatever its cell does.
    let of_cell = |list, key: &'static str| {
        move |burg: &Value| shown(export.cell(&burg["cell"]).and_then(|cell| within(list, &export.cells[cell][key])))
    };
    let flag = |key: &'static str| {
        move |item: &Value| {
            if item[key] == true || number(&item[key]).is_some_and(|it| it != 0.0) { "yes" } else { "no" }.into()
        }
    };
    // Two decimals cannot be taken for a mark of thousands.
    let axis = |at: usize| move |burg: &Value| format!("{:.2}", export.position(burg)[at]);
    let drive = |item: &Value| format!("{:.0}", (number(&item["expansionism"]).unwrap_or(1.0) * 2.0).clamp(1.0, 10.0));
    let people =
        |burg: &Value| ((number(&burg["population"]).unwrap_or(0.0) * export.urban).round() as i64).to_string();
    let course = |route: &Value| Vec::from_iter(export.course(route).iter().map(usize::to_string)).join(";");
    let (name, colour, kind) = (word("name"), word("color"), word("type"));
    let (culture, yes) = (one_of(&export.cultures, "culture"), |_: &Value| "yes".to_owned());
    let realms: [Column; 8] = [
        ("name", &name),
        ("title", &word("fullName")),
        ("form", &word("form")),
        ("colour", &colour),
        ("capital", &one_of(&export.burgs, "capital")),
        ("culture", &culture),
        ("vigour", &drive),
        ("alive", &yes),
    ];
    let towns: [Column; 11] = [
        ("name", &name),
        ("x", &axis(0)),
        ("y", &axis(1)),
        ("site", &cell("cell")),
        ("population", &people),
        ("realm", &of_cell(&export.states, "state")),
        ("culture", &culture),
        ("faith", &of_cell(&export.religions, "religion")),
        ("port", &flag("port")),
        ("walls", &flag("walls")),
        ("alive", &yes),
    ];
    let cultures: [Column; 3] = [("name", &name), ("colour", &colour), ("tongue", &|it| names.tongue(it).into())];
    let faiths: [Column; 6] = [
        ("name", &name),
        ("kind", &kind),
        ("deity", &word("deity")),
        ("colour", &colour),
        ("culture", &culture),
        ("zeal", &drive),
    ];
    let provinces: [Column; 3] = [("name", &name), ("title", &word("fullName")), ("colour", &colour)];
    let rivers: [Column; 4] =
        [("name", &name), ("kind", &kind), ("source", &cell("source")), ("mouth", &cell("mouth"))];
    let routes: [Column; 3] = [("name", &name), ("kind", &word("group")), ("course", &course)];
    [
        ("realms.csv", sheet(&export.states, &realms)),
        ("towns.csv", sheet(&export.burgs, &towns)),
        ("cultures.csv", sheet(&export.cultures, &cultures)),
        ("faiths.csv", sheet(&export.religions, &faiths)),
        ("provinces.csv", sheet(&export.provinces, &provinces)),
        ("rivers.csv", sheet(&export.rivers, &rivers)),
        ("routes.csv", sheet(&export.routes, &routes)),
    ]
    .into_iter()
}

/// A text on one line. One that a spreadsheet would run as a formula gets a space before it, which a story drops.
pub(super) fn plain(text: &str) -> String {
    let text = text.replace(char::is_control, " ").trim().to_owned();
    if text.starts_with(['=', '+', '-', '@']) { format!(" {text}") } else { text }
}

fn sheet(list: &List, columns: &[Column]) -> String {
    // With this mark Excel reads the accents.
    let mut sheet = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let header = ["id".to_owned()].into_iter().chain(columns.iter().map(|column| column.0.into())).collect();
    let row = |(id, item): (&usize, &Value)| {
        [id.to_string()].into_iter().chain(columns.iter().map(|it| it.1(item))).collect()
    };
    for row in [header].into_iter().chain(list.iter().map(row)) {
        sheet.write_record::<Vec<String>, _>(row).expect("rows of one length can be written to memory");
    }
    String::from_utf8(sheet.into_inner().expect("so can their ends")).expect("they are text")
}
