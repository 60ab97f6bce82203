//! The header is what cbindgen makes of the source. `UPDATE_HEADER=1 cargo test -p moirai-c` writes it again.

use std::{env, fs};

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut made = vec![];
    cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap().write(&mut made);
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write("include/moirai.h", &made).unwrap();
    }
    let kept = fs::read_to_string("include/moirai.h").unwrap();
    assert!(kept.lines().eq(str::from_utf8(&made).unwrap().lines()), "run this test with UPDATE_HEADER=1");
}
