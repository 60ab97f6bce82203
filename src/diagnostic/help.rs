//! What to write instead, in words and as an edit.

use super::Span;

/// An edit that does what a diagnostic's help says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What to replace. It is empty for an insertion.
    pub span: Span,
    /// What to write there. It is empty for a removal.
    pub text: String,
}

/// A diagnostic's help, with the text that it would put in the place at fault if it is that exact.
pub(crate) struct Help {
    pub text: String,
    pub replacement: Option<String>,
}

impl Help {
    pub(crate) fn replacing(text: impl Into<String>, replacement: impl Into<String>) -> Help {
        Help { text: text.into(), replacement: Some(replacement.into()) }
    }

    /// "write `…`", after a reason and a colon if there is one.
    pub(crate) fn write(reason: &str, replacement: impl Into<String>) -> Help {
        let (colon, replacement) = (if reason.is_empty() { "" } else { ": " }, replacement.into());
        Help::replacing(format!("{reason}{colon}write `{replacement}`"), replacement)
    }

    /// For a place where the replacement would not fit.
    pub(crate) fn words_only(self) -> Help {
        self.text.into()
    }
}

impl<T: Into<String>> From<T> for Help {
    fn from(text: T) -> Help {
        Help { text: text.into(), replacement: None }
    }
}
