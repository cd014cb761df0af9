//! Tells the live page's own requests from those of other sites that are open in the browser.

use alloc::string::String;
use std::net::IpAddr;

use http::header::{HOST, ORIGIN};
use http::uri::Authority;
use http::{HeaderMap, HeaderValue};

/// The names under which the server may be asked.
pub(super) struct Hosts {
    /// As the user gave it.
    pub(super) name: String,
    pub(super) is_loopback: bool,
}

impl Hosts {
    /// Any site can point a name of its own at this machine, so `Host` must be a name that the
    /// user chose, or an address. Its port is free, since a tunnel may change it.
    pub(super) fn admit(&self, headers: &HeaderMap) -> bool {
        let host = headers.get(HOST).map(HeaderValue::as_bytes);
        let Some(Ok(host)) = host.map(Authority::try_from) else {
            return false;
        };
        let name = host.host();
        let is_ours = match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || !self.is_loopback,
            Err(_) => {
                ["localhost", &self.name].iter().any(|known| known.eq_ignore_ascii_case(name))
            }
        };
        is_ours
            && headers.get_all(ORIGIN).iter().all(|origin| {
                origin.as_bytes().strip_prefix(b"http://") == Some(host.as_str().as_bytes())
            })
    }
}

#[cfg(test)]
mod tests {
    use http::{HeaderMap, HeaderValue, header::HOST};

    use super::Hosts;

    #[test]
    fn beyond_the_loopback_any_address_is_admitted_but_only_the_given_name() {
        let hosts = Hosts { name: "robot.test".into(), is_loopback: false };
        let admits =
            |host| hosts.admit(&HeaderMap::from_iter([(HOST, HeaderValue::from_static(host))]));
        assert!(admits("192.0.2.7:80") && admits("Robot.test:80") && admits("localhost"));
        assert!(!admits("other.test:80") && !admits("robot.test.other.test"));
    }
}
