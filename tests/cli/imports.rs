//! Imports, from real files.

use crate::{Folder, at_start};

fn greeting(import: &str) -> String {
    format!("import '{import}'\n{}", at_start("record('{Greeting}')"))
}

#[test]
fn a_path_starts_from_the_importing_file() {
    let folder = Folder::new();
    folder.write("world/tale.moi", greeting("parts/greeting.moi"));
    folder.write("world/parts/greeting.moi", "import '../names.moi'\ntable Greeting { 'Hail, {Name}' }");
    folder.write("world/names.moi", "table Name { 'Ada' }");
    assert_eq!(folder.moirai("run world/tale.moi").clean(), "0: Hail, Ada\n");
    assert_eq!(folder.piping(greeting("world/parts/greeting.moi"), "run -").clean(), "0: Hail, Ada\n");
}

#[test]
fn a_file_comes_in_once_by_whatever_path_and_in_a_cycle() {
    let folder = Folder::of(format!("import './parts/../parts/a.moi'\n{}", greeting("parts/a.moi")));
    folder.write("parts/a.moi", "import '../tale.moi'\nimport 'a.moi'\ntable Greeting { 'Hail' }");
    assert_eq!(folder.moirai("run tale.moi").clean(), "0: Hail\n");
}

#[test]
fn errors_and_faults_name_the_file_that_holds_them() {
    let folder = Folder::of("import 'parts/a.moi'");
    folder.write("parts/a.moi", at_start("record('{Ghost}')"));
    folder.moirai("run tale.moi").refuses(1, &["parts/a.moi:3:", "Ghost"]);
    folder.write("parts/a.moi", at_start("assert(#Time.year = 1)"));
    folder.moirai("run tale.moi").refuses(1, &["parts/a.moi:3:", "assert"]);
    folder.write("parts/a.moi", b"\n// caf\xe9");
    folder.moirai("run tale.moi").refuses(1, &["parts/a.moi:2:", "not UTF-8"]);
    folder.write("parts/a.moi", "\n\nimport 'gone.moi'");
    folder.moirai("run tale.moi").refuses(1, &["parts/a.moi:3:", "parts/gone.moi"]);
}

#[cfg(unix)]
#[test]
fn only_ordinary_files_are_imported() {
    Folder::of("import '/dev/zero'").moirai("run tale.moi").refuses(1, &["tale.moi:1:", "not an ordinary file"]);
    Folder::of("import '.'").moirai("run tale.moi").refuses(1, &["tale.moi:1:", "directory"]);
    Folder::of("import '-'").piping("table T { 'a' }", "run tale.moi").refuses(1, &["no such file"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_need_not_be_named_in_unicode() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    folder.write("old/tale.moi", greeting("a.moi"));
    folder.write("old/a.moi", "table Greeting { 'Hail' }");
    let renamed = folder.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::rename(folder.path("old"), &renamed).unwrap();
    let output = folder.command("run").arg(renamed.join("tale.moi")).output().unwrap();
    assert_eq!(crate::Ran::from(output).clean(), "0: Hail\n");
}
