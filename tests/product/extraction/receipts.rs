//! Till receipts: photos taken at a slant, and cash rounding.

use super::*;

const ITEMS: &str = "!Corner Pantry Ltd
14 Mill Lane, Ashby under Wold
Receipt no: 20417
Date: 14 May 2025

Rye bread sliced                      3.49
Oat milk one litre                    2.19
Free range eggs                       4.35
Red lentils dried                     2.39
";

#[test]
fn the_lines_of_a_photo_taken_at_a_slant_hold_together() {
    let text = format!(
        "{ITEMS}\nTotal to pay                         12.42\nCash tendered                        20.00\n\
         Change due                            7.58\n\nThank you for shopping with us"
    );
    let perspective: fn(f32) -> f32 = |y| (y - 60.0) * 0.0005;
    let curl: fn(f32) -> f32 = |y| 0.08 * ((y - 30.0) / 70.0).cos();
    for slope in [perspective, curl] {
        let mut page = scanned(&text);
        for Word { rect, .. } in &mut page.words {
            let slope = slope(rect.centre_y());
            let (sag, rise) = (slope * (rect.centre_x() - 150.0), slope.abs() * rect.width() / 2.0);
            (rect.top, rect.bottom) = (rect.top + sag - rise, rect.bottom + sag + rise);
        }
        assert_eq!(vouch::layout::text(&page), vouch::layout::text(&scanned(&text)));
        let record = read_with(page, &Knowledge::default());
        assert_values(&record, &[("total", "12.42")]);
        assert_eq!(lines(&record, &["amount"]), ["3.49", "2.19", "4.35", "2.39"]);
    }
}

#[test]
fn of_the_totals_before_and_after_cash_rounding_the_paid_one_counts() {
    for label in ["Total", "Total rounded", "To pay", "Net amount", ""] {
        let rows = [("Total", "12.42"), ("Rounding", "-0.02"), (label, "12.40"), ("Cash", "20.00"), ("Change", "7.60")];
        let totals: String = rows.iter().map(|(label, amount)| format!("\n{label:30}{amount:>12}")).collect();
        assert_values(&read(&format!("{ITEMS}{totals}")), &[("total", "12.40")]);
    }
}

#[test]
fn the_total_is_what_was_paid_after_rounding_though_only_cash_and_change_show_it() {
    let sums = "Total              RM 10.52\nRounding              -0.02\nCash                  20.00\nChange                 9.50";
    let head = "!Corner Cafe Sdn Bhd\nReceipt no: 4471\nDate: 14/03/2025";
    let record = read(&format!("{head}\n\nTea              1     4.52\nToast            1     6.00\n\n{sums}"));
    assert_values(&record, &[("total", "10.50")]);
    assert!(!codes(&record).contains(&vouch::model::FindingCode::SumMismatch));
}

#[test]
fn a_scribble_over_a_shops_name_is_not_the_shop() {
    for scribble in ["petty cash for ines", "Site lunch", "ok jon"] {
        let record = read_with(
            scanned(&format!("!{scribble}\n\n\n{ITEMS}\nTotal     12.42\nCash      12.42")),
            &Knowledge::default(),
        );
        assert_values(&record, &[("merchant_name", "Corner Pantry Ltd")]);
    }
}

#[test]
fn a_till_slip_that_is_an_invoice_has_the_paid_total_too() {
    let sums = "Total (incl. GST)                    12.42\nRounding                             -0.02\nTotal                                12.40";
    let slip = Page { width: 300.0, ..page(1, &format!("{ITEMS}\n{sums}")) };
    let invoice = vouch::model::Class::built_in_named("invoice");
    assert_values(&extract::document(&[slip], None, &Knowledge::default(), invoice).record, &[("total", "12.40")]);
}

#[test]
fn a_coupon_with_its_tax_letter_right_after_the_sign_is_taken_off() {
    let items = ITEMS.replace(".49\n", ".49 A\nCoupon rye bread                      1.00-A\n");
    let record = read(&format!(
        "{items}\nTotal                                11.42\nCash                                 11.42"
    ));
    assert_eq!(lines(&record, &["amount"]), ["3.49", "-1.00", "2.19", "4.35", "2.39"]);
}

#[test]
fn the_day_on_which_a_browser_printed_it_is_not_its_date() {
    let items = ITEMS.replace("Date: 14 May 2025", "");
    let blank = "\n".repeat(40);
    let text = format!(
        "26.08.25, 16:41\n\n{items}\nTotal     12.42\nMoment: 17.02.2025 09:12{blank}\nhttps://shop.example/receipt"
    );
    let mut printed = page(1, &text);
    printed.height = printed.words[printed.words.len() - 1].rect.bottom + 10.0;
    printed.words[..2].iter_mut().for_each(|word| (word.rect.top, word.rect.bottom) = (10.0, 20.0));
    let record = read_with(printed, &Knowledge::default());
    assert_eq!(record.value("transaction_date").or(record.value("invoice_date")), Some("2025-02-17"));
}

#[test]
fn a_trade_and_a_legal_form_on_the_second_line_are_not_the_whole_shop() {
    let slip = ITEMS.replace("!Corner Pantry Ltd", "GREEN LOTUS GARDEN\nRESTAURANT LTD");
    let record = read_with(scanned(&format!("{slip}\nTotal     12.42\nCash      12.42")), &Knowledge::default());
    assert_values(&record, &[("merchant_name", "GREEN LOTUS GARDEN RESTAURANT LTD")]);
}

#[test]
fn a_count_and_a_price_under_an_item_are_no_part_of_its_name() {
    let items = ITEMS.replace("4.35\n", "4.35\n  3 x 1.45\n").replace("2.19\n", "2.19\n  3 x 0.73\n");
    let record = read(&format!(
        "{items}\nTotal                                12.42\nCash                                 12.42"
    ));
    assert_eq!(
        lines(&record, &["description", "quantity", "unit_price"])[1..3],
        ["Oat milk one litre | 3 | 0.73", "Free range eggs | 3 | 1.45"]
    );
}
