//! Texts, values and diagnostics as C reads them, and the memory behind them.

use std::any::Any;
use std::ffi::c_char;

use moirai::{Diagnostic, Entity, Severity, Source, Story, Value};

/// Text with its length in bytes. A NUL follows it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MoiraiText {
    pub bytes: *const c_char,
    pub length: usize,
}

impl MoiraiText {
    /// `text` ends in a NUL.
    pub(crate) fn lent(text: &str) -> MoiraiText {
        MoiraiText { bytes: text.as_ptr().cast(), length: text.len() - 1 }
    }
}

/// An entity, such as `Person:12`.
#[repr(C)]
pub struct MoiraiEntity {
    pub type_name: MoiraiText,
    /// From 1 within its type.
    pub id: u32,
}

/// Which fields of a `MoiraiValue` hold it.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum MoiraiKind {
    /// A string, enum or reference that is null.
    Null,
    /// `number` is 0 or 1.
    Bool,
    /// `number`.
    Number,
    /// `real`.
    Float,
    /// `real`, from 0 to 100.
    Percentage,
    /// `text`.
    Text,
    /// `text`, as the value prints.
    Enum,
    /// `text` is its type, and `number` its id.
    Entity,
    /// `items` and `count`: the members of a set, or the matches of an `each`.
    List,
}

/// What a property holds, or a query gives. Fields that its kind does not use are 0 or empty.
#[repr(C)]
pub struct MoiraiValue {
    pub kind: MoiraiKind,
    pub number: i64,
    pub real: f64,
    pub text: MoiraiText,
    pub items: *const MoiraiValue,
    pub count: usize,
}

/// An error or a warning. Lines and columns count from 1, and columns count characters.
#[repr(C)]
pub struct MoiraiDiagnostic {
    /// A stable name for its kind, such as `unknown-type`.
    pub code: MoiraiText,
    pub message: MoiraiText,
    /// What to write instead. It may be empty.
    pub help: MoiraiText,
    /// Empty, with the place 0, for what lies in no file.
    pub file: MoiraiText,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub is_warning: bool,
}

/// Errors or warnings, as the command line prints them and as data.
#[repr(C)]
pub struct MoiraiReport {
    pub text: MoiraiText,
    pub diagnostics: *const MoiraiDiagnostic,
    pub count: usize,
}

/// Holds what C has been given pointers into. A vector's items stay where they are when it is moved.
#[derive(Default)]
pub(crate) struct Arena(Vec<Box<dyn Any>>);

impl Arena {
    pub(crate) fn clear(&mut self) -> &mut Arena {
        self.0.clear();
        self
    }

    pub(crate) fn array<T: 'static>(&mut self, items: Vec<T>) -> (*const T, usize) {
        if items.is_empty() {
            return (std::ptr::null(), 0);
        }
        let place = (items.as_ptr(), items.len());
        self.0.push(Box::new(items));
        place
    }

    pub(crate) fn text(&mut self, text: &str) -> MoiraiText {
        MoiraiText { bytes: self.array([text.as_bytes(), &[0]].concat()).0.cast(), length: text.len() }
    }

    pub(crate) fn texts<'a>(&mut self, texts: impl Iterator<Item = &'a str>) -> (*const MoiraiText, usize) {
        let texts = texts.map(|text| self.text(text)).collect();
        self.array(texts)
    }

    pub(crate) fn entity(&mut self, entity: &Entity) -> MoiraiEntity {
        MoiraiEntity { type_name: self.text(entity.type_name()), id: entity.id() }
    }

    pub(crate) fn value(&mut self, value: &Value) -> MoiraiValue {
        let (text, items) = (MoiraiText::lent("\0"), std::ptr::null());
        let of = |kind| MoiraiValue { kind, number: 0, real: 0.0, text, items, count: 0 };
        match *value {
            Value::Null => of(MoiraiKind::Null),
            Value::Bool(truth) => MoiraiValue { number: truth.into(), ..of(MoiraiKind::Bool) },
            Value::Number(number) => MoiraiValue { number, ..of(MoiraiKind::Number) },
            Value::Float(real) => MoiraiValue { real, ..of(MoiraiKind::Float) },
            Value::Percentage(real) => MoiraiValue { real, ..of(MoiraiKind::Percentage) },
            Value::Text(text) => MoiraiValue { text: self.text(text), ..of(MoiraiKind::Text) },
            Value::Enum(text) => MoiraiValue { text: self.text(text), ..of(MoiraiKind::Enum) },
            Value::Entity(ref it) => {
                MoiraiValue { text: self.text(it.type_name()), number: it.id().into(), ..of(MoiraiKind::Entity) }
            }
            Value::Set(ref members) => {
                let members = members.iter().map(|member| self.value(member)).collect();
                let (items, count) = self.array(members);
                MoiraiValue { items, count, ..of(MoiraiKind::List) }
            }
        }
    }

    pub(crate) fn report(&mut self, source: &Source, all: &[Diagnostic]) -> MoiraiReport {
        let convert = |it: &Diagnostic| {
            let place = (it.span != moirai::Span::NOWHERE).then(|| source.place(it.span));
            let [line, column, end_line, end_column] =
                place.as_ref().map_or([0; 4], |at| [at.line, at.column, at.end_line, at.end_column]);
            MoiraiDiagnostic {
                code: self.text(it.code),
                message: self.text(&it.message),
                help: self.text(it.help.as_deref().unwrap_or_default()),
                file: self.text(place.as_ref().map_or("", |place| &place.file)),
                line,
                column,
                end_line,
                end_column,
                is_warning: it.severity == Severity::Warning,
            }
        };
        let converted = all.iter().map(convert).collect();
        let (diagnostics, count) = self.array(converted);
        let text: String = all.iter().map(|it| it.render(source, false)).collect();
        MoiraiReport { text: self.text(&text), diagnostics, count }
    }
}

/// The names of a story's types, which stay where they are.
pub(crate) struct TypeNames {
    pub all: Vec<MoiraiText>,
    story: Story,
    _held: Arena,
}

impl TypeNames {
    pub(crate) fn new(story: &Story) -> TypeNames {
        let mut held = Arena::default();
        TypeNames { all: story.types().map(|ty| held.text(ty.name())).collect(), story: story.clone(), _held: held }
    }

    pub(crate) fn entity(&self, entity: &Entity) -> MoiraiEntity {
        let ty = self.story.entity_type(entity.type_name()).expect("it is of this story");
        MoiraiEntity { type_name: self.all[ty.index()], id: entity.id() }
    }

    /// All but an entity is held by the arena.
    pub(crate) fn value(&self, value: &Value, arena: &mut Arena) -> MoiraiValue {
        let Value::Entity(entity) = value else { return arena.value(value) };
        let MoiraiEntity { type_name, id } = self.entity(entity);
        MoiraiValue { kind: MoiraiKind::Entity, text: type_name, ..arena.value(&Value::Number(id.into())) }
    }
}
