//! Reads one file into elements.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexMap;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::limits;
use crate::report::{Place, Result, error};

pub struct Element {
    pub tag: String,
    pub attributes: IndexMap<String, String>,
    pub children: Vec<Element>,
    pub place: Place,
}

impl Element {
    pub fn new(tag: &str, attributes: &[(&str, &str)], place: &Place) -> Self {
        let attributes = attributes.iter().map(|&(name, value)| (name.into(), value.into()));
        Self {
            tag: tag.into(),
            attributes: attributes.collect(),
            children: Vec::new(),
            place: place.clone(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    pub fn require(&self, name: &str) -> Result<&str> {
        self.get(name)
            .ok_or_else(|| error(&self.place, format!("<{}> needs `{name}=\"..\"`", self.tag)))
    }

    /// The type of the node, under either spelling.
    pub fn id(&self) -> &str {
        self.get("ID").filter(|_| self.needs_id()).unwrap_or(&self.tag)
    }

    pub fn needs_id(&self) -> bool {
        matches!(&*self.tag, "Action" | "Condition" | "Control" | "Decorator") || self.is_subtree()
    }

    pub fn is_subtree(&self) -> bool {
        matches!(&*self.tag, "SubTree" | "SubTreePlus")
    }

    /// Of a port in a model. Groot writes an empty one for none, and Nav2 two quotes for no text.
    pub fn default_value(&self) -> Option<&str> {
        let text = self.get("default").filter(|text| !text.is_empty())?;
        Some(if text == "\"\"" { "" } else { text })
    }

    /// The attributes that are ports, with their values.
    pub fn ports(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.attributes.iter().map(|(name, value)| (&**name, &**value));
        all.filter(|(name, _)| !name.starts_with('_') && !matches!(*name, "ID" | "name"))
    }
}

/// How much has been read, of all files.
#[derive(Default)]
pub struct Total {
    bytes: usize,
    elements: usize,
}

pub fn read(path: &Path, total: &mut Total) -> Result<Element> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(path.display(), cause))?;
    total.bytes += bytes.len();
    if total.bytes > limits::BYTES {
        let message = format!("the files may have {} MiB at most", limits::BYTES >> 20);
        return Err(error(path.display(), message));
    }
    let text = String::from_utf8(bytes)
        .map_err(|_| error(path.display(), "this is not UTF-8: save it in that encoding"))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    parse(&text, path.into(), total)
}

fn parse(text: &str, file: Rc<Path>, total: &mut Total) -> Result<Element> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at as u64).collect();
    let place = move |offset| Place {
        file: Rc::clone(&file),
        line: breaks.partition_point(|&at| at < offset) + 1,
    };
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    loop {
        let here = place(reader.buffer_position());
        match reader.read_event().map_err(|cause| error(place(reader.error_position()), cause))? {
            Event::Start(_) if root.is_some() => {
                return Err(error(here, "nothing may follow the end of <root>"));
            }
            // <root> and <BehaviorTree> are not levels of the tree.
            Event::Start(_) if open.len() >= limits::LEVELS + 2 => {
                return Err(error(here, limits::exceeded(limits::LEVELS, "levels")));
            }
            Event::Start(_) if total.elements == limits::ELEMENTS => {
                let message = format!("the files may have {} elements at most", limits::ELEMENTS);
                return Err(error(here, message));
            }
            Event::Start(start) => {
                total.elements += 1;
                open.push(element(&start, &here).map_err(|cause| error(&here, cause))?);
            }
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.children.push(child),
                (last, _) => root = last,
            },
            Event::DocType(declared) if declared.contains(&b'[') => {
                return Err(error(here, "a DOCTYPE with declarations is not supported"));
            }
            Event::Eof => {
                return match open.last() {
                    Some(last) => Err(error(&last.place, format!("<{}> is not closed", last.tag))),
                    None => root.ok_or_else(|| error(here, "there is no <root> element")),
                };
            }
            _ => {}
        }
    }
}

fn element(start: &BytesStart<'_>, place: &Place) -> std::result::Result<Element, String> {
    let mut element = Element::new(&String::from_utf8_lossy(start.name().as_ref()), &[], place);
    for (count, attribute) in start.attributes().enumerate() {
        if count == limits::PORTS {
            return Err(format!("an element may have {} attributes at most", limits::PORTS));
        }
        let attribute = attribute.map_err(|cause| format!("in <{}>, {cause}", element.tag))?;
        let name = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
        element.attributes.insert(name, value(&String::from_utf8_lossy(&attribute.value)));
    }
    Ok(element)
}

/// BehaviorTree.CPP takes an `&` that begins no entity as it is, and scripts rely on that for `&&`.
fn value(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut value = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces.map(|piece| format!("&{piece}")) {
        value += unescape(&piece).as_deref().unwrap_or(&piece);
    }
    value
}
