//! Generates syntax trees of every form, written out in every spelling, and strews text with comments.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Union;

use super::sound;

type Text = BoxedStrategy<String>;

/// Words that are special in some places are among them, and so are words long enough to make lines wrap.
const NAMES: &[&str] = &["a", "Bé", "名前", "count", "by", "limit", "when", "record", "chance", "a_name_long_enough_to_wrap_a_line"];

const LEAVES: &[&str] = &[
    "0", "007", "-5", "- 2.50", "35%", "true", "null", "$p", "$the_eldest_child_of_the_house", "#Time", "''", "\"it's\"",
    r"'a \' {{b}} // c'", "'{a=B}'", "random 10", "record 'x'", "()", "not(random_weighted)",
    "T:'Ada'", "T : \"it's\"",
    "'a sentence that is long enough to fill the better part of a line, and then goes on some more'",
];

const OPERATORS: &[&str] = &["*", "/", "%", "+", "-", "??", "=", "!=", "<", ">=", "and", "and", "or"];

const TRIVIA: &[&str] = &[
    "/*#*/", " /* # */ ", " /* # ) { */ ", " /* # */\n", "\n/* # */ ", "/* #\n   * more\n\n */", " // #\n", " // # ' }  \n",
    "\n// #\n", "\n\n// #\n\n", " /// #\n", "\n/// #\n", "\n", "\n\n\n", "\t",
];

fn word(words: &'static [&'static str]) -> Text {
    select(words).prop_map(String::from).boxed()
}

/// One of the forms, with each `<x>` in it filled from the part of that letter.
fn forms(forms: &[&'static str], parts: &[(char, &Text)]) -> Text {
    let form = |form: &&'static str| {
        let pieces = form.split(['<', '>']).enumerate().map(|(index, piece)| match index % 2 {
            0 => Just(piece.replace('→', "=>")).boxed(),
            _ if piece == "n" => word(NAMES),
            _ => parts.iter().find(|part| piece.starts_with(part.0)).expect(piece).1.clone(),
        });
        pieces.collect::<Vec<_>>().prop_map(|pieces| pieces.concat())
    };
    Union::new(forms.iter().map(form)).boxed()
}

fn list(item: &Text, most: usize, separators: &'static [&'static str]) -> Text {
    let join = |items: Vec<(String, &str)>| {
        let pieces: Vec<&str> = items.iter().flat_map(|(item, separator)| [separator, item.as_str()]).skip(1).collect();
        pieces.concat()
    };
    prop::collection::vec((item.clone(), select(separators)), 0..=most).prop_map(join).boxed()
}

fn braced(item: &Text, most: usize) -> Text {
    forms(&["{ <i> }", "{\n<i>\n}"], &[('i', &list(item, most, &[", ", ", ", ",\n", "\n", "\n\n"]))])
}

/// The forms that hold each other, up to some depth.
struct Level {
    expr: Text,
    statement: Text,
}

impl Level {
    fn new(depth: usize) -> Level {
        let leaf = prop_oneof![word(LEAVES), word(NAMES)].boxed();
        let first = Level { expr: leaf, statement: word(&["return", "f()", "pick T $v"]) };
        (0..depth).fold(first, |level, _| level.deeper())
    }

    fn statements(&self) -> Text {
        list(&self.statement, 3, &["\n", "\n", "\n\n"])
    }

    fn block(&self) -> Text {
        forms(&["{ <s> }", "\n{\n<s>\n}"], &[('s', &self.statements())])
    }

    fn arguments(&self) -> Text {
        forms(&["(<l>)", "(<l>)", "(\n<l>)", "(<e>,)"], &[('l', &list(&self.expr, 5, &[", "])), ('e', &self.expr)])
    }

    fn predicate(&self) -> Text {
        forms(&["", ": <e>", ": <e> and <e>", ": <a>", " <a>"], &[('e', &self.expr), ('a', &self.arguments())])
    }

    fn deeper(&self) -> Level {
        let (block, arguments, predicate) = (self.block(), self.arguments(), self.predicate());
        let (operator, fold) = (word(OPERATORS), word(&["sum", "avg", "min", "max"]));
        let mut parts = vec![('e', &self.expr), ('s', &self.statement), ('b', &block), ('a', &arguments)];
        parts.extend([('p', &predicate), ('o', &operator), ('f', &fold)]);
        let weights = braced(&forms(&["<e> → <s>", "_ → <b>"], &parts), 3);
        let arms = braced(&forms(&["<e> → <s>", "<e>, _ → <b>", "_, <e>, → <s>"], &parts), 3);
        let initialisers = braced(&forms(&["<n> := <e>", "or := <e>"], &parts), 3);
        let condition = forms(&["<e>", "pick T $v<p>", "(pick T $v<p> by <e>)", "(pick T $v by random_weighted)"], &parts);
        parts.extend([('w', &weights), ('m', &arms), ('i', &initialisers), ('c', &condition)]);
        let expr = forms(
            &[
                "<e> <o> <e>", "<e> <o> <e> <o> <e>", "(<e> <o> <e>)", "-<e>", "not <e>", "not(<e>)", "<a>", "<n><a>",
                "(<e>).<n>", "$p.if.<n><a>", "count T $v", "count T $v: <a>", "<f> T $v (<e>)", "<f> T $v: (<e>, <e>, <e>)",
                "if <c> <b>", "if <c> <b> else if <c> <b>\nelse <b>", "match <e> <m>", "match <e>, <e>, <m>",
                "T[<e>]", "T[<e>, <e>,].<n>", "random_weighted <w>", "random_weighted 100 <w>", "'a { <e> |cap} b'", "\"{<e>|s(<e>)}{<e>}\"",
            ],
            &parts,
        );
        let statement = forms(
            &[
                "var $x = <e>", "var $x: <e>", "set $p.<n> = <e>", "set <n> = <e>", "create T $v<p>", "create T $v <i>",
                "create T $v: ('x') <i>", "pick T $v<p>", "pick T $v<p> by <e> else <b>", "each T $v<p> <b>",
                "pick T $v<p> weighted <e>", "each T $v<p> by <e> limit <e> <b>", "each T $v\nlimit <e> <b>", "set T[<e>].<n> = <e>",
                "chance(<e>) <b>", "repeat(<e>,) <b>", "schedule(<e>, <e>) <b>", "return <e>", "<e>", "<e>", "<e>",
            ],
            &parts,
        );
        Level {
            expr: prop_oneof![self.expr.clone(), expr].boxed(),
            statement: prop_oneof![1 => self.statement.clone(), 3 => statement].boxed(),
        }
    }
}

pub(super) fn story() -> Text {
    let (deep, shallow) = (Level::new(3), Level::new(1));
    let (block, statements, predicate) = (deep.block(), deep.statements(), Level::new(2).predicate());
    let (arguments, ty, leaf) = (shallow.arguments(), forms(&["<n>", "[<n>]"], &[]), word(&["1", "'x'", "'{<n>}'", "E.A"]));
    let mut parts = vec![('e', &shallow.expr), ('b', &block), ('s', &statements), ('p', &predicate)];
    parts.extend([('a', &arguments), ('t', &ty), ('l', &leaf)]);
    let attributes = forms(
        &["", "", "", "@start ", "@tag<a>\n", "@frequency(1, Frequency.PerXYear, 2) @x()", "@display('a', each T $v<p>)\n"],
        &parts,
    );
    let function = forms(&["function <n> <b>", "function <n>(): <t> <b>", "function <n>($a: <t>, $b: <t>) <b>"], &parts);
    parts.extend([('@', &attributes), ('f', &function)]);
    let members = braced(&forms(&["<@>prop <n>: <t>", "<@>prop if: <t>", "<@><f>"], &parts), 3);
    let entries = [braced(&forms(&["<l>", "<e> → <l>", "<l> if <e>"], &parts), 4), braced(&leaf, 40)];
    let (entries, values) = (Union::new(entries).boxed(), braced(&word(NAMES), 20));
    let when = forms(&["when T<p>", "when created T $v<p>", "when_created T and <e>", "when T $v\nand <e>"], &parts);
    parts.extend([('m', &members), ('r', &entries), ('v', &values), ('w', &when)]);
    let definition = forms(
        &[
            "<@>entity <n> <m>", "singleton <n> <m>", "enum <n> <v>", "<@>table <n> <r>", "<@>event <n> <b>",
            "event <n>() <b>", "event <n>($a: <t>,) <b>", "<f>", "trigger <n> { <w>\n<s> }", "trigger <n>() { <w> }",
            "table <n>($a: <t>, $b: <t>) <r>", "table <n>() <r>", "fate <n> { <e> }", "tale <n> { <w> within <l>\nunless e<a><p>\nwhen e<a>\nwithin 2\nopen 'a'\n'b' }", "fate <n> { <l>, <e> }", "param <n> = <e>", "<@>import 'a.moi'", "import 'a.csv' as <n>", "<@>import 'a.txt' as table <n>",
        ],
        &parts,
    );
    // Some words change what the next one means, as `count` does in `count a`.
    list(&definition, 3, &["\n", "\n\n"]).prop_filter("parses", |text| sound(text).is_ok()).boxed()
}

/// Comments, line ends and spaces, each with a place for it.
pub(super) type Trivia = Vec<(Index, &'static str)>;

pub(super) fn trivia() -> impl Strategy<Value = Trivia> {
    prop::collection::vec((any::<Index>(), select(TRIVIA)), 1..40)
}

/// Puts each at a boundary of tokens, unless the story would then not parse. Every other one goes beside the one
/// before it, since comments that meet are the hard case.
pub(super) fn strew(text: &str, trivia: &Trivia) -> String {
    let (mut text, mut last_end) = (text.to_owned(), 0);
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    for (number, (place, piece)) in trivia.iter().enumerate() {
        let from = if number % 2 == 0 { 0 } else { last_end };
        let boundaries = (from..=text.len())
            .filter(|&at| text.is_char_boundary(at) && !(text[..at].ends_with(in_word) && text[at..].starts_with(in_word)));
        let boundaries: Vec<_> = boundaries.take(if from == 0 { usize::MAX } else { 4 }).collect();
        let (at, piece) = (*place.get(&boundaries), piece.replace('#', &format!("c{number}")));
        let strewn = [&text[..at], &piece, &text[at..]].concat();
        if sound(&strewn).is_ok() {
            (text, last_end) = (strewn, at + piece.len());
        }
    }
    text
}
