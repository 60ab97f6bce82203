//! Where a name is defined, and where it is used.

use super::{Analysis, touches};
use crate::check::index::{Meaning, Mention};
use crate::diagnostic::Span;
use crate::maps::{Map, Set};
use crate::syntax::ast::DefinitionKind;
use crate::syntax::token::Kind as Token;
use crate::syntax::{self, MAX_NESTING};

/// A place that names something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    /// The name, with its `$` or `#`.
    pub span: Span,
    /// Whether this is where it is defined.
    pub defines: bool,
}

/// Each `import` in a file's text: where its path is written, and that path.
pub fn imports(text: &str) -> Vec<(Span, String)> {
    if !text.contains("import") {
        return vec![];
    }
    // This is asked at each keystroke, so only the imports themselves are parsed.
    let (tokens, _) = syntax::partial::tokens(text, 0);
    let found =
        tokens.windows(4).filter(|it| it[1].kind == Token::OpenQuote && syntax::slice(text, it[0].span) == "import");
    let imports = found.filter_map(|tokens| {
        let import =
            syntax::parse(syntax::slice(text, tokens[0].span.to(tokens[3].span)), MAX_NESTING).0.definitions.pop()?;
        (import.kind == DefinitionKind::Import).then(|| (tokens[1].span.to(tokens[3].span), import.name.text))
    });
    imports.collect()
}

impl Meaning {
    /// Where the story defines it.
    pub(super) fn place(&self) -> Option<Span> {
        match *self {
            Meaning::Defined(span) | Meaning::Binding(span) | Meaning::Variable { declared: span, .. } => Some(span),
            _ => None,
        }
    }

    /// What all the mentions of one thing share, given that they share its name.
    fn identity(&self) -> Meaning {
        match *self {
            Meaning::Variable { declared, .. } => Meaning::Variable { declared, ty: None },
            _ => self.clone(),
        }
    }
}

impl Analysis {
    /// Where the name at an offset is defined. A variable in a table has a place for each rule that draws it, and the
    /// path of an `import` leads to the start of its file.
    pub fn definitions(&self, offset: u32) -> Vec<Span> {
        let offset = self.boundary(offset);
        let mut pending: Vec<_> = self.names().at(offset).iter().filter_map(|it| it.meaning.place()).collect();
        if pending.is_empty() {
            return self.imported_file(offset).into_iter().collect();
        }
        let (mut seen, mut found) = (Set::default(), vec![]);
        while let Some(place) = pending.pop() {
            if seen.insert(place) {
                let known = pending.len();
                pending.extend(self.lenders(place));
                found.extend((pending.len() == known).then_some(place));
            }
        }
        found.sort();
        found
    }

    /// A table's first use of a variable stands in for a declaration. These are the ones behind it.
    fn lenders(&self, place: Span) -> impl Iterator<Item = Span> {
        let mentions = self.names().at(place.start).iter().filter(move |it| it.span == place);
        mentions.filter_map(|it| it.meaning.place()).filter(move |&other| other != place)
    }

    pub(super) fn defines(&self, mention: &Mention) -> bool {
        mention.meaning.place() == Some(mention.span)
            && (!matches!(mention.meaning, Meaning::Variable { .. }) || self.lenders(mention.span).next().is_none())
    }

    fn imported_file(&self, offset: u32) -> Option<Span> {
        let file = self.source.file_span(offset);
        let (text, offset) = (self.text(file), offset - file.start);
        let (_, path) = imports(text).into_iter().find(|(span, _)| touches(*span, offset))?;
        let start = self.imports.find(&self.source, self.source.file_name(file.start), &path)?.start;
        Some(Span { start, end: start })
    }

    /// Every place that names the same thing as the name at an offset, in written order.
    pub fn references(&self, offset: u32) -> Vec<Reference> {
        let mut references: Vec<_> =
            self.kin(offset).into_iter().map(|it| Reference { span: it.span, defines: self.defines(it) }).collect();
        references.dedup_by_key(|reference| reference.span);
        references
    }

    /// The mentions that must share a name with the one at an offset. A table's hole can tie several things together:
    /// the variables of all that draw it, and the properties of their types.
    pub(super) fn kin(&self, offset: u32) -> Vec<&Mention> {
        let name = |mention: &Mention| self.text(mention.span).trim_start_matches('#');
        let start = self.names().at(self.boundary(offset));
        let Some(written) = start.first().map(name) else { return vec![] };
        let mut namesakes = Map::<_, Vec<_>>::default();
        for mention in self.names().mentions.iter().filter(|it| name(it) == written) {
            namesakes.entry(mention.meaning.identity()).or_default().push(mention);
        }
        let (mut pending, mut kin) = (Vec::from_iter(start), vec![]);
        while let Some(mention) = pending.pop() {
            for other in namesakes.swap_remove(&mention.meaning.identity()).unwrap_or_default() {
                pending.extend(self.names().at(other.span.start));
                kin.push(other);
            }
        }
        kin.sort();
        kin
    }
}
