//! Word's styles and direct formatting, as far as they decide where text stands and how it looks.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use crate::read::office::package::Xml;
use crate::read::typeset::{Align, Shape, Type};

const LONGEST_INHERITANCE: usize = 16;

pub(super) struct Styles<'a> {
    by_id: FxHashMap<&'a str, Node<'a, 'a>>,
    /// The document's defaults, each holding an `rPr` or a `pPr`.
    defaults: Vec<Node<'a, 'a>>,
    default_paragraph: Option<&'a str>,
}

/// A length that the file states in twentieths of a point.
pub(super) fn points<'a>(node: Node<'a, 'a>, attribute: &str) -> Option<f32> {
    const LARGEST_PAPER: f32 = 1584.0;
    node.number(attribute).map(|twips| (twips / 20.0).clamp(-LARGEST_PAPER, LARGEST_PAPER))
}

pub(super) fn switch<'a>(properties: Node<'a, 'a>, name: &str) -> Option<bool> {
    properties.child(name).map(|node| !matches!(node.value("val"), Some("0" | "false" | "off")))
}

pub(super) fn align(value: &str) -> Align {
    match value {
        "center" => Align::Centre,
        "right" | "end" | "decimal" | "bottom" => Align::End,
        _ => Align::Start,
    }
}

impl<'a> Styles<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let styles = || root.children().filter(|node| node.name() == "style");
        let is_default = |style: &Node| style.value("type") == Some("paragraph") && style.value("default") == Some("1");
        Self {
            by_id: styles().filter_map(|style| Some((style.value("styleId")?, style))).collect(),
            defaults: root.child("docDefaults").into_iter().flat_map(|node| node.children()).collect(),
            default_paragraph: styles().find(is_default).and_then(|style| style.value("styleId")),
        }
    }

    /// The style `id` and those it is based on, the nearest first.
    fn lineage(&self, id: Option<&str>) -> impl Iterator<Item = Node<'a, 'a>> + use<'_, 'a> {
        let first = id.and_then(|id| self.by_id.get(id)).copied();
        let base = |style: &Node<'a, 'a>| self.by_id.get(style.child("basedOn")?.value("val")?).copied();
        std::iter::successors(first, base).take(LONGEST_INHERITANCE)
    }

    fn named(element: Node<'a, 'a>, properties: &str, style: &str) -> Option<&'a str> {
        element.child(properties)?.child(style)?.value("val")
    }

    /// What a paragraph inherits from, the nearest first.
    fn of_paragraph(&self, paragraph: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> + use<'_, 'a> {
        let table = paragraph.ancestors().find(|node| node.name() == "tbl");
        let table_style = table.and_then(|table| Self::named(table, "tblPr", "tblStyle"));
        let own = self.lineage(Self::named(paragraph, "pPr", "pStyle").or(self.default_paragraph));
        own.chain(self.lineage(table_style)).chain(self.defaults.iter().copied())
    }

    /// `None` for hidden text. `run` is any element with an `rPr`.
    pub fn type_of(&self, run: Node<'a, 'a>, paragraph: Node<'a, 'a>) -> Option<Type> {
        let holders = [run].into_iter().chain(self.lineage(Self::named(run, "rPr", "rStyle")));
        let all: Vec<_> = holders.chain(self.of_paragraph(paragraph)).filter_map(|it| it.child("rPr")).collect();
        let is_on = |name: &str| all.iter().find_map(|&properties| switch(properties, name)).unwrap_or(false);
        let half_points = all.iter().find_map(|properties| properties.child("sz")?.number("val"));
        let size = half_points.map_or(Type::BODY.size, |size| (size / 2.0).clamp(1.0, 96.0));
        (!is_on("vanish")).then(|| Type { size, bold: is_on("b") })
    }

    pub fn shape_of(&self, paragraph: Node<'a, 'a>) -> Shape {
        let holders = [paragraph].into_iter().chain(self.of_paragraph(paragraph));
        let all: Vec<_> = holders.filter_map(|holder| holder.child("pPr")).collect();
        let length = |element: &str, attribute: &str| all.iter().find_map(|it| points(it.child(element)?, attribute));
        let mut tab_stops: Vec<(f32, Align)> = Vec::new();
        for stop in all.iter().rev().filter_map(|it| it.child("tabs")).flat_map(|tabs| tabs.children()) {
            if let (Some(at), Some(kind)) = (points(stop, "pos"), stop.value("val")) {
                tab_stops.retain(|known| known.0 != at);
                tab_stops.extend((kind != "clear").then(|| (at, align(kind))));
            }
        }
        Shape {
            align: all.iter().find_map(|it| it.child("jc")?.value("val")).map(align).unwrap_or_default(),
            indent: length("ind", "left").or_else(|| length("ind", "start")).unwrap_or(0.0),
            first_indent: length("ind", "hanging").map(|by| -by).or_else(|| length("ind", "firstLine")).unwrap_or(0.0),
            space_before: length("spacing", "before").unwrap_or(0.0),
            space_after: length("spacing", "after").unwrap_or(0.0),
            tab_stops,
        }
    }

    /// The `tblBorders` that apply to a table, the nearest first.
    pub fn borders_of(&self, table: Node<'a, 'a>) -> Vec<Node<'a, 'a>> {
        let holders = [table].into_iter().chain(self.lineage(Self::named(table, "tblPr", "tblStyle")));
        holders.filter_map(|holder| holder.child("tblPr")?.child("tblBorders")).collect()
    }
}
