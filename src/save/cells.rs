//! A host's edit, as a deed holds it.

use serde::{Deserialize, Serialize};

use super::Deed;
use super::format::Packed;
use crate::compile::Loaded;
use crate::program::{Type, TypeId};
use crate::run::{Cells, is_value};
use crate::world::Store;
use crate::world::table::Row;
use crate::world::texts::TextId;

/// [`Cells`], by names. A string is its place in `texts`, from 1.
#[derive(Serialize, Deserialize)]
struct Saved {
    ty: String,
    props: Vec<String>,
    rows: Vec<Row>,
    values: Vec<i64>,
    texts: Vec<String>,
}

impl Deed {
    pub(crate) fn edit(story: &Loaded, store: &Store, (year, day): (i64, u32), text: &str, cells: &Cells) -> Deed {
        let (schema, mut texts) = (&story.program.schema, vec![]);
        let mut values = Vec::from_iter(cells.values.iter().map(|&bits| bits as i64));
        let has_text = cells.props.iter().any(|prop| schema.props[prop.index()].ty == Type::Text);
        for (at, prop) in cells.each(story).take_while(|_| has_text) {
            if schema.props[prop.index()].ty == Type::Text && values[at] != 0 {
                texts.push(store.texts.get(values[at] as TextId).to_owned());
                values[at] = texts.len() as i64;
            }
        }
        let props = cells.props.iter().map(|prop| schema.props[prop.index()].name.clone()).collect();
        let saved =
            Saved { ty: schema.types[cells.ty.index()].name.clone(), props, rows: cells.rows.clone(), values, texts };
        Deed::Edit { year, day, text: text.into(), cells: Packed::of(&saved) }
    }
}

impl Packed {
    /// The cells of an edit, unless the story has no such properties or the world no such values.
    pub(crate) fn cells(&self, story: &Loaded, store: &mut Store) -> Option<Cells> {
        let (Saved { ty, props, rows, values, texts }, schema) = (self.value().ok()?, &story.program.schema);
        let (ty, declared) = (0..).map(TypeId).zip(&schema.types).find(|(_, it)| it.name == ty)?;
        let find = |name: &String| declared.props.iter().copied().find(|prop| schema.props[prop.index()].name == *name);
        let props: Vec<_> = props.iter().map(find).collect::<Option<_>>()?;
        let (mut rest, mut held) = (values.into_iter().map(|value| value as u64), vec![]);
        for prop in rows.iter().flat_map(|_| &props).map(|prop| &schema.props[prop.index()]) {
            let count = if prop.is_set { rest.next()? } else { 1 };
            held.extend(prop.is_set.then_some(count));
            for _ in 0..count {
                held.push(match rest.next()? {
                    place @ 1.. if prop.ty == Type::Text => store.texts.intern(texts.get(place as usize - 1)?).into(),
                    bits => is_value(story, store, prop.ty, bits).then_some(bits)?,
                });
            }
        }
        let is_held = rows.iter().all(|&row| row <= store.tables[ty.index()].count());
        Some(Cells { ty, rows, props, values: held }).filter(|cells| is_held && cells.flaw(story).is_none())
    }
}
