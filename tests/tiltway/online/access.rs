//! Who may call each route, how often, and with how much. The routes are read from the server's own description.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::Site;
use super::harness::{Player, Request, submission};
use super::runs::{lane_text, pushed};

on_each_database!(every_route_that_is_not_public_refuses_a_stranger, a_signature_holds_once_and_for_one_request);

const ID: &str = "0123456789abcdef";
const PAGES: [&str; 12] = [
    "/",
    "/stages",
    "/boards/x",
    "/runs/x",
    "/players/x",
    "/packs",
    "/packs/x",
    "/inbox",
    "/operator",
    "/play/",
    "/play/x",
    "/x",
];

/// A request to each operation, with the name of what it must carry, if anything.
fn operations(site: &Site) -> Vec<(Request, Option<String>)> {
    let mut operations = Vec::new();
    for (path, methods) in site.get("/api/openapi.json").json()["paths"].as_object().unwrap() {
        let target = path.replace("{digest}", &ID.repeat(4)).replace("{id}", ID).replace("{measure}", "ban");
        let target = target.replace("{leg}", "0").replace("{number}", "0");
        for (method, operation) in methods.as_object().unwrap() {
            let scheme = operation["security"][0].as_object().and_then(|schemes| schemes.keys().next().cloned());
            operations.push((Request::new(&method.to_uppercase(), &target), scheme));
        }
    }
    assert!(operations.len() > 20);
    operations
}

fn every_request(site: &Site) -> Vec<Request> {
    let others = PAGES
        .map(Request::get)
        .into_iter()
        .chain([Request::new("POST", "/operator"), Request::get("/api/openapi.json")]);
    operations(site).into_iter().map(|(request, _)| request).chain(others).collect()
}

fn every_route_that_is_not_public_refuses_a_stranger(site: Site) {
    site.send(Request::get("/metrics").token("")).assert_refused(401, "token");
    let replaced = site.token("operator");
    let tokens = [("operator_token", site.token("operator")), ("inbox_token", site.token("inbox"))];
    let pages = [
        ("GET", "/operator", "operator_token"),
        ("POST", "/operator", "operator_token"),
        ("GET", "/inbox", "inbox_token"),
    ];
    let pages = pages.map(|(method, target, scheme)| (Request::new(method, target), Some(scheme.to_owned())));
    let stranger = Player::new("stranger");
    for (request, scheme) in operations(&site).into_iter().chain(pages) {
        let name = format!("{} {}", request.method, request.target);
        let Some(scheme) = scheme else {
            assert_eq!(request.method, "GET", "{name} changes something, and is open to anyone");
            continue;
        };
        assert_eq!(site.send(request.clone()).status, 401, "{name}");
        assert_eq!(site.send(request.clone().token(&replaced)).status, 401, "{name}");
        for (own_scheme, token) in &tokens {
            assert_eq!(site.send(request.clone().token(token)).status == 401, *own_scheme != scheme, "{name}");
        }
        assert_eq!(site.send_as(&stranger, request).status == 401, scheme != "signature", "{name}");
    }

    let owner = Player::new("owner");
    site.rename(&owner, "Owner").json();
    let pack = site.publish(&owner, &[("lane.toml", &lane_text("Lane", 10))]);
    let player = format!("/api/players/{}", owner.id);
    let rename = Request::new("PUT", &player).body(r#"{"name": "Thief"}"#);
    for request in [rename, Request::new("DELETE", &player), Request::new("DELETE", &format!("/api/packs/{pack}"))] {
        site.send_as(&stranger, request).assert_refused(403, "someone else's key");
    }
    assert_ne!(site.publish(&stranger, &[("lane.toml", &lane_text("Lane", 12))]), pack);
    let summary = &site.get(&format!("/api/packs/{pack}")).json()["summary"];
    assert_eq!((&summary["owner_name"], &summary["version"]), (&"Owner".into(), &1.into()));
}

fn a_signature_holds_once_and_for_one_request(mut site: Site) {
    const PUBLIC: &str = "https://tiltway.example";
    let stage = site.lane();
    site.restart_with(&["--public-url", PUBLIC]);
    let player = Player::new("player");
    let request = submission(&stage.digest(), &[&pushed(&stage, 1.0)], 0.0);
    let signed = request.clone().signed(&player, PUBLIC);

    let other_body = Request { body: submission("", &[&pushed(&stage, 0.5)], 0.0).body, ..signed.clone() };
    let other_target = Request { target: "/api/packs".into(), ..signed.clone() };
    let for_another_server = request.clone().signed(&player, "https://other.example").header("host", "other.example");
    for forged in [other_body, other_target, for_another_server] {
        site.send(forged).assert_refused(401, "not of this request");
    }
    for seconds in [-400, 400] {
        site.send(request.clone().signed_ago(&player, PUBLIC, seconds)).assert_refused(401, "clock");
    }
    site.send(signed.clone()).json();
    site.send(signed.clone()).assert_refused(401, "sent before");
    site.restart_with(&["--public-url", PUBLIC]);
    site.send(signed).assert_refused(401, "sent before");
}

#[test]
fn every_route_refuses_a_huge_body_before_it_is_sent() {
    let site = Site::on_sqlite();
    for Request { method, target, .. } in every_request(&site) {
        let mut stream = TcpStream::connect(site.url().trim_start_matches("http://")).unwrap();
        write!(stream, "{method} {target} HTTP/1.1\r\nHost: x\r\nContent-Length: {}\r\n\r\n", (32 << 20) + 1).unwrap();
        let mut status_line = [0; 12];
        stream.read_exact(&mut status_line).unwrap();
        assert_eq!(String::from_utf8_lossy(&status_line), "HTTP/1.1 413", "{method} {target}");
    }
    let unannounced = Request::new("PUT", &format!("/api/players/{ID}")).header("transfer-encoding", "chunked");
    site.send(unannounced.body(vec![b' '; 5000])).assert_refused(413, "limit of 4096 bytes");
    site.get(&format!("/api/packs?search={}", "x".repeat(3000))).assert_refused(414, "limit");
}

#[test]
fn every_route_has_a_limit_of_rate_for_each_caller() {
    let mut site = Site::on_sqlite();
    let requests = every_request(&site);
    site.restart_with(&["--behind-proxy"]);
    // A body that is too large is refused at once, and still counts. So no handler's work slows the test.
    let from = |request: &Request, address: &str| {
        let mut stream = TcpStream::connect(site.url().trim_start_matches("http://")).unwrap();
        let headers = format!("Host: x\r\nX-Forwarded-For: 192.0.2.9, {address}\r\nContent-Length: {}", 1 << 30);
        stream
            .write_all(format!("{} {} HTTP/1.1\r\n{headers}\r\n\r\n", request.method, request.target).as_bytes())
            .unwrap();
        let mut status_line = [0; 12];
        stream.read_exact(&mut status_line).unwrap();
        status_line.ends_with(b"429")
    };
    for request in &requests {
        let is_refused = (0..20_000).any(|host| from(request, &format!("2001:db8::{host:x}")));
        assert!(is_refused, "{} {}", request.method, request.target);
    }
    let publish = Request::new("POST", "/api/packs");
    assert!(!from(&publish, "2001:db8:0:1::1"), "another home is refused too");

    site.restart_with(&[]);
    let pretending = |host| site.send(publish.clone().header("x-forwarded-for", format!("192.0.2.{host}")));
    let refusal = (0..100).map(pretending).find(|answer| answer.status == 429).expect("the header is not believed");
    assert!(refusal.headers.contains_key("retry-after"));
    assert!(serde_json::from_slice::<Value>(&refusal.body).unwrap()["error"].is_string());
}
