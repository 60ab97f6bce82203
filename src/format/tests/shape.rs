//! A tree without its places and its spelling. It is read from the `Debug` text, so no field can be overlooked.

use crate::syntax::ast::Story;

/// A word of the `Debug` text, and what is in the brackets after it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Shape {
    word: String,
    parts: Vec<Shape>,
}

pub(super) fn shape(story: &Story) -> Vec<Shape> {
    read(&mut format!("{:?}", story.definitions).chars())
}

/// Reads up to a closing bracket. A field's name stays in the word of its value, as in `predicate:Some`.
fn read(chars: &mut std::str::Chars) -> Vec<Shape> {
    let (mut shapes, mut word, mut parts) = (vec![], String::new(), vec![]);
    loop {
        match chars.next() {
            Some('"') => {
                while let Some(c) = chars.next().filter(|&c| c != '"') {
                    word.push(c);
                    word.extend((c == '\\').then(|| chars.next()).flatten());
                }
            }
            Some('(' | '[' | '{') => parts = read(chars),
            Some(' ') => {}
            end @ (Some(',' | ')' | ']' | '}') | None) => {
                let shape = Shape { word: std::mem::take(&mut word), parts: std::mem::take(&mut parts) };
                if !shape.word.ends_with("Span") && (!shape.word.is_empty() || !shape.parts.is_empty()) {
                    shapes.push(respell(shape));
                }
                if end != Some(',') {
                    return shapes;
                }
            }
            Some(c) => word.push(c),
        }
    }
}

/// Gives one shape to the spellings that mean the same. The parts have been through it already.
fn respell(mut shape: Shape) -> Shape {
    match shape.word.as_str() {
        "predicate:None" | "predicate:Some" => {
            shape = Shape { word: "predicate".into(), parts: shape.parts.iter().flat_map(clauses).collect() };
        }
        "kind:Unary" if shape.parts[0].word == "op:Not" => shape.parts[1] = unwrapped(&shape.parts[1]),
        "name:Some" => shape.parts[0] = unwrapped(&shape.parts[0]),
        "Attribute" if shape.parts[0].parts[0].word == "text:frequency" => {
            if let [_, mode, _] = &mut shape.parts[1].parts[..]
                && let [base, name] = &mode.parts[0].parts[..]
                && mode.parts[0].word == "kind:Path"
                && format!("{base:?}").contains("text:Frequency")
            {
                let name = Shape { word: "Name".into(), parts: name.parts.clone() };
                mode.parts[0] = Shape { word: "kind:Name".into(), parts: vec![name] };
            }
        }
        _ => {}
    }
    shape
}

/// An expression without the parentheses around it.
fn unwrapped(expr: &Shape) -> Shape {
    match &expr.parts[0] {
        kind if kind.word == "kind:Paren" => unwrapped(&kind.parts[0]),
        _ => Shape { word: "Expr".into(), parts: expr.parts.clone() },
    }
}

fn clauses(expr: &Shape) -> Vec<Shape> {
    let expr = unwrapped(expr);
    let Shape { word, parts } = &expr.parts[0];
    match word.as_str() {
        "kind:All" => parts.iter().flat_map(|list| &list.parts).flat_map(clauses).collect(),
        "kind:Binary" if parts[0].word == "op:And" => parts[1..].iter().flat_map(clauses).collect(),
        _ => vec![expr],
    }
}

#[test]
fn a_shape_hides_spelling_and_nothing_else() {
    let of = |statement: &str| shape(&super::sound(&format!("event e {{ {statement} }}")).unwrap());
    assert_eq!(of("pick T $v: not(a) and (b, c)"), of("pick T $v: (not a, b, c)"));
    for (one, other) in [
        ("pick T $v: (a, b)", "pick T $v: (b, a)"),
        ("pick T $v: (a, b)", "pick T $v: (a or b)"),
        ("pick T $v: (a)", "pick T $v"),
        ("not(a = b)", "not a = b"),
        ("(a + b) * c", "a + b * c"),
        ("f('{(a=B)}')", "f('{a=B}')"),
        ("f('a\" b')", "f('a\"  b')"),
        ("f('')", "f()"),
        ("f(1)", "f(1.0)"),
    ] {
        assert_ne!(of(one), of(other), "{one}");
    }
}
