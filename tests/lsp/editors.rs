//! Against other people's programs: Neovim, and the tokeniser of VS Code.

use std::path::Path;
use std::{env, fs};

use assert_cmd::Command;
use moirai::ide::{Lexeme, lexemes};
use moirai::{Source, format};

use crate::stories::{all_stories, project};

#[test]
#[ignore = "needs Neovim 0.11 or later"]
fn neovim_works_with_the_setup_in_the_manual() {
    let folder = tempfile::tempdir().unwrap();
    let setup = include_str!("../../docs/editors.md").split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    fs::write(folder.path().join("init.lua"), setup).unwrap();
    let work = folder.path().join("work");
    fs::create_dir(&work).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_moirai")).parent().unwrap().to_owned();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let homes = ["CONFIG", "DATA", "STATE", "CACHE"].map(|home| (format!("XDG_{home}_HOME"), folder.path()));
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u", "../init.lua", "-l"]).arg(project("tests/lsp/neovim.lua"));
    neovim.current_dir(work).env("PATH", path).envs(homes).assert().success().stdout("all passed\n");
}

/// What the innermost scope of the grammar says that a token is.
fn lexeme(scope: &str) -> Lexeme {
    let meanings = [
        ("comment.", Lexeme::Comment),
        ("string.", Lexeme::Text),
        ("constant.character.", Lexeme::Text),
        ("punctuation.definition.template-expression.", Lexeme::Hole),
        ("punctuation.", Lexeme::Punctuation),
        ("constant.numeric.", Lexeme::Number),
        ("keyword.operator.symbol.", Lexeme::Operator),
        ("keyword.other.", Lexeme::Word),
        ("keyword.", Lexeme::Reserved),
        ("storage.", Lexeme::Reserved),
        ("constant.language.", Lexeme::Reserved),
        ("variable.other.property.", Lexeme::Word),
        ("variable.", Lexeme::Variable),
        ("entity.name.class.singleton.", Lexeme::Singleton),
        ("entity.other.attribute-name.", Lexeme::Attribute),
        ("entity.name.", Lexeme::Word),
        ("support.", Lexeme::Word),
    ];
    meanings.iter().find(|(start, _)| scope.starts_with(start)).map_or(Lexeme::Bad, |meaning| meaning.1)
}

#[test]
#[ignore = "needs Node.js, and `npm ci` in editors/vscode"]
fn the_textmate_grammar_agrees_with_the_lexer_on_every_story_that_parses() {
    let awkward = "entity Été { prop set: bool }\r\nevent ifé { create Été $é: \"{{😀}} \\\" // {if $é.set { '}}{'a'|cap}' }}\" \
                   { set := 7 % 2 > 5.5% } /* ' \n */ }";
    assert!(format(&Source::new("", awkward)).is_ok());
    let mut stories = all_stories();
    stories.retain(|(_, text)| format(&Source::new("", text)).is_ok());
    stories.push(("awkward".into(), awkward.into()));
    let texts = serde_json::to_string(&stories.iter().map(|story| &story.1).collect::<Vec<_>>()).unwrap();
    let mut node = Command::new("node");
    let run =
        node.args(["--import", "tsx", "test/tokenise.ts"]).current_dir(project("editors/vscode")).write_stdin(texts);
    let all: Vec<Vec<(String, Vec<String>)>> =
        serde_json::from_slice(&run.assert().success().get_output().stdout).unwrap();
    assert!(all.len() == stories.len() && all.len() > 100);
    for ((name, text), tokens) in stories.iter().zip(all) {
        let scopes: Vec<_> = tokens.iter().flat_map(|(text, scopes)| text.bytes().map(|_| scopes.last())).collect();
        let mut expected = vec![Lexeme::Bad; text.len()];
        lexemes(text).into_iter().for_each(|(span, it)| expected[span.start as usize..span.end as usize].fill(it));
        for (at, c) in text.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let (scope, place) = (scopes[at].unwrap(), || Source::new("", text).line_column(at as u32));
            assert_eq!(lexeme(scope), expected[at], "{name}: `{c}` at {:?} is {scope}", place());
        }
    }
}
