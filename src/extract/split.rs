//! Where one document ends and the next begins within a file.

use std::ops::Range;

use super::candidates::{Candidate, identifiers};
use super::class::main_title;
use super::labels::Fit;
use super::text::{PageText, Text};
use crate::parse::Concept::*;
use crate::parse::{Concepts, Span};

const TRADE: Concepts = Concepts::of(&[InvoiceTitle, CreditNoteTitle, PurchaseOrderTitle, ReceiptTitle]);

/// The indexes of each document's pages. A page opens a document when it has a title and a number of its own,
/// and the document before it has come to its total.
pub fn documents(pages: &[PageText]) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    if pages.len() > 1 {
        let mut current = Cover::of(&pages[..1]);
        for index in
            (1..pages.len()).filter(|&index| !pages[index].page.grids.first().is_some_and(|grid| grid.continued))
        {
            let cover = Cover::of(&pages[index..=index]);
            if cover.opens_after(&current, &pages[index]) {
                starts.push(index);
                current = cover;
            } else {
                current.has_total |= cover.has_total;
                current.number = current.number.or(cover.number);
            }
        }
    }
    starts.push(pages.len());
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

struct Cover {
    title: Concepts,
    number: Option<String>,
    page_number: Option<u32>,
    has_total: bool,
}

impl Cover {
    fn of(page: &[PageText]) -> Self {
        let text = Text::new(page);
        let title =
            main_title(&text, 0).filter(|&(_, prominence)| prominence > 0.0).map_or(Concepts::NONE, |(title, _)| title);
        let own = [
            (InvoiceTitle, InvoiceNumber),
            (CreditNoteTitle, CreditNoteNumber),
            (PurchaseOrderTitle, PoNumber),
            (PurchaseOrderTitle, OrderNumber),
            (ReceiptTitle, ReceiptNumber),
        ];
        let own: Concepts = own
            .iter()
            .filter(|(named, _)| title.has(*named))
            .map(|&(named, label)| Concepts::of(&[named, label]))
            .collect();
        let identifiers = if own.is_empty() { Vec::new() } else { identifiers::find(&text, None) };
        let labelled = |labels: Concepts| {
            identifiers.iter().find(|id| !id.label_among(labels).is_empty() && !id.features.has_all(&["form", "date"]))
        };
        let is_bare_number = |id: &&Candidate| {
            id.left.as_ref().is_some_and(|label| {
                label.fit == Fit::Whole && label.concepts & Concepts::LABELS == Number.into() && !label.remote
            })
        };
        let page_number = text.all().find_map(|at| {
            let meaning = text.meaning(at);
            let label = meaning.phrases.iter().find(|phrase| phrase.concepts.has(Page))?;
            meaning.folded.tokens.get(label.tokens.end).and_then(|_| meaning.folded.word(label.tokens.end).parse().ok())
        });
        let has_figures = text.all().any(|at| text.meaning(at).spans.iter().any(|span| Span::number(span).is_some()));
        Self {
            title,
            number: labelled(own).or_else(|| identifiers.iter().take(6).find(is_bare_number)).map(|id| id.same.clone()),
            page_number,
            has_total: has_figures && text.all().any(|at| text.meaning(at).concepts.has_any(&[Total, Sum, AmountDue])),
        }
    }

    fn opens_after(&self, current: &Self, page: &PageText) -> bool {
        let cites = |number: &String| page.meanings.iter().any(|meaning| meaning.folded.says(number));
        let another = match (&current.number, &self.number) {
            (Some(earlier), Some(own)) => {
                earlier != own && (self.title.has(CreditNoteTitle) || earlier.len() < 4 || !cites(earlier))
            }
            _ => self.page_number == Some(1) && current.page_number == Some(1) && self.number.is_some(),
        };
        another && self.title.meets(TRADE) && current.has_total && self.page_number.is_none_or(|number| number == 1)
    }
}
