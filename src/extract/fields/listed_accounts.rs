//! The accounts that an issuer lists together. Any of them will do, unless each is for a currency.

use crate::extract::candidates::Candidate;
use crate::extract::candidates::identifiers::{ASSIGNED, DEBITED};
use crate::extract::ranker::Ranking;
use crate::extract::text::Text;
use crate::parse;

/// In line heights.
const TOGETHER: f32 = 4.0;

/// `currency` is the document's.
pub fn settle(text: &Text, currency: Option<&str>, ranking: &mut Ranking) {
    let is_plain =
        |it: &Candidate| parse::iban_is_valid(&it.value) && !it.features.has(ASSIGNED) && !it.features.has(DEBITED);
    let Some(first) = ranking[0].candidate.filter(|it| is_plain(it)) else { return };
    let is_listed = |other: &Candidate| {
        let [own, its] = [first, other].map(|it| it.evidence.place);
        is_plain(other) && own.page == its.page && -own.rect.overlap_y(its.rect) < TOGETHER * own.rect.height()
    };
    let listed: Vec<(usize, Option<String>)> = (0..ranking.len())
        .filter_map(|at| Some((at, currency_of(text, ranking[at].candidate.filter(|it| is_listed(it))?))))
        .collect();
    let chosen = match listed.iter().all(|(_, own)| own.is_none()) {
        true => listed.first(),
        false => listed.iter().find(|(_, own)| own.is_some() && own.as_deref() == currency),
    };
    let Some(&(chosen, _)) = chosen else { return };
    let probability = listed.iter().map(|&(at, _)| ranking[at].probability).sum();
    ranking.swap(0, chosen);
    ranking[0].probability = probability;
}

/// A currency code beside an account.
fn currency_of(text: &Text, account: &Candidate) -> Option<String> {
    let at = account.mention.at;
    let before = text.walk(at, |it| it.left).take_while(|&left| !text.meaning(left).has_digits());
    let mut words =
        [at].into_iter().chain(before).flat_map(|at| text.segment(at).text.split(|it: char| !it.is_alphanumeric()));
    words.find(|word| iso_currency::Currency::from_code(word).is_some()).map(str::to_owned)
}
