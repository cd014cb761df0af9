//! What the server answers. `page/live.js` asks.
//!
//! | Path | Answer |
//! |---|---|
//! | `/` | The page, without data |
//! | `/agents` | `[{id, name}]` |
//! | `/agents/ID/STEP` | The agent's recording from that step on, or `null` if there is none |

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::sync::Mutex;

use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use serde_json::{Value, json};

use super::{Agent, Agents, Hosts, lock};
use crate::replay::html;

const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

pub(super) fn answer(
    request: &Request<Body>,
    hosts: &Hosts,
    agents: &Mutex<Agents>,
) -> Response<Body> {
    if !hosts.admit(request.headers()) {
        let text = "The live page answers only itself. Open it by the address that it is served \
                    on, or give its name to `Live::serve_on`.";
        return respond(StatusCode::FORBIDDEN, TEXT, text);
    }
    if request.method() != Method::GET {
        return respond(StatusCode::METHOD_NOT_ALLOWED, TEXT, "");
    }
    let path: Vec<_> = request.uri().path().split('/').skip(1).collect();
    let found = match path[..] {
        [""] => Some((HTML, html::page("null"))),
        ["agents"] => Some((JSON, list(agents))),
        ["agents", id, step] => steps(agents, id, step).map(|json| (JSON, json)),
        _ => None,
    };
    match found {
        Some((kind, body)) => respond(StatusCode::OK, kind, body),
        None => respond(StatusCode::NOT_FOUND, TEXT, "There is no such page."),
    }
}

fn list(agents: &Mutex<Agents>) -> String {
    let describe = |agent: &Agent| json!({ "id": agent.id.to_string(), "name": agent.name });
    let list: Value = lock(agents).alive().iter().map(describe).collect();
    list.to_string()
}

fn steps(agents: &Mutex<Agents>, id: &str, step: &str) -> Option<String> {
    let (id, step) = (id.parse::<u128>().ok()?, step.parse().ok()?);
    let mailbox = |agent: &Agent| (agent.id == id).then(|| agent.mailbox.upgrade())?;
    let mailbox = lock(agents).list.iter().find_map(mailbox);
    let recording = mailbox.and_then(|mailbox| mailbox.since(step));
    Some(recording.map_or_else(|| "null".into(), |recording| recording.to_json()))
}

fn respond(status: StatusCode, kind: &'static str, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    // A browser sends no `Origin` when another site embeds an answer, so the last three forbid it.
    for (name, value) in [
        ("content-type", kind),
        ("cache-control", "no-store"),
        ("cross-origin-resource-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("x-frame-options", "DENY"),
    ] {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}
