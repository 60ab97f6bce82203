//! Builds the grammar, and turns its errors into ones that point into the story.

use super::Checker;
use super::constants::unwrapped;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{ExprKind, Piece};
use crate::words::{
    Feature, Fix, Grammar, GrammarError, GrammarErrorKind, LONGEST_EXAMPLE, PieceDef, Place, PoolId, Reached,
};

/// How many tables of a cycle an error names.
const MAX_CYCLE_SHOWN: usize = 12;

impl Checker<'_> {
    pub(super) fn build_grammar(&mut self) -> Grammar {
        let (grammar, errors) = Grammar::build(&self.tables.pools);
        let pool = |table: usize| PoolId(table as u32);
        let fixes = self.tables.fixed.iter().filter_map(|&(table, fix, span)| {
            grammar.check_fix(pool(table), fix).err().map(|reached| self.fix_error(fix, reached, span))
        });
        let forms = self.tables.recalls.iter().filter_map(|&(table, form, span)| {
            let entry = grammar.check_form(pool(table), pool(form)).err()?;
            self.form_error(pool(table), entry, pool(form), span)
        });
        let errors: Vec<_> =
            errors.into_iter().filter_map(|error| self.grammar_error(error)).chain(fixes).chain(forms).collect();
        self.diagnostics.extend(errors);
        grammar
    }

    fn pool_name(&self, pool: PoolId) -> &str {
        self.tables.all[pool.0 as usize].name
    }

    /// The table's name, the entry, or the hole in it.
    fn span_of(&self, place: Place) -> Span {
        let table = &self.tables.all[place.pool.0 as usize];
        let Some(entry) = place.entry.and_then(|entry| table.entries.get(entry)) else { return table.span };
        match (&unwrapped(&entry.value).kind, place.piece) {
            (ExprKind::String(pieces), Some(piece)) => match pieces.get(piece) {
                Some(Piece::Hole(hole)) => hole.span,
                _ => entry.span,
            },
            _ => entry.span,
        }
    }

    /// `None` for a fault that is already reported, or may follow from one.
    fn grammar_error(&self, GrammarError { place, kind }: GrammarError) -> Option<Diagnostic> {
        use GrammarErrorKind::*;
        let (span, name) = (self.span_of(place), self.pool_name(place.pool));
        let is_whole = !self.tables.all[place.pool.0 as usize].incomplete;
        Some(match kind {
            EmptyPool if is_whole => Diagnostic::error("empty-table", span, format!("`{name}` has no entries"))
                .help(format!("list them in the braces: `table {name} {{ '…', '…' }}`")),
            NothingLeft if is_whole => Diagnostic::error("empty-table", span, format!("`{name}` has nothing to give"))
                .help("each entry has weight 0 or is listed in `@avoid`; keep at least one"),
            WeightOverflow => {
                Diagnostic::error("bad-weight", span, format!("the weights of `{name}` add up to too much"))
                    .help("only the ratios matter, so use smaller numbers")
            }
            MissingForm { form, pool, entry, .. } => self.form_error(pool, entry, form, span)?,
            // A faulty attribute may have been meant to allow it.
            Recursion { cycle } if cycle.iter().all(|pool| !self.tables.all[pool.0 as usize].incomplete) => self.recursion_error(&cycle, span),
            OnceReaches(reached) => self.fix_error(Fix::Once, reached, span),
            StickyReaches(reached) => self.fix_error(Fix::Sticky, reached, span),
            DistinctReaches(reached) => self
                .reach_error(&format!("the `@distinct` table `{name}`"), reached, span)
                .help("what is fixed cannot be drawn again: put it in a table around this one"),
            NeverEnds if is_whole => Diagnostic::error("recursive-table", span, format!("the table `{name}` never ends"))
                .label("each of its entries leads back to it")
                .help("give it an entry that does not, for the deepest draw to take. To choose between them, use guards"),
            FixedInCycle => Diagnostic::error("bad-reach", span, format!("a fixed draw may not lead back to `{name}`"))
                .help("put `once` or `sticky` where the table is first drawn, outside its recursion"),
            BadExample if is_whole => Diagnostic::error("bad-example", span, format!("`{name}` cannot learn from this entry"))
                .help(format!(
                    "an `@invent` table lists plain words of up to {LONGEST_EXAMPLE} letters; put holes and guards in a table around it"
                )),
            NothingToInvent if is_whole => Diagnostic::error("empty-table", span, format!("`{name}` can invent no new word"))
                .note("a new word joins parts of two entries where they share a vowel or a consonant")
                .help("give it more entries, about 30, or avoid less"),
            _ => return None,
        })
    }

    fn recursion_error(&self, cycle: &[PoolId], span: Span) -> Diagnostic {
        let first = cycle.first().map_or("", |&pool| self.pool_name(pool));
        let shown = cycle.iter().take(MAX_CYCLE_SHOWN).map(|&pool| self.pool_name(pool));
        let names: Vec<_> = shown.chain((cycle.len() > MAX_CYCLE_SHOWN).then_some("…")).chain([first]).collect();
        Diagnostic::error(
            "recursive-table",
            span,
            format!("the table `{first}` draws from itself: {}", names.join(" -> ")),
        )
        .label(format!("this leads back to `{first}`"))
        .help(format!("to allow that up to some depth, write `@recursive(8)` before `table {first}`"))
    }

    fn form_error(&self, pool: PoolId, entry: usize, form: PoolId, span: Span) -> Option<Diagnostic> {
        let (name, form) = (self.pool_name(pool), self.pool_name(form));
        let pieces = self.tables.pools[pool.0 as usize].entries.get(entry).map_or(&[][..], |entry| &entry.pieces);
        let shown = match pieces {
            [PieceDef::Literal(text)] => format!("the entry '{text}'"),
            _ => "an entry".into(),
        };
        let error = Diagnostic::error("missing-form", span, format!("{shown} of `{name}` has no `{{{form}}}`"));
        let lacking = self.span_of(Place { pool, entry: Some(entry), piece: None });
        let error = error.label(format!("this needs the part that came from `{form}`"));
        let error = error.related(lacking, "this entry has no such part");
        let is_whole = !self.tables.all[pool.0 as usize].incomplete;
        is_whole
            .then(|| error.help(format!("put `{{{form}}}` in every entry of `{name}`, or recall the whole binding")))
    }

    fn fix_error(&self, fix: Fix, reached: Reached, span: Span) -> Diagnostic {
        let name = if fix == Fix::Once { "`once`" } else { "`sticky`" };
        let help = format!("{name} depends on the seed alone; to keep a result that does not, store it in a singleton");
        self.reach_error(name, reached, span).help(help)
    }

    fn reach_error(&self, subject: &str, reached: Reached, span: Span) -> Diagnostic {
        let what = match reached.what {
            Feature::Text(_) | Feature::Count(_) => "a context slot, which is a hole that reads variables or the world",
            Feature::Guard(_) => "a guard",
            Feature::Once => "`once`",
            Feature::Sticky => "`sticky`",
            Feature::Distinct => "a `@distinct` table",
            Feature::Deck => "a `@deck`",
        };
        Diagnostic::error("bad-reach", span, format!("{subject} may not reach {what}"))
            .related(self.span_of(reached.place), "it comes to one here")
    }
}
