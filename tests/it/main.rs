//! Evenkeel from outside, without its window. Each storage test is written once and runs on every engine.

mod actions;
mod answers;
mod audit;
mod caller;
mod checkout;
mod cli;
mod demo;
mod desktop;
mod ledger;
mod outbox;
mod plans;
mod saga;
mod schema;
mod sign_in;
mod submit;
mod transactions;
mod views;
