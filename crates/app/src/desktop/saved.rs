//! The file of named connections. It holds no password.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use evenkeel_domain::{Problem, Refusal};
use evenkeel_protocol::{Begin, Connection, Failure};
use serde::{Deserialize, Serialize};

const FILE: &str = "connections.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    pub connections: Vec<Connection>,
    last: Begin,
    #[serde(skip)]
    folder: PathBuf,
}

impl Saved {
    /// A file that cannot be read is an error, and is never written over.
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        let (path, folder) = (folder.join(FILE), folder.to_owned());
        let bad = |error: &dyn std::fmt::Display| Failure::BadConfiguration {
            detail: format!("{}: {error}", path.display()),
        };
        match std::fs::read(&path) {
            Ok(bytes) => Ok(Self { folder, ..serde_json::from_slice(&bytes).map_err(|error| bad(&error))? }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Ok(Self { connections: Vec::new(), last: Begin::Start, folder })
            }
            Err(error) => Err(bad(&error)),
        }
    }

    /// Replaces the file whole or not at all.
    pub fn write(&self) -> Result<(), Failure> {
        let path = self.folder.join(FILE);
        let write = || {
            std::fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            serde_json::to_writer_pretty(&mut file, self)?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            std::io::Result::Ok(())
        };
        write().map_err(|error| Failure::internal(format!("{}: {error}", path.display())))
    }

    /// What to open at launch.
    pub fn begin(&self, wants_demo: bool) -> Begin {
        match &self.last {
            Begin::Start | Begin::Saved(_) if wants_demo => Begin::Demo(None),
            last => last.clone(),
        }
    }

    /// Keeps what to open at the next launch.
    pub fn begin_with(&mut self, next: Begin) -> Result<(), Failure> {
        if std::mem::replace(&mut self.last, next) == self.last { Ok(()) } else { self.write() }
    }

    /// A name that is saved for another database is not silently taken over.
    pub fn check_name(&self, connection: &Connection) -> Result<(), Failure> {
        evenkeel_core::valid::text("name", &connection.name, 100).map_err(Failure::Refused)?;
        let is_free = self.connections.iter().all(|saved| saved.name != connection.name || saved.url == connection.url);
        if is_free { Ok(()) } else { Err(Failure::Refused(Refusal::invalid("name", Problem::Repeated))) }
    }

    /// Puts a connection first, and makes it the one to open next time.
    pub fn remember(&mut self, connection: &Connection) {
        self.connections.retain(|saved| saved.name != connection.name);
        self.connections.insert(0, connection.clone());
        self.last = Begin::Saved(connection.clone());
    }

    /// Returns the connection's URL, if no other connection still needs its password.
    pub fn forget(&mut self, name: &str) -> Option<String> {
        let forgotten = self.connections.remove(self.connections.iter().position(|saved| saved.name == name)?);
        if matches!(&self.last, Begin::Saved(last) if last.name == name) {
            self.last = Begin::Start;
        }
        self.connections.iter().all(|saved| saved.url != forgotten.url).then_some(forgotten.url)
    }
}
