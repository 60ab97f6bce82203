//! The few worlds that are open, which several threads may be using.

use std::sync::{Arc, Mutex};

use super::Answer;
use super::types::{Failure, FailureCode};
use super::worlds::Held;
use crate::Cancel;

/// Enough for two tabs, each with a world in view and one being run.
const MOST_WORLDS: usize = 4;

struct Place {
    id: u32,
    held: Arc<Mutex<Held>>,
    /// As of its last run.
    bytes: u64,
    closed: Cancel,
}

/// A world that leaves the shelf stops running.
impl Drop for Place {
    fn drop(&mut self) {
        self.closed.cancel();
    }
}

pub(super) struct Shelf {
    /// The most recently used last.
    places: Vec<Place>,
    opened: u32,
    most_bytes: u64,
}

impl Shelf {
    pub(super) fn new(most_bytes: u64) -> Shelf {
        Shelf { places: vec![], opened: 0, most_bytes }
    }

    pub(super) fn add(&mut self, world: crate::World, id: Option<u32>) -> Answer<Arc<Mutex<Held>>> {
        let is_taken = |id| self.places.iter().any(|place| place.id == id);
        let id = match id {
            Some(id) if is_taken(id) => return Err(Failure::bad_request(format!("world {id} is open already"))),
            Some(id) => id,
            None => loop {
                self.opened = self.opened.wrapping_add(1);
                if !is_taken(self.opened) {
                    break self.opened;
                }
            },
        };
        let closed = Cancel::default();
        let held = Arc::new(Mutex::new(Held::new(id, world, closed.clone())));
        self.places.push(Place { id, held: held.clone(), bytes: 0, closed });
        self.trim();
        Ok(held)
    }

    pub(super) fn get(&mut self, id: u32) -> Answer<Arc<Mutex<Held>>> {
        Ok(self.touch(id)?.held.clone())
    }

    /// Notes the size of a world that has run, and makes room for it.
    pub(super) fn weigh(&mut self, id: u32, bytes: u64) -> Answer<()> {
        self.touch(id)?.bytes = bytes;
        self.trim();
        Ok(())
    }

    pub(super) fn close(&mut self, id: u32) {
        self.places.retain(|place| place.id != id);
    }

    fn touch(&mut self, id: u32) -> Answer<&mut Place> {
        let at = self.places.iter().position(|place| place.id == id);
        let at = at.ok_or_else(|| Failure::new(FailureCode::NoWorld, format!("world {id} is not open")))?;
        self.places[at..].rotate_left(1);
        Ok(self.places.last_mut().expect("it was found"))
    }

    /// Drops the least recently used, but never the latest.
    fn trim(&mut self) {
        let bytes = |places: &[Place]| places.iter().map(|place| place.bytes).sum::<u64>();
        while self.places.len() > MOST_WORLDS || (self.places.len() > 1 && bytes(&self.places) > self.most_bytes) {
            self.places.remove(0);
        }
    }
}
