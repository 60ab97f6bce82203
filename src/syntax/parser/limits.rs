//! Keeps the tree shallow enough for the parser, and for every later pass, to recurse over.

use chumsky::prelude::*;

use super::{Extra, Fault, Rule, State, Tokens};
use crate::syntax::MAX_CHAIN;

/// The precedence of a path's `.`, above that of every operator.
pub(super) const PATH_LEVEL: usize = 6;

pub(super) struct Depth {
    pub max_nesting: usize,
    nesting: usize,
    chain: Chain,
    /// A limit has been reported in this definition.
    pub reported: bool,
}

/// An upper bound on how deep operators and paths make the expression being read.
#[derive(Default)]
struct Chain {
    /// For each precedence, the operators read since the last looser one.
    run: [u16; PATH_LEVEL + 1],
    longest: [u16; PATH_LEVEL + 1],
    /// The sum of those.
    own: u16,
    /// The greatest length among the expressions inside this one.
    inner: usize,
}

impl Chain {
    fn length(&self) -> usize {
        self.inner + usize::from(self.own)
    }
}

impl Depth {
    pub(super) fn new(max_nesting: usize) -> Self {
        Depth { max_nesting, nesting: 0, chain: Chain::default(), reported: false }
    }
}

impl State<'_> {
    /// Counts the operator at this place, or sets the fault if it is one too many.
    pub(super) fn lengthen_chain(&mut self, level: usize, at: usize) -> Option<()> {
        let chain = &mut self.depth.chain;
        chain.run[level] += 1;
        chain.run[level + 1..].fill(0);
        if chain.run[level] > chain.longest[level] {
            chain.longest[level] += 1;
            chain.own += 1;
        }
        self.check_chain(at)
    }

    fn check_chain(&mut self, at: usize) -> Option<()> {
        if self.depth.chain.length() > MAX_CHAIN {
            self.fault.get_or_insert((at, Fault::TooLong));
        }
        self.fault.is_none().then_some(())
    }
}

/// Reads one level further in. Every cycle in the grammar passes through here.
pub(super) fn nested<'a, T: 'a>(inner: Rule<'a, T>) -> Rule<'a, T> {
    custom::<_, Tokens<'a>, T, Extra<'a>>(move |input| {
        let at = *input.cursor().inner();
        let state = &mut input.state().0;
        if state.depth.nesting >= state.depth.max_nesting {
            state.fault.get_or_insert((at, Fault::TooDeep));
        }
        if state.fault.is_some() {
            return Err(EmptyErr::default());
        }
        state.depth.nesting += 1;
        let outer = std::mem::take(&mut state.depth.chain);
        let output = input.parse(&inner);
        let state = &mut input.state().0;
        state.depth.nesting -= 1;
        let length = std::mem::replace(&mut state.depth.chain, outer).length();
        if state.fault.is_none() {
            state.depth.chain.inner = state.depth.chain.inner.max(length);
        }
        state.check_chain(at).ok_or_else(EmptyErr::default)?;
        output
    })
    .boxed()
}
