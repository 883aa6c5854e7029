//! The `evenkeel-desktop` binary: a window, the keyring, notifications, and one command that passes the UI's requests on.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod keyring;
mod link;
mod notification;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;
use evenkeel_app::Folders;
use evenkeel_app::desktop::Desktop;
use tauri::{Manager, RunEvent, State};

/// Evenkeel's desktop console.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A link to the case to open, such as evenkeel://case/A-1042
    #[arg(value_name = "LINK", value_parser = |link: &str| evenkeel_protocol::link::case_of(link).ok_or("it is no link to a case"))]
    case: Option<String>,
    /// Open the demo shop
    #[arg(long)]
    demo: bool,
    /// Where saved connections, the demo and logs are kept [default: the platform's usual folders]
    #[arg(long, value_name = "FOLDER", env = "EVENKEEL_HOME")]
    home: Option<PathBuf>,
}

/// Tauri wants a `Result` from a command that borrows. Failures travel inside the reply.
#[tauri::command]
async fn request(desktop: State<'_, Desktop>, envelope: String) -> Result<String, ()> {
    Ok(desktop.handle(&envelope).await)
}

fn main() -> anyhow::Result<()> {
    let Arguments { case, demo, home } = Arguments::parse();
    let folders = Folders::new(home.as_deref()).context("this account has no home folder; give --home")?;
    let mut telemetry = Some(evenkeel_app::telemetry::start(Some(&folders.logs))?);
    let mut context = tauri::generate_context!(assets = assets::Embedded);
    context.config_mut().app.windows[0].url = link::first_page(case.as_deref());
    // One app runs for each home. A second start hands its link to that one.
    if let Some(home) = &home {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(std::path::absolute(home)?);
        context.config_mut().identifier += &format!(".h{name:x}");
    }
    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, words, _| link::follow(app, words)))
        .manage(Desktop::new(folders, keyring::Keyring, notification::show, demo))
        .invoke_handler(tauri::generate_handler![request])
        .build(context)?
        .run(move |app, event| match event {
            RunEvent::Ready => {
                let app = app.clone();
                tauri::async_runtime::spawn(async move { app.state::<Desktop>().prepare().await });
            }
            #[cfg(target_os = "macos")]
            RunEvent::Opened { urls } => link::follow(app, urls),
            RunEvent::Exit => {
                tauri::async_runtime::block_on(app.state::<Desktop>().close());
                drop(telemetry.take());
            }
            _ => {}
        });
    Ok(())
}
