//! The features of a name at the head of a till slip, where a scribble, a slogan or a branch may stand beside it.

use super::cutting::parts;
use crate::extract::candidates::Candidate;
use crate::extract::candidates::addresses::LineKind;
use crate::extract::text::{Mention, Text};
use crate::extract::weights::ordinal;
use crate::parse::Concept;

/// The head is at most so many lines.
const HEAD_LINES: usize = 10;

pub fn describe(text: &Text, candidates: &mut [Candidate]) {
    if !text.is_scan() && !text.pages.first().is_some_and(|page| page.is_till_roll()) {
        return;
    }
    let line = |name: &Candidate| text.segment(name.mention.at).line;
    let is_in_head = |name: &Candidate| name.mention.at.page == 0 && line(name) < HEAD_LINES;
    let sort = |name: &Candidate| match () {
        () if name.features.has("legal_form") => "company",
        () if name.features.has_all(&["holds", Concept::Trade.name()]) => "trade",
        () => "plain",
    };
    let single = candidates.iter().filter(|name| is_in_head(name) && !name.features.has("wrapped"));
    let firms: Vec<(usize, &str)> = single.map(|name| (line(name), sort(name))).filter(|it| it.1 != "plain").collect();
    for name in candidates.iter_mut().filter(|name| is_in_head(name)) {
        let (own, sort, at) = (line(name), sort(name), name.mention.at);
        let rest = parts(text, Mention { at, bytes: name.mention.bytes.end..text.segment(at).text.len() });
        let is_numbered = rest.first().is_some_and(|part| LineKind::of(text, part) == LineKind::Registration)
            || name.features.has_all(&["next", "registration"]);
        let is_wrapped = name.features.has("wrapped");
        let rival = firms.iter().filter(|(other, _)| *other != own).min_by_key(|(other, sort)| (*sort, *other));
        let features = &mut name.features;
        features.add(&["head", sort, if is_wrapped { "wrapped" } else { "single" }]);
        if is_numbered {
            features.add(&["head_numbered", sort]);
        }
        if let Some(&(other, rival)) = rival.filter(|_| !is_wrapped) {
            features.add(&[if other > own { "head_over" } else { "head_under" }, rival, sort]);
        }
        features.flag("head_in_small_letters", name.value.starts_with(char::is_lowercase));
        features.add(&["head_line", ordinal(own.min(3)), sort]);
    }
}
