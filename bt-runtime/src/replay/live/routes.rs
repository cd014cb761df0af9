//! What the server answers. `page/program.js` and `page/agent.js` ask.
//!
//! | Path | Answer |
//! |---|---|
//! | `/` | The page, without data |
//! | `/agents` | `{run, agents: [{id, name}]}`. `run` is another whenever the program has restarted. |
//! | `/agents/RUN/ID` | The agent's steps as they come: see [`feed`] |

use alloc::boxed::Box;
use std::sync::Mutex;

use http::{Method, Request, StatusCode};

use super::server::Answer;
use super::{Agents, Hosts, feed, lock};
use crate::replay::html;

pub(super) fn answer(request: &Request<()>, hosts: &Hosts, agents: &Mutex<Agents>) -> Answer {
    if !hosts.admit(request.headers()) {
        let text = "The live page answers only itself. Open it by the address that it is served \
                    on, or give its name to `Live::serve_on`.";
        return Answer::refusal(StatusCode::FORBIDDEN, text);
    }
    if request.method() != Method::GET {
        return Answer::refusal(StatusCode::METHOD_NOT_ALLOWED, "");
    }
    let found = match request.uri().path() {
        "/" => Some(Answer::whole(StatusCode::OK, "text/html; charset=utf-8", html::page("null"))),
        "/agents" => Some(Answer::whole(StatusCode::OK, "application/json", lock(agents).list())),
        path => steps(agents, path),
    };
    found.unwrap_or_else(|| Answer::refusal(StatusCode::NOT_FOUND, "There is no such page."))
}

fn steps(agents: &Mutex<Agents>, path: &str) -> Option<Answer> {
    let (run, id) = path.strip_prefix("/agents/")?.split_once('/')?;
    let reader = lock(agents).find(run, id.parse().ok()?)?.open();
    Some(Answer {
        status: StatusCode::OK,
        content_type: "text/event-stream",
        write_body: Box::new(move |out| feed::write(&reader, out)),
    })
}
