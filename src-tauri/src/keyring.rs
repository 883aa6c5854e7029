use evenkeel_app::desktop::Vault;
use keyring::Entry;

/// The system's keyring. Where there is none, a password is simply asked for each time.
pub struct Keyring;

fn with_entry<T>(url: &str, call: impl FnOnce(Entry) -> keyring::Result<T>) -> Option<T> {
    Entry::new("Evenkeel", url)
        .and_then(call)
        .inspect_err(|error| tracing::debug!(%error, "the keyring was not used"))
        .ok()
}

impl Vault for Keyring {
    fn get(&self, url: &str) -> Option<String> {
        with_entry(url, |entry| entry.get_password())
    }

    fn set(&self, url: &str, password: &str) -> bool {
        with_entry(url, |entry| entry.set_password(password)).is_some()
    }

    fn delete(&self, url: &str) {
        with_entry(url, |entry| entry.delete_credential());
    }
}
