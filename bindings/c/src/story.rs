//! Loading a story, with its imports from the host.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};

use moirai::{Limits, LoadOptions, Loader, Query, Source, Story};

use crate::arguments::{array, free, handle, pairs, result, string, strings};
use crate::data::{Arena, MoiraiReport, MoiraiText};
use crate::guard::{Failure, MoiraiStatus, Outcome, guard};
use crate::saves::MoiraiAdjustment;

/// A story that is ready to run.
pub struct MoiraiStory {
    pub(crate) story: Story,
    /// By their text.
    pub(crate) queries: BTreeMap<String, Query>,
    warnings: MoiraiReport,
    pub(crate) adjustments: (*const MoiraiAdjustment, usize),
    _lent: Arena,
}

/// The answer to an `import`.
pub struct MoiraiFile(Result<(String, Vec<u8>), String>);

/// Finds what `import 'path'` means in the file named `importer`, and gives it to `moirai_file_provide`, or else gives
/// the reason to `moirai_file_refuse`. It is called during the load, on the same thread, and must return normally.
pub type MoiraiImport = Option<
    unsafe extern "C" fn(context: *mut c_void, importer: *const c_char, path: *const c_char, file: *mut MoiraiFile),
>;

/// Bounds that turn a runaway story into a fault. 0 means the default.
#[repr(C)]
pub struct MoiraiLimits {
    /// The size of the story with its imports.
    pub source_bytes: u64,
    /// How deep brackets, blocks and strings may nest. Loading recurses this deep on the caller's stack.
    pub nesting: u64,
    /// How deep calls, and tables, may nest.
    pub call_depth: u64,
    /// How many triggers may lead to one another.
    pub cascade_depth: u64,
    /// The work of one year.
    pub steps: u64,
    /// The length of one text.
    pub text_bytes: u64,
    /// The memory of a world, and again that of its unread records.
    pub memory_bytes: u64,
}

/// How to load a story. Start from all zeros.
#[repr(C)]
pub struct MoiraiLoadOptions {
    /// Each is `name=value`, and overrides one of the story's params.
    pub params: *const *const c_char,
    pub param_count: usize,
    /// Queries to prepare for `moirai_world_query`.
    pub queries: *const *const c_char,
    pub query_count: usize,
    /// If it is NULL, `import` is an error.
    pub find_import: MoiraiImport,
    /// What `find_import` is given.
    pub context: *mut c_void,
    pub limits: MoiraiLimits,
}

impl Loader for MoiraiLoadOptions {
    fn read(&self, importer: &str, path: &str) -> Result<(String, Vec<u8>), String> {
        let import = self.find_import.ok_or("no files can be read here")?;
        let [importer, path] = [importer, path].map(|text| CString::new(text).map_err(|_| "its name holds a NUL"));
        let mut file = MoiraiFile(Err("the host gave no file".into()));
        // SAFETY: the caller's function takes these, and all outlive it.
        unsafe { import(self.context, importer?.as_ptr(), path?.as_ptr(), &mut file) };
        file.0
    }
}

impl MoiraiLimits {
    pub(crate) fn get(&self) -> Limits {
        fn set<T: TryFrom<u64>>(limit: &mut T, given: u64, most: T) {
            if given != 0 {
                *limit = given.try_into().unwrap_or(most);
            }
        }
        let mut limits = Limits::default();
        set(&mut limits.source_bytes, self.source_bytes, usize::MAX);
        set(&mut limits.nesting, self.nesting, usize::MAX);
        set(&mut limits.call_depth, self.call_depth, usize::MAX);
        set(&mut limits.cascade_depth, self.cascade_depth, u32::MAX);
        set(&mut limits.steps, self.steps, u64::MAX);
        set(&mut limits.text_bytes, self.text_bytes, usize::MAX);
        set(&mut limits.memory_bytes, self.memory_bytes, u64::MAX);
        limits
    }
}

/// Loads a story by `load`, and prepares its queries. `options` is null or valid.
pub(crate) unsafe fn load_with(
    options: *const MoiraiLoadOptions,
    load: impl FnOnce(LoadOptions) -> Outcome<Story>,
) -> Outcome<MoiraiStory> {
    let (mut ours, mut texts) = (LoadOptions::default(), vec![]);
    // SAFETY: it is null or valid, and so is what it points to.
    unsafe {
        if let Some(given) = options.as_ref() {
            let params = pairs(given.params, given.param_count, "params")?;
            ours.params = params.into_iter().map(|(name, value)| (name.into(), value.into())).collect();
            (ours.limits, ours.loader) = (given.limits.get(), given.find_import.map(|_| given as &dyn Loader));
            texts = strings(given.queries, given.query_count, "queries")?;
        }
    }
    let (mut story, mut queries) = (load(ours)?, vec![]);
    if !texts.is_empty() {
        (story, queries) = story.queries(&Vec::from_iter(texts.iter().map(|&text| ("<query>", text))))?;
    }
    let mut arena = Arena::default();
    let warnings = arena.report(story.source(), story.warnings());
    let adjustments = story.adjustments().iter().map(|it| MoiraiAdjustment::new(&mut arena, it)).collect();
    let (adjustments, queries) = (arena.array(adjustments), texts.into_iter().map(String::from).zip(queries).collect());
    Ok(MoiraiStory { story, queries, warnings, adjustments, _lent: arena })
}

/// `name` and `bytes` are null or valid.
pub(crate) unsafe fn source(name: *const c_char, bytes: *const c_void, length: usize) -> Outcome<Source> {
    // SAFETY: they are null or valid.
    unsafe { Source::decode(string(name, "name")?, array(bytes.cast(), length, "bytes")?) }
        .map_err(|error| Failure::new(MoiraiStatus::Refused, error.0, error.1))
}

/// Checks and compiles a story, whose bytes are UTF-8, or UTF-16 with a byte order mark. Errors call it `name`.
/// `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_load(
    name: *const c_char,
    bytes: *const c_void,
    length: usize,
    options: *const MoiraiLoadOptions,
    story: *mut *mut MoiraiStory,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (story, source) = (result(story, "story")?, source(name, bytes, length)?);
        *story = Box::into_raw(Box::new(load_with(options, |options| Ok(Story::load(source, &options)?))?));
        Ok(())
    })
}

/// What is legal in the story, and probably a slip. It lasts as long as the story.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_warnings(
    story: *const MoiraiStory,
    warnings: *mut *const MoiraiReport,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let warnings = result(warnings, "warnings")?;
        *warnings = &handle(story, "story")?.warnings;
        Ok(())
    })
}

/// Frees a story. Its worlds live on. It may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_story_free(story: *mut MoiraiStory) {
    // SAFETY: the header's rules for pointers.
    unsafe { free(story) }
}

/// Answers an import. Errors call the file `name`. A file is brought in once for each name, so always give one file
/// the same name, such as its full path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_file_provide(
    file: *mut MoiraiFile,
    name: *const c_char,
    bytes: *const c_void,
    length: usize,
) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        handle(file, "file")?;
        (*file).0 = Ok((string(name, "name")?.into(), array(bytes.cast::<u8>(), length, "bytes")?.into()));
        Ok(())
    })
}

/// Says in a few words why an import cannot be read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_file_refuse(file: *mut MoiraiFile, reason: *const c_char) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        handle(file, "file")?;
        (*file).0 = Err(string(reason, "reason")?.into());
        Ok(())
    })
}

/// The seed that a 64-bit number or a word stands for, as after `--seed`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_seed(text: *const c_char, seed: *mut u64) -> MoiraiStatus {
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (seed, blank) = (result(seed, "seed")?, || Failure::argument("a seed is a number or a word".into()));
        *seed = moirai::seed(string(text, "text")?).ok_or_else(blank)?;
        Ok(())
    })
}

/// A text as a string for a call or a query, where it stays text whatever it holds. The result lasts until this
/// thread quotes again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn moirai_quote(text: *const c_char, quoted: *mut MoiraiText) -> MoiraiStatus {
    thread_local!(static QUOTED: RefCell<Arena> = RefCell::default());
    // SAFETY: the header's rules for pointers.
    guard(|| unsafe {
        let (quoted, text) = (result(quoted, "quoted")?, moirai::quote(string(text, "text")?));
        *quoted = QUOTED.with_borrow_mut(|arena| arena.clear().text(&text));
        Ok(())
    })
}
