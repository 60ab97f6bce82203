//! Warnings about expressions that load, and then do not do what they seem to say.

use super::Checker;
use super::constants::{bare_name, unwrapped};
use super::types::{Ty, Typed};
use crate::diagnostic::{Diagnostic, Help, Span};
use crate::program::{Expr, ExprKind, PUBLIC, SECRET, Schema};
use crate::syntax::ast::{self, ExprKind as Ast};
use crate::syntax::name_length;

impl Checker<'_> {
    /// Warns of `'$p.name'`, `'#Time.year'` and Tracery's `'#Name#'`, which print as they are written.
    pub(super) fn warn_of_missing_hole(&mut self, text: &str, string: Span) {
        let mut marks = memchr::memchr2_iter(b'$', b'#', text.as_bytes());
        let found = marks.find_map(|at| {
            let (name, rest) = text[at + 1..].split_at(name_length(&text[at + 1..]));
            let step = rest.strip_prefix('.').map_or(0, name_length);
            let path = &text[at..text.len() - rest.len() + step + step.min(1)];
            match text.as_bytes()[at] {
                b'$' => self.scope.has(name).then_some((path, path)),
                _ if path == "#Time.year" => Some((path, path)),
                _ => (rest.starts_with('#') && self.names.tables.get(name).is_some())
                    .then(|| (&text[at..at + name.len() + 2], name)),
            }
            .map(|found| (at, found))
        });
        if let Some((at, (written, hole))) = found {
            let warning = Diagnostic::warning("missing-hole", string, format!("`{written}` is printed as it stands"));
            let warning = warning.help(format!("to print its value, put it in braces: `{{{hole}}}`"));
            // A place in the text is one in the story only if the string has no escapes and no holes.
            let is_verbatim = (string.end - string.start) as usize == text.len() + 2;
            let start = string.start + 1 + at as u32;
            let place = Span { start, end: start + written.len() as u32 };
            self.report(if is_verbatim { warning.fix(place, format!("{{{hole}}}")) } else { warning });
        }
    }

    /// Warns of `job = Job.Smith or Job.Bard`, whose right side is a condition of its own.
    pub(super) fn warn_of_lone_choice(&mut self, written: &ast::Expr, value: &Typed) {
        let is_literal = matches!(value.expr.kind, ExprKind::Const(1..) | ExprKind::Literal(_));
        if is_literal && value.ty != Ty::BOOL && bare_name(unwrapped(written)).is_none() {
            let warning = Diagnostic::warning("constant-condition", written.span, "this side of `or` always holds");
            self.report(warning.help("each side is a whole test: `job = Job.Smith or job = Job.Bard`"));
        }
    }

    /// Warns of `if 25% { … }`.
    pub(super) fn warn_of_odds_as_condition(&mut self, written: &ast::Expr) {
        if let Ast::Percentage(odds @ f64::MIN_POSITIVE..) = unwrapped(written).kind {
            let warning = Diagnostic::warning("constant-condition", written.span, "this condition always holds");
            self.report(warning.help(Help::replacing(
                format!("to test your luck, write `chance({odds}%)`"),
                format!("chance({odds}%)"),
            )));
        }
    }

    /// Warns of `chance(0.5)`.
    pub(super) fn warn_of_fraction_as_odds(&mut self, written: &ast::Expr) {
        if let Ast::Float(odds @ f64::MIN_POSITIVE..1.0) = written.kind {
            // Rounded, since 0.07 times 100 is not quite 7.
            let percent = (odds * 1e12).round() / 1e10;
            let message = format!("`chance` counts out of 100, so this is {odds}%");
            let help = format!("write `{percent}%`, or `{odds}%` if it is meant to be so rare");
            let warning = Diagnostic::warning("fraction-as-odds", written.span, message);
            self.report(warning.help(Help::replacing(help, format!("{percent}%"))));
        }
    }

    /// Warns of `schedule($p, 20)`, meant as "in 20 years", in a story that starts in 1200.
    pub(super) fn warn_of_delays_as_years(&mut self) {
        let literal = |e: &Expr| if let ExprKind::Const(number) = e.kind { Some(number as i64) } else { None };
        let (mut starts, mut years) = (vec![], vec![]);
        for routine in &self.routines {
            routine.body.walk(&mut |e| match &e.kind {
                ExprKind::Set(_, Schema::YEAR, year) => starts.push(literal(year)),
                ExprKind::Schedule { year, in_days: false, .. } => {
                    let latest = if let ExprKind::Random(_, high) = &year.kind { high } else { year };
                    years.extend(literal(latest).map(|latest| (latest, year.span)));
                }
                _ => {}
            });
        }
        let Some(start) = starts.into_iter().min().flatten() else { return };
        // A year that is past means the next one, which is what 0 and 1 ask for either way.
        for (_, span) in years.into_iter().filter(|(latest, _)| (2..start).contains(latest)) {
            let message = format!("this year is before the story starts in {start}, so the block runs next year");
            let warning = Diagnostic::warning("past-year", span, message);
            let warning =
                warning.help("`schedule` takes a year on the calendar: to wait, add `#Time.year +` before this");
            self.report(warning.fix(Span { end: span.start, ..span }, "#Time.year + "));
        }
    }

    /// Warns of `schedule(null, …)`, meant as a block that is about nobody.
    pub(super) fn warn_of_null_schedules(&mut self) {
        for routine in &self.routines {
            routine.body.walk(&mut |e| {
                if let ExprKind::Schedule { entity, .. } = &e.kind
                    && matches!(entity.kind, ExprKind::Const(0))
                {
                    let message = "`schedule` does nothing for `null`, so this block never runs";
                    let help = Help::replacing("for a block that is about nobody, write `schedule(#Time, …)`", "#Time");
                    self.diagnostics.push(Diagnostic::warning("null-schedule", entity.span, message).help(help));
                }
            });
        }
    }

    /// Warns of `record($p.name, ' is born')`.
    pub(super) fn warn_of_text_as_tag(&mut self, tag: &str, span: Span) {
        if tag.starts_with(' ') || tag.ends_with([' ', '.']) {
            let warning = Diagnostic::warning("text-as-tag", span, "this is a tag, and no part of the record's text");
            self.report(warning.help("the text is one string, with holes for values: `record('{$p} is born')`"));
        }
    }

    /// A slip in `secret` tells players the secret.
    pub(super) fn warn_of_near_tag(&mut self, tag: &str, span: Span) {
        let word = tag.trim().to_lowercase();
        let is_near = |&(known, _): &(&str, &str)| {
            let is_form = word.strip_prefix(known).is_some_and(|ending| ending == "ly");
            // One slip leaves one end as it was.
            let shares_end = word.starts_with(&known[..1]) || word.ends_with(&known[known.len() - 1..]);
            let is_slip = shares_end && word.len() <= 2 * known.len() && strsim::osa_distance(&word, known) <= 1;
            !tag.eq_ignore_ascii_case(known) && (is_form || is_slip)
        };
        let meanings = [(SECRET, "keeps a record from players"), (PUBLIC, "lets players read a cover story")];
        if let Some((known, does)) = meanings.into_iter().find(is_near) {
            let warning =
                Diagnostic::warning("near-tag", span, format!("`{tag}` is an ordinary tag, and not `{known}`"));
            let help = format!("only `{known}` {does}; if that is not meant, choose a tag that is less like it");
            self.report(warning.help(help).fix(span, format!("'{known}'")));
        }
    }
}
