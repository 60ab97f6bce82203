//! Tracery's modifiers. They know less English than a story's, so each has a function that does as it does.

use super::layout::quoted;
use crate::words::{self, Position, Text};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Modifier {
    Capitalize,
    CapitalizeAll,
    A,
    S,
    FirstS,
    Ed,
    Replace(String, String),
    /// Other versions of Tracery have these two.
    Upper,
    Lower,
}

impl Modifier {
    pub(super) fn parse(written: &str) -> Option<Self> {
        Some(match written {
            "capitalize" => Self::Capitalize,
            "capitalizeAll" => Self::CapitalizeAll,
            "a" => Self::A,
            "s" => Self::S,
            "firstS" => Self::FirstS,
            "ed" => Self::Ed,
            "uppercase" => Self::Upper,
            "lowercase" => Self::Lower,
            _ => {
                let mut texts = written.strip_prefix("replace(")?.split_once(')')?.0.split(',');
                Self::Replace(texts.next().filter(|old| !old.is_empty())?.into(), texts.next()?.into())
            }
        })
    }

    /// What Tracery makes of a text.
    pub(super) fn apply(&self, text: &str) -> String {
        let is_vowel = |c: char| "aeiouAEIOU".contains(c);
        let stem = text.strip_suffix('y').filter(|stem| !stem.ends_with(is_vowel));
        match (self, stem) {
            (Self::Capitalize, _) => {
                let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
                first.to_uppercase() + rest
            }
            (Self::CapitalizeAll, _) => {
                let pairs = [' '].into_iter().chain(text.chars()).zip(text.chars());
                pairs.map(|(last, c)| if last.is_ascii_alphanumeric() { c } else { c.to_ascii_uppercase() }).collect()
            }
            (Self::A, _) => {
                let is_you = text.starts_with(['u', 'U']) && matches!(text.chars().nth(2), Some('i' | 'I'));
                format!("{} {text}", if text.starts_with(is_vowel) && !is_you { "an" } else { "a" })
            }
            (Self::S, Some(stem)) => format!("{stem}ies"),
            (Self::S, None) => format!("{text}{}", if text.ends_with(['s', 'h', 'x']) { "es" } else { "s" }),
            (Self::FirstS, _) => {
                let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
                format!("{} {rest}", Self::S.apply(first))
            }
            (Self::Ed, Some(stem)) => format!("{stem}ied"),
            (Self::Ed, None) => format!("{text}{}", if text.ends_with(['e', 'y']) { "d" } else { "ed" }),
            (Self::Replace(old, new), _) => text.replace(old, new),
            (Self::Upper, _) => text.to_uppercase(),
            (Self::Lower, _) => text.to_lowercase(),
        }
    }

    /// A story's modifier that does the same to each of `texts`, or to any text if they are not known.
    pub(super) fn built_in(&self, texts: Option<&[String]>) -> Option<&'static str> {
        let like = match self {
            Self::Upper => return Some("upper"),
            Self::Lower => return Some("lower"),
            Self::Capitalize => words::Modifier::Cap,
            Self::CapitalizeAll => words::Modifier::Title,
            Self::A => words::Modifier::A,
            Self::S | Self::FirstS => words::Modifier::S,
            Self::Ed => words::Modifier::Past,
            Self::Replace(..) => return None,
        };
        let agrees = |plain: &String| {
            let mut text = Text::default();
            text.push_str(plain);
            like.apply(&mut text, Position::default(), None, &mut String::new());
            text.as_str() == self.apply(plain)
        };
        texts?.iter().all(agrees).then(|| like.name())
    }

    /// What its function would like to be called.
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Capitalize => "capitalize",
            Self::CapitalizeAll => "capitalize_all",
            Self::A => "a_or_an",
            Self::S => "add_s",
            Self::FirstS => "first_s",
            Self::Ed => "add_ed",
            _ => "replaced",
        }
    }

    /// The lines of that function, which takes `$text`.
    pub(super) fn body(&self) -> Vec<String> {
        const IN_Y: &str = "ends_with($text, 'y') and replace('aeiouAEIOU', slice($text, -2, -1), '') = 'aeiouAEIOU'";
        let s = |rest: &str| {
            format!(
                "if {IN_Y} {{\n    return slice($text, 0, -1) + 'ies{rest}'\n}}\n\
                 var $takes_es = ends_with($text, 's') or ends_with($text, 'h') or ends_with($text, 'x')\n\
                 if $takes_es {{ '{{$text}}es{rest}' }} else {{ '{{$text}}s{rest}' }}"
            )
        };
        let body = match self {
            Self::Capitalize => "var $first = slice($text, 0, 1)\n'{$first|upper}' + slice($text, 1)".into(),
            Self::CapitalizeAll => "var $plain = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'\n\
                 var $done = ''\nvar $in_word = false\nrepeat(length($text)) {\n    \
                 var $c = slice($text, 0, 1)\n    set $text = slice($text, 1)\n    \
                 var $is_plain = replace($plain, $c, '') != $plain\n    \
                 set $done = if $is_plain and not $in_word { '{$done}{$c|upper}' } else { $done + $c }\n    \
                 set $in_word = $is_plain\n}\n$done"
                .into(),
            Self::A => "var $small = '{$text|lower}'\n\
                 var $is_vowel = replace('aeiou', slice($small, 0, 1), '') != 'aeiou'\n\
                 var $is_you = starts_with($small, 'u') and slice($small, 2, 3) = 'i'\n\
                 if $is_vowel and not $is_you { 'an {$text}' } else { 'a {$text}' }"
                .into(),
            Self::S => s(""),
            Self::FirstS => {
                "var $at = 0\nrepeat(length($text)) {\n    if slice($text, $at, $at + 1) != ' ' { set $at = $at + 1 }\n}\n\
                 var $rest = slice($text, $at + 1)\nset $text = slice($text, 0, $at)\n"
                    .to_owned()
                    + &s(" {$rest}")
            }
            Self::Ed => format!(
                "if {IN_Y} {{\n    return slice($text, 0, -1) + 'ied'\n}}\n\
                 if ends_with($text, 'e') or ends_with($text, 'y') {{ '{{$text}}d' }} else {{ '{{$text}}ed' }}"
            ),
            Self::Replace(old, new) => format!("replace($text, {}, {})", quoted(old), quoted(new)),
            Self::Upper | Self::Lower => unreachable!("a story has these"),
        };
        body.lines().map(String::from).collect()
    }
}
