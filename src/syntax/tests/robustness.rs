//! No text makes the front end panic, overflow its stack or flood its reader.

use super::{below, cases, codes, sound, sound_cases};
use crate::Source;
use crate::syntax::{MAX_CHAIN, MAX_ERRORS, MAX_NESTING, parse};
use crate::words::Rng;

/// What opens and closes one more level, for each cycle in the grammar. The last few are faulty at every level.
const LEVELS: [(&str, &str); 17] = [
    ("(", ")"),
    ("f(", ")"),
    ("$a.f(", ")"),
    ("not ", ""),
    ("'{", "}'"),
    ("record '{a|s(", ")}'"),
    ("if ", " {}"),
    ("if a {", "}"),
    ("if a {} else if pick T $v: ", " {}"),
    ("match a { 1 => ", "}"),
    ("random_weighted { 1 => { create T $v { a := ", "}}}"),
    ("each T $v {", "}"),
    ("repeat(2) {", "}"),
    ("pick T $v else {", "}"),
    ("count T $v: (", ")"),
    ("if a b {", "}"),
    ("if a { if a b {", "}}"),
];

fn nest((open, close): (&str, &str), levels: usize) -> String {
    format!("event e {{ {}a{} }}", open.repeat(levels), close.repeat(levels))
}

fn chain(link: &str, links: usize) -> String {
    format!("event e {{ a{} }}", link.repeat(links))
}

#[test]
fn deep_nesting_is_refused_within_a_small_stack() {
    let run = || {
        for level in LEVELS {
            let codes = codes(&nest(level, 3000));
            assert_eq!(codes.iter().filter(|&&code| code == "nesting-limit").count(), 1, "{level:?}");
        }
    };
    std::thread::Builder::new().stack_size(1_600_000).spawn(run).unwrap().join().unwrap();
}

#[test]
fn the_nesting_limit_is_exact_and_can_be_set() {
    sound(&nest(LEVELS[0], MAX_NESTING - 1));
    assert_eq!(codes(&nest(LEVELS[0], MAX_NESTING)), ["nesting-limit"]);
    assert_eq!(parse(&nest(LEVELS[0], 5), 5).1[0].message, "this is past the nesting limit of 5 levels");
}

#[test]
fn chains_have_a_limit_of_their_own() {
    for link in [" + a", " or a", ".b", ".b()"] {
        sound(&chain(link, MAX_CHAIN));
        assert_eq!(codes(&chain(link, MAX_CHAIN + 1)), ["chain-limit"]);
        assert_eq!(codes(&chain(link, 50_000)), ["chain-limit"]);
    }
}

#[test]
fn a_chain_is_as_long_as_it_is_deep() {
    sound(&chain(" or $p.home.size = 1 + 2", MAX_CHAIN - 4));
    sound(&format!("event e {{ if a {{}} {} }}", "else if a + a { a + a }".repeat(5000)));
    let half = " + a".repeat(MAX_CHAIN / 2 + 1);
    sound(&format!("event e {{ f(a{half}, a{half}) }}"));
    assert_eq!(codes(&format!("event e {{ (a{half}){half} }}")), ["chain-limit"]);
    assert_eq!(codes(&format!("event e {{ if a {{ a{half} }}{half} }}")), ["chain-limit"]);
}

#[test]
fn a_flood_of_errors_is_cut_off() {
    for line in ["a;\n", "set\n", ")\n", "'{\n"] {
        let codes = codes(&format!("event e {{\n{}}}", line.repeat(1000)));
        assert_eq!((codes.len(), codes[MAX_ERRORS]), (MAX_ERRORS + 1, "error-limit"), "{line}");
    }
}

#[test]
fn holes_that_never_close_are_not_read_again_and_again() {
    let (story, errors) = parse(&"'{\n".repeat(200_000), MAX_NESTING);
    assert!(story.incomplete && errors.len() < 5, "{} errors", errors.len());
}

#[test]
fn mutated_stories_give_errors_that_render() {
    let scraps: Vec<_> =
        "{ } ( ) [ ] ' \" '{ }' \\ \n \r , : => := . | $ # @ % /* // é \u{a0} ’ \u{1b} \t ; - else event pick 9 when"
            .split(' ')
            .collect();
    let stories: Vec<Vec<char>> = cases().map(|(_, text)| text.chars().collect()).collect();
    for seed in 0..4000 {
        let rng = &mut Rng::new(seed);
        let mut story = stories[below(rng, stories.len())].clone();
        for _ in 0..=below(rng, 5) {
            let start = below(rng, story.len() + 1);
            let end = story.len().min(start + [0, 1, 1, 4, 30, 1000][below(rng, 6)]);
            story.splice(start..end, scraps[below(rng, scraps.len())].chars().take(below(rng, 8)));
        }
        let source = Source::new("s", String::from_iter(story));
        let (story, errors) = parse(source.text(), MAX_NESTING);
        let incomplete = story.incomplete || story.definitions.iter().any(|definition| definition.incomplete);
        assert!(!incomplete || !errors.is_empty(), "text was dropped in silence from {}", source.text());
        for error in errors {
            assert!(source.text().get(error.span.start as usize..error.span.end as usize).is_some(), "{error:?}");
            assert!(error.help.is_some(), "{error:?}");
            let (line, column) = source.line_column(error.span.start);
            assert!(error.render(&source, false).contains(&format!(" s:{line}:{column} ")), "{error:?}");
        }
    }
}

#[test]
fn a_lost_bracket_or_quote_is_one_error_nine_times_in_ten() {
    let (mut tried, mut single) = (0, 0);
    for text in sound_cases() {
        for (at, _) in text[..text.find("//").unwrap_or(text.len())].match_indices(['(', ')', '{', '}', '\'']) {
            let errors = codes(&[&text[..at], &text[at + 1..]].concat()).len();
            tried += 1;
            single += usize::from(errors <= 1);
        }
    }
    assert!(single * 100 >= tried * 90, "{single} of {tried}");
}
