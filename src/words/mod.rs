//! A seeded text generator.
