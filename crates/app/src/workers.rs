//! Starts and stops the workers, and the API beside them.

use std::sync::Arc;
use std::time::Duration;

use evenkeel_console::history;
use evenkeel_core::outbox::{self, Dispatcher};
use evenkeel_core::saga::Choreography;
use evenkeel_core::worker::{Shift, presence};
use evenkeel_core::{Db, Result};
use evenkeel_flows::Flows;
use evenkeel_server::Clients;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub use crate::plan::Plan;

/// The queues, ready to run.
pub struct Workers {
    flows: Arc<Flows>,
    shifts: Vec<Arc<dyn Shift>>,
    keep_messages: Duration,
}

impl Workers {
    /// Stores the plan's sagas and subscriptions.
    pub async fn new(db: &Db, plan: Plan) -> Result<Self> {
        let Plan { settings, remotes, mut subscriptions, checkout, sagas, choreographies, keep_messages } = plan;
        let flows = Flows::new(db, settings, remotes, checkout, sagas).await?;
        subscriptions.push(flows.own_subscription());
        for (name, steps) in choreographies {
            subscriptions.push(Choreography::subscription(db, &name, steps).await?);
        }
        let mut shifts = flows.shifts().to_vec();
        shifts.push(Arc::new(Dispatcher::new(db, settings, subscriptions).await?));
        Ok(Self { flows, shifts, keep_messages })
    }

    pub fn flows(&self) -> &Arc<Flows> {
        &self.flows
    }

    /// Works through one batch of each queue, and returns how many jobs there were.
    pub async fn pass(&self) -> Result<usize> {
        let mut jobs = 0;
        for shift in &self.shifts {
            jobs += shift.pass().await?;
        }
        Ok(jobs)
    }

    pub fn start(self) -> Running {
        let db = self.flows.db();
        let mut running = Running::history_only(db);
        running.spawn(|stop| presence::run(db.clone(), stop));
        running.spawn(|stop| outbox::keep_pruning(db.clone(), self.keep_messages, stop));
        for shift in self.shifts {
            running.spawn(|stop| shift.run(stop));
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

    /// Also serves the HTTP API.
    pub fn serve(&mut self, listener: TcpListener, flows: Arc<Flows>, clients: Clients) {
        self.spawn(|stop| evenkeel_server::serve(listener, flows, clients, stop));
    }

    pub(crate) fn spawn<F: Future<Output = ()> + Send + 'static>(&mut self, task: impl FnOnce(CancellationToken) -> F) {
        self.tasks.spawn(task(self.stop.clone()));
    }

    /// Lets the requests and calls in flight finish, and records their outcomes.
    pub async fn stop(mut self) {
        self.stop.cancel();
        while let Some(ended) = self.tasks.join_next().await {
            if let Err(error) = ended {
                tracing::error!(%error, "a background task had failed");
            }
        }
    }
}
