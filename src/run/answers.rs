//! Asking the host for a `@host` function's result, and the log of its answers, from which a replay takes them.

use serde::{Deserialize, Serialize};

use super::fault::Trap;
use super::given::{Unfit, is_value, loose};
use super::meter::cost;
use super::{Host, Loose, Machine};
use crate::compile::Loaded;
use crate::compile::code::HostedCode;
use crate::handles::{Value, value_of};
use crate::program::Type;

/// What a host has answered in one epoch. Saves hold it, so its shape may not change.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answers {
    /// How many questions it has passed over since its last answer.
    passed: u64,
    /// As postcard values: for each answer that count, and a [`Reply`].
    log: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Bits(i64),
    Text(String),
    /// With what is wrong.
    Unfit(String),
}

#[derive(Default)]
pub(crate) struct Asking {
    pub answers: Answers,
    /// In a replay, the log that the answers come from. Those so far are the start of it.
    script: Option<Vec<u8>>,
    /// The last answer, and what was wrong with it.
    pub(super) value: u64,
    pub(super) complaint: String,
}

impl Asking {
    /// Stands for the answers so far.
    pub(crate) fn bookmark(&self) -> (u64, usize) {
        (self.answers.passed, self.answers.log.len())
    }

    /// For questions that a replay will not put.
    pub(crate) fn go_back(&mut self, (passed, len): (u64, usize)) {
        self.answers.passed = passed;
        self.answers.log.truncate(len);
    }

    /// Takes the answers from these, and not from the host. With none, the host is asked again.
    pub(crate) fn follow(&mut self, script: Option<&Answers>) {
        self.script = script.map(|it| it.log.clone());
    }

    pub(crate) fn bytes(&self) -> usize {
        self.answers.log.len()
    }

    fn scripted(&self, script: &[u8]) -> Option<Reply> {
        let (passed, reply): (u64, Reply) = postcard::from_bytes(script.get(self.answers.log.len()..)?).ok()?;
        (passed == self.answers.passed).then_some(reply)
    }

    fn note(&mut self, reply: Option<&Reply>) {
        let Answers { passed, log } = &mut self.answers;
        match reply {
            None => *passed = passed.wrapping_add(1),
            Some(reply) => {
                let entry = (std::mem::take(passed), reply);
                *log = postcard::to_extend(&entry, std::mem::take(log)).expect("every length is known");
            }
        }
    }
}

impl Machine {
    /// Tells whether there is an answer. If not, the function's body serves.
    #[inline(never)]
    pub(super) fn ask(&mut self, story: &Loaded, host: &mut dyn Host, id: u32, args: &[u64]) -> Result<bool, Trap> {
        // `exhausted` may stand in a predicate, which is tested any number of times.
        if self.drawer.is_looking() {
            return Ok(false);
        }
        let function = &story.code.hosted[id as usize];
        let reply = match &self.asking.script {
            Some(script) => self.asking.scripted(script),
            None => self.put_question(story, host, function, args),
        };
        self.meter.spend(cost::LOOKUP);
        self.asking.note(reply.as_ref());
        self.asking.value = match (reply, function.result) {
            (None, _) => return Ok(false),
            (Some(Reply::Text(text)), Type::Text) => self.store.texts.intern(&text).into(),
            (Some(Reply::Bits(bits)), ty) if is_value(story, &self.store, ty, bits as u64) => bits as u64,
            (Some(reply), _) => {
                self.asking.complaint = if let Reply::Unfit(why) = reply { why } else { "the save is damaged".into() };
                return Err(Trap::Answer);
            }
        };
        Ok(true)
    }

    fn put_question(&self, story: &Loaded, host: &mut dyn Host, function: &HostedCode, args: &[u64]) -> Option<Reply> {
        let value = |(&ty, &bits): (&Type, &u64)| match ty {
            Type::Text if bits != 0 => Value::Text(self.str(bits)),
            _ => value_of(story, &self.store.texts, ty, bits),
        };
        let arguments = Vec::from_iter(function.parameters.iter().zip(args).map(value));
        let answer = host.answer(&function.name, &arguments)?;
        if function.result == Type::Void {
            return Some(Reply::Bits(0));
        }
        Some(match loose(story, &self.store, function.result, &answer) {
            Ok(Loose::Bits(bits)) => Reply::Bits(bits as i64),
            Ok(Loose::Text(text)) => Reply::Text(text),
            Err(Unfit { given, help }) => {
                let wanted = story.program.schema.type_name(function.result);
                let more = if help.is_empty() { help } else { format!(": {help}") };
                Reply::Unfit(format!("its `{wanted}` cannot be {given}{more}"))
            }
        })
    }
}
