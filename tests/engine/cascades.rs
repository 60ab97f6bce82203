//! Random events and triggers, against a model that follows the manual in the plainest way.
//!
//! `CASCADE_STORIES=5000 cargo test --test engine cascades` tries more of them.

use crate::support::{difference, load, setting, stream};
use moirai::words::Rng;
use std::collections::{BTreeMap, VecDeque};

/// A story reaches its boxes through the properties of one singleton.
const HELD: usize = 4;
/// An event calls only later ones. The first few run at the start, and only they create.
const EVENTS: usize = 9;
const STARTS: usize = 5;
/// A story whose cascades branch further than this is left out.
const MOST_RECORDS: usize = 1500;
const PROPS: [&str; 3] = ["a", "b", "all"];
const SET: usize = 2;

/// One of the held boxes, or with `HELD` the rule's own.
type Target = usize;
/// A number for each of [`PROPS`]. That of the set has a bit for each member.
type State = [u64; 3];

#[derive(Clone, Copy)]
enum Step {
    Write(Target, usize, u64),
    Put(Target, u64, bool),
    Call(usize, Target),
    Create(Target),
    Stop,
}

struct Trigger {
    created: bool,
    /// A property, and a value that it must not be or hold.
    test: Option<(usize, u64)>,
    /// The property whose old value it tells.
    told: usize,
    body: Vec<Step>,
}

struct Rules {
    events: Vec<Vec<Step>>,
    triggers: Vec<Trigger>,
}

fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.below(bound as u64) as usize
}

fn steps(rng: &mut Rng, most: usize, first_callee: usize, creates: bool) -> Vec<Step> {
    let count = 1 + below(rng, most);
    let step = |_| {
        let target = below(rng, HELD + 2).min(HELD);
        match rng.below(20) {
            0..4 if first_callee < EVENTS => Step::Call(first_callee + below(rng, EVENTS - first_callee), target),
            4..6 if creates => Step::Create(target % HELD),
            6 => Step::Stop,
            7..12 => Step::Put(target, rng.below(2), rng.below(2) == 0),
            _ => Step::Write(target, below(rng, 2), rng.below(3)),
        }
    };
    (0..count).map(step).collect()
}

impl Rules {
    fn random(rng: &mut Rng) -> Rules {
        let event = |at| if at < STARTS { steps(rng, 10, STARTS, true) } else { steps(rng, 3, at + 1, false) };
        let events = (0..EVENTS).map(event).collect();
        let count = 1 + rng.below(5);
        let trigger = |_| Trigger {
            created: rng.below(6) == 0,
            test: (rng.below(5) > 0).then(|| (below(rng, 3), rng.below(2))),
            told: below(rng, 3),
            body: steps(rng, 3, STARTS, false),
        };
        Rules { events, triggers: (0..count).map(trigger).collect() }
    }

    fn text(&self) -> String {
        let name = |target| if target == HELD { "$own".into() } else { format!("#Shelf.box{target}") };
        let line = |step: &Step| match *step {
            Step::Write(target, prop, value) => format!("set {}.{} = {value}\n", name(target), PROPS[prop]),
            Step::Put(target, member, true) => format!("add({}.all, {member})\n", name(target)),
            Step::Put(target, member, false) => format!("remove({}.all, {member})\n", name(target)),
            Step::Call(event, target) => format!("event{event}({})\n", name(target)),
            Step::Create(target) => format!("create Box $made\nset {} = $made\n", name(target)),
            Step::Stop => "pick Box $none: (false)\n".into(),
        };
        let block = |steps: &[Step]| steps.iter().map(line).collect::<String>();
        let shelf: String = (0..HELD).map(|at| format!("prop box{at}: Box\n")).collect();
        let mut text = "entity Box { prop a: number, prop b: number, prop all: [number] }\n".to_owned();
        let fill = block(&(0..HELD).map(Step::Create).collect::<Vec<_>>());
        text += &format!("singleton Shelf {{\n{shelf}}}\n@start\nevent fill {{\n{fill}}}\n");
        for (at, body) in self.events.iter().map(|steps| block(steps)).enumerate() {
            text += &match at < STARTS {
                true => format!("@start\nevent event{at} {{\nvar $own = #Shelf.box0\n{body}}}\n"),
                false => format!("event event{at}($own: Box) {{\n{body}record('event{at} ends')\n}}\n"),
            };
        }
        for (at, trigger) in self.triggers.iter().enumerate() {
            let test = match trigger.test {
                Some((SET, member)) => format!("not contains(all, {member})"),
                Some((prop, value)) => format!("{} != {value}", PROPS[prop]),
                None => String::new(),
            };
            let (when, of) = if trigger.created { ("when created", "$own") } else { ("when", "$old") };
            let told = match trigger.told {
                SET => format!("(if contains({of}.all, 0) {{ 1 }}) + (if contains({of}.all, 1) {{ 2 }})"),
                prop => format!("{of}.{}", PROPS[prop]),
            };
            let body = format!("record('trigger{at} {{$own}} {{{told}}}')\n{}", block(&trigger.body));
            text += &format!("trigger trigger{at} {{\n{when} Box $own: ({test})\n{body}}}\n");
        }
        text
    }
}

/// The triggers, each with its box, that led to a firing.
type Line = Vec<(usize, usize)>;
/// Its time, and the values before and after it.
type Write = (usize, u64, u64);

#[derive(Default)]
struct Changeset {
    order: Vec<usize>,
    created: Vec<usize>,
    /// By box and property.
    writes: BTreeMap<(usize, usize), Vec<Write>>,
    line: Line,
}

struct Model<'a> {
    rules: &'a Rules,
    boxes: Vec<State>,
    shelf: [usize; HELD],
    records: Vec<String>,
    /// Each firing of a trigger: the trigger, its box, and the property whose old value it saw as the present one.
    /// Their number is the time.
    fired: Vec<(usize, usize, Option<usize>)>,
}

impl Model<'_> {
    /// Also tells whether it came to its end.
    fn fire(&mut self, steps: &[Step], own: usize, line: Line) -> (Changeset, bool) {
        let mut changes = Changeset { line, ..Changeset::default() };
        for &step in steps {
            let find = |target| if target == HELD { own } else { self.shelf[target] };
            let (at, prop, value) = match step {
                Step::Write(target, prop, value) => (find(target), prop, value),
                Step::Put(target, member, add) => {
                    (find(target), SET, self.boxes[find(target)][SET] & !(1 << member) | u64::from(add) << member)
                }
                Step::Call(event, target) => {
                    self.event(event, find(target), changes.line.clone());
                    continue;
                }
                Step::Create(target) => {
                    self.shelf[target] = self.boxes.len();
                    changes.order.push(self.boxes.len());
                    changes.created.push(self.boxes.len());
                    self.boxes.push(State::default());
                    continue;
                }
                Step::Stop => return (changes, false),
            };
            let old = std::mem::replace(&mut self.boxes[at][prop], value);
            changes.writes.entry((at, prop)).or_default().push((self.fired.len(), old, value));
            if old != value && !changes.order.contains(&at) {
                changes.order.push(at);
            }
        }
        (changes, true)
    }

    fn event(&mut self, event: usize, own: usize, line: Line) {
        let (changes, ended) = self.fire(&self.rules.events[event], own, line);
        self.records.extend((ended && event >= STARTS).then(|| format!("event{event} ends")));
        self.cascade(changes);
    }

    fn cascade(&mut self, first: Changeset) {
        let mut queue = VecDeque::from([first]);
        while let Some(changes) = queue.pop_front() {
            for &at in &changes.order {
                for (id, trigger) in self.rules.triggers.iter().enumerate() {
                    let now = self.boxes[at];
                    let old = |prop| {
                        let seen = self.fired.iter().rposition(|it| (it.0, it.1) == (id, at) && it.2 != Some(prop));
                        let writes = changes.writes.get(&(at, prop))?;
                        let (first, last) = (writes.iter().find(|write| Some(write.0) > seen)?, writes.last()?);
                        (first.1 != last.2).then_some(first.1)
                    };
                    let (concerns, passes) = match trigger.test {
                        Some((SET, member)) => (old(SET).is_some(), now[SET] >> member & 1 == 0),
                        Some((prop, value)) => (old(prop).is_some(), now[prop] != value),
                        None => ((0..PROPS.len()).any(|prop| old(prop).is_some()), true),
                    };
                    let is_offered = trigger.created == changes.created.contains(&at) && (trigger.created || concerns);
                    if is_offered && passes && !changes.line.contains(&(id, at)) && self.records.len() < MOST_RECORDS {
                        let told = old(trigger.told).filter(|_| !trigger.created).unwrap_or(now[trigger.told]);
                        self.fired.push((id, at, (told == now[trigger.told]).then_some(trigger.told)));
                        self.records.push(format!("trigger{id} Box {} {told}", at + 1));
                        queue.push_back(self.fire(&trigger.body, at, [&changes.line[..], &[(id, at)]].concat()).0);
                    }
                }
            }
        }
    }
}

fn foretell(rules: &Rules) -> Vec<String> {
    let mut model = Model { rules, boxes: vec![], shelf: [0; HELD], records: vec![], fired: vec![] };
    let (filled, _) = model.fire(&(0..HELD).map(Step::Create).collect::<Vec<_>>(), 0, vec![]);
    model.cascade(filled);
    (0..STARTS).for_each(|event| model.event(event, model.shelf[0], vec![]));
    model.records
}

#[test]
fn triggers_fire_as_the_model_says() {
    let (count, mut compared) = (setting("CASCADE_STORIES", 200), 0);
    for seed in 0..count {
        let rules = Rules::random(&mut Rng::new(seed));
        let (wanted, text) = (foretell(&rules), rules.text());
        if wanted.len() < MOST_RECORDS {
            compared += wanted.len() as u64;
            if let Some(difference) = difference(&wanted, &stream(&load(&text), 1, 0, |record| record.text())) {
                panic!("{text}\nthe model and story {seed} part {difference}");
            }
        }
    }
    assert!(compared > 10 * count, "only {compared} records were compared");
}
