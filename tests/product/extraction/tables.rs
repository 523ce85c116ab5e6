//! Line items.

use vouch::model::{Class, Conventions, FieldKind, FieldSpec, Place, Table};

use super::*;

const COLUMNS: [&str; 4] = ["description", "quantity", "unit_price", "amount"];

fn with_table(table: &str) -> String {
    format!("!Harbour Tools Ltd\n\n!INVOICE\n{HEAD}\n\n{BUYER}\n\n{table}\n\n{:40}Total      £300.00", "")
}

#[test]
fn tables_of_many_shapes_give_the_same_lines() {
    let tables = [
        // Wrapped beneath the figures.
        "Item                  Qty      Price      Amount\nBench vice,             2     120.00      240.00\ncast iron\nOil stone               3      20.00       60.00",
        // Figures halfway down a tall row, and a header on two lines.
        "                             Unit        Line\nDescription           Qty    price       total\n\nBench vice,\n                        2   120.00      240.00\ncast iron\n\nOil stone               3    20.00       60.00",
        // No header: the arithmetic names the columns.
        "2   Bench vice, cast iron     120.00      240.00\n3   Oil stone                  20.00       60.00",
        // Headings that no vocabulary holds.
        "Description            Howmany   Apiece   Alltold\nBench vice, cast iron        2   120.00    240.00\nOil stone                    3    20.00     60.00",
        // Typed rules.
        "Item                   | Qty | Price  | Amount\n------------------------------------------------\nBench vice, cast iron  | 2   | 120.00 | 240.00\nOil stone              | 3   | 20.00  | 60.00",
        // No columns at all.
        "Bench vice, cast iron - 2 x 120.00 = 240.00\nOil stone - 3 x 20.00 = 60.00",
    ];
    for table in tables {
        let record = read(&with_table(table));
        assert_eq!(
            lines(&record, &COLUMNS),
            ["Bench vice, cast iron | 2 | 120.00 | 240.00", "Oil stone | 3 | 20.00 | 60.00"],
            "{table}"
        );
        assert_eq!(codes(&record), [], "{table}");
    }
}

#[test]
fn codes_units_rates_and_line_discounts_are_told_apart() {
    let record = read(&with_table(
        "Pos  Code    Description     Qty  Unit    Price  Discount   VAT    Amount
1    BV-20   Bench vice        2  pcs    150.00       20%    0%    240.00
2    OS-03   Oil stone         3  box     20.00              0%     60.00",
    ));
    let expected =
        ["BV-20 | Bench vice | 2 | pcs | 150.00 | 0 | 240.00", "OS-03 | Oil stone | 3 | box | 20.00 | 0 | 60.00"];
    assert_eq!(
        lines(&record, &["product_code", "description", "quantity", "unit", "unit_price", "tax_rate", "amount"]),
        expected
    );
    assert_eq!(codes(&record), []);
}

#[test]
fn a_person_can_say_what_a_column_is_and_box_a_table() {
    let pages = [page(
        1,
        &with_table(
            "Item             Net       Gross\nBench vice    200.00      240.00\nOil stone      50.00       60.00",
        ),
    )];
    let class = &Class::built_in()[0];
    let amounts = |area, roles: &[_]| {
        let Table { columns, rows: items, .. } =
            extract::table(&pages, class, Table::LINE_ITEMS, &Record::default(), area, roles);
        (columns, items.iter().map(|item| item.value("amount").unwrap().to_owned()).collect::<Vec<_>>())
    };
    let (mut columns, _) = amounts(None, &[]);
    for (chosen, expected) in [("Net", ["200.00", "50.00"]), ("Gross", ["240.00", "60.00"])] {
        columns
            .iter_mut()
            .skip(1)
            .for_each(|column| column.role = (column.heading == chosen).then(|| "amount".to_owned()));
        assert_eq!(amounts(None, &columns).1, expected);
    }
    let word = |text: &str| pages[0].words.iter().find(|word| word.text == text).unwrap().rect;
    let first_row = Place { page: 1, rect: word("Item").union(word("240.00")) };
    assert_eq!(amounts(Some(first_row), &columns).1, ["240.00"]);
}

#[test]
fn a_click_on_one_word_takes_the_whole_value() {
    let pages = [page(1, &invoice(HEAD, TOTALS))];
    let rect = pages[0].words.iter().find(|word| word.text == "May").unwrap().rect;
    let click = Place { page: 1, rect: Rect::new(rect.centre_x(), rect.centre_y(), rect.centre_x(), rect.centre_y()) };
    let value = |kind| {
        extract::value_at(&pages, click, &FieldSpec { kind, ..FieldSpec::default() }, Conventions::default())
            .and_then(|field| field.value)
    };
    assert_eq!(
        [FieldKind::Date, FieldKind::Text, FieldKind::Money].map(value),
        [Some("2025-05-02".into()), Some("May".into()), None]
    );
}

#[test]
fn a_quantity_and_a_price_may_stand_around_the_description() {
    let record = read(&format!(
        "!Harbour Tools Ltd\n!INVOICE\n{HEAD}\n
200 x Hinges, 40 mm @ £1.20                         £240.00
3 x Oil stone @ £20.00                               £60.00\n\n{TOTALS}"
    ));
    assert_eq!(
        lines(&record, &["description", "quantity", "unit_price"]),
        ["Hinges, 40 mm | 200 | 1.20", "Oil stone | 3 | 20.00"]
    );
}

#[test]
fn amounts_outside_every_field_and_line_are_a_doubt() {
    let with = |body: &str| codes(&read(&format!("!Harbour Tools Ltd\n!INVOICE\n{HEAD}\n\n{body}\n\n{TOTALS}")));
    let doubt = vouch::model::FindingCode::UncertainLines;
    assert!(
        with("We mended the vice for £210.00 in April and for £40.00 sharpened all that\nyou sent.").contains(&doubt)
    );
    assert!(!with("For the work that we did in April.").contains(&doubt));
}

fn items_of(table: &str, columns: &[&str]) -> Vec<String> {
    lines(&read(&format!("!Harbour Tools Ltd\n!INVOICE\n{HEAD}\n\n{table}\n\n{TOTALS}")), columns)
}

#[test]
fn a_free_item_is_a_row_whatever_it_is_called() {
    let table = "Description                   Price     Qty      Amount
Bench vice                   150.00       2      300.00
Gift card                      0.00       1        0.00";
    assert_eq!(items_of(table, &["description", "amount"]), ["Bench vice | 300.00", "Gift card | 0.00"]);
}

#[test]
fn a_row_of_two_lines_has_a_header_of_two_lines() {
    let table = "Pos   Article no     Description
      Tariff no             Quantity     Price      Amount
10    400-118        Bench vice, swivel
      82057000                    2     120.00      240.00
20    210-904        Oil stone, fine
      68043000                    3      20.00       60.00";
    assert_eq!(
        items_of(table, &["product_code", "description", "quantity"]),
        ["400-118 | Bench vice, swivel | 2", "210-904 | Oil stone, fine | 3"]
    );
}

#[test]
fn a_price_of_nothing_gives_no_amount() {
    let table = "Description        Qty     Unit price      Amount\nWashers            500           0.00        2.00";
    let record = read(&format!("!Harbour Tools Ltd\n!INVOICE\n{HEAD}\n\n{table}\n\n{:34}Total £2.00", ""));
    assert!(codes(&record).contains(&vouch::model::FindingCode::LineMismatch));
}

#[test]
fn the_zeros_of_a_sheets_blank_rows_are_no_items() {
    let header = "Description                   Qty     Price      Amount";
    let (item, blank) = ("Bench vice                      2    150.00      300.00", format!("{:51}0.00\n", ""));
    let table = format!("{header}\n{item}\n{}", blank.repeat(4));
    assert_eq!(items_of(&table, &["description", "amount"]), ["Bench vice | 300.00"]);
}

#[test]
fn one_heading_may_name_both_the_description_and_the_quantity() {
    let table = "Description / Quantity                  Price      Amount
Bench vice
                              2 pcs    120.00      240.00
Oil stone
                              3 pcs     20.00       60.00";
    assert_eq!(items_of(table, &["description", "quantity"]), ["Bench vice | 2", "Oil stone | 3"]);
}

#[test]
fn a_line_without_its_name_or_its_quantity_is_a_doubt() {
    let doubts = |row: &str| {
        let record = read(&invoice(HEAD, TOTALS).replace("Oil stone                            3", row));
        let of_table =
            record.findings.into_iter().filter(|finding| finding.code == vouch::model::FindingCode::UncertainLines);
        of_table.map(|finding| finding.message).collect::<Vec<_>>()
    };
    assert_eq!(doubts(&format!("{:>38}", 3)), ["Line 2 has no description"]);
    assert_eq!(doubts(&format!("{:38}", "Oil stone")), ["Line 2 has a price and another amount, but no quantity"]);
}

#[test]
fn figures_may_stand_halfway_down_their_row_or_at_its_foot() {
    let header = "Description                   Qty     Price      Amount";
    let (vice, stone) = ("  2    120.00      240.00", "  3     20.00       60.00");
    let expected =
        ["Bench vice with a swivel base, in cast iron | 240.00", "Oil stone fine and coarse, in a box | 60.00"];
    let halfway = format!(
        "{header}\nBench vice\n{:30}{vice}\nin cast iron\nOil stone\n{:30}{stone}\nin a box",
        "with a swivel base,", "fine and coarse,"
    );
    let at_the_foot = format!(
        "{header}\nBench vice\nwith a swivel base,\n{:30}{vice}\nOil stone fine and coarse,\n{:30}{stone}",
        "in cast iron", "in a box"
    );
    for table in [halfway, at_the_foot] {
        assert_eq!(items_of(&table, &["description", "amount"]), expected);
    }
}
