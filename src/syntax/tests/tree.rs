//! What the tree holds that a story's history does not show.

use super::{codes, sound, sound_cases};
use crate::syntax::ast::*;
use crate::syntax::{MAX_NESTING, parse, slice};

/// The tree as text, without its spans and comments.
fn shape(text: &str) -> String {
    let dump = format!("{:?}", sound(text).definitions);
    dump.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, after)| after)).skip(1).collect()
}

fn statements(story: &Story) -> &[Stmt] {
    let DefinitionKind::Event(event) = &story.definitions[0].kind else { panic!("{story:?}") };
    &event.body.statements
}

/// An expression with each operation in brackets.
fn grouped(text: &str) -> String {
    fn show(text: &str, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Binary { op_span, left, right, .. } => {
                format!("[{} {} {}]", show(text, left), slice(text, *op_span), show(text, right))
            }
            ExprKind::Unary { op, operand } => format!("[{op:?} {}]", show(text, operand)),
            _ => slice(text, expr.span).to_owned(),
        }
    }
    let text = format!("param p = {text}");
    let DefinitionKind::Param(value) = &sound(&text).definitions[0].kind else { panic!() };
    show(&text, value)
}

#[test]
fn operators_group_by_precedence_and_to_the_left() {
    assert_eq!(grouped("a or b and c = d ?? e + f * -g.h"), "[a or [b and [c = [d ?? [e + [f * [Negate g.h]]]]]]]");
    assert_eq!(grouped("a % b - c ?? d <= e and f or g"), "[[[[[[a % b] - c] ?? d] <= e] and f] or g]");
    assert_eq!(grouped("a - b * c / d - e"), "[[a - [[b * c] / d]] - e]");
    assert_eq!(grouped("not a = -1"), "[[Not a] = -1]");
    assert_eq!(grouped("count T $v: (a) > random 2 + 1"), "[count T $v: (a) > [random 2 + 1]]");
}

#[test]
fn alternative_spellings_give_one_tree() {
    for (one, other) in [
        ("event e { var $x: 1 }", "event e() { var $x = 1 }"),
        ("event e { record 'a' }", "event e { record(\"a\",) }"),
        ("event e { pick T $v (a) }", "event e { pick T $v: (a) }"),
        ("event e { if (pick T $v) {} }", "event e { if pick T $v {} }"),
        ("event e { match a { 1 => f() } }", "event e { match a { 1 => { f() } } }"),
        ("trigger t { when_created T and a }", "trigger t { when created T: a }"),
    ] {
        assert_eq!(shape(one), shape(other));
    }
    assert_ne!(shape("table T { '{a=B}' }"), shape("table T { '{(a=B)}' }"));
}

#[test]
fn line_ends_and_spaces_change_nothing() {
    for text in sound_cases() {
        for (plain, other) in [("\n", "\r\n"), ("\n", "\r"), (" ", "\u{a0}")] {
            assert_eq!(shape(&text.replace(plain, other)), shape(text), "{other:?}");
        }
        // Strings and doc comments keep the other spaces.
        for other in ['\u{202f}', '\u{3000}'] {
            let kept = shape(&text.replace(' ', &other.to_string()));
            assert_eq!(kept.replace(&other.escape_debug().to_string(), " "), shape(text), "{other:?}");
        }
    }
}

#[test]
fn a_hole_knows_its_place_in_the_file() {
    let text = r"table T { 'é\n{{{$n|s($n)|cap}}}' }";
    let DefinitionKind::Table(_, entries) = &sound(text).definitions[0].kind else { panic!() };
    let ExprKind::String(pieces) = &entries[0].value.kind else { panic!() };
    let [Piece::Text(before), Piece::Hole(hole), Piece::Text(after)] = &pieces[..] else { panic!("{pieces:?}") };
    assert_eq!((before.as_str(), slice(text, hole.span), after.as_str()), ("é\n{", "{$n|s($n)|cap}", "}"));
    assert_eq!(hole.modifiers.iter().map(|modifier| slice(text, modifier.span)).collect::<Vec<_>>(), ["s($n)", "cap"]);
}

#[test]
fn doc_comments_belong_to_what_follows() {
    let story = sound(
        "/// One.\n@secret\n///  Two.\nentity A {\n/// Age.\nprop a: number /// Aside.\nprop b: \
         bool\n/// Lost.\n}\n//// Rule\nenum B {}",
    );
    let DefinitionKind::Entity(entity) = &story.definitions[0].kind else { panic!() };
    let docs =
        [&story.definitions[0].doc, &entity.properties[0].doc, &entity.properties[1].doc, &story.definitions[1].doc];
    assert_eq!(docs.map(Option::as_deref), [Some("One.\n Two."), Some("Age."), None, None]);
    assert_eq!(story.comments.len(), 6);
}

#[test]
fn a_broken_statement_keeps_its_variables_and_its_neighbours() {
    let (story, _) = parse("event e {\npick T $v: (a + $other +)\nvar $x = $y +* 1\nf()\n}\nenum E {}", MAX_NESTING);
    let bound = |statement: &Stmt| match &statement.kind {
        StmtKind::Error { binds } => Some(binds.iter().map(|name| name.text.as_str()).collect::<String>()),
        _ => None,
    };
    assert_eq!(statements(&story).iter().map(bound).collect::<Vec<_>>(), [Some("v".into()), Some("x".into()), None]);
    assert_eq!(story.definitions.iter().map(|definition| definition.incomplete).collect::<Vec<_>>(), [true, false]);
    assert!(!story.incomplete);
}

#[test]
fn broken_definitions_and_members_keep_their_names() {
    let text =
        "@tag('a')\nfunction f($n) {}\nentity A { prop a number\nfunction m( {} }\ntable T {\n@start\nevent e {}";
    let (story, _) = parse(text, MAX_NESTING);
    let [f, a, t, e] = &story.definitions[..] else { panic!("{story:?}") };
    assert_eq!((f.name.text.as_str(), &f.kind), ("f", &DefinitionKind::Error(DefinitionKeyword::Function)));
    let DefinitionKind::Entity(entity) = &a.kind else { panic!() };
    assert_eq!((entity.properties[0].name.text.as_str(), &entity.properties[0].ty.kind), ("a", &TypeKind::Error));
    assert_eq!(entity.methods[0].name.text, "m");
    assert_eq!((t.incomplete, e.incomplete, e.attributes.len()), (true, false, 1));
}

#[test]
fn a_story_says_when_definitions_may_be_lost() {
    for text in ["event 'e' {}", "import names", "/* event e {}", "e\0v\0"] {
        assert!(parse(text, MAX_NESTING).0.incomplete, "{text}");
        assert_eq!(codes(text).len(), 1, "{text}");
    }
}
