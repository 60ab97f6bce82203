//! Which note of a new export carries on an earlier one. Names change, and so do ids when the story does.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use moirai::export::folded_path;

use super::manifest::Manifest;
use super::notes::{self, Annotated, Identity};
use super::survey::Survey;

type Lazy<'a, T> = LazyCell<T, Box<dyn FnOnce() -> T + 'a>>;

pub(super) struct Heirs<'a> {
    earlier: &'a Survey,
    new: &'a Manifest,
    identities: &'a BTreeMap<String, Identity>,
    by_key: BTreeMap<&'a (String, String), &'a str>,
    by_folded_path: Lazy<'a, BTreeMap<String, &'a str>>,
    /// For each type: how many of the ids that both exports have are at the same path, and how many at another.
    steadiness: BTreeMap<&'a str, [usize; 2]>,
}

impl<'a> Heirs<'a> {
    pub(super) fn new(earlier: &'a Survey, new: &'a Manifest, identities: &'a BTreeMap<String, Identity>) -> Self {
        let by_key: BTreeMap<_, _> = identities.iter().map(|(path, it)| (&it.key, path.as_str())).collect();
        let mut steadiness = BTreeMap::<_, [usize; 2]>::new();
        for (path, found) in &earlier.exported {
            if let Some((key, now)) = found.identity.as_ref().and_then(|it| by_key.get_key_value(&it.key)) {
                steadiness.entry(key.0.as_str()).or_default()[usize::from(now != path)] += 1;
            }
        }
        let by_folded_path: Lazy<_> =
            LazyCell::new(Box::new(|| new.0.keys().map(|path| (folded_path(path), path.as_str())).collect()));
        Heirs { earlier, new, identities, by_key, by_folded_path, steadiness }
    }

    pub(super) fn of(&self, path: &str, note: &Annotated) -> Option<&'a str> {
        let exact = self.new.0.get_key_value(path).map(|(path, _)| path.as_str());
        let same_path = exact.or_else(|| self.by_folded_path.get(&folded_path(path)).copied());
        let Some(old) = &self.earlier.exported[path].identity else {
            return same_path.or_else(|| self.home(path)).or_else(|| self.sharing_lines(path, note));
        };
        let same_id = self.by_key.get(&old.key).copied();
        // Its name is or was the same.
        let certain = same_id.filter(|&new| self.identities[new].names.iter().any(|name| old.names.contains(name)));
        // The story's author has renamed it, unless most ids now mean someone else, as with another seed.
        let renamed = same_id.filter(|&new| {
            let [steady, moved] = self.steadiness[old.key.0.as_str()];
            (moved <= steady.max(1) || same_path.is_some()) && !self.earlier.exported.contains_key(new)
        });
        certain.or(same_path.filter(|new| !self.was_a_namesake(new))).or(renamed).or(same_path)
    }

    /// Whether the entity at `Ada.md` is the one that was at `Ada (12).md`.
    fn was_a_namesake(&self, path: &str) -> bool {
        let before = |it: &Identity| format!("{} ({}).md", path.trim_end_matches(".md"), it.key.1);
        self.identities.get(path).is_some_and(|it| self.earlier.exported.contains_key(&before(it)))
    }

    /// The home note takes the title's name, and all its lines may change.
    fn home(&self, path: &str) -> Option<&'a str> {
        let was_home = !path.contains('/') && home_among(&self.earlier.exported) == Some(path);
        was_home.then(|| home_among(&self.new.0))?
    }

    /// For a chapter or a list: the note beside it that has most of what it had.
    fn sharing_lines(&self, path: &str, note: &Annotated) -> Option<&'a str> {
        let items: BTreeSet<_> = note.items().collect();
        let folder = |path: &str| path.rfind('/').map_or(0, |at| at + 1);
        let prefix = &path[..folder(path)];
        let beside = self.new.0.range(prefix.to_owned()..).take_while(|(other, _)| other.starts_with(prefix));
        let shares = beside
            .filter(|(it, _)| folder(it) == prefix.len() && notes::is_note(it) && !self.identities.contains_key(*it))
            .map(|(it, entry)| (entry.marks.iter().filter(|mark| items.contains(mark)).count(), it.as_str()));
        shares.max().filter(|&(shared, _)| shared > 0 && shared * 4 >= items.len()).map(|(_, path)| path)
    }
}

/// Every other note at the top is a page of the list of a folder.
fn home_among<T>(files: &BTreeMap<String, T>) -> Option<&str> {
    let has_folder = |path: &str| {
        let folder = format!("{}/", path.trim_end_matches(".md").split(" (page ").next().unwrap_or_default());
        files.range(folder.clone()..).next().is_some_and(|(it, _)| it.starts_with(&folder))
    };
    let mut homes = files.keys().filter(|path| !path.contains('/') && notes::is_note(path) && !has_folder(path));
    homes.next().filter(|_| homes.next().is_none()).map(String::as_str)
}
