//! Publishes messages to a RabbitMQ exchange, with the topic as the routing key.

use async_trait::async_trait;
use evenkeel_domain::{Acceptance, Destination, Envelope, Fault};
use lapin::options::{BasicPublishOptions, ConfirmSelectOptions};
use lapin::tcp::OwnedTLSConfig;
use lapin::types::{AMQPValue, FieldTable, ShortString};
use lapin::uri::{AMQPScheme, AMQPUri};
use lapin::{BasicProperties, Channel, Confirmation, Connection, DefaultConnectionBuilder};
use tokio::sync::Mutex;

use crate::{Line, SetupError, event, root_cause};

const PERSISTENT: u8 = 2;

pub struct RabbitMq {
    uri: AMQPUri,
    authorities: Option<String>,
    exchange: ShortString,
    link: Mutex<Link>,
}

#[derive(Default)]
struct Link {
    connection: Option<Connection>,
    /// A channel carries one message at a time. A returned message has no delivery tag, so with two in flight there
    /// would be no telling which of them was unroutable.
    idle: Vec<Channel>,
}

impl RabbitMq {
    /// It connects when it is first used, and again whenever it has to.
    pub fn new(line: Line<'_>, exchange: &str) -> Result<Self, SetupError> {
        let uri: AMQPUri = line.url.parse().map_err(|_| SetupError::Url("amqp:// or amqps://"))?;
        line.certificates(uri.scheme == AMQPScheme::AMQPS)?;
        Ok(Self {
            uri,
            authorities: line.authorities.map(Into::into),
            exchange: ShortString::try_new(exchange)
                .map_err(|_| SetupError::Setting("exchange", "at most 255 bytes long"))?,
            link: Mutex::default(),
        })
    }

    async fn channel(&self) -> Result<Channel, Fault> {
        self.open_channel().await.map_err(|error| Fault::NotSent(format!("could not connect: {}", root_cause(&error))))
    }

    async fn open_channel(&self) -> lapin::Result<Channel> {
        let mut link = self.link.lock().await;
        link.idle.retain(|channel| channel.status().connected());
        if let Some(channel) = link.idle.pop() {
            return Ok(channel);
        }
        let connection = match link.connection.take().filter(|connection| connection.status().connected()) {
            Some(connection) => connection,
            None => {
                let tls = OwnedTLSConfig { identity: None, cert_chain: self.authorities.clone() };
                DefaultConnectionBuilder::new()?.with_uri(self.uri.clone()).with_tls_config(tls).connect().await?
            }
        };
        let channel = link.connection.insert(connection).create_channel().await?;
        channel.confirm_select(ConfirmSelectOptions::default()).await?;
        Ok(channel)
    }
}

#[async_trait]
impl Destination for RabbitMq {
    async fn reach(&self) -> Option<Result<(), Fault>> {
        Some(self.channel().await.map(drop))
    }
    async fn deliver(&self, envelope: &Envelope) -> Result<Acceptance, Fault> {
        let short =
            |text: &str| ShortString::try_new(text).map_err(|_| Fault::Broken("its topic is too long for AMQP".into()));
        let event = event::cloud_event(envelope)?;
        let mut headers = FieldTable::default();
        if let Some(traceparent) = envelope.traceparent.as_deref() {
            headers.insert("traceparent".into(), AMQPValue::LongString(traceparent.into()));
        }
        let properties = BasicProperties::default()
            .with_headers(headers)
            .with_delivery_mode(PERSISTENT)
            .with_content_type(short(event::CONTENT_TYPE)?)
            .with_message_id(short(&envelope.id)?);
        let (routing_key, mandatory) =
            (short(&envelope.topic)?, BasicPublishOptions { mandatory: true, ..Default::default() });

        let channel = self.channel().await?;
        let publish = async {
            channel
                .basic_publish(self.exchange.clone(), routing_key, mandatory, event.as_bytes(), properties)
                .await?
                .await
        };
        let confirmation = publish.await.map_err(|error| Fault::BadReply(root_cause(&error)))?;
        self.link.lock().await.idle.push(channel);
        match confirmation {
            Confirmation::Ack(None) => Ok(Acceptance::Acknowledged),
            // It is retried, since a queue may yet be bound.
            Confirmation::Ack(Some(_)) => Err(Fault::BadReply("no queue is bound to its topic".into())),
            Confirmation::Nack(_) | Confirmation::NotRequested => {
                Err(Fault::BadReply("the broker did not take it".into()))
            }
        }
    }
}
