//! Finding entities by what they have been called. `site/search.ts` ranks the same way in the HTML export.

use super::needle::fold;
use super::{Entity, History, Record};
use crate::maps::Set;
use crate::words::Text;
use crate::world::ledger::Raw;
use crate::world::prose::{Page, Tag};
use crate::world::texts::{TextId, Texts};

/// What an entity has been called besides its name: a name that it had, or the text of a `link` to it in a record.
pub(crate) struct Alias {
    entity: Entity,
    pub text: String,
    /// The year from which that is so.
    since: i64,
}

/// How well a name fits, the best least: its closeness, whether it is an alias, and its length.
type Fit = (u8, bool, u16);

struct Sought {
    words: Vec<String>,
    name: String,
}

impl Sought {
    /// A name is closest if it is the words, then if it has them whole, then if they begin words, then if it holds them.
    fn fit(&mut self, text: &str, is_alias: bool) -> Option<Fit> {
        let Sought { words, name } = self;
        name.clear();
        if text.is_ascii() {
            name.push_str(text);
            name.make_ascii_lowercase();
        } else {
            name.extend(fold(text));
        }
        let closeness = |word: &String| {
            let at = |(start, _): (usize, _)| match name[..start].ends_with(char::is_alphanumeric) {
                true => 3,
                false => 1 + u8::from(name[start + word.len()..].starts_with(char::is_alphanumeric)),
            };
            name.contains(word).then(|| name.match_indices(word).map(at).min())?
        };
        let worst = words.iter().try_fold(1, |worst, word| Some(closeness(word)?.max(worst)))?;
        let is_exact = worst == 1 && name.split_whitespace().eq(words.iter());
        Some((if is_exact { 0 } else { worst }, is_alias, name.chars().count().try_into().unwrap_or(u16::MAX)))
    }
}

/// A page that notes only whether it has a `link`.
struct Linked(bool);

impl Page for Linked {
    fn len(&self) -> usize {
        0
    }
    fn put(&mut self, _: &str) {}
    fn put_stored(&mut self, _: &Texts, _: TextId) {}
    fn put_utf8(&mut self, _: &[u8]) {}
    fn tag(&mut self, _: usize, _: usize, tag: Tag) {
        self.0 |= matches!(tag, Tag::Link(..));
    }
}

impl Record<'_> {
    /// The text of each `link` in it, with its entity.
    pub(crate) fn bynames(&self) -> Vec<(Entity, String)> {
        let (mut linked, mut text) = (Linked(false), Text::default());
        self.print(&mut linked);
        if linked.0 {
            self.print(&mut text);
        }
        let byname = |mark: &crate::words::Mark| {
            let Tag::Link(ty, row) = Tag::from_bits(mark.tag) else { return None };
            Some((Entity::new(self.story, ty, row), text.as_str().get(mark.start as usize..mark.end as usize)?.into()))
        };
        text.marks().iter().filter_map(byname).collect()
    }
}

impl History {
    /// All the aliases of a kept history, each once, in the order of their entities.
    pub(crate) fn aliases(&self) -> Vec<Alias> {
        let (story, store) = (&*self.story.0, &self.machine.store);
        let schema = &story.program.schema;
        let mut names: Vec<_> = store.tables.iter().map(|table| vec![0; table.count() as usize + 1]).collect();
        let (mut aliases, mut seen) = (vec![], Set::<(Entity, String)>::default());
        let mut add = |entity: Entity, text: String, since| {
            if seen.insert((entity.clone(), text.clone())) {
                aliases.push(Alias { entity, text, since });
            }
        };
        for (at, entry) in super::Position::default().read(self.ledger()) {
            if let Raw::Changed(prop, row, name) = entry
                && let ty = schema.props[prop.index()].owner
                && prop == schema.types[ty.index()].name_prop
                && let former @ 1.. = std::mem::replace(&mut names[ty.index()][row as usize], name as TextId)
            {
                add(Entity::new(story, ty, row), store.texts.get(former).into(), at.year);
            } else if let Some(record) = self.as_record(at, &entry) {
                record.bynames().into_iter().for_each(|(entity, text)| add(entity, text, at.year));
            }
        }
        aliases.sort_by(|a, b| a.entity.cmp(&b.entity));
        aliases
    }

    /// Those of some entities that answer to all the words of a text, the best first, each with the place of the alias
    /// by which it does. The aliases may be those of a later state of this world.
    pub(crate) fn namesakes(
        &self,
        entities: impl Iterator<Item = Entity>,
        text: &str,
        aliases: &[Alias],
    ) -> Vec<(Entity, Option<usize>)> {
        let (schema, texts) = (&self.story.0.program.schema, &self.machine.store.texts);
        let words = String::from_iter(fold(text)).split_whitespace().map(Into::into).collect();
        let mut sought = Sought { words, name: String::new() };
        // Many share a name, which is then read once.
        let mut known: Vec<Option<Option<Fit>>> = vec![None; texts.id_count()];
        let best = |entity: Entity| {
            let own = match self.bits(entity.row, schema.types[entity.ty.index()].name_prop) as TextId {
                0 => sought.fit(&self.name(&entity), false),
                id => *known[id as usize].get_or_insert_with(|| sought.fit(texts.get(id), false)),
            };
            let first = aliases.partition_point(|alias| alias.entity < entity);
            let others = (first..).zip(&aliases[first..]).take_while(|(_, alias)| alias.entity == entity);
            let others = others.filter(|(_, alias)| alias.since <= self.year());
            let others = others.filter_map(|(at, alias)| Some((sought.fit(&alias.text, true)?, Some(at))));
            let (fit, alias) = others.chain(own.map(|fit| (fit, None))).min()?;
            Some((fit, entity, alias))
        };
        let mut found: Vec<_> = entities.filter_map(best).collect();
        found.sort_by_key(|&(fit, ..)| fit);
        found.into_iter().map(|(_, entity, alias)| (entity, alias)).collect()
    }
}
