//! Prose as a tree of known elements. It holds no markup, so whatever an author wrote stays text.

use serde::Serialize;
use serde::ser::{SerializeSeq, Serializer};
use std::collections::BTreeMap;

pub type Prose = Vec<Node>;

/// The attribute of a phrase that names a thing in the figure, as a callout would.
pub const POINTS_AT: &str = "data-points-at";

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "import(\"#web/lesson/tree.js\").Tree"))]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub tag: &'static str,
    pub attribute: Option<(&'static str, String)>,
    pub children: Prose,
}

impl Element {
    pub fn new(tag: &'static str) -> Element {
        Element { tag, attribute: None, children: Vec::new() }
    }

    pub fn with(self, name: &'static str, value: &str) -> Element {
        Element { attribute: Some((name, value.into())), ..self }
    }

    pub fn holding(self, child: Node) -> Element {
        Element { children: vec![child], ..self }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.tag, "ul" | "ol")
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.tag, "h1" | "h2" | "h3")
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.attribute.as_ref().is_some_and(|(name, value)| *name == "class" && value == class)
    }

    /// All its text, leaving out the elements whose tags are in `except`.
    pub fn text(&self, except: &[&str]) -> String {
        let text_of = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(element) if except.contains(&element.tag) => " ".into(),
            Node::Element(element) if matches!(element.tag, "p" | "li" | "td" | "th") => element.text(except) + " ",
            Node::Element(element) => element.text(except),
        };
        self.children.iter().map(text_of).collect()
    }

    /// What its phrases point at.
    pub fn targets(&self) -> Vec<String> {
        let own = self.attribute.iter().filter(|(name, _)| *name == POINTS_AT).map(|(_, target)| target.clone());
        let inside = |node: &Node| if let Node::Element(element) = node { element.targets() } else { Vec::new() };
        own.chain(self.children.iter().flat_map(inside)).collect()
    }

    /// What each item of a list holds.
    pub fn items(self) -> Vec<Prose> {
        let inside = |node| if let Node::Element(item) = node { Some(item.children) } else { None };
        self.children.into_iter().filter_map(inside).collect()
    }
}

/// A text is a string, and an element is `[tag, attributes, ...children]`.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let element = match self {
            Node::Text(text) => return serializer.serialize_str(text),
            Node::Element(element) => element,
        };
        let mut parts = serializer.serialize_seq(None)?;
        parts.serialize_element(element.tag)?;
        parts.serialize_element(&BTreeMap::from_iter(element.attribute.clone()))?;
        element.children.iter().try_for_each(|child| parts.serialize_element(child))?;
        parts.end()
    }
}
