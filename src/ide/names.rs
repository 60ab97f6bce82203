//! Every name in a story's text, with what it stands for.

use super::symbols::{Kind, Symbols};
use crate::check::index::{Index, Meaning, Mention, Variable};
use crate::diagnostic::Span;
use crate::maps::Map;
use crate::syntax::{name_length, slice};

pub(super) struct Names {
    /// In written order. A name in a table may have a meaning for each kind of place that draws it.
    pub mentions: Vec<Mention>,
    /// The variables that draws lend to each table, by the place of its name.
    pub lent: Vec<(Span, Variable)>,
}

impl Names {
    pub(super) fn new(index: Index, symbols: &Symbols, text: &str) -> Names {
        let Index { mut mentions, lent, .. } = index;
        // `$self` and its kin are declared by something other than their name.
        mentions.retain(|it| !matches!(it.meaning, Meaning::Variable { .. }) || is_variable(slice(text, it.span)));
        mentions.extend(
            symbols
                .all
                .iter()
                .filter(|it| it.span != Span::NOWHERE)
                .map(|it| Mention { span: it.span, meaning: Meaning::Defined(it.span) }),
        );
        mentions.sort();
        mentions
            .dedup_by(|this, before| this == before || this.span == before.span && this.meaning == Meaning::SomeMember);
        guess_members(&mut mentions, symbols, text);
        Names { mentions, lent }
    }

    /// The meanings of the name that an offset is in, or at the end of.
    pub(super) fn at(&self, offset: u32) -> &[Mention] {
        let before = &self.mentions[..self.mentions.partition_point(|it| it.span.start <= offset)];
        let Some(last) = before.last().filter(|last| offset <= last.span.end) else { return &[] };
        &before[before.partition_point(|it| it.span < last.span)..]
    }
}

pub(super) fn is_variable(written: &str) -> bool {
    written.strip_prefix('$').is_some_and(|name| name_length(name) == name.len())
}

/// A table that nothing draws has variables of no known type. A member of one is taken to be the only one so named.
fn guess_members(mentions: &mut Vec<Mention>, symbols: &Symbols, text: &str) {
    if mentions.iter().all(|it| it.meaning != Meaning::SomeMember) {
        return;
    }
    let mut members = Map::default();
    for member in symbols.of_kinds(&[Kind::Property, Kind::Method]) {
        members.entry(&*member.name).and_modify(|only| *only = None).or_insert(Some(member.span));
    }
    mentions.retain_mut(|mention| {
        if mention.meaning == Meaning::SomeMember {
            let Some(&Some(only)) = members.get(slice(text, mention.span)) else { return false };
            mention.meaning = Meaning::Defined(only);
        }
        true
    });
}
