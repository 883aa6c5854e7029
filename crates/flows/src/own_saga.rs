//! A saga that is nothing but calls: each step sends the run's input, as it was given, to a remote.

use std::sync::Arc;

use async_trait::async_trait;
use evenkeel_core::saga::{Definition, Saga};
use evenkeel_domain::{Answer, Call, Fault, Remote, Step, Undo};
use serde_json::value::RawValue;

type Input = Box<RawValue>;

pub struct OwnSaga(pub(crate) Definition);

impl Saga for OwnSaga {
    type Input = Input;

    fn definition(&self) -> Definition {
        self.0.clone()
    }
}

pub(crate) fn handler(remote: Arc<dyn Remote>) -> Option<Arc<dyn Step<Input>>> {
    Some(Arc::new(OnRemote(remote)))
}

struct OnRemote(Arc<dyn Remote>);

#[async_trait]
impl Step<Input> for OnRemote {
    async fn execute(&self, input: &Input, call: &Call) -> Result<Answer, Fault> {
        self.0.request(call, input.get()).await
    }

    async fn check(&self, _: &Input, call: &Call) -> Result<Answer, Fault> {
        self.0.status(call).await
    }

    async fn compensate(&self, _: &Input, call: &Call) -> Result<Undo, Fault> {
        self.0.cancel(call).await?.into_undo()
    }
}
