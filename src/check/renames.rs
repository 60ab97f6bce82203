//! `@was`: the names by which a save knows what has been renamed, and the luck that goes with them.

use super::Checker;
use crate::diagnostic::{Diagnostic, Span};
use crate::maps::{Map, Set};
use crate::program::RuleKind;
use crate::syntax::ast::{self, Attribute, DefinitionKind, ExprKind, former_names};

/// For each of some things that share their names: the name that its luck comes from. No two get the same.
fn lucks(story: &ast::Story, all: &[(&str, Span, &[String])]) -> Vec<String> {
    let inherited = |&(_, span, was): &(&str, Span, &[String])| story.lucks.get(&span).or(was.first()).cloned();
    let mut taken: Set<String> = all.iter().filter_map(|(_, span, _)| story.lucks.get(span).cloned()).collect();
    let mut order: Vec<_> = (0..all.len()).filter(|&at| !story.lucks.contains_key(&all[at].1)).collect();
    order.sort_by_key(|&at| all[at].2.is_empty());
    let mut lucks: Vec<_> = all.iter().map(|it| inherited(it).unwrap_or_else(|| it.0.to_owned())).collect();
    for at in order {
        while !taken.insert(lucks[at].clone()) {
            lucks[at].push('+');
        }
    }
    lucks
}

impl<'a> Checker<'a> {
    pub(super) fn check_former_names(&mut self, arguments: &[ast::Expr]) {
        for argument in arguments.iter().filter(|it| it.kind != ExprKind::Error) {
            let error = |message: &str| Diagnostic::error("bad-attribute", argument.span, message);
            match argument.plain_text() {
                Some(name) if name.chars().all(unicode_ident::is_xid_continue) => {}
                _ => self.report(
                    error("`@was` takes the old name alone, in quotes").help("write it as in `@was('Hamlet')`"),
                ),
            }
        }
    }

    /// Notes what everything was called, once all the tables are known.
    pub(super) fn note_renames(&mut self, story: &'a ast::Story) {
        let mut claimed = Map::default();
        let mut claim = |this: &mut Self, among: (&'static str, usize), attributes: &[Attribute]| {
            let arguments = attributes.iter().filter(|it| it.name.text == "was").flat_map(|it| &it.arguments);
            for (name, span) in arguments.filter_map(|it| Some((it.plain_text()?.to_owned(), it.span))) {
                if let Some(first) = claimed.insert((among, name.clone()), span) {
                    let error =
                        Diagnostic::error("bad-attribute", span, format!("two things cannot both have been `{name}`"));
                    this.report(
                        error.related(first, "this says so too").help("keep it on the one that is to carry on"),
                    );
                }
            }
            former_names(attributes)
        };
        for (id, definition, _) in self.entities.clone() {
            self.schema.types[id.index()].was = claim(self, ("type", 0), &definition.attributes);
        }
        for prop in 0..self.props.len() {
            let (owner, declared) = (self.schema.props[prop].owner, self.props[prop].declared);
            self.schema.props[prop].was =
                claim(self, ("property", owner.index()), declared.map_or(&[], |it| &it.attributes));
        }
        for definition in story.definitions.iter().filter(|it| matches!(it.kind, DefinitionKind::Enum(_))) {
            let was = claim(self, ("enum", 0), &definition.attributes);
            let Some(id) = self.enums.iter().position(|it| it.span == definition.name.span).filter(|_| !was.is_empty())
            else {
                continue;
            };
            self.enums[id].table.into_iter().for_each(|table| self.tables.all[table].was.clone_from(&was));
            self.schema.enums[id].was = was;
        }
        for table in 0..self.tables.all.len() {
            let was = claim(self, ("table", 0), self.tables.all[table].attributes);
            self.tables.all[table].was.extend(was);
        }
        for rule in 0..self.rules.len() {
            let is_trigger = matches!(self.rules[rule].kind, RuleKind::Trigger(_));
            let attributes =
                self.signatures.get(self.rules[rule].routine.index()).map_or(&[][..], |it| &it.definition.attributes);
            self.rules[rule].was = claim(self, ("rule", is_trigger.into()), attributes);
        }
        if !claimed.is_empty() || !story.lucks.is_empty() {
            self.hand_down_luck(story);
        }
    }

    fn hand_down_luck(&mut self, story: &ast::Story) {
        for is_trigger in [false, true] {
            let is_one = |rule: &crate::program::Rule| matches!(rule.kind, RuleKind::Trigger(_)) == is_trigger;
            let all =
                Vec::from_iter(self.rules.iter().filter(|it| is_one(it)).map(|it| (&*it.name, it.span, &it.was[..])));
            let lucks = lucks(story, &all);
            self.rules.iter_mut().filter(|it| is_one(it)).zip(lucks).for_each(|(rule, luck)| rule.luck = luck);
        }
        let lucks = lucks(story, &Vec::from_iter(self.tables.all.iter().map(|it| (it.name, it.span, &it.was[..]))));
        self.tables.pools.iter_mut().zip(lucks).for_each(|(pool, luck)| pool.luck = Some(luck));
    }
}
