//! Everything that one shop runs on the core: its checkout, its own sagas, and the ways in which news reaches them.

mod own_messages;
mod own_saga;

use std::collections::BTreeMap;
use std::sync::Arc;

use evenkeel_core::outbox::{self, Message};
use evenkeel_core::saga::{Declared, Definition, Heard, Orchestrator, Start, StepSpec};
use evenkeel_core::worker::{Settings, Shift};
use evenkeel_core::{Db, Result, Trace, Tx, id, inbox, valid};
use evenkeel_domain::{Callback, Notice, Refusal, Remote};
use evenkeel_orders::{Checkout, Orders, Refund};
use serde_json::value::RawValue;

use self::own_messages::{CALLBACK_TOPIC, Kept};
pub use self::own_saga::OwnSaga;

pub type Remotes = BTreeMap<String, Arc<dyn Remote>>;

/// A saga that a shop declares as steps on its remotes.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub definition: Definition,
    /// Whoever starts it over HTTP also drives it, and workers take over only if they stop.
    pub chained: bool,
}

struct Flow {
    declared: Declared<OwnSaga>,
    queue: Arc<Orchestrator<OwnSaga>>,
    chained: bool,
}

pub struct Flows {
    db: Db,
    remotes: Remotes,
    orders: Option<Orders>,
    /// For a shop without a checkout, whose refunds are all of watched orders.
    refunds: Option<Declared<Refund>>,
    sagas: BTreeMap<String, Flow>,
    shifts: Vec<Arc<dyn Shift>>,
}

impl Flows {
    /// Stores the definitions. Runs that began on earlier ones are served too, as far as their remotes are still here.
    /// `providers` are steps on the remotes through which a watched order can be refunded.
    pub async fn new(
        db: &Db,
        settings: Settings,
        remotes: Remotes,
        providers: &[StepSpec],
        checkout: Option<Checkout>,
        own: Vec<Declaration>,
    ) -> Result<Arc<Self>> {
        let (mut orders, mut sagas, mut shifts) = (None, BTreeMap::new(), Vec::<Arc<dyn Shift>>::new());
        let find = |name: &str| remotes.get(name).cloned();
        let mut refunds = None;
        for provider in providers {
            let declared = Declared::store(db, Refund(provider.clone())).await?;
            refunds = checkout.is_none().then_some(declared);
        }
        if let Some(refunds) = &refunds {
            shifts.push(Arc::new(Refund::queue(db, settings, refunds, find).await?));
        }
        if let Some(checkout) = checkout {
            let (checkouts, refunds) =
                orders.insert(Orders::new(db, checkout).await?).orchestrators(settings, find).await?;
            shifts.extend([Arc::new(checkouts) as _, Arc::new(refunds) as _]);
        }
        for Declaration { definition, chained } in own {
            let (name, declared) = (definition.name.clone(), Declared::store(db, OwnSaga(definition)).await?);
            let queue = Orchestrator::new(db, settings, &declared)
                .steps(|step| own_saga::handler(find(step.remote.as_ref()?)?));
            let queue = Arc::new(queue.await?);
            shifts.push(queue.clone());
            sagas.insert(name, Flow { declared, queue, chained });
        }
        Ok(Arc::new(Self { db: db.clone(), remotes, orders, refunds, sagas, shifts }))
    }

    pub fn db(&self) -> &Db {
        &self.db
    }

    /// `None` if the shop has no checkout.
    pub fn orders(&self) -> Option<&Orders> {
        self.orders.as_ref()
    }

    pub fn remote(&self, name: &str) -> Option<&dyn Remote> {
        self.remotes.get(name).map(|remote| &**remote)
    }

    /// The queues that workers must run.
    pub fn shifts(&self) -> &[Arc<dyn Shift>] {
        &self.shifts
    }

    /// The subscription that acts on messages for Evenkeel itself. Workers must serve it.
    pub fn own_subscription(self: &Arc<Self>) -> outbox::Subscription {
        inbox::subscription(
            &self.db,
            outbox::OWN,
            &[format!("{}.*", outbox::OWN)],
            own_messages::OwnMessages(self.clone()),
        )
    }

    /// Starts one of the shop's own sagas, and returns the run's key. Its case is `subject`'s, or else its own.
    pub async fn start(
        &self,
        tx: &mut Tx<'_>,
        name: &str,
        input: &RawValue,
        subject: Option<&str>,
        trace: Trace,
        will_drive: bool,
    ) -> Result<String> {
        let key = id::new(tx.now());
        let flow = self.sagas.get(name).ok_or(Refusal::NoSuchRecord)?;
        let input = input.to_owned();
        flow.declared
            .start(tx, Start { subject, trace, chained: flow.chained && will_drive, ..Start::new(&key, &input) })
            .await?;
        Ok(key)
    }

    /// Takes a chained run as far as it goes without waiting. It does nothing to any other.
    pub async fn drive(&self, name: &str, key: &str) -> Result<()> {
        match self.sagas.get(name).filter(|flow| flow.chained) {
            Some(flow) => flow.queue.drive(key).await,
            None => Ok(()),
        }
    }

    /// Acts on a remote's callback. News of a request that matches nothing is kept as a message, which is tried again
    /// and at last blocked, so that it is either matched later or seen by a person.
    pub async fn take_callback(&self, tx: &mut Tx<'_>, remote: &str, notice: &Notice) -> Result<()> {
        notice.callback.iter().try_for_each(|callback| valid::key("reference", &callback.reference.0))?;
        if let (Heard::Unmatched, Some(callback)) = (self.hear(tx, remote, notice).await?, &notice.callback) {
            let kept = Kept { remote: remote.into(), callback: callback.clone() };
            let case = evenkeel_core::saga::case_of_reference(tx, &callback.reference).await?;
            let message = Message {
                subject: Some(case.unwrap_or_else(|| callback.reference.0.clone())),
                ..Message::new(CALLBACK_TOPIC, serde_json::to_value(&kept)?)
            };
            // By its content, since a remote may give a repeat a new id, or two callbacks the same one.
            inbox::receive(tx, &format!("(callback) {remote}"), &id::fingerprint(&kept)?, &message).await?;
        }
        Ok(())
    }

    async fn hear(&self, tx: &mut Tx<'_>, remote: &str, notice: &Notice) -> Result<Heard> {
        let heard = match &notice.callback {
            Some(callback) => self.tell_sagas(tx, remote, callback).await?,
            None => Heard::Understood,
        };
        evenkeel_payments::callbacks::take(tx, remote, notice, heard).await
    }

    async fn tell_sagas(&self, tx: &mut Tx<'_>, remote: &str, callback: &Callback) -> Result<Heard> {
        let mut heard = match (&self.orders, &self.refunds, &callback.refund_reference) {
            (Some(orders), ..) => orders.hear(tx, remote, callback).await?,
            (_, Some(refunds), Some(refund)) => refunds.hear(tx, remote, refund, &callback.answer).await?,
            _ => Heard::Unmatched,
        };
        for Flow { declared, .. } in self.sagas.values() {
            if heard == Heard::Unmatched && callback.refund_reference.is_none() {
                heard = declared.hear(tx, remote, &callback.reference, &callback.answer).await?;
            }
        }
        Ok(heard)
    }
}
