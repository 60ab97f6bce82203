//! Who may ask.
//!
//! Another site can point a name of its own at this address, and its pages can post here. `Host` gives away the first,
//! and `Origin` the second. The port in `Host` tells nothing: it is that of any forward between us and the browser.

use std::str::FromStr;

/// A host's name in lower case, and its port unless that is one that a browser leaves out.
#[derive(Clone, PartialEq)]
pub(crate) struct Authority {
    name: String,
    port: Option<u16>,
}

impl Authority {
    fn parse(text: &str) -> Option<Authority> {
        let (name, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((name, port)) => (name, Some(port.parse().ok()?)),
            None => (text, None),
        };
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._[:]".contains(c));
        is_name.then(|| Authority { name: name.to_ascii_lowercase(), port })
    }

    fn of_origin(origin: &str) -> Option<Authority> {
        let (scheme, rest) = origin.split_once("://")?;
        let usual = [("http", 80), ("https", 443)].into_iter().find(|it| it.0 == scheme)?.1;
        Authority::parse(rest).map(|it| Authority { port: it.port.filter(|&port| port != usual), ..it })
    }

    /// No site can have such a name.
    fn is_loopback(&self) -> bool {
        matches!(&*self.name, "127.0.0.1" | "[::1]" | "localhost") || self.name.ends_with(".localhost")
    }
}

/// From a name, or from an address as a browser shows it.
impl FromStr for Authority {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Authority, Self::Err> {
        let start = text.find("://").map_or(0, |at| at + 3);
        let origin = &text[..text[start..].find('/').map_or(text.len(), |at| start + at)];
        let authority = if start == 0 { Authority::parse(origin) } else { Authority::of_origin(origin) };
        authority.ok_or("write the name that the browser shows, with any port, as in code.example.com:8443")
    }
}

/// `proxies` are where the user reaches the server from, besides loopback.
pub(super) fn admit(proxies: &[Authority], hosts: &[&str], origins: &[&str]) -> Result<(), String> {
    let host = if let [host] = hosts { Authority::parse(host) } else { None };
    let host = host.ok_or("a request has one Host")?;
    if !host.is_loopback() && proxies.iter().all(|proxy| proxy.name != host.name) {
        return Err(format!(
            "the explorer does not answer as {0}; if that proxy is yours, add --allow-host {0}",
            host.name
        ));
    }
    // Some proxies give a `Host` of their own.
    let is_own = |origin: &Authority| *origin == host || proxies.contains(origin);
    match origins.iter().all(|origin| Authority::of_origin(origin).is_some_and(|it| is_own(&it))) {
        true => Ok(()),
        false => Err("the explorer answers only its own pages; --allow-host names a proxy of yours".into()),
    }
}
