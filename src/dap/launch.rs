//! The arguments of `launch`.

use std::path::Path;

use moirai::Story;
use moirai::trace::Go;
use serde_json::Value;

#[derive(Clone)]
pub(super) struct Launch {
    pub story: Story,
    pub seed: u64,
    pub years: u64,
    pub first: Go,
    /// Whether to pass every breakpoint and fault.
    pub runs_through: bool,
}

/// A string as it is, and anything else as JSON writes it.
fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn params(set: &Value) -> Option<Vec<(String, String)>> {
    let assignment = |it: &Value| it.as_str()?.split_once('=').map(|(name, value)| (name.trim().into(), value.into()));
    match set {
        Value::Null => Some(vec![]),
        Value::Object(all) => Some(all.iter().map(|(name, value)| (name.clone(), text(value))).collect()),
        Value::Array(all) => all.iter().map(assignment).collect(),
        _ => None,
    }
}

impl Launch {
    pub(super) fn new(arguments: &Value) -> Result<Launch, String> {
        let program = arguments["program"].as_str().ok_or("`program` must be the path of a story or a save")?;
        let path = Path::new(arguments["cwd"].as_str().unwrap_or_default()).join(program);
        // Standard input is the editor's, and a whole path lets it find every file.
        let path = std::path::absolute(path).map_err(|_| "`program` must be the path of a story or a save")?;
        let params = params(&arguments["set"]).ok_or(r#"`set` gives params their values, as in {"gentry": 300}"#)?;
        let story = crate::cli::load_quietly(&path, params)?;
        let seed = match &arguments["seed"] {
            Value::Null => story.saved().map_or(42, moirai::Save::seed),
            seed @ (Value::String(_) | Value::Number(_)) => moirai::seed(&text(seed)).ok_or("`seed` is blank")?,
            _ => return Err("`seed` must be a number or a word".into()),
        };
        let years = match &arguments["years"] {
            Value::Null => 100,
            years => text(years).parse().map_err(|_| "`years` must be a whole number, 0 or more")?,
        };
        let runs_through = arguments["noDebug"] == true;
        let first = if arguments["stopOnEntry"] == true && !runs_through { Go::In } else { Go::On };
        Ok(Launch { story, seed, years, first, runs_through })
    }
}
