//! What is a line item and what only stands among them, and which printed column is which.

use super::*;

const ITEMS: [&str; 3] =
    ["Bench vice | 2 | 120.00 | 240.00", "Oil stone | 3 | 20.00 | 60.00", "Claw hammer | 4 | 12.50 | 50.00"];
const SUMS: &str = "                                             Subtotal            350.00
                                             VAT 20%              70.00
                                             Total              £420.00";

/// The invoice with this body has these items, and nothing fails or is in doubt as a whole.
#[track_caller]
fn check(body: &str, expected: &[&str]) {
    let record = read(&letter(body));
    assert_eq!(lines(&record, &["description", "quantity", "unit_price", "amount"]), expected);
    assert_eq!(record.findings, []);
}

#[track_caller]
fn check_table(table: &str) {
    check(&format!("{table}\n\n{SUMS}"), &ITEMS);
}

#[test]
fn a_delivery_note_between_the_rows_is_part_of_none() {
    check_table(
        "Description                           Qty      Unit price        Amount
Delivery note 55102 of 14 April 2025
Bench vice                              2          120.00        240.00
Oil stone                               3           20.00         60.00
Delivery note 55187 of 28 April 2025
Claw hammer                             4           12.50         50.00",
    );
}

#[test]
fn an_order_between_the_rows_is_part_of_none() {
    check_table(
        "Code      Description                 Qty      Unit price        Amount
Your order PO-7731 dated 10/04/2025
BV-20     Bench vice                    2          120.00        240.00
Your order PO-7790 dated 22/04/2025
OS-03     Oil stone                     3           20.00         60.00
CH-16     Claw hammer                   4           12.50         50.00",
    );
}

#[test]
fn a_discount_on_the_whole_is_no_row() {
    let body = "Description                           Qty      Unit price        Amount
Bench vice                              2          120.00        240.00
Oil stone                               3           20.00         60.00
Claw hammer                             4           12.50         50.00
Subtotal                                                         350.00
Discount 10%                                                     -35.00
VAT 20%                                                           63.00
Total                                                           £378.00";
    check(body, &ITEMS);
    assert_values(&read(&letter(body)), &[("discount", "35.00"), ("tax", "63.00"), ("total", "378.00")]);
}

#[test]
fn the_tax_summary_is_no_row() {
    check_table(
        "Description                           Qty      Unit price        Amount
Bench vice                              2          120.00        240.00
Oil stone                               3           20.00         60.00
Claw hammer                             4           12.50         50.00

VAT analysis                         Rate             Net           VAT
Standard                              20%          350.00         70.00",
    );
}

#[test]
fn a_heading_may_be_one_letter() {
    check_table(
        "N   Description                         Q               P             T
1   Bench vice                          2          120.00        240.00
2   Oil stone                           3           20.00         60.00
3   Claw hammer                         4           12.50         50.00",
    );
}

#[test]
fn beside_a_list_price_the_price_is_the_net_one() {
    check_table(
        "Description        Qty    List price    Discount    Net price    Amount
Bench vice           2        150.00         20%       120.00    240.00
Oil stone            3         25.00         20%        20.00     60.00
Claw hammer          4         25.00         50%        12.50     50.00",
    );
}

#[test]
fn a_recommended_price_is_not_the_price() {
    check_table(
        "Description                 Qty      Unit price         RRP      Amount
Bench vice                    2          120.00      199.00      240.00
Oil stone                     3           20.00       34.99       60.00
Claw hammer                   4           12.50       21.99       50.00",
    );
}

#[test]
fn a_side_panel_is_in_no_description() {
    check_table(
        "Opening hours            Description         Qty   Unit price    Amount
Monday to Friday         Bench vice            2       120.00    240.00
Closed on Sundays        Oil stone             3        20.00     60.00
Trade counter at rear    Claw hammer           4        12.50     50.00
Free parking",
    );
}

#[test]
fn goods_sold_by_the_piece_are_counted_beside_their_weight() {
    check_table(
        "Description             Weight kg       Qty     Unit price       Amount
Bench vice                  18.40         2         120.00       240.00
Oil stone                    1.35         3          20.00        60.00
Claw hammer                  2.60         4          12.50        50.00",
    );
}

#[test]
fn a_price_may_be_for_a_hundred_or_a_thousand() {
    check(
        &format!(
            "Description                   Qty        Price       Per         Amount
Coach bolts                  1500        16.00       100         240.00
Spring washers               4000        15.00      1000          60.00
Claw hammer                     4        12.50         1          50.00\n\n{SUMS}"
        ),
        &["Coach bolts | 1500 | 16.00 | 240.00", "Spring washers | 4000 | 15.00 | 60.00", ITEMS[2]],
    );
}

#[test]
fn a_tills_tax_letters_are_in_no_amount_and_its_coupon_is_a_row() {
    let record = read(
        "!CORNER STORES
5 Market Street
Bath BA1 1AB
RECEIPT
14/05/2025 12:30

Whole milk               1.45 A
Washing powder           6.00 B
Coupon                  -1.20 B
Brown bread              1.75 A

TOTAL                   £8.00
Card                    £8.00",
    );
    assert_eq!(
        lines(&record, &["description", "amount"]),
        ["Whole milk | 1.45", "Washing powder | 6.00", "Coupon | -1.20", "Brown bread | 1.75"]
    );
    assert_values(&record, &[("total", "8.00")]);
    assert_eq!(record.findings, []);
}

fn printed_tables(page: &Page) -> Vec<Vec<String>> {
    let texts = |table: &vouch::model::PrintedTable| -> Vec<String> {
        let rows = [&table.header].into_iter().chain(&table.rows);
        rows.map(|row| row.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join("|")).collect()
    };
    extract::outline(page, None).tables.iter().map(texts).collect()
}

#[test]
fn two_columns_of_words_under_bold_headings_are_a_table_but_two_addresses_are_none() {
    let tables = |text: &str| {
        let mut page = page(1, text);
        let top = page.words[0].rect.top;
        page.words.iter_mut().for_each(|word| word.bold = word.rect.top == top);
        printed_tables(&page)
    };
    assert_eq!(
        tables(
            "Floor            Warden\nGround           Ines Okafor\nFirst            Priya Nair\nBasement         Jon Aldous"
        ),
        [["Floor|Warden", "Ground|Ines Okafor", "First|Priya Nair", "Basement|Jon Aldous"]]
    );
    let addresses = "Bill to               Ship to\nMeadow Bakery         Meadow Mill\nMill Lane             Weir Road";
    assert!(tables(addresses).is_empty());
}

#[test]
fn stacked_headings_give_a_row_its_code_unit_and_rate() {
    let record = read(&letter(&format!(
        "Item no.                              Qty      Unit price        Amount
Description                          Unit                           VAT
BV-1200                                 2          120.00        240.00
Bench vice                            pcs                           20%
OS-0450                                 3           20.00         60.00
Oil stone                             box                           20%
CH-0016                                 4           12.50         50.00
Claw hammer                           pcs                           20%

{SUMS}"
    )));
    assert_eq!(
        lines(&record, &["product_code", "description", "quantity", "unit", "tax_rate", "amount"]),
        [
            "BV-1200 | Bench vice | 2 | pcs | 20 | 240.00",
            "OS-0450 | Oil stone | 3 | box | 20 | 60.00",
            "CH-0016 | Claw hammer | 4 | pcs | 20 | 50.00"
        ]
    );
}

#[test]
fn a_ruled_grid_without_amounts_is_a_table_of_the_outline() {
    let mut page = page(
        1,
        "!Fire warden rota

 Floor          Warden            Deputy

 Ground         Ines Okafor       Tom Reilly

 First          Priya Nair

 Basement       Jon Aldous        Mei Tanaka",
    );
    let (edges, heights) = ([40.0, 115.0, 210.0, 320.0], [49.0, 77.0, 105.0, 133.0, 161.0]);
    page.rules.extend(edges.map(|x| Rect::new(x, heights[0], x + 0.5, heights[4])));
    page.rules.extend(heights.map(|y| Rect::new(edges[0], y, edges[3], y + 0.5)));
    assert_eq!(
        printed_tables(&page),
        [[
            "Floor|Warden|Deputy",
            "Ground|Ines Okafor|Tom Reilly",
            "First|Priya Nair|",
            "Basement|Jon Aldous|Mei Tanaka"
        ]]
    );
}

#[test]
fn goods_sold_by_weight_are_weighed_beside_their_count() {
    check(
        &format!(
            "Description            Pieces     Weight kg     Price/kg         Amount
Brass bar                   3         24.50         8.00         196.00
Copper sheet                2         10.40        10.00         104.00
Lead strip                  6         12.50         4.00          50.00\n\n{SUMS}"
        ),
        &[
            "Brass bar | 24.50 | 8.00 | 196.00",
            "Copper sheet | 10.40 | 10.00 | 104.00",
            "Lead strip | 12.50 | 4.00 | 50.00",
        ],
    );
}

#[test]
fn the_price_is_the_one_that_gives_the_amount() {
    let record = read(&letter(
        "Description                  Qty      Unit      Each        Total
Wood screws, case of 12        2    120.00     10.00       240.00
Wall plugs, case of 4          3     20.00      5.00        60.00

                                          Total           £300.00",
    ));
    assert_eq!(lines(&record, &["quantity", "unit_price"]), ["2 | 120.00", "3 | 20.00"]);
}

#[test]
fn a_second_discount_is_taken_off_what_the_first_leaves() {
    let record = read(&letter(
        "Description          Qty     Price    Disc. 1    Disc. 2      Amount
Bench vice             2    200.00        20%        25%      240.00
Oil stone              3     20.00                             60.00

                                          Total              £300.00",
    ));
    assert_eq!(lines(&record, &["unit_price", "amount"]), ["200.00 | 240.00", "20.00 | 60.00"]);
    assert!(!codes(&record).contains(&vouch::model::FindingCode::LineMismatch));
}

#[test]
fn a_heading_that_prices_a_unit_is_the_price() {
    check_table(
        "Description                           Qty         £/each        Amount
Bench vice                              2          120.00        240.00
Oil stone                               3           20.00         60.00
Claw hammer                             4           12.50         50.00",
    );
}

#[test]
fn goods_that_are_priced_by_weight_have_it_as_their_quantity() {
    let body = "Description               Boxes       Weight       Price/kg        Amount
Smoked haddock                2       20.000          12.00        240.00
Mussels                       3       15.000           4.00         60.00
Crab claws                    1        2.500          20.00         50.00";
    let record = read(&letter(&format!("{body}\n\n{SUMS}")));
    assert_eq!(lines(&record, &["quantity", "unit_price"]), ["20.000 | 12.00", "15.000 | 4.00", "2.500 | 20.00"]);
}

#[test]
fn the_quantity_of_a_row_of_freight_is_not_the_shipping() {
    let body = "Description                           Qty      Unit price        Amount
Bench vice                              2          120.00        240.00
Oil stone                               3           20.00         60.00
Shipping                                1           15.00         15.00

                                             Total              £378.00";
    let shipping = &read(&letter(body)).fields["shipping"];
    let offered = shipping.runners_up.iter().map(|other| &other.value);
    assert!(shipping.value.iter().chain(offered).all(|value| &**value != "1"), "{shipping:?}");
}

#[test]
fn a_scanned_comma_that_may_group_thousands_is_read_as_the_rows_amount_says() {
    let body = "Description                           Qty      Unit price        Amount
Bench vice                          2,000          120.00        240.00
Oil stone                              30           2,000         60.00
Claw hammer                             4           12.50         50.00";
    let record = read_with(scanned(&letter(&format!("{body}\n\n{SUMS}"))), &Knowledge::default());
    assert_eq!(lines(&record, &["quantity", "unit_price"]), ["2.000 | 120.00", "30 | 2.000", "4 | 12.50"]);
}

#[test]
fn a_column_of_units_is_no_description() {
    let body = "Marks          Model                  Quantity      Unit price    Amount
N/M            KF-130X-W3               2    PCS        120.00    240.00
               KF-190X-W2               3    PCS         20.00     60.00
               KF-250X-W2               4    PCS         12.50     50.00";
    let record = read(&letter(&format!("{body}\n\n{SUMS}")));
    assert_eq!(lines(&record, &["quantity", "unit"]), ["2 | PCS", "3 | PCS", "4 | PCS"]);
    assert!(!lines(&record, &["description"]).contains(&"PCS".to_owned()));
}
