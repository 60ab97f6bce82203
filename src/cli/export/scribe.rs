//! Writes files on one thread while another makes them. Much of a page's cost is the system's.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;

use moirai::export::{Folder, folded_path};

/// Files are handed over in bundles of about this size, so that the threads seldom wake each other.
const BUNDLE_BYTES: usize = 128 << 10;
const BUNDLES_AHEAD: usize = 8;

/// Paths and texts in turn, end to end.
struct Bundle {
    text: String,
    /// Of each path and its text.
    lengths: Vec<(usize, usize)>,
}

impl Default for Bundle {
    fn default() -> Bundle {
        // The last file takes it past its size.
        Bundle { text: String::with_capacity(2 * BUNDLE_BYTES), lengths: vec![] }
    }
}

struct Dictation<'a> {
    taken: &'a BTreeSet<String>,
    bundle: Bundle,
    scribe: SyncSender<Bundle>,
}

impl Dictation<'_> {
    fn hand_over(&mut self) -> io::Result<()> {
        self.scribe.send(std::mem::take(&mut self.bundle)).map_err(|_| ErrorKind::BrokenPipe.into())
    }
}

impl Folder for Dictation<'_> {
    fn write(&mut self, path: &str, text: &str) -> io::Result<()> {
        self.bundle.text.extend([path, text]);
        self.bundle.lengths.push((path.len(), text.len()));
        if self.bundle.text.len() < BUNDLE_BYTES { Ok(()) } else { self.hand_over() }
    }

    fn is_taken(&self, path: &str) -> bool {
        !self.taken.is_empty() && self.taken.contains(&folded_path(path))
    }
}

/// Gives `write` the path and the text of each file that `make` makes, in order. If either fails, both stop.
pub(super) fn dictate(
    make: impl FnOnce(&mut dyn Folder) -> io::Result<()>,
    taken: &BTreeSet<String>,
    mut write: impl FnMut(&str, &str) -> io::Result<()> + Send,
) -> io::Result<()> {
    let write = move |Bundle { text, lengths }| {
        let mut rest = text.as_str();
        for (path_length, text_length) in lengths {
            let (file, after) = rest.split_at(path_length + text_length);
            write(&file[..path_length], &file[path_length..])?;
            rest = after;
        }
        Ok(())
    };
    relay(write, |scribe| {
        let mut dictation = Dictation { taken, bundle: Bundle::default(), scribe };
        make(&mut dictation).and_then(|()| dictation.hand_over())
    })
}

/// The same for one file.
pub(super) fn dictate_file(
    make: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    mut file: impl Write + Send,
) -> io::Result<()> {
    struct Pieces(SyncSender<Vec<u8>>);
    impl Write for Pieces {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.send(bytes.into()).map(|()| bytes.len()).map_err(|_| ErrorKind::BrokenPipe.into())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    relay(
        move |piece: Vec<u8>| file.write_all(&piece),
        |scribe| {
            let mut out = BufWriter::with_capacity(BUNDLE_BYTES, Pieces(scribe));
            make(&mut out).and_then(|()| out.flush())
        },
    )
}

fn relay<T: Send>(
    write: impl FnMut(T) -> io::Result<()> + Send,
    make: impl FnOnce(SyncSender<T>) -> io::Result<()>,
) -> io::Result<()> {
    let (scribe, bundles) = sync_channel(BUNDLES_AHEAD);
    thread::scope(|scope| {
        let writing = thread::Builder::new().spawn_scoped(scope, move || bundles.into_iter().try_for_each(write))?;
        let made = make(scribe);
        // After a failed write, `make` knows only that nobody is listening.
        writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(made)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_stops_an_endless_export_and_is_the_error() {
        let mut written = 0;
        let endless = |folder: &mut dyn Folder| (0..).try_for_each(|n: u64| folder.write(&n.to_string(), "é"));
        let outcome = dictate(endless, &BTreeSet::new(), |path, text| {
            assert_eq!((path, text), (&*written.to_string(), "é"));
            written += 1;
            if written < 50_000 { Ok(()) } else { Err(ErrorKind::StorageFull.into()) }
        });
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::StorageFull);
    }
}
