//! Matches rules and tables, and hands down their luck, marks, timing and claims.

use super::names::{pair, reversed};
use super::{Fitting, Target};
use crate::compile::Loaded;
use crate::diagnostic::Diagnostic;
use crate::program::{IMPORT_RULE, MAP_RULE, RuleId, RuleKind, TypeId};
use crate::run::Due;
use crate::save::SaveError;
use crate::save::state::{Bygones, Rule};
use crate::syntax::ast::{self, DefinitionKind};
use crate::words::Kept;
use crate::world::table::Row;

pub(super) struct Rules {
    /// For each that is saved, the story's.
    pub of_saved: Vec<Option<RuleId>>,
    pub marks: Vec<(RuleId, TypeId, Row, i64)>,
    pub due: Vec<Option<Due>>,
    pub starts: Vec<RuleId>,
    pub bygones: Bygones,
}

fn kind(is_trigger: bool) -> &'static str {
    if is_trigger { "trigger" } else { "event" }
}

impl Fitting {
    /// For each of a story's rules, given with whether it is a trigger, the place of the saved one.
    fn pair_rules(&self, written: &[(bool, &str, &[String])]) -> Vec<Option<usize>> {
        let mut pairs = vec![None; written.len()];
        for is_trigger in [false, true] {
            let (places, saved): (Vec<_>, Vec<_>) = self
                .state
                .rules
                .iter()
                .enumerate()
                .filter(|(_, it)| it.is_trigger == is_trigger)
                .map(|(at, it)| (at, &it.names))
                .unzip();
            let own = || written.iter().enumerate().filter(|(_, it)| it.0 == is_trigger);
            for ((at, _), found) in own().zip(pair(&saved, own().map(|(_, it)| (it.1, it.2)))) {
                pairs[at] = found.map(|found| places[found]);
            }
        }
        pairs
    }

    fn pair_tables<'a>(&self, written: impl Iterator<Item = (&'a str, &'a [String])>) -> Vec<Option<usize>> {
        pair(&Vec::from_iter(self.state.tables.iter().map(|(names, _)| names)), written)
    }

    /// Gives each rule and table the luck that it has had, even once its `@was` is gone.
    pub(crate) fn hand_down_luck(&self, tree: &mut ast::Story) {
        let all: Vec<_> = tree.definitions.iter().map(|it| (it, ast::former_names(&it.attributes))).collect();
        let of_kind = |is: fn(&DefinitionKind) -> bool| Vec::from_iter(all.iter().filter(|(it, _)| is(&it.kind)));
        let rules = of_kind(|kind| matches!(kind, DefinitionKind::Event(_) | DefinitionKind::Trigger(_)));
        let written =
            rules.iter().map(|(it, was)| (matches!(it.kind, DefinitionKind::Trigger(_)), &*it.name.text, &was[..]));
        let of_rules =
            self.pair_rules(&Vec::from_iter(written)).into_iter().map(|at| Some(&self.state.rules[at?].luck));
        let tables = of_kind(|kind| matches!(kind, DefinitionKind::Table(..) | DefinitionKind::Enum(_)));
        let of_tables = self.pair_tables(tables.iter().map(|(it, was)| (&*it.name.text, &was[..])));
        let of_tables = of_tables.into_iter().map(|at| Some(&self.state.tables[at?].1));
        let lucks = rules.iter().zip(of_rules).chain(tables.iter().zip(of_tables));
        tree.lucks = lucks.filter_map(|((it, _), luck)| Some((it.name.span, luck?.clone()))).collect();
    }

    pub(super) fn rules(&mut self, target: &Target) -> Result<Rules, SaveError> {
        let own = &target.story.program.rules;
        let written = own.iter().map(|it| (matches!(it.kind, RuleKind::Trigger(_)), &*it.name, &*it.was));
        let written: Vec<_> = written.collect();
        let pairs = self.pair_rules(&written);
        let of_saved = reversed(&pairs, self.state.rules.len()).into_iter().map(|it| it.map(|at| RuleId(at as u32)));
        let (marks, due, starts, bygones) = Default::default();
        let mut rules = Rules { of_saved: of_saved.collect(), marks, due, starts, bygones };
        for ((id, rule), (pair, &(is_trigger, ..))) in (0..).map(RuleId).zip(own).zip(pairs.iter().zip(&written)) {
            let (then, kind) = (pair.map(|at| &self.state.rules[at]), kind(is_trigger));
            // Its rows are told of one by one.
            let is_import = rule.name == IMPORT_RULE;
            match then {
                _ if is_import => {}
                Some(then) if then.names.name != rule.name => {
                    let what =
                        format!("was `{}`, and keeps its luck, its marks and its pending blocks", then.names.name);
                    self.report.note("renamed", kind, &rule.name, what);
                }
                Some(Rule { gone: false, .. }) => {}
                _ => self.report.note("added", kind, &rule.name, "is new"),
            }
            for &(ty, row, year) in then.iter().flat_map(|it| &it.marks) {
                let (ty, row) = target.meaning.entity(ty, row.into())?;
                rules.marks.push((id, ty, row, year));
            }
            rules.due.push(then.and_then(|it| it.due));
            if then.is_some_and(|it| it.has_started) {
                rules.bygones.started.insert(id);
            } else if matches!(rule.kind, RuleKind::Event { start: true, .. }) {
                if !is_import {
                    self.report.note("starts", kind, &rule.name, "has a new `@start`, so it runs once, on resuming");
                }
                rules.starts.push(id);
            }
        }
        let mut lost_starts = vec![];
        for (then, _) in self.state.rules.iter().zip(&rules.of_saved).filter(|(_, now)| now.is_none()) {
            if !then.gone && then.names.name != IMPORT_RULE {
                self.report.note("removed", kind(then.is_trigger), &then.names.name, "is gone");
                lost_starts.extend(then.starts.then(|| then.names.name.clone()));
            }
            if written.iter().all(|it| (it.0, it.1) != (then.is_trigger, &then.names.name)) {
                rules.bygones.rules.push(Rule { gone: true, due: None, blocks: vec![], ..then.clone() });
            }
        }
        // A map that is merely gone cannot have been renamed as an event.
        let (lost_maps, lost_events): (Vec<_>, Vec<_>) = lost_starts.iter().partition(|it| it.starts_with(MAP_RULE));
        for new in rules.starts.iter().map(|rule| &own[rule.index()]) {
            let refusal = match new.name.starts_with(MAP_RULE) {
                true => lost_maps.first().map(|lost| other_map(new, lost)),
                false => lost_events.first().map(|lost| start_gone(new, lost)),
            };
            refusal.into_iter().for_each(|refusal| self.refuse(refusal));
        }
        Ok(rules)
    }

    /// What the tables have given, under the names that they have now.
    pub(super) fn tables(&mut self, story: &Loaded) -> Kept {
        let (own, mut drawn) = (&story.program.tables, std::mem::take(&mut self.state.drawn));
        let pairs = self.pair_tables(own.iter().map(|it| (&*it.name, &*it.was)));
        let renamed = own.iter().zip(pairs).filter_map(|(now, at)| Some((&self.state.tables[at?].0.name, &now.name)));
        let renamed: Vec<_> = renamed.filter(|(old, new)| old != new).collect();
        // In two steps, since two tables may exchange their names.
        let passing = |name: &str| format!("{name} ");
        let mut counts = vec![];
        for (old, new) in &renamed {
            drawn.rename(old, &passing(new));
            counts.extend(self.state.draws.remove(*old).map(|count| ((*new).clone(), count)));
        }
        for (old, new) in &renamed {
            drawn.rename(&passing(new), new);
            if story.program.schema.enums.iter().all(|it| it.name != **new) {
                self.report.note(
                    "renamed",
                    "table",
                    new,
                    format_args!("was `{old}`, and keeps its luck and what it has given"),
                );
            }
        }
        self.state.draws.extend(counts);
        drawn
    }
}

fn other_map(new: &crate::program::Rule, lost: &str) -> Diagnostic {
    Diagnostic::error("late-map", new.span, format!("the saved world lies on `{lost}`, and this is `{}`", new.name))
        .label("its history has happened on the other land")
        .help("give the map its old size and form, or make a new world from the story")
}

fn start_gone(new: &crate::program::Rule, lost: &str) -> Diagnostic {
    if new.name == IMPORT_RULE {
        return Diagnostic::error(
            "start-gone",
            new.span,
            format!("this import is new, and the save's `{lost}` is gone"),
        )
        .label("its rows would be created now, and might be in the world already")
        .help(format!("if they are all new, keep `@start event {lost} {{}}` until the next save"));
    }
    let message = format!("the `@start` event `{}` is new, and the save's `{lost}` is gone", new.name);
    Diagnostic::error("start-gone", new.span, message)
        .label("it would run now, and might set the world up a second time")
        .help(format!(
            "if it is the same event, write `@was('{lost}')` above it. If not, keep `@start event {lost} {{}}` until the next save"
        ))
}
