//! A host that makes each record's text, as a real one would, and drops it.

use moirai::{Host, Record};
use std::ops::ControlFlow;

pub(crate) struct Printer(Vec<u8>);

impl Printer {
    /// With room for any record, so that it never allocates.
    pub(crate) fn new() -> Printer {
        Printer(Vec::with_capacity(1 << 16))
    }
}

impl Host for Printer {
    fn record(&mut self, record: &Record<'_>) -> ControlFlow<()> {
        self.0.clear();
        record.write_text(&mut self.0);
        std::hint::black_box(&self.0);
        ControlFlow::Continue(())
    }
}
