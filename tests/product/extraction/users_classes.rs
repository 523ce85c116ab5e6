//! Users' classes, read by the same engine as the built-in ones.

use vouch::model::{Company, FindingCode, class_file};

use super::*;

const BILL: &str = r#"
name = "bill"
field = [
    { name = "supplier" },
    { name = "bill_number", type = "id", labels = ["Invoice no"] },
    { name = "issued", type = "date", role = "date" },
    { name = "pay_by", type = "date", labels = ["Due date"] },
    { name = "customer" },
    { name = "vat", type = "money" },
    { name = "gross", type = "money", role = "total" },
]
column = [
    { name = "item", labels = ["Description"] },
    { name = "qty", type = "number" },
    { name = "price", type = "money" },
    { name = "line_total", type = "money" },
]"#;

const INSPECTION: &str = r#"
name = "inspection"
field = [{ name = "inspector" }, { name = "site" }, { name = "visited", type = "date" }]
column = [{ name = "appliance" }, { name = "location" }, { name = "pressure", type = "number" }]"#;

const VISIT: &str = "!Inspection

Inspector: Ines Okafor
Site: Meadow Bakery
Visited: 14 April 2025
";

fn read_as(class: &str, text: &str) -> Record {
    let class = class_file::read(class).unwrap();
    let knowledge = Knowledge::new(class_file::all_classes([class.clone()]), Company::default(), Vec::new());
    let mut record = extract::document(&[page(1, text)], None, &knowledge, Some(&class)).record;
    check::within(&mut record, &class);
    record
}

#[test]
fn an_invoices_fields_and_columns_are_found_under_other_names() {
    let record = read_as(BILL, &letter(BODY));
    assert_values(
        &record,
        &[
            ("supplier", "Harbour Tools Ltd"),
            ("bill_number", "000417"),
            ("issued", "2025-05-02"),
            ("pay_by", "2025-06-01"),
            ("customer", "Meadow Bakery Ltd"),
            ("vat", "60.00"),
            ("gross", "360.00"),
        ],
    );
    assert_eq!(
        lines(&record, &["item", "qty", "price", "line_total"]),
        ["Bench vice | 2 | 120.00 | 240.00", "Oil stone | 3 | 20.00 | 60.00"]
    );
    assert_eq!(record.findings, []);
}

#[test]
fn a_role_finds_the_issuer_whatever_the_field_is_called() {
    let class = "name = 'bill'\nfield = [{ name = 'whose', role = 'issuer' }]";
    assert_values(&read_as(class, &letter(BODY)), &[("whose", "Harbour Tools Ltd")]);
}

#[test]
fn fields_and_columns_like_none_of_an_invoices_are_found_by_label_and_type() {
    let table = "Appliance              Location            Pressure
Foam extinguisher      Front shop              12.5
Water extinguisher     Flour store             11.0
Hose reel              Loading bay              3.2";
    let record = read_as(INSPECTION, &format!("{VISIT}\n{table}"));
    assert_values(&record, &[("inspector", "Ines Okafor"), ("site", "Meadow Bakery"), ("visited", "2025-04-14")]);
    assert_eq!(
        lines(&record, &["appliance", "location", "pressure"]),
        [
            "Foam extinguisher | Front shop | 12.5",
            "Water extinguisher | Flour store | 11.0",
            "Hose reel | Loading bay | 3.2"
        ]
    );
    assert_eq!(record.findings, []);
}

#[test]
fn a_table_that_found_no_rows_is_never_ready() {
    let record = read_as(INSPECTION, &format!("{VISIT}\nThe premises were closed, so nothing could be tested."));
    assert_eq!(record.line_items(), []);
    assert_eq!(codes(&record), [FindingCode::UncertainLines]);
    assert!(record.needs_review());
}

#[test]
fn a_column_that_was_not_found_beside_one_that_was_not_read_is_a_finding() {
    let table = "Appliance              Location            Reading
Foam extinguisher      Front shop              12.5
Hose reel              Loading bay              3.2";
    let record = read_as(INSPECTION, &format!("{VISIT}\n{table}"));
    assert!(record.findings.iter().any(|it| it.message == "Pressure was not found. Is it the column “Reading”?"));
}

#[test]
fn codes_and_units_that_a_class_does_not_ask_for_are_in_none_of_its_cells() {
    let body = "Description                    Qty   Unit     VAT %     Price       Amount
584130                           2   pcs         20    120.00       240.00
Bench vice
962339                           3   pcs         20     20.00        60.00
Oil stone

                                             Subtotal               300.00
                                             VAT 20%                 60.00
                                             Total                 £360.00";
    let record = read_as(BILL, &letter(body));
    assert_eq!(lines(&record, &["item"]), lines(&read(&letter(body)), &["description"]));
    assert_eq!(lines(&record, &["qty", "price", "line_total"]), ["2 | 120.00 | 240.00", "3 | 20.00 | 60.00"]);
    assert!(record.line_items().iter().all(|row| row.cells.len() == 4));
}

#[test]
fn a_users_quantity_is_what_was_supplied() {
    let body = "Description              Qty ordered    Qty shipped      Price       Amount
Bench vice                         4              1     120.00       120.00
Oil stone                          1              1      20.00        20.00";
    assert_eq!(lines(&read_as(BILL, &letter(body)), &["qty"]), ["1", "1"]);
}
