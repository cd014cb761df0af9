//! Puts a recording into the page.

use alloc::string::String;

const BEFORE_DATA: &str = concat!(
    include_str!("page/page.html"),
    "<style>\n",
    include_str!("page/style.css"),
    "</style>\n<script id=\"data\" type=\"application/json\">",
);

const AFTER_DATA: &str = concat!(
    "</script>\n<script>\n",
    include_str!("page/dom.js"),
    include_str!("page/part.js"),
    include_str!("page/recording.js"),
    include_str!("page/rows.js"),
    include_str!("page/address.js"),
    include_str!("page/keys.js"),
    include_str!("page/tree.js"),
    include_str!("page/events.js"),
    include_str!("page/answers.js"),
    include_str!("page/timeline.js"),
    include_str!("page/player.js"),
    include_str!("page/controls.js"),
    include_str!("page/agent.js"),
    include_str!("page/program.js"),
    include_str!("page/live.js"),
    include_str!("page/main.js"),
    "</script>\n",
);

/// `json` is `{parts}`, or `null` for a live page.
pub(super) fn page(json: &str) -> String {
    // In JSON a `<` is always inside a string. Without any, no text can end the script element.
    let data = json.replace('<', "\\u003c");
    [BEFORE_DATA, &data, AFTER_DATA].concat()
}
