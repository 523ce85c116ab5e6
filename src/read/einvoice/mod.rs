//! E-invoices in XML, alone or attached to a PDF.

mod cii;
mod data;
mod element;
mod page;
mod ubl;

use std::borrow::Cow;

use encoding_rs::Encoding;
use roxmltree::{Document, Node};

use self::data::Data;
use self::element::Element;
use super::ReadError;
use crate::model::{Embedded, Reading};

const UBL: &str = "urn:oasis:names:specification:ubl:schema:xsd:";
/// The root of CII has another name in each edition, but always a child whose name ends like this.
const CII: &str = "ExchangedDocument";

pub fn read(xml: &[u8]) -> Result<Reading, ReadError> {
    let other =
        || ReadError::Unsupported("This XML file is not a UBL or CII e-invoice. Ask its sender for a PDF.".into());
    let data = data(xml)?.ok_or_else(other)?;
    Ok(Reading { pages: page::pages(&data), embedded: Some(data.embedded()) })
}

/// The data in a PDF's XML attachment; `None` if that is no e-invoice.
pub fn embedded(xml: &[u8]) -> Result<Option<Embedded>, ReadError> {
    Ok(data(xml)?.map(|data| data.embedded()))
}

fn decoded(xml: &[u8]) -> Cow<'_, str> {
    let declared = match quick_xml::Reader::from_reader(xml).read_event() {
        Ok(quick_xml::events::Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // Text that declares UTF-16 in single bytes was converted after it was written.
    declared.map_or(encoding_rs::UTF_8, Encoding::output_encoding).decode(xml).0
}

fn data(xml: &[u8]) -> Result<Option<Data>, ReadError> {
    let text = decoded(xml);
    if !text.contains(UBL) && !text.contains(CII) {
        return Ok(None);
    }
    let damaged = |cause: String| ReadError::damaged("e-invoice", cause);
    let document = Document::parse(text.trim_start()).map_err(|error| damaged(error.to_string()))?;
    let is_ubl = |node: &Node| node.tag_name().namespace().is_some_and(|namespace| namespace.starts_with(UBL));
    let is_cii = |node: &Node| node.children().any(|child| child.tag_name().name().ends_with(CII));
    // Peppol wraps documents in an envelope.
    match document.descendants().find(|node| is_ubl(node) || is_cii(node)) {
        Some(root) if is_ubl(&root) => Ok(Some(ubl::read(Element(root)))),
        Some(root) => {
            cii::read(Element(root)).map(Some).ok_or_else(|| damaged("its parties or sums are missing".into()))
        }
        None => Ok(None),
    }
}
