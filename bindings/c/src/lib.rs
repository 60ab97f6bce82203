//! Moirai for C. `include/moirai.h` is made from this crate, and states the rules for errors, ownership and threads.

mod arguments;
mod data;
mod days;
mod guard;
mod own_data;
mod past;
mod prepared;
mod reading;
mod records;
mod saves;
mod slices;
mod story;
mod tales;
mod values;
mod world;
