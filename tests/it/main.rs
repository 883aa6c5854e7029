//! Evenkeel from outside, without its window. Each storage test is written once and runs on every engine.

mod actions;
mod answers;
mod api;
mod audit;
mod callbacks;
mod caller;
mod checkout;
mod cli;
mod demo;
mod desktop;
mod destinations;
mod ledger;
mod outbox;
mod own_sagas;
mod peers;
mod plans;
mod refunds;
mod saga;
mod schema;
mod serve;
mod sign_in;
mod submit;
mod transactions;
mod views;
