//! The caller's pointers, checked as far as they can be. Each function needs its pointer to be null or valid.

use std::ffi::{CStr, c_char};

use crate::guard::{Failure, Outcome};

fn null(name: &str) -> Failure {
    Failure::argument(format!("`{name}` is NULL"))
}

pub(crate) unsafe fn handle<'a, T>(pointer: *const T, name: &str) -> Outcome<&'a T> {
    // SAFETY: it is null or valid.
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// A place for a result, zeroed. Zero must be a value of `T`.
pub(crate) unsafe fn result<'a, T>(pointer: *mut T, name: &str) -> Outcome<&'a mut T> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is valid, and holds a value once it is zeroed.
    unsafe {
        pointer.write_bytes(0, 1);
        Ok(&mut *pointer)
    }
}

pub(crate) unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if items.is_null() => Err(null(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Failure::argument(format!("`{name}` cannot be {count} long")))
        }
        // SAFETY: it is valid for its count.
        _ => Ok(unsafe { std::slice::from_raw_parts(items, count) }),
    }
}

pub(crate) unsafe fn string<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is valid up to a NUL.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| Failure::argument(format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn strings<'a>(items: *const *const c_char, count: usize, name: &str) -> Outcome<Vec<&'a str>> {
    // SAFETY: the array and each string are null or valid.
    unsafe {
        array(items, count, name)?.iter().zip(0..).map(|(&it, at)| string(it, &format!("{name}[{at}]"))).collect()
    }
}

/// Strings of the form `name=value`.
pub(crate) unsafe fn pairs<'a>(
    items: *const *const c_char,
    count: usize,
    name: &str,
) -> Outcome<Vec<(&'a str, &'a str)>> {
    let pair = |text: &'a str| {
        text.split_once('=').ok_or_else(|| Failure::argument(format!("`{text}` in `{name}` is not `name=value`")))
    };
    // SAFETY: as for `strings`.
    unsafe { strings(items, count, name) }?.into_iter().map(pair).collect()
}

/// Takes back a handle that `Box::into_raw` made.
pub(crate) unsafe fn free<T>(pointer: *mut T) {
    crate::guard::guard(|| {
        // SAFETY: the caller owned it.
        drop((!pointer.is_null()).then(|| unsafe { Box::from_raw(pointer) }));
        Ok(())
    });
}
