//! Parses Tracery's rules: text, `#symbol.modifier#` tags and `[name:rule]` actions.

use std::ops::Range;
use std::rc::Rc;

use super::modifiers::Modifier;
use super::{MAX_DEPTH, Map, Report, Set};

/// In the name of a symbol or a variable that is made for an action, it stands before what makes that name unique.
const MADE: char = '\u{10ffff}';

pub(super) struct Grammar {
    /// Those that were written, and then one for each action with several rules.
    pub(super) symbols: Map<String, Vec<Rule>>,
    written: usize,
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
    /// `[name:rule]`. The rule is expanded now.
    Push {
        variable: usize,
        rule: Rule,
    },
    /// `[name:a,b]`. Each later read draws from a symbol that has those texts, which pushes before this one have made.
    Offer {
        variable: usize,
        symbol: String,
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
        if let Self::Push { variable, .. } | Self::Offer { variable, .. } = self { Some(*variable) } else { None }
    }

    pub(super) fn names_read(rule: &[Node]) -> Vec<&str> {
        let names = rule.iter().flat_map(|node| match node {
            Self::Read { name, .. } => vec![name.as_str()],
            Self::Push { rule, .. } | Self::Scope(rule) | Self::Silent(rule) => Self::names_read(rule),
            Self::Text(_) | Self::Offer { .. } | Self::Pop(_) => Vec::new(),
        });
        names.collect()
    }
}

/// The text of a rule that has nothing else.
fn literal(rule: &Rule) -> Option<String> {
    rule.iter().map(|node| if let Node::Text(text) = node { Some(&**text) } else { None }).collect()
}

impl Grammar {
    pub(super) fn parse(source: &Map<String, Vec<String>>, report: &mut Report) -> Self {
        let (mut symbols, mut made, mut variables) = (Map::default(), Map::default(), Set::default());
        for (symbol, rules) in source {
            let rules = rules.iter().map(|rule| {
                let (tokens, variables) = (&tokens(rule, symbol, report), &mut variables);
                Parser { tokens, symbol, made: &mut made, variables, report }.rule(0..tokens.len(), 0)
            });
            symbols.insert(symbol.clone(), rules.collect());
        }
        symbols.extend(made);
        Self { symbols, written: source.len(), variables }
    }

    pub(super) fn written(&self) -> Range<usize> {
        0..self.written
    }

    pub(super) fn is_written(&self, symbol: usize) -> bool {
        symbol < self.written
    }

    pub(super) fn name(&self, symbol: usize) -> &str {
        self.symbols.get_index(symbol).map_or("", |(name, _)| name)
    }

    pub(super) fn shown(name: &str) -> &str {
        name.split(MADE).next().unwrap_or(name)
    }

    /// The name to report a table's problems under.
    pub(super) fn owner(&self, table: usize) -> &str {
        Self::shown(table.checked_sub(self.symbols.len()).map_or(self.name(table), |it| &self.variables[it]))
    }

    /// All that a symbol can give, if its rules are plain text.
    pub(super) fn literals(&self, symbol: usize) -> Option<Vec<String>> {
        self.symbols.get_index(symbol)?.1.iter().map(literal).collect()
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
    let mut escapes = tokens.iter().filter(|token| token.escaped).map(|token| token.char).peekable();
    while let Some(c) = escapes.next() {
        let is_last = c == '\\' && rule.chars().rev().take_while(|&c| c == '\\').count() % 2 == 1;
        if c.is_alphanumeric() || is_last || (c == '\\' && escapes.peek().is_some()) {
            report.warn(symbol, "Tracery may lose or misplace a `\\` of it; here each makes the next character text");
            break;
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
    made: &'a mut Map<String, Vec<Rule>>,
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
                self.action(at, depth, &mut nodes);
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
                self.action(at, depth + 1, &mut scope);
            } else {
                text.push(self.tokens[at].char);
            }
            at = self.tokens[at].end + 1;
        }
        if text.is_empty() {
            let message = "a tag of actions alone prints ((undefined)) in Tracery; here it sets them for what follows";
            self.report.warn(self.symbol, message);
            return nodes.append(&mut scope);
        }
        let mut parts = text.split('.');
        let name = parts.next().unwrap_or_default().to_owned();
        let modifiers = parts.filter_map(|modifier| self.modifier(&name, modifier)).collect();
        let read = Node::Read { name, modifiers };
        nodes.push(if scope.is_empty() { read } else { Node::Scope(scope.into_iter().chain([read]).collect()) });
    }

    fn modifier(&mut self, name: &str, written: &str) -> Option<Modifier> {
        let modifier = Modifier::parse(written);
        match &modifier {
            None => self.warn(format!("the modifier `.{written}` on `#{name}#` has no equal, and is left out")),
            Some(Modifier::Replace(_, new)) if new.contains('$') => {
                self.warn(format!("in `.{written}`, a `$` is plain text, where JavaScript may read a pattern"));
            }
            Some(_) => {}
        }
        modifier
    }

    fn warn(&mut self, message: String) {
        self.report.warn(self.symbol, message);
    }

    /// Adds the action whose `[` is at `open`.
    fn action(&mut self, open: usize, depth: usize, nodes: &mut Rule) {
        let (start, end) = (open + 1, self.tokens[open].end);
        let colon = self.find(':', start..end);
        let is_cut = |at: usize| match self.tokens[at].char {
            ':' => Some(at) != colon,
            ',' => colon.is_some() && self.tokens[at].escaped,
            _ => false,
        };
        if depth <= 1 && (start..end).any(is_cut) {
            let text = crate::syntax::quoted(&self.text(open..end + 1));
            self.warn(format!("Tracery cuts {text} at each `:` and `,`, wherever it stands; here it is read whole"));
        }
        if depth <= 1 && self.tokens[start..end].iter().filter(|token| token.escaped).count() > 1 {
            self.warn("Tracery forgets all but the last `\\` of an action; here each counts".into());
        }
        let Some(colon) = colon else {
            let rule = self.rule(start..end, depth + 1);
            if let Some(text) = literal(&rule) {
                self.warn(format!("`[{text}]` is an action that prints nothing, and is left out"));
            }
            return nodes.push(Node::Silent(rule));
        };
        let name = self.text(start..colon);
        let variable = self.variables.insert_full(name.clone()).0;
        if self.tokens[colon + 1..end].iter().map(|token| token.char).eq("POP".chars()) {
            return nodes.push(Node::Pop(variable));
        }
        let (mut rules, mut start) = (Vec::new(), colon + 1);
        while start <= end {
            let comma = self.find(',', start..end).unwrap_or(end);
            rules.push(self.rule(start..comma, depth + 1));
            start = comma + 1;
        }
        if rules.len() == 1 {
            return nodes.push(Node::Push { variable, rule: rules.remove(0) });
        }
        for rule in rules.iter_mut().filter(|rule| literal(rule).is_none()) {
            let name = format!("{name}_option{MADE}{}", self.variables.len());
            let variable = self.variables.insert_full(name.clone()).0;
            let read = vec![Node::Read { name, modifiers: Vec::new() }];
            nodes.push(Node::Push { variable, rule: std::mem::replace(rule, read) });
        }
        let symbol = format!("{name}_choice{MADE}{}", self.made.len());
        self.made.insert(symbol.clone(), rules);
        nodes.push(Node::Offer { variable, symbol });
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
