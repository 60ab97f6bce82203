//! Keeps the TypeScript types in step with the Rust ones. `UPDATE_TYPES=1 cargo test --lib typescript` rewrites them.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{TS, TypeVisitor};

use super::types::*;

const HEAD: &str = "\
// Generated from src/api/types by `UPDATE_TYPES=1 cargo test --lib typescript`. Do not edit.

export type Method = keyof Api;
export type Request<M extends Method = Method> = { method: M, params: Api[M][\"params\"] };
export type Response<M extends Method = Method> = { ok: Api[M][\"result\"] } | { error: Failure };
";

/// By name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_some() && !self.0.contains_key(&T::ident()) {
            self.0.insert(T::ident(), format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl()));
            T::visit_dependencies(self);
        }
    }
}

fn generate() -> String {
    let (mut declarations, mut api) = (Declarations::default(), String::new());
    macro_rules! declare {
        ($($name:ident: $params:ty => $result:ty,)*) => {$(
            declarations.visit::<$params>();
            declarations.visit::<$result>();
            api += &format!("  {}: {{ params: {}, result: {} }},\n", stringify!($name), <$params>::name(), <$result>::name());
        )*};
    }
    methods!(declare);
    declarations.visit::<Failure>();
    let types = declarations.0.into_values().collect::<Vec<_>>().join("\n");
    // `JSON.parse` gives numbers. What may need all 64 bits is a string.
    let text = format!("{HEAD}\nexport type Api = {{\n{api}}};\n\n{types}").replace("bigint", "number");
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[test]
fn the_typescript_types_are_current() {
    let (path, types) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("web/src/api/types.ts"), generate());
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(&path, &types).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(committed == types, "run `UPDATE_TYPES=1 cargo test --lib typescript`");
}
