//! `s` and `possessive`.

use crate::words::text::Tail;

pub(super) fn plural(tail: &mut Tail, _scratch: &mut String) {
    let end = tail.as_str().len();
    tail.replace(end..end, "s");
}

pub(super) fn possessive(tail: &mut Tail) {
    tail.insert(tail.as_str().len(), if tail.as_str().ends_with('s') { "'" } else { "'s" });
}
