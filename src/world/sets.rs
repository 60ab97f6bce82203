//! The values of one set property: for each owner, its members in the order of adding.

use super::lists::{List, Lists, slot};
use super::table::Row;
use crate::maps::Map;
use crate::words::Rng;

/// A set up to this long is searched in order. A longer one is hashed.
const SHORT: usize = 16;
/// Stands where a member was removed from a hashed list. Only a set of numbers could also hold it as a member.
const GONE: u64 = 1 << 63;

#[derive(Clone, Copy, Default)]
struct Head {
    list: List,
    /// Equal for sets with the same members, so that a changeset can treat a set as one value.
    fingerprint: u64,
    /// Removed members still in a hashed list. They are swept out in one go, which keeps removal cheap.
    stale: u32,
    hashed: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Sets {
    heads: Vec<Head>,
    lists: Lists<u64>,
    /// Where each member of a hashed set stands in its list.
    places: Map<(Row, u64), u32>,
    /// Whether [`GONE`] was ever a member.
    holds_gone: bool,
}

fn fingerprint(member: u64) -> u64 {
    Rng::new(member).key()
}

impl Sets {
    #[inline]
    fn head(&self, owner: Row) -> Head {
        self.heads.get(owner as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn len(&self, owner: Row) -> usize {
        let head = self.head(owner);
        head.list.len() - head.stale as usize
    }

    pub(crate) fn fingerprint(&self, owner: Row) -> u64 {
        self.head(owner).fingerprint
    }

    #[inline(never)]
    pub(crate) fn contains(&self, owner: Row, member: u64) -> bool {
        let head = self.head(owner);
        if head.hashed {
            self.places.contains_key(&(owner, member))
        } else {
            self.lists.get(head.list).contains(&member)
        }
    }

    #[inline]
    pub(crate) fn members(&self, owner: Row) -> impl Iterator<Item = u64> {
        let head = self.head(owner);
        let is_current = move |&(&member, at): &(&u64, u32)| member != GONE || self.is_member_at(owner, head, at);
        self.lists.get(head.list).iter().zip(0..).filter(is_current).map(|(&member, _)| member)
    }

    #[inline]
    fn is_member_at(&self, owner: Row, head: Head, at: u32) -> bool {
        !head.hashed || self.holds_gone && self.places.get(&(owner, GONE)) == Some(&at)
    }

    /// Tells whether the member is new.
    pub(super) fn add(&mut self, owner: Row, member: u64) -> bool {
        if self.contains(owner, member) {
            return false;
        }
        self.holds_gone |= member == GONE;
        let head = slot(&mut self.heads, owner as usize);
        head.fingerprint = head.fingerprint.wrapping_add(fingerprint(member));
        self.lists.push(&mut head.list, member);
        if head.hashed {
            self.places.insert((owner, member), head.list.len() as u32 - 1);
        } else if head.list.len() > SHORT {
            head.hashed = true;
            self.places.extend(self.lists.get(head.list).iter().map(|&member| (owner, member)).zip(0..));
        }
        true
    }

    /// Tells whether the member was there.
    pub(super) fn remove(&mut self, owner: Row, member: u64) -> bool {
        self.take(owner, member).map(|_| self.compact(owner)).is_some()
    }

    /// Removes a member and gives its place, which stays good until the set is compacted.
    #[inline]
    pub(super) fn take(&mut self, owner: Row, member: u64) -> Option<u32> {
        let head = self.heads.get_mut(owner as usize)?;
        let members = self.lists.get_mut(head.list);
        let place = if head.hashed {
            let place = self.places.swap_remove(&(owner, member))?;
            members[place as usize] = GONE;
            head.stale += 1;
            place
        } else {
            let (at, len) = (members.iter().position(|&held| held == member)?, members.len());
            members.copy_within(at + 1.., at);
            self.lists.truncate(&mut head.list, len - 1);
            at as u32
        };
        head.fingerprint = head.fingerprint.wrapping_sub(fingerprint(member));
        Some(place)
    }

    /// Sweeps out the removed members of a set that has had any, if they are many.
    #[inline]
    pub(super) fn compact(&mut self, owner: Row) {
        let head = &mut self.heads[owner as usize];
        if head.stale as usize * 2 <= head.list.len() {
            return;
        }
        let (members, mut len) = (self.lists.get_mut(head.list), 0);
        for at in 0..members.len() {
            if let Some(place) = self.places.get_mut(&(owner, members[at])).filter(|p| **p as usize == at) {
                (members[len], *place) = (members[at], len as u32);
                len += 1;
            }
        }
        self.lists.truncate(&mut head.list, len);
        (head.stale, head.hashed) = (0, len > 0);
    }

    /// Undoes the last change to a set, which was a [`Sets::take`].
    pub(super) fn put_back(&mut self, owner: Row, member: u64, place: u32) {
        let head = &mut self.heads[owner as usize];
        head.fingerprint = head.fingerprint.wrapping_add(fingerprint(member));
        if head.hashed {
            self.lists.get_mut(head.list)[place as usize] = member;
            self.places.insert((owner, member), place);
            head.stale -= 1;
        } else {
            self.lists.push(&mut head.list, member);
            self.lists.get_mut(head.list)[place as usize..].rotate_right(1);
        }
    }

    /// Undoes the last change to a set, which was a [`Sets::add`].
    pub(super) fn take_last(&mut self, owner: Row) {
        let head = &mut self.heads[owner as usize];
        let (members, len) = (self.lists.get(head.list), head.list.len() - 1);
        head.fingerprint = head.fingerprint.wrapping_sub(fingerprint(members[len]));
        if head.hashed {
            // If this member made the list a hashed one, any change before it was to a short one.
            head.hashed = len > SHORT || head.stale > 0;
            let unhashed = if head.hashed { &members[len..] } else { members };
            unhashed.iter().for_each(|&member| _ = self.places.swap_remove(&(owner, member)));
        }
        self.lists.truncate(&mut head.list, len);
    }

    /// For each member, the owners that hold it.
    pub(super) fn reversed(&self) -> Sets {
        let mut holders = Sets::default();
        for owner in 0..self.heads.len() as Row {
            self.members(owner).for_each(|member| _ = holders.add(member as Row, owner.into()));
        }
        holders
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + self.lists.bytes() + self.places.capacity() * 48
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_keep_the_order_of_adding_at_every_size() {
        let (mut sets, mut model, mut rng) = (Sets::default(), [vec![], vec![], vec![]], Rng::new(1));
        for turn in 0..20_000 {
            let owner = rng.below(3) as usize;
            let member = GONE + rng.below([6, 30, 90][owner]);
            let was_there = model[owner].contains(&member);
            if rng.below(10) < [8, 5, 0][turn / 1000 % 3] {
                assert_eq!(sets.add(owner as Row, member), !was_there);
                model[owner].extend((!was_there).then_some(member));
            } else {
                assert_eq!(sets.remove(owner as Row, member), was_there);
                model[owner].retain(|&held| held != member);
            }
            assert_eq!(sets.members(owner as Row).collect::<Vec<_>>(), model[owner]);
            assert_eq!(sets.len(owner as Row), model[owner].len());
        }
    }

    #[test]
    fn changes_are_undone_in_order_at_every_size() {
        let (mut sets, mut rng) = (Sets::default(), Rng::new(2));
        for turn in 0..3000 {
            let (before, mut done) = ((Vec::from_iter(sets.members(1)), sets.fingerprint(1)), vec![]);
            for _ in 0..rng.below(40) {
                let member = GONE + rng.below(40);
                match rng.below(10) < [7, 4, 1][turn / 20 % 3] {
                    true => done.extend(sets.add(1, member).then_some((member, None))),
                    false => done.extend(sets.take(1, member).map(|place| (member, Some(place)))),
                }
            }
            if rng.below(3) == 0 {
                done.iter().for_each(|_| sets.compact(1));
                continue;
            }
            for (member, place) in done.into_iter().rev() {
                match place {
                    Some(place) => sets.put_back(1, member, place),
                    None => sets.take_last(1),
                }
            }
            assert_eq!((Vec::from_iter(sets.members(1)), sets.fingerprint(1)), before);
            assert!((GONE..GONE + 40).all(|member| sets.contains(1, member) == before.0.contains(&member)));
            assert_eq!(sets.len(1), before.0.len());
        }
    }
}
