//! Makes an epoch read as it did under its own story, and as later amendments say.

use super::SaveError;
use super::amended::{Amended, Rename};
use super::format::Contents;
use super::shape::{Ids, Numbers, Shape};
use super::values::{Marked, Meaning};
use crate::compile::Loaded;
use crate::maps::Map;
use crate::program::{PropId, TypeId};
use crate::words::Text;
use crate::world::Store;
use crate::world::prose::{Amends, Printer, Tag, hold_inline};
use crate::world::table::Row;
use crate::world::texts::{TextId, Texts};

pub(super) struct Retelling<'a> {
    /// Whether any record may need more than its values.
    pub applies: bool,
    story: &'a Loaded,
    shape: &'a Shape,
    ids: &'a Ids,
    numbers: Numbers,
    /// All that came after the epoch, in order. The others hold places here.
    amendments: Vec<&'a Amended>,
    by_entity: Map<(u32, Row), Vec<usize>>,
    by_record: Map<u64, Vec<usize>>,
    replacements: Vec<usize>,
    /// What a string becomes that is just the name of an entity.
    strings: Map<&'a str, &'a str>,
    /// Whether a type or its names were secret then and are not now, or the other way round.
    secrecy_differs: bool,
}

impl<'a> Retelling<'a> {
    pub(super) fn new(contents: &'a Contents, epoch: usize, story: &'a Loaded, ids: &'a Ids) -> Self {
        let amendments: Vec<_> = contents.epochs[epoch + 1..].iter().flat_map(|later| &later.amendments).collect();
        let (shape, numbers) = (&contents.epochs[epoch].shape, ids.numbers());
        let (by_entity, by_record, replacements, strings, applies, secrecy_differs) = Default::default();
        let mut it = Retelling {
            applies,
            story,
            shape,
            ids,
            numbers,
            amendments,
            by_entity,
            by_record,
            replacements,
            strings,
            secrecy_differs,
        };
        for (at, &amendment) in it.amendments.iter().enumerate() {
            match amendment {
                Amended::Rename(rename) => {
                    it.by_entity.entry((rename.ty, rename.row)).or_default().push(at);
                    if rename.is_alone {
                        it.strings
                            .values_mut()
                            .filter(|name| **name == rename.old)
                            .for_each(|name| *name = &rename.new);
                        it.strings.entry(&rename.old).or_insert(&rename.new);
                    }
                }
                Amended::Reword { record, .. } | Amended::Secrecy { record, .. } => {
                    it.by_record.entry(*record).or_default().push(at);
                }
                Amended::Replace { .. } => it.replacements.push(at),
            }
        }
        it.secrecy_differs =
            ids.types[..shape.types.len()].iter().any(|&ty| it.secrecy(ty) != story.program.schema.secrecy(ty));
        it.applies = it.secrecy_differs || !it.amendments.is_empty();
        it
    }

    /// Whether a type was secret, and whether its names were.
    fn secrecy(&self, ty: TypeId) -> [bool; 2] {
        let then = self.shape.types.get(self.numbers.types[ty.index()] as usize);
        then.map_or([false; 2], |then| [then.secret, self.shape.props[then.name as usize].secret])
    }

    fn renames(&self, ty: u32, row: Row) -> impl Iterator<Item = &'a Rename> {
        self.by_entity.get(&(ty, row)).into_iter().flatten().filter_map(|&at| match self.amendments[at] {
            Amended::Rename(rename) => Some(rename),
            _ => None,
        })
    }

    pub(super) fn may_rename(&self, prop: PropId) -> bool {
        let schema = &self.story.program.schema;
        !self.by_entity.is_empty() && schema.types[schema.props[prop.index()].owner.index()].name_prop == prop
    }

    /// The name that an entity has in place of this one.
    pub(super) fn name(&self, texts: &mut Texts, ty: u32, row: Row, name: u64) -> u64 {
        self.renames(ty, row).fold(name, |name, rename| {
            let is_it = if name == 0 { rename.is_unnamed } else { texts.get(name as TextId) == rename.old };
            if is_it { texts.intern(&rename.new).into() } else { name }
        })
    }

    /// Gives the entities in a text their amended names, and tells whether any may have one.
    pub(super) fn rename_in(&self, text: &mut Marked) -> Result<bool, SaveError> {
        for amendment in &self.amendments {
            if let Amended::Rename(rename) = amendment {
                text.rename(rename);
                super::format::ensure(text.text.len() <= self.story.limits.text_bytes, "an amended date is too long")?;
            }
        }
        Ok(!self.by_entity.is_empty())
    }

    /// Logs the new name of an entity that never had one of its own.
    #[inline]
    pub(super) fn name_unnamed(&self, store: &mut Store, ty: u32, row: Row) {
        if self.applies
            && let name @ 1.. = self.name(&mut store.texts, ty, row, 0)
        {
            let prop = self.story.program.schema.types[self.ids.types[ty as usize].index()].name_prop;
            store.ledger.changed(prop, row, name);
        }
    }

    /// The same for singletons, in the first firing of all, since nothing need ever create them.
    #[inline]
    pub(super) fn name_singletons(&self, store: &mut Store, is_first: bool) {
        if is_first {
            let singletons =
                (0..).zip(&self.ids.types).filter(|(_, ty)| self.story.program.schema.types[ty.index()].has_first);
            singletons.for_each(|(ty, _)| self.name_unnamed(store, ty, 1));
        }
    }

    #[inline]
    pub(super) fn string(&self, texts: &mut Texts, text: u64) -> u64 {
        if self.strings.is_empty() || text == 0 {
            return text;
        }
        self.strings.get(texts.get(text as TextId)).map_or(text, |name| texts.intern(name).into())
    }

    /// How an entity with no name printed, if its type has been renamed since. Otherwise it is 0.
    pub(super) fn default_name(&self, texts: &mut Texts, ty: u32, row: Row) -> u64 {
        let now = &self.story.program.schema.types[self.ids.types[ty as usize].index()];
        match self.shape.types.get(ty as usize) {
            Some(then) if then.names.name == now.name && then.singleton == now.singleton => 0,
            Some(then) if then.singleton => texts.intern(&then.names.name).into(),
            Some(then) => texts.intern(&format!("{} {row}", then.names.name)).into(),
            None => 0,
        }
    }

    /// Amends a record's values, and gives its template with what has been done.
    pub(super) fn record(
        &self,
        id: u64,
        template: u32,
        values: &mut Vec<u64>,
        texts: &Texts,
        meaning: &Meaning,
    ) -> Result<u32, SaveError> {
        let (schema, declared) = (&self.story.program.schema, &self.story.code.templates[template as usize]);
        let (mut text, weight) = (Text::default(), usize::from(declared.weight.is_none()));
        Printer { schema, texts }.record(&declared.pieces, &values[weight..], &mut text);
        let tags = || text.marks().iter().map(|mark| Tag::from_bits(mark.tag));
        let prints_secret = self.secrecy_differs.then(|| tags().any(|tag| tag.is_secret(|ty| self.secrecy(ty))));
        let mut amends = Amends { prints_secret, ..Amends::default() };

        let named = tags().filter_map(|tag| tag.link());
        let renames = named.filter_map(|(ty, row)| self.by_entity.get(&(self.numbers.types[ty.index()], row)));
        let mut places: Vec<_> = renames.chain(self.by_record.get(&id)).flatten().chain(&self.replacements).collect();
        crate::maps::dedup(&mut places);
        let mut marked = Marked::default();
        marked.hold(&text, &self.numbers);
        for &place in places {
            match self.amendments[place] {
                Amended::Rename(rename) => marked.rename(rename),
                Amended::Reword { text, .. } => marked.reword(text),
                Amended::Replace { old, new } if !old.is_empty() => marked.replace(old, new),
                Amended::Replace { .. } => {}
                Amended::Secrecy { secret, .. } => amends.is_secret = Some(*secret),
            }
            super::format::ensure(marked.text.len() <= self.story.limits.text_bytes, "an amended record is too long")?;
        }
        if marked.text != text.as_str() {
            values.truncate(weight);
            hold_inline(&meaning.text(&marked)?, values);
            amends.is_rewritten = true;
        }
        Ok(amends.join(template))
    }
}
