//! Builds the workers that a configuration describes, and starts and stops them.

use std::collections::BTreeMap;
use std::sync::Arc;

use evenkeel_console::history;
use evenkeel_core::outbox::{Dispatcher, Subscription};
use evenkeel_core::saga::{OnFailure, Orchestrator, StepSpec};
use evenkeel_core::worker::{self, Settings, presence};
use evenkeel_core::{Db, Error};
use evenkeel_domain::Remote;
use evenkeel_orders::{Checkout, Orders, Stock};
use evenkeel_remotes::HttpRemote;
use secrecy::ExposeSecret;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::config::{self, Config, ConfigError, OnFulfilmentFailure, RemoteKind};

/// The queues, ready to run.
pub struct Workers {
    db: Db,
    outbox: Dispatcher,
    checkout: Option<(Orders, Orchestrator<Checkout>)>,
}

/// A configuration that has been checked whole, secrets included. Making one touches no database.
pub struct Plan {
    settings: Settings,
    remotes: BTreeMap<String, Arc<HttpRemote>>,
    subscriptions: Vec<Subscription>,
    checkout: Option<Checkout>,
}

impl Plan {
    pub fn new(config: &Config) -> Result<Self, ConfigError> {
        let settings = Settings { lease: config.workers.lease, concurrency: config.workers.concurrency };
        let remotes = config.remotes.iter().map(|(name, remote)| Ok((name.clone(), connect(name, remote)?)));
        let remotes: BTreeMap<_, _> = remotes.collect::<Result<_, ConfigError>>()?;
        let mut subscriptions = Vec::new();
        for config::Subscription { name, topics, remote: remote_name } in &config.subscriptions {
            let config::Remote { timeout, give_up_after, .. } =
                *config.remote(remote_name, "a subscription's remote")?;
            let name = name.as_ref().unwrap_or(remote_name);
            subscriptions.push(Subscription {
                timeout,
                give_up_after,
                ..Subscription::new(name, topics, remotes[remote_name].clone())
            });
        }
        let checkout = config.checkout.as_ref().map(|settings| checkout(config, settings)).transpose()?;
        Ok(Self { settings, remotes, subscriptions, checkout })
    }
}

impl Workers {
    /// Stores the plan's checkout and subscriptions.
    pub async fn new(db: &Db, Plan { settings, remotes, subscriptions, checkout }: Plan) -> Result<Self, Error> {
        let outbox = Dispatcher::new(db, settings, subscriptions).await?;
        let checkout = match checkout {
            Some(checkout) => {
                let orders = Orders::new(db, checkout).await?;
                let queue =
                    orders.orchestrator(settings, |name| Some(remotes.get(name)?.clone() as Arc<dyn Remote>))?;
                Some((orders, queue))
            }
            None => None,
        };
        Ok(Self { db: db.clone(), outbox, checkout })
    }

    /// Where orders are submitted, if the configuration has a checkout.
    pub fn orders(&self) -> Option<&Orders> {
        self.checkout.as_ref().map(|(orders, _)| orders)
    }

    /// Works through one batch of sagas and one of messages, and returns how many there were.
    pub async fn pass(&self) -> Result<usize, Error> {
        let sagas = match &self.checkout {
            Some((_, queue)) => worker::pass(queue).await?,
            None => 0,
        };
        Ok(sagas + worker::pass(&self.outbox).await?)
    }

    pub fn start(self) -> Running {
        let mut running = Running::history_only(&self.db);
        running.spawn(|stop| presence::run(self.db, stop));
        running.spawn(|stop| worker::run(self.outbox, stop));
        if let Some((_, queue)) = self.checkout {
            running.spawn(|stop| worker::run(queue, stop));
        }
        running
    }
}

/// Background tasks. Dropping it ends them at once, which loses nothing: their leases run out.
pub struct Running {
    stop: CancellationToken,
    tasks: JoinSet<()>,
}

impl Running {
    /// Samples the overview, and claims no work.
    pub fn history_only(db: &Db) -> Self {
        let mut running = Self { stop: CancellationToken::new(), tasks: JoinSet::new() };
        running.spawn(|stop| history::run(db.clone(), stop));
        running
    }

    pub(crate) fn spawn<F: Future<Output = ()> + Send + 'static>(&mut self, task: impl FnOnce(CancellationToken) -> F) {
        self.tasks.spawn(task(self.stop.clone()));
    }

    /// Lets the calls in flight finish, and records their outcomes.
    pub async fn stop(mut self) {
        self.stop.cancel();
        while let Some(ended) = self.tasks.join_next().await {
            if let Err(error) = ended {
                tracing::error!(%error, "a background task had failed");
            }
        }
    }
}

fn connect(name: &str, remote: &config::Remote) -> Result<Arc<HttpRemote>, ConfigError> {
    let (url, secret) = remote.address(name)?;
    let connected = match remote.kind {
        RemoteKind::Http => HttpRemote::new(url.expose_secret(), &secret, remote.timeout),
    };
    connected.map(Arc::new).map_err(|error| ConfigError(format!("remotes.{name}: {error}")))
}

fn checkout(config: &Config, settings: &config::Checkout) -> Result<Checkout, ConfigError> {
    let timed = |step: StepSpec, key| {
        let config::Remote { timeout, give_up_after, .. } =
            *config.remote(step.remote.as_deref().unwrap_or_default(), key)?;
        Ok(StepSpec { timeout, give_up_after, ..step })
    };
    let Checkout { payment, fulfilment, .. } = Checkout::new(&settings.payment, &settings.fulfilment);
    let on_failure = match settings.on_fulfilment_failure {
        OnFulfilmentFailure::Block => OnFailure::Block,
        OnFulfilmentFailure::Refund => OnFailure::Compensate,
    };
    // A customer who still has time to pay is not stuck.
    let pending_stuck_after = payment.pending_stuck_after.max(settings.pay_within + payment.stuck_after);
    Ok(Checkout {
        stock: match settings.stock.as_deref() {
            None | Some("ledger") => Stock::Ledger,
            Some("none") => Stock::Untracked,
            Some(name) => {
                Stock::Remote(timed(StepSpec::remote(evenkeel_orders::step::RESERVE_STOCK, name), "checkout.stock")?)
            }
        },
        payment: timed(
            StepSpec { expire_after: Some(settings.pay_within), pending_stuck_after, ..payment },
            "checkout.payment",
        )?,
        fulfilment: timed(StepSpec { on_failure, ..fulfilment }, "checkout.fulfilment")?,
    })
}
