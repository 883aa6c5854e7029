//! What may cross a network in clear.

use std::net::IpAddr;

const MODE_KEYS: [&str; 2] = ["sslmode", "ssl-mode"];
const AUTHORITY_KEYS: [&str; 4] = ["sslrootcert", "ssl-root-cert", "ssl-ca", "sslca"];

/// Whether a URL's host is this computer.
pub fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// Whether a database's URL is to be taken as asking for verified TLS: it chooses no mode, and either names a
/// certificate authority or leads to another computer. `host` may be the folder of a socket.
pub fn implies_tls(url: &str, host: &str) -> bool {
    let query = url.split_once('?').map_or("", |(_, query)| query);
    let has =
        |keys: &[&str]| query.split('&').any(|pair| pair.split('=').next().is_some_and(|key| keys.contains(&key)));
    !has(&MODE_KEYS) && (has(&AUTHORITY_KEYS) || !(is_loopback(host) || host.starts_with('/')))
}

/// Why a database could not be reached, with the remedy if that was TLS.
pub fn explain_tls(cause: &dyn std::fmt::Display) -> String {
    match cause.to_string() {
        cause if cause.contains("TLS") || cause.contains("certificate") => format!(
            "{cause}. Add ?sslrootcert=FILE (PostgreSQL) or ?ssl-ca=FILE (MySQL) to the URL for a private certificate authority. \
             On a network that you trust, ?sslmode=disable (PostgreSQL) or ?sslmode=disabled (MySQL) does without TLS"
        ),
        cause => cause,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_computer_needs_verified_tls_unless_the_url_chooses() {
        for (url, host, expected) in [
            ("postgres://db.invalid/shop", "db.invalid", true),
            ("mysql://u:sslmode@10.0.0.7/shop?charset=utf8mb4", "10.0.0.7", true),
            ("mysql://localhost.invalid/shop", "localhost.invalid", true),
            ("postgres://localhost/shop?sslrootcert=ca.pem", "localhost", true),
            ("postgres://db.invalid/shop?a=b&sslmode=disable", "db.invalid", false),
            ("mysql://db.invalid/shop?ssl-mode=required", "db.invalid", false),
            ("mysql://127.0.0.1/shop", "127.0.0.1", false),
            ("postgres://[::1]/shop", "[::1]", false),
            ("postgres:///shop", "/var/run/postgresql", false),
        ] {
            assert_eq!(implies_tls(url, host), expected, "{url}");
        }
    }
}
