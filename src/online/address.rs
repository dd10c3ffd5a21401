//! Where a server is.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const LONGEST: usize = 260;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ServerAddress {
    is_secure: bool,
    /// In lower case, with its port unless that is the usual one.
    host: String,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum AddressError {
    #[error("a server's address is such as https://tiltway.example or http://127.0.0.1:7878")]
    Malformed,
    #[error("give only the server's address, with nothing after its name and port")]
    HasPath,
}

impl ServerAddress {
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The whole address of a path that begins with a slash.
    pub fn link(&self, path: &str) -> String {
        format!("{self}{path}")
    }
}

impl FromStr for ServerAddress {
    type Err = AddressError;

    /// With no scheme it is `https`, unless it names `localhost` or a numeric address.
    fn from_str(text: &str) -> Result<Self, AddressError> {
        let text = text.trim().to_ascii_lowercase();
        let (scheme, rest) = text.split_once("://").unwrap_or(("", &text));
        let host = rest.trim_end_matches('/');
        if host.contains(['/', '?', '#']) {
            return Err(AddressError::HasPath);
        }
        let (name, port) = match host.rsplit_once(':').filter(|_| !host.ends_with(']')) {
            Some((name, port)) => (name, Some(port.parse::<u16>().map_err(|_| AddressError::Malformed)?)),
            None => (host, None),
        };
        let is_numeric = is_numeric(name);
        let is_domain =
            !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-._".contains(letter));
        if !(is_numeric || is_domain) || name.len() > LONGEST {
            return Err(AddressError::Malformed);
        }
        let is_secure = match scheme {
            "https" => true,
            "http" => false,
            "" => !is_numeric && name != "localhost",
            _ => return Err(AddressError::Malformed),
        };
        let usual_port = if is_secure { 443 } else { 80 };
        let host = match port.filter(|&port| port != usual_port) {
            Some(port) => format!("{name}:{port}"),
            None => name.to_owned(),
        };
        Ok(Self { is_secure, host })
    }
}

fn is_numeric(name: &str) -> bool {
    match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        Some(inside) => inside.parse().is_ok_and(|address: IpAddr| address.is_ipv6()),
        None => name.parse().is_ok_and(|address: IpAddr| address.is_ipv4()),
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}://{}", if self.is_secure { "https" } else { "http" }, self.host)
    }
}

impl TryFrom<String> for ServerAddress {
    type Error = AddressError;

    fn try_from(text: String) -> Result<Self, AddressError> {
        text.parse()
    }
}

impl From<ServerAddress> for String {
    fn from(address: ServerAddress) -> Self {
        address.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_as_people_type_it() {
        for (typed, meant) in [
            (" Tiltway.Example/ ", "https://tiltway.example"),
            ("HTTPS://tiltway.example:443", "https://tiltway.example"),
            ("localhost:7878", "http://localhost:7878"),
            ("127.0.0.1:80", "http://127.0.0.1"),
            ("http://[::1]:7878/", "http://[::1]:7878"),
            ("https://[::1]", "https://[::1]"),
        ] {
            assert_eq!(typed.parse::<ServerAddress>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn what_is_no_server_is_refused() {
        for typed in ["", "ftp://a.example", "me:secret@a.example", "a.example:99999", "a b", "::1", "a\u{1b}.example"]
        {
            assert_eq!(typed.parse::<ServerAddress>(), Err(AddressError::Malformed), "{typed}");
        }
        assert_eq!("https://a.example/packs/1".parse::<ServerAddress>(), Err(AddressError::HasPath));
    }
}
