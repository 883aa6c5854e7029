use evenkeel_domain::codes;

use crate::messages;

codes! {
    pub enum Environment {
        Production,
        Staging,
        Development,
    }
}

messages! {
    pub struct Connection {
        pub name: String,
        pub environment: Environment,
        /// A saved one never holds a password.
        pub url: String,
        /// For a SQLite file: the configuration with whose remotes this app runs the workers itself.
        pub configuration: Option<String>,
    }

    pub struct Launched {
        pub saved: Vec<Connection>,
        pub begin: Begin,
    }

    /// What to open without being asked.
    pub enum Begin {
        Start,
        Demo,
        Saved(Connection),
    }

    pub struct Opened {
        /// `None` is the demo.
        pub connection: Option<Connection>,
        pub has_users: bool,
        /// The system has no keyring that would keep the database's password.
        pub password_not_kept: bool,
    }
}
