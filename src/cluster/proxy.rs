//! Decides whether the API server is reached through a proxy, by the same rules as kubectl. hyper-util does the
//! matching, after `NO_PROXY` has been translated into its syntax.
//!
//! berth does not use kube's own handling of `NO_PROXY`, which differs from kubectl's in four ways:
//!
//! - kube fails on an empty entry, such as the one after a trailing comma.
//! - kube does not let `corp.example` match its subdomains.
//! - kube does not exempt loopback addresses.
//! - kube applies `NO_PROXY` to a kubeconfig's `proxy-url` too.

use anyhow::Context;
use http::Uri;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.0/8", "::1"];
/// The translation of `NO_PROXY=*`. hyper-util's own `*` matches only host names, and no IP addresses.
const EVERYTHING: &str = "*,0.0.0.0/0,::/0";

/// Returns the proxy that kubectl would use. With a pod's in-cluster configuration there is none, since kube then reads
/// no proxy variable.
pub(super) fn choose(
    config: &kube::Config,
    variable: impl Fn(&str) -> Option<String>,
) -> anyhow::Result<Option<Intercept>> {
    // kube has taken `proxy_url` from the kubeconfig, or else from `HTTPS_PROXY`. `NO_PROXY` applies only in the second
    // case.
    let Some(url) = &config.proxy_url else { return Ok(None) };
    let server = &config.cluster_url;
    let either = |names: [&str; 2]| names.into_iter().filter_map(&variable).find(|value| !value.is_empty());
    if either(["HTTPS_PROXY", "https_proxy"]).is_some_and(|text| text.parse::<Uri>().is_ok_and(|named| named == *url)) {
        let exempt = exemptions(&either(["NO_PROXY", "no_proxy"]).unwrap_or_default(), server);
        // A placeholder URL is enough to ask whether the server is exempt. So an unusable proxy is no error for an
        // exempt server.
        if Matcher::builder().https("http://proxy").no(exempt).build().intercept(server).is_none() {
            return Ok(None);
        }
    }
    let proxy = Matcher::builder().all(url.to_string()).build().intercept(server);
    let proxy = proxy.filter(|proxy| !matches!(proxy.uri().scheme_str(), Some("socks4" | "socks4a")));
    proxy.map(Some).context("the proxy in HTTPS_PROXY or proxy-url must be an http, https or socks5 URL")
}

/// Translates `NO_PROXY` for hyper-util, which understands neither ports nor `*.domain`, and adds the loopback
/// addresses.
fn exemptions(no_proxy: &str, server: &Uri) -> String {
    let port = format!(":{}", server.port_u16().unwrap_or(443));
    let entries = no_proxy.split(',').map(str::trim).map(|entry| match entry {
        "*" => EVERYTHING,
        _ => entry.strip_suffix(&port).unwrap_or(entry).trim_start_matches('*').trim_matches(['[', ']']),
    });
    entries.chain(LOOPBACK).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the proxy's URL, as it is chosen when kube has found `proxy`.
    fn chosen(server: &str, proxy: &str, variables: &[(&str, &str)]) -> anyhow::Result<Option<String>> {
        let mut config = kube::Config::new(server.parse().unwrap());
        config.proxy_url = Some(proxy.parse().unwrap());
        let variable = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        Ok(choose(&config, variable)?.map(|proxy| proxy.uri().to_string()))
    }

    #[test]
    fn no_proxy_exempts_what_it_does_for_kubectl() {
        for (server, no_proxy, is_direct) in [
            ("https://api.corp.example", "", false),
            ("https://api.corp.example", "other.example,orp.example", false),
            ("https://api.corp.example", ",other.example, corp.example,", true),
            ("https://api.corp.example", ".corp.example", true),
            ("https://api.corp.example", "*.corp.example", true),
            ("https://api.corp.example", "api.corp.example:443", true),
            ("https://api.corp.example:6443", "api.corp.example:443", false),
            ("https://192.0.2.7:6443", "192.0.2.0/24", true),
            ("https://192.0.2.7:6443", "192.0.2.7:6443", true),
            ("https://192.0.2.7:6443", "192.0.2.8", false),
            ("https://192.0.2.7:6443", "*", true),
            ("https://[2001:db8::7]:6443", "[2001:db8::7]:6443", true),
            ("https://[2001:db8::7]:6443", "2001:db8::/32", true),
            ("https://localhost:6443", "", true),
            ("https://127.0.0.2:6443", "", true),
            ("https://[::1]:6443", "", true),
            ("http://api.corp.example", "", true),
        ] {
            let proxy = chosen(server, "proxy:3128", &[("HTTPS_PROXY", "proxy:3128"), ("no_proxy", no_proxy)]).unwrap();
            let expected = if is_direct { None } else { Some("http://proxy:3128/") };
            assert_eq!(proxy.as_deref(), expected, "{server} with {no_proxy:?}");
        }
    }

    #[test]
    fn the_kubeconfigs_proxy_has_no_exemptions() {
        let proxy = chosen("https://localhost", "socks5://bastion:1080", &[("HTTPS_PROXY", "a:1"), ("NO_PROXY", "*")]);
        assert_eq!(proxy.unwrap().unwrap(), "socks5://bastion:1080/");
    }

    #[test]
    fn an_unusable_proxy_is_an_error_without_its_password_and_never_a_direct_connection() {
        for url in ["ftp://ada:secret@proxy", "socks4://ada:secret@proxy"] {
            let error = chosen("https://api.corp.example", url, &[("HTTPS_PROXY", url)]).unwrap_err().to_string();
            assert!(error.contains("http, https or socks5") && !error.contains("secret"), "{error}");
        }
    }
}
