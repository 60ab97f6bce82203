//! Holds `grammar/moirai.ebnf` against the lexer and the parser, in both directions.

use std::collections::{BTreeMap, BTreeSet};

use super::{below, codes, sound_cases};
use crate::syntax::token::{Kind, Token};
use crate::syntax::{Errors, lexer, lines, slice};
use crate::words::Rng;

const EBNF: &str = include_str!("../../../grammar/moirai.ebnf");

/// The tokens that the grammar describes in words, each with an example.
const CLASSES: [(&str, Kind, &str); 14] = [
    ("NAME", Kind::Word, "Åsa_2"),
    ("VARIABLE", Kind::Variable, "$p"),
    ("SINGLETON", Kind::Singleton, "#Time"),
    ("ATTRIBUTE", Kind::Attribute, "@tag"),
    ("NUMBER", Kind::Number, "12"),
    ("FLOAT", Kind::Float, "0.5"),
    ("PERCENTAGE", Kind::Percentage, "5%"),
    ("OPEN_QUOTE", Kind::OpenQuote, "'"),
    ("CLOSE_QUOTE", Kind::CloseQuote, "'"),
    ("TEXT", Kind::Text, r#"it\'s "{{so}}""#),
    ("OPEN_HOLE", Kind::OpenHole, "{"),
    ("CLOSE_HOLE", Kind::CloseHole, "}"),
    ("LINE_END", Kind::LineEnd, "\n"),
    ("END", Kind::End, ""),
];

enum Form {
    Literal(&'static str),
    /// A rule or a class of tokens.
    Named(&'static str),
    Sequence(Vec<Form>),
    Either(Vec<Form>),
    Optional(Box<Form>),
    Repeated(Box<Form>),
}

type Rules = BTreeMap<&'static str, Form>;

fn words() -> impl Iterator<Item = &'static str> {
    EBNF.split("(*").flat_map(|part| part.split_once("*)").map_or("", |(_, rules)| rules).split_whitespace())
}

fn rules() -> Rules {
    let mut words = words();
    let mut rules = Rules::new();
    while let Some(name) = words.next() {
        assert_eq!(words.next(), Some("="));
        rules.insert(name, form(&mut words, ";"));
    }
    rules
}

fn form(words: &mut dyn Iterator<Item = &'static str>, end: &str) -> Form {
    let (mut choices, mut parts) = (vec![], vec![]);
    loop {
        match words.next().expect("a closed rule") {
            word if word == end || word == "|" => {
                choices.push(Form::Sequence(std::mem::take(&mut parts)));
                if word == end {
                    return Form::Either(choices);
                }
            }
            "(" => parts.push(form(words, ")")),
            "[" => parts.push(Form::Optional(Box::new(form(words, "]")))),
            "{" => parts.push(Form::Repeated(Box::new(form(words, "}")))),
            word if word.starts_with('"') => parts.push(Form::Literal(word.trim_matches('"'))),
            word => parts.push(Form::Named(word)),
        }
    }
}

fn class(name: &str) -> (Kind, &'static str) {
    let &(_, kind, example) = CLASSES.iter().find(|class| class.0 == name).expect(name);
    (kind, example)
}

/// Writes a sentence. Past `depth` rules it takes the first choice and nothing optional, which always ends.
fn write(rules: &Rules, form: &Form, depth: usize, rng: &mut Rng, out: &mut Vec<&'static str>) {
    match form {
        Form::Literal(text) => out.push(text),
        Form::Named("AFTER_BRACE") => out.push("\n"),
        Form::Named(name) => match rules.get(name) {
            Some(rule) => write(rules, rule, depth.saturating_sub(1), rng, out),
            None => out.push(class(name).1),
        },
        Form::Sequence(parts) => parts.iter().for_each(|part| write(rules, part, depth, rng, out)),
        Form::Either(choices) => {
            let choice = if depth == 0 { 0 } else { below(rng, choices.len()) };
            write(rules, &choices[choice], depth, rng, out);
        }
        Form::Optional(part) if depth > 0 && below(rng, 3) > 0 => write(rules, part, depth, rng, out),
        Form::Optional(_) => {}
        Form::Repeated(part) => {
            while depth > 0 && below(rng, 3) == 0 {
                write(rules, part, depth, rng, out);
            }
        }
    }
}

fn sentences(count: u64) -> Vec<Vec<&'static str>> {
    let rules = rules();
    let sentence = |seed| {
        let (mut rng, mut out) = (Rng::new(seed), vec![]);
        let (start, before) = if seed % 2 == 0 { ("story", "") } else { ("block", "event e") };
        out.push(before);
        write(&rules, &rules[start], 4 + below(&mut rng, 6), &mut rng, &mut out);
        out
    };
    (0..count).map(sentence).collect()
}

/// Finds every way to read tokens by the grammar.
struct Reader<'a> {
    rules: &'a Rules,
    text: &'a str,
    tokens: Vec<Token>,
    known: BTreeMap<(&'static str, usize), BTreeSet<usize>>,
}

impl Reader<'_> {
    fn accepts(rules: &Rules, text: &str) -> bool {
        let mut tokens = lex(text);
        lines::join(text, &mut tokens);
        !Reader { rules, text, tokens, known: BTreeMap::new() }.ends(&rules["story"], 0).is_empty()
    }

    /// The places at which a form that starts here can end.
    fn ends(&mut self, form: &Form, at: usize) -> BTreeSet<usize> {
        let Some(&token) = self.tokens.get(at) else { return BTreeSet::new() };
        let only = |fits: bool, end| fits.then_some(end).into_iter().collect();
        match form {
            Form::Literal(text) => {
                only(slice(self.text, token.span) == *text && lex(text)[0].kind == token.kind, at + 1)
            }
            Form::Named("AFTER_BRACE") => only(at > 0 && self.tokens[at - 1].kind == Kind::CloseBrace, at),
            Form::Named(name) => {
                let Some(rule) = self.rules.get(name) else { return only(class(name).0 == token.kind, at + 1) };
                if !self.known.contains_key(&(*name, at)) {
                    let ends = self.ends(rule, at);
                    self.known.insert((name, at), ends);
                }
                self.known[&(*name, at)].clone()
            }
            Form::Sequence(parts) => parts.iter().fold(only(true, at), |starts, part| self.ends_from(part, &starts)),
            Form::Either(choices) => choices.iter().flat_map(|choice| self.ends(choice, at)).collect(),
            Form::Optional(part) => self.ends(part, at).into_iter().chain([at]).collect(),
            Form::Repeated(part) => {
                let (mut all, mut fresh) = (only(true, at), only(true, at));
                while !fresh.is_empty() {
                    fresh = &self.ends_from(part, &fresh) - &all;
                    all.extend(&fresh);
                }
                all
            }
        }
    }

    fn ends_from(&mut self, form: &Form, starts: &BTreeSet<usize>) -> BTreeSet<usize> {
        starts.iter().flat_map(|&start| self.ends(form, start)).collect()
    }
}

fn lex(text: &str) -> Vec<Token> {
    lexer::lex(text, 0, &mut Errors::default()).tokens
}

fn literals() -> BTreeSet<&'static str> {
    words().filter_map(|word| word.strip_prefix('"')?.strip_suffix('"')).collect()
}

#[test]
fn the_terminals_are_the_lexers_tokens() {
    let mut kinds: BTreeSet<u8> = CLASSES.iter().map(|class| class.1 as u8).collect();
    for literal in literals() {
        let tokens = lex(literal);
        assert_eq!(tokens.len(), 2, "`{literal}` is one token");
        kinds.insert(tokens[0].kind as u8);
    }
    assert_eq!(kinds, (0..=Kind::CloseHole as u8).chain([Kind::End as u8]).collect());

    let listed = EBNF.split_once("before \":=\":").unwrap().1.split_once("Any other").unwrap().0;
    let reserved = literals().into_iter().filter(|literal| lex(literal)[0].kind.is_keyword());
    assert_eq!(listed.split_whitespace().collect::<BTreeSet<_>>(), reserved.collect());
}

#[test]
fn what_the_grammar_writes_parses() {
    let sentences = sentences(4000);
    for sentence in &sentences {
        let text = sentence.join(" ");
        let mut codes = codes(&text);
        codes.retain(|&code| code != "call-as-entry");
        assert!(codes.is_empty(), "{codes:?} in {text}");
    }
    let written: BTreeSet<_> = sentences.into_iter().flatten().collect();
    assert_eq!(&literals() - &written, BTreeSet::new(), "every terminal is tried");
}

#[test]
fn what_parses_is_in_the_grammar() {
    let rules = rules();
    for text in sound_cases() {
        assert!(Reader::accepts(&rules, text), "{text}");
    }
    let vocabulary: Vec<_> = literals().into_iter().chain(CLASSES.map(|class| class.2)).collect();
    let (mut rng, mut accepted) = (Rng::new(1), 0);
    for mut sentence in sentences(8000).into_iter().filter(|sentence| (6..60).contains(&sentence.len())) {
        let (at, other) = (below(&mut rng, sentence.len()), vocabulary[below(&mut rng, vocabulary.len())]);
        match below(&mut rng, 3) {
            0 => _ = sentence.remove(at),
            1 => sentence.insert(at, other),
            _ => sentence[at] = other,
        }
        let text = sentence.join(" ");
        if codes(&text).is_empty() {
            assert!(Reader::accepts(&rules, &text), "only the parser takes {text}");
            accepted += 1;
        }
    }
    assert!(accepted > 100, "only {accepted} were tried");
}
