//! Whether a document repeats an earlier one.

use super::keys::{self, number_of};
use super::{amount, both_differ, both_equal, linked, mention, same_vendor};
use crate::model::audit::Particulars;
use crate::model::{Class, Finding, FindingCode};

/// The finding if `document` repeats `earlier`.
pub fn check(document: &Particulars, earlier: &Particulars) -> Option<Finding> {
    let class = Class::built_in().iter().find(|class| class.name == document.class && class.name == earlier.class)?;
    let number = both_equal(number_of(&document.number), number_of(&earlier.number));
    let total = both_equal(amount(&document.total), amount(&earlier.total))
        && !both_differ(document.currency.as_ref(), earlier.currency.as_ref());
    let date_and_total = total && both_equal(document.date.as_ref(), earlier.date.as_ref());
    let vendor = same_vendor(document, earlier);
    // A logo is often misread or not read at all.
    let vendor_unsure = [document, earlier].iter().any(|side| side.scanned || keys::vendor_name(side).is_none());

    let (field, likeness) = if vendor && number && (total || class.name != Class::RECEIPT) {
        (class.number_field()?.name.as_str(), "the same vendor and number")
    } else if vendor && date_and_total {
        ("total", "the same vendor, date and total")
    } else if vendor_unsure && number && date_and_total {
        (class.number_field()?.name.as_str(), "the same number, date and total")
    } else {
        return None;
    };
    let message = format!("May be a duplicate: {} has {likeness}.", mention(earlier));
    Some(linked(FindingCode::Duplicate, &[field], message, earlier))
}
