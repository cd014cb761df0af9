//! Puts a recording into the page.

use alloc::string::String;

use super::recording::Recording;

const BEFORE_DATA: &str = concat!(
    include_str!("page/page.html"),
    "<style>\n",
    include_str!("page/style.css"),
    "</style>\n<script id=\"data\" type=\"application/json\">",
);

const AFTER_DATA: &str = concat!(
    "</script>\n<script>\n",
    include_str!("page/dom.js"),
    include_str!("page/recording.js"),
    include_str!("page/tree.js"),
    include_str!("page/why.js"),
    include_str!("page/timeline.js"),
    include_str!("page/player.js"),
    "</script>\n",
);

pub(super) fn page(recording: &Recording) -> String {
    // In JSON a `<` is always inside a string. Without any, no text can end the script element.
    let data = recording.to_json().replace('<', "\\u003c");
    [BEFORE_DATA, &data, AFTER_DATA].concat()
}
