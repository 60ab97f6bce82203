//! Parses Tracery's rules: text, `#symbol.modifier#` tags and `[name:rule]` actions.

use std::ops::Range;
use std::rc::Rc;

use super::{MAX_DEPTH, MAX_NAME, MAX_VARIABLES, Map, Report, Set};
use crate::words::Modifier;

pub(super) struct Grammar {
    pub(super) symbols: Map<String, Vec<Rule>>,
    /// The names that actions set or pop. A symbol may have the same name, and is read when the variable is not set.
    pub(super) variables: Set<String>,
}

pub(super) type Rule = Vec<Node>;

pub(super) enum Node {
    Text(Rc<str>),
    /// `#name.modifier#`.
    Read {
        name: String,
        modifiers: Vec<Modifier>,
    },
    /// `[name:a,b]`. Each rule is expanded now, and each later read picks one of the results.
    Push {
        variable: usize,
        rules: Vec<Rule>,
    },
    /// `[name:POP]`.
    Pop(usize),
    /// `#[name:a]story#`: actions and a read, after which each push among those actions is undone.
    Scope(Rule),
    /// `[#setup#]`: expanded for its actions, and not printed.
    Silent(Rule),
}

impl Node {
    /// The variable that it pushes, if it is a push.
    pub(super) fn pushed(&self) -> Option<usize> {
        if let Self::Push { variable, .. } = self { Some(*variable) } else { None }
    }

    /// The rules written inside it.
    pub(super) fn rules(&self) -> &[Rule] {
        match self {
            Self::Push { rules, .. } => rules,
            Self::Scope(rule) | Self::Silent(rule) => std::slice::from_ref(rule),
            Self::Text(_) | Self::Read { .. } | Self::Pop(_) => &[],
        }
    }
}

impl Grammar {
    pub(super) fn name(&self, symbol: usize) -> &str {
        self.symbols.get_index(symbol).map_or("", |(name, _)| name)
    }

    pub(super) fn parse(source: &Map<String, Vec<String>>, report: &mut Report) -> Self {
        let (mut symbols, mut variables) = (Map::default(), Set::default());
        for (symbol, rules) in source {
            let rules = rules.iter().map(|rule| {
                let tokens = tokens(rule, symbol, report);
                Parser { tokens: &tokens, symbol, variables: &mut variables, report }.rule(0..tokens.len(), 0)
            });
            symbols.insert(symbol.clone(), rules.collect());
            if variables.len() > MAX_VARIABLES {
                report.error(symbol, format!("the grammar's actions set more than the limit of {MAX_VARIABLES} names"));
                break;
            }
        }
        Self { symbols, variables }
    }
}

#[derive(Clone, Copy)]
struct Token {
    char: char,
    /// Whether it is text, whatever character it is.
    escaped: bool,
    /// For a `[`, the index of its `]`. For any other, its own.
    end: usize,
}

fn tokens(rule: &str, symbol: &str, report: &mut Report) -> Vec<Token> {
    if rule.contains('\r') {
        report.warn(symbol, "a string cannot hold a carriage return, so it became a line break");
    }
    let rule = rule.replace("\r\n", "\n").replace('\r', "\n");
    let (mut tokens, mut open, mut unmatched) = (Vec::<Token>::new(), Vec::new(), Vec::new());
    let mut chars = rule.chars();
    while let Some(first) = chars.next() {
        let (escaped, at) = (first == '\\', tokens.len());
        tokens.push(Token { char: if escaped { chars.next().unwrap_or(first) } else { first }, escaped, end: at });
        match first {
            '[' => open.push(at),
            ']' => match open.pop() {
                Some(start) => tokens[start].end = at,
                None => unmatched.push(at),
            },
            _ => {}
        }
    }
    for at in open.into_iter().chain(unmatched) {
        tokens[at].escaped = true;
        report.warn(symbol, format!("a `{}` has no partner, and is kept as text", tokens[at].char));
    }
    tokens
}

struct Parser<'a> {
    tokens: &'a [Token],
    symbol: &'a str,
    variables: &'a mut Set<String>,
    report: &'a mut Report,
}

impl Parser<'_> {
    fn rule(&mut self, Range { start: mut at, end }: Range<usize>, depth: usize) -> Rule {
        let (mut nodes, mut text) = (Vec::new(), String::new());
        if depth > MAX_DEPTH {
            self.report.error(self.symbol, format!("its actions nest deeper than the limit of {MAX_DEPTH}"));
            return nodes;
        }
        while at < end {
            let tag_end = if self.is(at, '#') { self.find('#', at + 1..end).filter(|&end| end > at + 1) } else { None };
            if !text.is_empty() && (tag_end.is_some() || self.is(at, '[')) {
                nodes.push(Node::Text(std::mem::take(&mut text).into()));
            }
            if let Some(tag_end) = tag_end {
                self.tag(at + 1..tag_end, depth, &mut nodes);
                at = tag_end;
            } else if self.is(at, '[') {
                nodes.push(self.action(at, depth));
                at = self.tokens[at].end;
            } else {
                if self.is(at, '#') {
                    self.report.warn(self.symbol, "a `#` starts no tag, and is kept as text");
                }
                text.push(self.tokens[at].char);
            }
            at += 1;
        }
        nodes.extend((!text.is_empty()).then(|| Node::Text(text.into())));
        nodes
    }

    fn tag(&mut self, Range { start: mut at, end }: Range<usize>, depth: usize, nodes: &mut Rule) {
        let (mut text, mut scope) = (String::new(), Vec::new());
        while at < end {
            if self.is(at, '[') {
                scope.push(self.action(at, depth + 1));
            } else {
                text.push(self.tokens[at].char);
            }
            at = self.tokens[at].end + 1;
        }
        // A tag of actions alone, `#[name:a]#`, is written to set them for what follows.
        if text.is_empty() {
            return nodes.append(&mut scope);
        }
        let mut parts = text.split('.');
        let name = self.name(parts.next().unwrap_or_default().to_owned());
        let modifiers = parts.filter_map(|modifier| self.modifier(&name, modifier)).collect();
        let read = Node::Read { name, modifiers };
        nodes.push(if scope.is_empty() { read } else { Node::Scope(scope.into_iter().chain([read]).collect()) });
    }

    fn name(&mut self, name: String) -> String {
        if name.len() <= MAX_NAME {
            return name;
        }
        self.report.error(self.symbol, format!("a name in it is longer than the limit of {MAX_NAME} bytes"));
        String::new()
    }

    fn modifier(&mut self, name: &str, modifier: &str) -> Option<Modifier> {
        Some(match modifier {
            "capitalize" => Modifier::Cap,
            "capitalizeAll" => Modifier::Title,
            "uppercase" => Modifier::Upper,
            "lowercase" => Modifier::Lower,
            "a" => Modifier::A,
            "s" => Modifier::S,
            _ => {
                let message = format!("the modifier `.{modifier}` on `#{name}#` has no equal, and is left out");
                self.report.warn(self.symbol, message);
                return None;
            }
        })
    }

    /// The action whose `[` is at `open`.
    fn action(&mut self, open: usize, depth: usize) -> Node {
        let (start, end) = (open + 1, self.tokens[open].end);
        let Some(colon) = self.find(':', start..end) else {
            let rule = self.rule(start..end, depth + 1);
            if rule.iter().all(|node| matches!(node, Node::Text(_))) {
                let text = self.text(start..end);
                self.report.warn(self.symbol, format!("`[{text}]` is an action that prints nothing, and is left out"));
            }
            return Node::Silent(rule);
        };
        let name = self.name(self.text(start..colon));
        let variable = self.variables.insert_full(name).0;
        if self.tokens[colon + 1..end].iter().map(|token| token.char).eq("POP".chars()) {
            return Node::Pop(variable);
        }
        let (mut rules, mut start) = (Vec::new(), colon + 1);
        while start <= end {
            let comma = self.find(',', start..end).unwrap_or(end);
            rules.push(self.rule(start..comma, depth + 1));
            start = comma + 1;
        }
        Node::Push { variable, rules }
    }

    fn is(&self, at: usize, char: char) -> bool {
        self.tokens[at].char == char && !self.tokens[at].escaped
    }

    /// The first `char` that is neither escaped nor in brackets.
    fn find(&self, char: char, Range { start: mut at, end }: Range<usize>) -> Option<usize> {
        while at < end && !self.is(at, char) {
            at = self.tokens[at].end + 1;
        }
        (at < end).then_some(at)
    }

    fn text(&self, range: Range<usize>) -> String {
        self.tokens[range].iter().map(|token| token.char).collect()
    }
}
