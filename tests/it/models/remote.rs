//! The services of one run of a saga. They misbehave as they were scripted to, and note every call that breaks a rule.

use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use evenkeel_domain::{Action, Answer, Call, Fault, Receipt, Step, Undo};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mishap {
    NotSent,
    RequestLost,
    ReplyLost,
    /// The caller times out, and the call arrives after its successor.
    Overtaken,
    Pending,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    /// It spends this many of the run's coins.
    Local(i64),
    /// Its calls meet the mishaps one by one, the last first. `None` is a call that goes well.
    Remote { succeeds: bool, mishaps: Vec<Option<Mishap>> },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    Standing,
    Refused,
    Cancelled,
}

#[derive(Default)]
pub struct Services {
    pub parts: Vec<Part>,
    /// The first step that cannot succeed.
    pub fails_at: Option<usize>,
    pub effects: Vec<Effect>,
    pub offences: Vec<String>,
    references: Vec<Option<String>>,
    on_its_way: Vec<(usize, Action)>,
}

impl Services {
    pub fn new(parts: Vec<Part>, fails_at: Option<usize>) -> Self {
        let (effects, references) = (vec![Effect::None; parts.len()], vec![None; parts.len()]);
        Self { parts, fails_at, effects, references, ..Self::default() }
    }

    fn is_remote(&self, step: usize) -> bool {
        matches!(self.parts[step], Part::Remote { .. })
    }

    fn judge(&mut self, step: usize, action: Action, call: &Call) {
        let is_same = *self.references[step].get_or_insert(call.reference.0.clone()) == call.reference.0;
        let is_in_turn = match (action, self.fails_at) {
            (Action::Compensate, None) => false,
            (Action::Compensate, Some(last)) => {
                let later = (step + 1..=last).filter(|later| self.is_remote(*later));
                step <= last && later.into_iter().all(|later| self.effects[later] == Effect::Cancelled)
            }
            _ => {
                let earlier = (0..step).filter(|earlier| self.is_remote(*earlier));
                self.fails_at.is_none_or(|last| step <= last)
                    && earlier.into_iter().all(|earlier| self.effects[earlier] == Effect::Standing)
            }
        };
        // A timeout is no reason to turn back. Only the remote's own refusal is.
        let is_hasty = action == Action::Compensate && self.effects[step] == Effect::None;
        if !is_same || !is_in_turn || is_hasty {
            self.offences.push(format!("{action:?} {step} with {:?}; same reference: {is_same}", self.effects));
        }
    }

    fn arrive(&mut self, step: usize, action: Action) -> Answer {
        let (effect, succeeds) =
            (&mut self.effects[step], matches!(self.parts[step], Part::Remote { succeeds: true, .. }));
        match (action, *effect) {
            (Action::Execute, Effect::None) => *effect = if succeeds { Effect::Standing } else { Effect::Refused },
            (Action::Compensate, _) => *effect = Effect::Cancelled,
            _ => {}
        }
        match effect {
            Effect::None => Answer::NotFound,
            Effect::Standing => Answer::Succeeded(Receipt::default()),
            Effect::Refused => Answer::Failed { reason: None },
            Effect::Cancelled => Answer::Cancelled,
        }
    }

    fn call(&mut self, step: usize, action: Action, call: &Call) -> Result<Answer, Fault> {
        self.judge(step, action, call);
        let mishap =
            if let Part::Remote { mishaps, .. } = &mut self.parts[step] { mishaps.pop().flatten() } else { None };
        let late = std::mem::take(&mut self.on_its_way);
        let result = match mishap {
            Some(Mishap::NotSent) => Err(Fault::NotSent("it is down".into())),
            Some(Mishap::RequestLost) => Err(Fault::ConnectionLost),
            Some(Mishap::Overtaken) => {
                self.on_its_way.push((step, action));
                Err(Fault::TimedOut)
            }
            _ => match (mishap, self.arrive(step, action)) {
                (Some(Mishap::ReplyLost), _) => Err(Fault::TimedOut),
                (Some(Mishap::Pending), answer) if answer != Answer::NotFound => Ok(Answer::PENDING),
                (_, answer) => Ok(answer),
            },
        };
        late.into_iter().for_each(|(step, action)| drop(self.arrive(step, action)));
        result
    }
}

pub struct Service(pub usize, pub Arc<Mutex<Services>>);

#[async_trait]
impl Step<String> for Service {
    async fn execute(&self, _: &String, call: &Call) -> Result<Answer, Fault> {
        self.1.lock().unwrap().call(self.0, Action::Execute, call)
    }

    async fn check(&self, _: &String, call: &Call) -> Result<Answer, Fault> {
        self.1.lock().unwrap().call(self.0, Action::Check, call)
    }

    async fn compensate(&self, _: &String, call: &Call) -> Result<Undo, Fault> {
        self.1.lock().unwrap().call(self.0, Action::Compensate, call)?.into_undo()
    }
}
