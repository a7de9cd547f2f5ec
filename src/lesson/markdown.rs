//! Markdown as a row of blocks: prose, and the fences between it.

use super::prose::{Element, Node, POINTS_AT};
use super::{Problem, VERSION};
use crate::direction::PREFIX;
use crate::text::Catalogue;
use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

/// Deeper trees would overflow the stack of whatever walks them.
const DEEPEST: usize = 32;
const SCRIPT_KINDS: [&str; 4] = ["lab", "predict", "goal", "solution"];

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub language: Option<String>,
    pub translates: Option<String>,
    /// Each key and value of the front matter, with its line.
    pub front_matter: Vec<(usize, String, String)>,
    pub blocks: Vec<Block>,
    /// The address of each link, with its line.
    pub links: Vec<(usize, String)>,
    /// The text of each list item that has no link, with its line.
    pub plain_items: Vec<(usize, String)>,
}

impl Document {
    /// The line of its first script block.
    pub fn first_script(&self) -> Option<usize> {
        self.blocks.iter().find_map(|block| match block {
            Block::Fence(fence) if fence.is_script() => Some(fence.line),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub enum Block {
    Prose { line: usize, element: Element },
    Fence(Fence),
}

#[derive(Clone, Debug, Default)]
pub struct Fence {
    /// Of the opening backticks.
    pub line: usize,
    /// The first word after them.
    pub kind: String,
    pub options: Vec<String>,
    pub text: String,
}

impl Fence {
    pub fn is_script(&self) -> bool {
        SCRIPT_KINDS.contains(&self.kind.as_str())
    }

    pub fn as_code(&self) -> Element {
        let code = Element::new("code").holding(Node::Text(self.text.trim_end().into()));
        Element::new("pre").with("data-language", &self.kind).holding(Node::Element(code))
    }
}

/// `source` has line feeds only.
pub fn read(source: &str, words: &Catalogue) -> Result<Document, Problem> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_GFM | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // Holding Option for the `#` on a Mac keyboard makes the space after it a no-break one.
    let source = &source.replace("#\u{a0}", "# ");
    let breaks: Vec<_> = source.match_indices('\n').map(|(index, _)| index).collect();
    let mut reader = Reader { words, document: Document::default(), open: Vec::new() };
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        reader.take(event, breaks.partition_point(|index| *index < range.start) + 1)?;
    }
    Ok(reader.document)
}

struct Reader<'a> {
    words: &'a Catalogue,
    document: Document,
    /// The outermost first, each with its line.
    open: Vec<(Element, usize)>,
}

impl Reader<'_> {
    fn take(&mut self, event: Event, line: usize) -> Result<(), Problem> {
        match event {
            Event::Start(_) if self.open.len() == DEEPEST => {
                return Err(Problem::at(line, self.words.say("lesson.too-deep", &[&DEEPEST])));
            }
            Event::Start(tag) => {
                let element = self.element_for(tag).map_err(|cause| Problem::at(line, cause))?;
                self.open.push((element, line));
            }
            Event::End(_) => self.close()?,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text),
            Event::Code(text) => self.add(Element::new("code").holding(Node::Text(text.into_string())), line),
            Event::SoftBreak => self.write(" "),
            Event::HardBreak => self.add(Element::new("br"), line),
            Event::Rule => self.add(Element::new("hr"), line),
            _ => {}
        }
        Ok(())
    }

    fn element_for(&self, tag: Tag) -> Result<Element, String> {
        let is_in_head = self.open.last().is_some_and(|(parent, _)| parent.tag == "thead");
        Ok(match tag {
            Tag::Heading { level: HeadingLevel::H1, .. } => Element::new("h1"),
            Tag::Heading { level: HeadingLevel::H2, .. } => Element::new("h2"),
            Tag::Heading { .. } => Element::new("h3"),
            Tag::BlockQuote(Some(BlockQuoteKind::Tip)) => Element::new("div").with("class", "hint"),
            Tag::BlockQuote(Some(BlockQuoteKind::Warning)) => Element::new("div").with("class", "myth"),
            Tag::BlockQuote(Some(BlockQuoteKind::Important)) => Element::new("div").with("class", "rule"),
            Tag::BlockQuote(_) => Element::new("blockquote"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => Element::new("fence").with("info", &info),
            Tag::CodeBlock(CodeBlockKind::Indented) => Element::new("fence"),
            Tag::MetadataBlock(_) => Element::new("front"),
            Tag::List(Some(first)) => Element::new("ol").with("start", &first.to_string()),
            Tag::List(None) => Element::new("ul"),
            Tag::Item => Element::new("li"),
            Tag::Table(_) => Element::new("table"),
            Tag::TableHead => Element::new("thead"),
            Tag::TableRow => Element::new("tr"),
            Tag::TableCell => Element::new(if is_in_head { "th" } else { "td" }),
            Tag::Emphasis => Element::new("em"),
            Tag::Strong => Element::new("strong"),
            Tag::Link { dest_url, .. } if dest_url.starts_with(PREFIX) => {
                Element::new("span").with(POINTS_AT, dest_url[PREFIX.len()..].trim())
            }
            Tag::Link { dest_url, .. } if is_plain_address(&dest_url) => Element::new("a").with("href", &dest_url),
            Tag::Link { dest_url, .. } => return Err(self.words.say("lesson.bad-link", &[&dest_url])),
            Tag::Image { .. } => return Err(self.words.get("lesson.image")),
            _ => Element::new("p"),
        })
    }

    fn close(&mut self) -> Result<(), Problem> {
        let Some((element, line)) = self.open.pop() else { return Ok(()) };
        match element.tag {
            "front" => return self.read_front_matter(&element.text(&[]), line),
            "fence" => {
                let info = element.attribute.as_ref().map_or("", |(_, info)| info);
                let mut options = info.split_whitespace().map(String::from);
                let kind = options.next().unwrap_or_default().to_lowercase();
                let fence = Fence { line, kind, options: options.collect(), text: element.text(&[]) };
                match (self.open.is_empty(), fence.is_script()) {
                    (true, _) => self.document.blocks.push(Block::Fence(fence)),
                    (false, false) => self.add(fence.as_code(), line),
                    (false, true) => return Err(Problem::at(line, self.words.say("lesson.nested", &[&fence.kind]))),
                }
            }
            "thead" => {
                let row = Element { tag: "tr", ..element };
                self.add(Element::new("thead").holding(Node::Element(row)), line);
            }
            "a" => {
                self.document.links.extend(element.attribute.iter().map(|(_, address)| (line, address.clone())));
                self.add(element, line);
            }
            "li" if self.document.links.last().is_none_or(|(last, _)| *last < line) => {
                self.document.plain_items.push((line, element.text(&[]).trim().into()));
                self.add(element, line);
            }
            _ => self.add(element, line),
        }
        Ok(())
    }

    fn add(&mut self, element: Element, line: usize) {
        match self.open.last_mut() {
            Some((parent, _)) => parent.children.push(Node::Element(element)),
            None => self.document.blocks.push(Block::Prose { line, element }),
        }
    }

    fn write(&mut self, text: &str) {
        let Some((parent, _)) = self.open.last_mut() else { return };
        match parent.children.last_mut() {
            Some(Node::Text(before)) => before.push_str(text),
            _ => parent.children.push(Node::Text(text.into())),
        }
    }

    /// Other keys are left to site generators.
    fn read_front_matter(&mut self, text: &str, first_line: usize) -> Result<(), Problem> {
        for (index, entry) in text.lines().enumerate() {
            let Some((key, value)) = entry.split_once(':') else { continue };
            let value = value.trim().trim_matches(['"', '\'']);
            self.document.front_matter.push((first_line + 1 + index, key.into(), value.into()));
            match key {
                "lang" => self.document.language = Some(value.into()),
                "translates" => self.document.translates = Some(value.into()),
                "lesson" | "course" if !value.parse().is_ok_and(|version: u32| (1..=VERSION).contains(&version)) => {
                    let cause = self.words.say("lesson.newer", &[&value, &VERSION]);
                    return Err(Problem::at(first_line + 1 + index, cause));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// A web address or a relative one, which can run no script.
fn is_plain_address(address: &str) -> bool {
    let before_path = address.split(['/', '#', '?']).next().unwrap_or_default();
    !before_path.contains(':') || ["http:", "https:"].contains(&before_path)
}
