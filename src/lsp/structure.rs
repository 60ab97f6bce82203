//! What concerns a file as a whole: its symbols, colours, folds and layout.

use lsp_types::{
    DocumentFormattingParams, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, FoldingRange,
    FoldingRangeKind, FoldingRangeParams, Location, Position, Range, SemanticToken, SemanticTokenModifier,
    SemanticTokenType, SemanticTokens, SemanticTokensLegend, SemanticTokensParams, SymbolInformation, SymbolKind,
    TextEdit,
};
use moirai::ide::{self, Highlight, Item, Kind, Lexeme};
use moirai::{Source, Span};

use super::positions::{Lines, utf16_length};
use super::server::Server;

const TOKEN_TYPES: [&str; 17] = [
    "type",
    "class",
    "enum",
    "enumMember",
    "struct",
    "event",
    "function",
    "method",
    "parameter",
    "property",
    "variable",
    "decorator",
    "keyword",
    "comment",
    "string",
    "number",
    "operator",
];

pub(super) fn legend() -> SemanticTokensLegend {
    let token_modifiers = vec![SemanticTokenModifier::DECLARATION, SemanticTokenModifier::DEFAULT_LIBRARY];
    SemanticTokensLegend { token_types: TOKEN_TYPES.map(SemanticTokenType::new).into(), token_modifiers }
}

fn token_type(highlight: &Highlight) -> Option<u32> {
    let name = match (highlight.kind, highlight.lexeme) {
        (Some(Kind::Type), _) => "type",
        (Some(Kind::Singleton), _) => "class",
        (Some(Kind::Enum), _) => "enum",
        (Some(Kind::Value), _) => "enumMember",
        (Some(Kind::Table), _) => "struct",
        (Some(Kind::Event | Kind::Trigger | Kind::Fate | Kind::Tale), _) => "event",
        (Some(Kind::Function | Kind::Modifier), _) => "function",
        (Some(Kind::Method), _) => "method",
        (Some(Kind::Param), _) => "parameter",
        (Some(Kind::Property), _) => "property",
        (Some(Kind::Variable | Kind::Binding), _) => "variable",
        (Some(Kind::Attribute), _) => "decorator",
        (Some(Kind::Keyword | Kind::Snippet), _) => "keyword",
        (None, Lexeme::Comment) => "comment",
        (None, Lexeme::Text) => "string",
        (None, Lexeme::Number) => "number",
        (None, Lexeme::Operator | Lexeme::Hole) => "operator",
        (None, _) => return None,
    };
    TOKEN_TYPES.iter().position(|&known| known == name).map(|index| index as u32)
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Type => SymbolKind::CLASS,
        Kind::Singleton => SymbolKind::OBJECT,
        Kind::Enum => SymbolKind::ENUM,
        Kind::Value => SymbolKind::ENUM_MEMBER,
        Kind::Table => SymbolKind::ARRAY,
        Kind::Event | Kind::Trigger | Kind::Fate | Kind::Tale => SymbolKind::EVENT,
        Kind::Method => SymbolKind::METHOD,
        Kind::Param => SymbolKind::CONSTANT,
        Kind::Property => SymbolKind::PROPERTY,
        _ => SymbolKind::FUNCTION,
    }
}

#[expect(deprecated, reason = "the field has no default")]
fn symbol(item: Item, lines: &Lines) -> DocumentSymbol {
    let (range, selection_range) = (lines.range(item.extent), lines.range(item.span));
    let children = Some(item.children.into_iter().map(|child| symbol(child, lines)).collect());
    let (name, detail, kind) = (item.name, item.detail, symbol_kind(item.kind));
    DocumentSymbol { name, detail, kind, tags: None, deprecated: None, range, selection_range, children }
}

impl Server {
    pub(super) fn symbols(&mut self, params: &DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
        let view = self.workspace.view(&params.text_document.uri)?;
        let lines = view.lines();
        let symbols: Vec<_> =
            view.analysis().outline(lines.base).into_iter().map(|item| symbol(item, &lines)).collect();
        if self.client.takes_symbol_trees {
            return Some(symbols.into());
        }
        #[expect(deprecated, reason = "the field has no default")]
        let flat = |symbol: &DocumentSymbol, container_name| SymbolInformation {
            name: symbol.name.clone(),
            kind: symbol.kind,
            tags: None,
            deprecated: None,
            location: Location::new(params.text_document.uri.clone(), symbol.range),
            container_name,
        };
        let all = symbols.iter().flat_map(|symbol| {
            let children = symbol.children.iter().flatten().map(|child| flat(child, Some(symbol.name.clone())));
            std::iter::once(flat(symbol, None)).chain(children)
        });
        Some(all.collect::<Vec<_>>().into())
    }

    /// Colours everything, for the editors that have no grammar of their own for stories.
    pub(super) fn semantic_tokens(&mut self, params: &SemanticTokensParams) -> Option<SemanticTokens> {
        let view = self.workspace.view(&params.text_document.uri)?;
        let lines = view.lines();
        let (mut data, mut last) = (vec![], Position::default());
        for highlight in view.analysis().highlights(lines.base) {
            let Some(token_type) = token_type(&highlight) else { continue };
            let token_modifiers_bitset = u32::from(highlight.defines) | u32::from(highlight.builtin) << 1;
            let Range { start, end } = lines.range(highlight.span);
            // Not every editor takes a token of several lines.
            for line in start.line..=end.line {
                let from = if line == start.line { start.character } else { 0 };
                let length = if line == end.line { end.character } else { utf16_length(lines.line(line)) } - from;
                if length > 0 {
                    let (delta_line, delta_start) =
                        (line - last.line, from - if line == last.line { last.character } else { 0 });
                    data.push(SemanticToken { delta_line, delta_start, length, token_type, token_modifiers_bitset });
                    last = Position::new(line, from);
                }
            }
        }
        Some(SemanticTokens { result_id: None, data })
    }

    pub(super) fn folding_ranges(&self, params: &FoldingRangeParams) -> Option<Vec<FoldingRange>> {
        let text = &self.workspace.find(&params.text_document.uri)?.1.text;
        let lines = Lines::new(text, 0);
        let folds = ide::folds(text).into_iter().filter_map(|(span, lexeme)| {
            let kind = (lexeme == Lexeme::Comment).then_some(FoldingRangeKind::Comment);
            // A closing bracket's line stays in sight, since an `else` may start on it.
            let end_line = lines.position(span.end).line.saturating_sub(u32::from(kind.is_none()));
            let start_line = lines.position(span.start).line;
            (start_line < end_line).then(|| FoldingRange { start_line, end_line, kind, ..FoldingRange::default() })
        });
        Some(folds.collect())
    }

    /// A story that does not parse is left alone. Its errors are on show already.
    pub(super) fn format(&self, params: &DocumentFormattingParams) -> Option<Vec<TextEdit>> {
        let old = &self.workspace.find(&params.text_document.uri)?.1.text;
        let new = crate::cli::fmt::formatted(&Source::new("", old), moirai::Limits::default().nesting).ok()?;
        // Lines that stay as they are at either end are left out, so that a cursor in them does not move.
        let same = |(old, new): (&str, &str)| (old == new).then_some(old.len());
        let head: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
        let from_end = |text| str::split_inclusive(text, '\n').rev();
        let tail: usize = from_end(&old[head..]).zip(from_end(&new[head..])).map_while(same).sum();
        let range = Lines::new(old, 0).range(Span { start: head as u32, end: (old.len() - tail) as u32 });
        Some(Vec::from_iter((*old != new).then(|| TextEdit::new(range, new[head..new.len() - tail].to_owned()))))
    }
}
