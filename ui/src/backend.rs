//! The one way to the back end.

use evenkeel_protocol::{Ask, Envelope, Failure};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["window", "__TAURI_INTERNALS__"], catch)]
    async fn invoke(command: &str, arguments: &js_sys::Object) -> Result<JsValue, JsValue>;
}

pub async fn send<A: Ask>(session: Option<String>, ask: A) -> Result<A::Reply, Failure> {
    let lost = |error: JsValue| Failure::internal(format!("{error:?}"));
    let envelope = serde_json::to_string(&Envelope { session, request: ask.into() }).map_err(Failure::internal)?;
    let arguments = js_sys::Object::new();
    js_sys::Reflect::set(&arguments, &"envelope".into(), &envelope.into()).map_err(lost)?;
    let reply = invoke("request", &arguments).await.map_err(lost)?;
    serde_json::from_str(&reply.as_string().unwrap_or_default()).map_err(Failure::internal)?
}

/// A new id for a command.
pub fn command_id() -> String {
    let mut bytes = [0; 16];
    let crypto = leptos::prelude::window().crypto().expect("every web view has it");
    crypto.get_random_values_with_u8_array(&mut bytes).expect("16 bytes are within the quota");
    format!("{:032x}", u128::from_le_bytes(bytes))
}
