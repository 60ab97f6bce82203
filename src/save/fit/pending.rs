//! Finds the code that each pending block is to run. None is ever dropped, or given to another block, in silence.

use std::collections::BTreeMap;

use super::{Fitting, Target};
use crate::check::counted;
use crate::compile::code::Capture;
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::Map;
use crate::program::{RuleId, Type, YEAR_END};
use crate::run::{Captured, Pending};
use crate::save::SaveError;
use crate::save::blocks::Blocks;
use crate::save::format::{ensure, item};
use crate::save::shape::Kind;
use crate::save::state::{Block, Held, Waiting};
use crate::save::values::convert;

/// Why a pending block cannot run under the story.
#[derive(Clone)]
enum Misfit {
    RuleGone,
    Unmatched,
    /// Each with the place of the block that it matches.
    OtherType(Span),
    NotKept(Span, String),
    Unconverted(Span, String),
}

/// For each of a rule's old blocks that has one, the new.
fn matches(old: &[(u32, &Block)], new: &[(u32, &Block)]) -> Map<u32, u32> {
    let mut found = Map::default();
    let (mut old, mut new) = (old.to_vec(), new.to_vec());
    // Blocks with one text do the same, so they pair off in order, and the last serves for any that are left over.
    let mut alike = Map::<_, Vec<_>>::default();
    new.iter().rev().for_each(|(place, block)| alike.entry((block.text, block.entity)).or_default().push(*place));
    old.retain(|(place, block)| {
        let Some(places) = alike.get_mut(&(block.text, block.entity)) else { return true };
        found.insert(*place, places[places.len() - 1]);
        places.truncate((places.len() - 1).max(1));
        false
    });
    new.retain(|(place, _)| !found.values().any(|taken| taken == place));
    let homes: Vec<_> = old.iter().map(|(_, block)| Some(&*block.home)).collect();
    for home in homes.into_iter().chain([None]) {
        let only = |all: &[(u32, &Block)]| {
            let mut here = (0..all.len()).filter(|&at| home.is_none_or(|home| all[at].1.home == home));
            here.next().filter(|_| here.next().is_none())
        };
        if let (Some(then), Some(now)) = (only(&old), only(&new)) {
            found.insert(old.remove(then).0, new.remove(now).0);
        }
    }
    found
}

/// The pending blocks of one rule that share their code and their fate.
struct Group {
    count: usize,
    first_year: i64,
    misfit: Option<Misfit>,
    is_edited: bool,
}

impl Fitting {
    pub(super) fn pending(&mut self, target: &mut Target, rules: &[Option<RuleId>]) -> Result<Vec<Pending>, SaveError> {
        let blocks = Blocks::new(target.story);
        let (described, state) = (blocks.described(&target.meaning.ids.numbers()), &self.state);
        let (mut matched, mut groups, mut pending) = (Map::default(), BTreeMap::new(), vec![]);
        for waiting in &state.pending {
            let (rule, then) = (*item(rules, waiting.rule)?, item(&state.blocks, waiting.block)?);
            ensure(
                (waiting.year, YEAR_END) > self.last().end() || waiting.year == i64::MAX,
                "a block is due in the past",
            )?;
            if let (Some(rule), false) = (rule, matched.contains_key(&waiting.rule)) {
                let old =
                    state.rules[waiting.rule as usize].blocks.iter().map(|&at| Ok((at, item(&state.blocks, at)?)));
                let new: Vec<_> = blocks.within(rule).into_iter().map(|at| (at, &described[at as usize])).collect();
                matched.insert(waiting.rule, matches(&old.collect::<Result<Vec<_>, SaveError>>()?, &new));
            }
            let place = matched.get(&waiting.rule).and_then(|matches| matches.get(&waiting.block).copied());
            let fitted = match (rule, place) {
                (None, _) => Err(Misfit::RuleGone),
                (_, None) => Err(Misfit::Unmatched),
                (Some(rule), Some(place)) => {
                    fit(target, &blocks, (waiting, then), (rule, place, &described[place as usize]))?
                }
            };
            let is_edited = place.is_some_and(|place| described[place as usize].text != then.text);
            let group =
                || Group { count: 0, first_year: waiting.year, misfit: fitted.as_ref().err().cloned(), is_edited };
            groups.entry((waiting.rule, waiting.block, fitted.is_ok())).or_insert_with(group).count += 1;
            pending.extend(fitted.ok());
        }
        let mut used = vec![];
        for ((rule, block, _), group) in groups {
            let now = rules[rule as usize].map(|rule| &target.story.program.rules[rule.index()]);
            let old = &self.state.rules[rule as usize].names.name;
            let (name, then) =
                (now.map_or(old, |it| &it.name).clone(), target.places.find(self.state.blocks[block as usize].span)?);
            let blocks = format!("{} of `{name}`", counted(group.count, "pending block"));
            match &group.misfit {
                None if group.is_edited => {
                    self.report.say("moved", "block", &name, format!("{blocks} will run the new code"))
                }
                None => {}
                Some(_) if self.dropped.iter().any(|it| *it == name || it == old) => {
                    self.report.say("dropped", "block", &name, format!("{blocks} will never run"));
                    used.push(name);
                }
                Some(misfit) => {
                    self.refuse(misfit.error(&name, &blocks, group.first_year, (now.map(|it| it.span), then)))
                }
            }
        }
        crate::maps::dedup(&mut used);
        self.dropped = used;
        Ok(pending)
    }
}

fn fit(
    target: &mut Target,
    blocks: &Blocks,
    (waiting, then): (&Waiting, &Block),
    (rule, place, now): (RuleId, u32, &Block),
) -> Result<Result<Pending, Misfit>, SaveError> {
    let (Target { story, texts, meaning, .. }, block) = (target, blocks.unit(place, waiting.guise));
    let (unit, schema) = (&story.code.units[block as usize], &story.program.schema);
    let (_, row) = meaning.entity(then.entity, waiting.row.into())?;
    if then.entity != now.entity {
        return Ok(Err(Misfit::OtherType(now.span)));
    }
    let mut captures = vec![];
    for (wanted, capture) in now.variables.iter().zip(&unit.captures) {
        let kept = then
            .variables
            .iter()
            .zip(&waiting.variables)
            .find(|(it, _)| (&it.name, it.is_set) == (&wanted.name, wanted.is_set));
        let not_kept = || Ok(Err(Misfit::NotKept(now.span, wanted.name.clone())));
        let Some((variable, held)) = kept else { return not_kept() };
        let (from, to) = (meaning.ids.ty(variable.kind)?, meaning.ids.ty(wanted.kind)?);
        let mut value = |saved: i64| {
            let bits = convert(schema, texts, meaning.value(variable.kind, saved)?, from, to);
            let is_gone = |bits: u64| matches!(to, Type::Enum(id) if bits > schema.enums[id.index()].written() as u64);
            Ok::<_, SaveError>(bits.filter(|&bits| !is_gone(bits)))
        };
        let captured = match (held, capture) {
            (&Held::Value(size), Capture::Word) if wanted.is_set => Some(Captured::Word(size as u64)),
            (Held::Members(all), Capture::Word) if wanted.is_set => Some(Captured::Word(all.len() as u64)),
            (Held::Members(all), Capture::Members) => {
                all.iter().map(|&it| value(it)).collect::<Result<Option<_>, _>>()?.map(Captured::Members)
            }
            (&Held::Value(saved), Capture::Word | Capture::Text) => value(saved)?.map(Captured::Word),
            (Held::Text(text), Capture::Text) if variable.kind == Kind::Text => {
                Some(Captured::Text(meaning.text(text)?))
            }
            (Held::Text(_), _) => None,
            _ => return not_kept(),
        };
        let Some(captured) = captured else { return Ok(Err(Misfit::Unconverted(now.span, wanted.name.clone()))) };
        captures.push(captured);
    }
    let Waiting { year, day, secret, cause, key, .. } = *waiting;
    Ok(Ok(Pending { year, day, block, rule, secret: secret || unit.secret, row, cause, key, captures }))
}

impl Misfit {
    fn error(&self, rule: &str, blocks: &str, year: i64, (now, then): (Option<Span>, Span)) -> Diagnostic {
        let (span, why, mend) = match self {
            Misfit::RuleGone => (
                then,
                "that rule is gone".into(),
                format!("put the rule back, or if it has a new name, write `@was('{rule}')` above it"),
            ),
            Misfit::Unmatched => (
                now.unwrap_or(then),
                "no `schedule` block of the rule is plainly the same one".into(),
                "put that block back, or edit just one block of a rule between two saves".into(),
            ),
            Misfit::OtherType(span) => {
                (*span, "its `$self` is of another type".into(), "keep the old block beside the new one".into())
            }
            Misfit::NotKept(span, name) => (
                *span,
                format!("it now needs `{name}`, which was not kept"),
                format!("work `{name}` out inside the block, from `$self` and what the block used before"),
            ),
            Misfit::Unconverted(span, name) => (
                *span,
                format!("`{name}` holds a value that it no longer can"),
                format!("give `{name}` the type that it had"),
            ),
        };
        let error = Diagnostic::error("pending-block", span, format!("{blocks} cannot run: {why}"));
        let error =
            if span == then { error.label("this is the block") } else { error.related(then, "the block was this") };
        error
            .note(format!("the first is due in {year}"))
            .help(format!("{mend}. To let go of what is pending, give `--drop-pending {rule}`"))
    }
}
