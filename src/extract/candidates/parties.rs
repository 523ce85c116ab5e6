//! Where the two parties stand on the page, which tells whose a tax id or an account is.

use super::Candidate;
use crate::extract::text::{At, Mention, Text};

/// Every mention of the chosen names.
#[derive(Default)]
pub struct Parties {
    pub issuer: Vec<Mention>,
    pub addressee: Vec<Mention>,
}

impl Parties {
    /// Whether a segment is in or closely under the block of one of the `names`.
    pub fn stands_by(text: &Text, names: &[Mention], at: At) -> bool {
        let rect = text.segment(at).rect;
        names.iter().filter(|name| name.at.page == at.page).any(|name| {
            let name_rect = text.segment(name.at).rect;
            let flush = (name_rect.left - rect.left).abs().min((name_rect.right - rect.right).abs()) < rect.height();
            name_rect.top <= rect.top
                && (text.share_a_block(name.at, at) || flush && rect.top - name_rect.top < 8.0 * rect.height())
        })
    }

    /// Whether the nearest party above a segment is the addressee.
    pub fn is_addressees(&self, text: &Text, at: At) -> bool {
        let top = |names: &[Mention]| {
            let near = names.iter().filter(|&name| Self::stands_by(text, std::slice::from_ref(name), at));
            near.map(|name| text.segment(name.at).rect.top).reduce(f32::max)
        };
        top(&self.addressee) > top(&self.issuer)
    }

    pub fn describe(&self, text: &Text, candidate: &mut Candidate) {
        let places = || candidate.left.iter().map(|label| label.mention.at).chain([candidate.mention.at]);
        let party = if places().any(|at| self.is_addressees(text, at)) {
            "addressee"
        } else if places().any(|at| Self::stands_by(text, &self.issuer, at)) {
            "issuer"
        } else {
            "neither"
        };
        candidate.features.add(&["by", party]);
    }
}
