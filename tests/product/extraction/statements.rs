//! Bank statements, suppliers' statements and delivery notes.

use vouch::model::FindingCode;

use super::*;

fn bank_statement(period: &str, body: &str) -> String {
    format!(
        "!Westmoor Bank plc
12 Castle Street
Leeds LS1 4DY

!Bank statement

Meadow Bakery Ltd                           Account number: 40317726
4 Mill Lane                                 Sort code: 20-41-15
Bath BA1 2AB                                Period: {period}
                                            Currency: GBP

{body}"
    )
}

const MARCH: &str = "1 March 2025 to 31 March 2025";
const IN_COLUMNS: &str = "Date           Description                  Paid out      Paid in      Balance
01 Mar 2025    Opening balance                                        1,200.00
04 Mar 2025    Harbour Tools Ltd              360.00                    840.00
11 Mar 2025    Card takings                                915.40     1,755.40
18 Mar 2025    Northfield Flour               412.75                  1,342.65
27 Mar 2025    Account fee                      8.50                  1,334.15
31 Mar 2025    Closing balance                                        1,334.15";

#[track_caller]
fn check_bank(text: &str, expected: &[&str]) -> Record {
    let record = read(text);
    assert_eq!(record.class, "bank_statement");
    assert_eq!(lines(&record, &["date", "description", "amount"]), expected);
    assert_values(&record, &[("opening_balance", "1200.00"), ("closing_balance", "1334.15")]);
    assert_eq!(record.findings, []);
    record
}

#[test]
fn a_banks_columns_give_the_signs() {
    let record = check_bank(
        &bank_statement(MARCH, IN_COLUMNS),
        &[
            "2025-03-04 | Harbour Tools Ltd | -360.00",
            "2025-03-11 | Card takings | 915.40",
            "2025-03-18 | Northfield Flour | -412.75",
            "2025-03-27 | Account fee | -8.50",
        ],
    );
    assert_eq!(lines(&record, &["balance"]), ["840.00", "1755.40", "1342.65", "1334.15"]);
    assert_values(
        &record,
        &[
            ("bank_name", "Westmoor Bank plc"),
            ("account_number", "40317726"),
            ("statement_date", "2025-03-31"),
            ("currency", "GBP"),
        ],
    );
}

#[test]
fn the_year_of_a_row_follows_from_the_period_across_new_year() {
    let body = "Date      Description                       Paid out      Paid in      Balance
          Opening balance                                             1,200.00
18 Dec    Harbour Tools Ltd                   360.00                    840.00
30 Dec    Card takings                                     915.40     1,755.40
03 Jan    Northfield Flour                    412.75                  1,342.65
14 Jan    Account fee                           8.50                  1,334.15
          Closing balance                                             1,334.15";
    let record = check_bank(
        &bank_statement("16 December 2024 to 15 January 2025", body),
        &[
            "2024-12-18 | Harbour Tools Ltd | -360.00",
            "2024-12-30 | Card takings | 915.40",
            "2025-01-03 | Northfield Flour | -412.75",
            "2025-01-14 | Account fee | -8.50",
        ],
    );
    assert_values(&record, &[("statement_date", "2025-01-15")]);
}

#[test]
fn a_date_that_is_printed_once_a_day_is_carried_down() {
    let record = read(&bank_statement(MARCH, &IN_COLUMNS.replace("11 Mar 2025", &" ".repeat(11))));
    assert_eq!(lines(&record, &["date"]), ["2025-03-04", "2025-03-04", "2025-03-18", "2025-03-27"]);
}

#[test]
fn the_headings_of_sections_give_the_signs() {
    let body = "Opening balance                                    1,200.00
Closing balance                                    1,334.15

Deposits
Date           Description                           Amount
11 Mar 2025    Card takings                          615.40
25 Mar 2025    Market stall                          300.00
Total deposits                                       915.40

Withdrawals
Date           Description                           Amount
04 Mar 2025    Harbour Tools Ltd                     360.00
18 Mar 2025    Northfield Flour                      421.25
Total withdrawals                                    781.25";
    let record = read(&bank_statement(MARCH, body));
    assert_eq!(lines(&record, &["amount"]), ["615.40", "300.00", "-360.00", "-421.25"]);
    assert_values(&record, &[("opening_balance", "1200.00"), ("closing_balance", "1334.15")]);
}

#[test]
fn on_a_card_what_is_spent_and_owed_is_negative() {
    let body = "Previous balance                                     500.00
New balance                                          421.25
Credit limit                                       3,000.00
Minimum payment                                       25.00

Date           Description                           Amount
04 Mar 2025    Harbour Tools Ltd                     360.00
11 Mar 2025    Payment received, thank you           500.00 CR
18 Mar 2025    Northfield Flour                       61.25";
    let text = bank_statement(MARCH, body).replace("Bank statement", "Credit card statement");
    let record = read(&text.replace("Sort code: 20-41-15", ""));
    assert_eq!(record.class, "bank_statement");
    assert_values(&record, &[("opening_balance", "-500.00"), ("closing_balance", "-421.25")]);
    assert_eq!(lines(&record, &["amount"]), ["-360.00", "500.00", "-61.25"]);
}

#[test]
fn a_statement_that_lacks_a_row_does_not_add_up() {
    let short: Vec<&str> = IN_COLUMNS.lines().filter(|line| !line.contains("Northfield")).collect();
    let record = read(&bank_statement(MARCH, &short.join("\n")));
    assert_eq!(lines(&record, &["amount"]), ["-360.00", "915.40", "-8.50"]);
    assert!(codes(&record).contains(&FindingCode::SumMismatch), "{:?}", record.findings);
}

#[test]
fn on_a_suppliers_statement_what_is_owed_is_positive() {
    let record = read(&format!(
        "{LETTERHEAD}

!STATEMENT OF ACCOUNT

Meadow Bakery Ltd                                 Statement date: 30 April 2025
4 Mill Lane                                       Customer no: M-204
Bath BA1 2AB

Date          Reference    Description          Debit      Credit     Balance
01/04/2025                 Opening balance                             500.00
07/04/2025    INV-0398     Invoice             360.00                  860.00
15/04/2025    PAY-2210     Payment                         500.00      360.00
22/04/2025    CN-0031      Credit note                      48.00      312.00
28/04/2025    INV-0412     Invoice             126.00                  438.00

                                                  Balance due         £438.00"
    ));
    assert_eq!(record.class, "statement");
    assert_values(
        &record,
        &[
            ("vendor_name", "Harbour Tools Ltd"),
            ("statement_date", "2025-04-30"),
            ("opening_balance", "500.00"),
            ("closing_balance", "438.00"),
            ("currency", "GBP"),
        ],
    );
    assert_eq!(
        lines(&record, &["date", "reference", "description", "amount"]),
        [
            "2025-04-07 | INV-0398 | Invoice | 360.00",
            "2025-04-15 | PAY-2210 | Payment | -500.00",
            "2025-04-22 | CN-0031 | Credit note | -48.00",
            "2025-04-28 | INV-0412 | Invoice | 126.00",
        ]
    );
    assert_eq!(record.findings, []);
}

fn check_delivery_note(table: &str) {
    let record = read(&format!(
        "{LETTERHEAD}

!DELIVERY NOTE

Deliver to:                                       Delivery note no: 55102
Meadow Bakery Ltd                                 Delivery date: 14 April 2025
4 Mill Lane                                       Your order: PO-7731
Bath BA1 2AB

{table}

Received in good condition by:"
    ));
    assert_eq!(record.class, "delivery_note");
    assert_values(
        &record,
        &[
            ("vendor_name", "Harbour Tools Ltd"),
            ("delivery_note_number", "55102"),
            ("delivery_date", "2025-04-14"),
            ("po_number", "PO-7731"),
        ],
    );
    assert_eq!(
        lines(&record, &["product_code", "description", "quantity", "unit"]),
        ["BV-20 | Bench vice | 2 | pcs", "OS-03 | Oil stone | 3 | box", "CH-16 | Claw hammer | 4 | pcs"]
    );
    assert_eq!(record.findings, []);
}

#[test]
fn a_delivery_note_gives_its_order_and_its_goods() {
    check_delivery_note(
        "Code      Description                           Quantity     Unit
BV-20     Bench vice                                   2     pcs
OS-03     Oil stone                                    3     box
CH-16     Claw hammer                                  4     pcs",
    );
}

#[test]
fn a_delivery_notes_quantity_is_the_one_delivered() {
    check_delivery_note(
        "Code      Description              Ordered     Delivered     Unit
BV-20     Bench vice                     2             2     pcs
OS-03     Oil stone                      5             3     box
CH-16     Claw hammer                   10             4     pcs",
    );
}

#[test]
fn rows_that_give_the_closing_balance_leave_no_doubt_about_an_opening_one() {
    let rows = "Date           Reference      Amount
07/04/2025     INV-0398       360.00
28/04/2025     INV-0412       126.00

               Balance due   £486.00";
    let record = read(&format!("{LETTERHEAD}\n\n!STATEMENT OF ACCOUNT\n\nStatement date: 30 April 2025\n\n{rows}"));
    assert_eq!(
        lines(&record, &["reference", "description", "amount"]),
        ["INV-0398 | - | 360.00", "INV-0412 | - | 126.00"]
    );
    assert_values(&record, &[("opening_balance", ""), ("closing_balance", "486.00")]);
    assert!(!record.fields["opening_balance"].needs_review);
}

#[test]
fn a_balance_with_a_remark_after_it_is_no_rows_amount() {
    let noted = IN_COLUMNS.replace("840.00", "840.00 see the note").replace("1,342.65", "1,342.65 paid late");
    let amounts = lines(&read(&bank_statement(MARCH, &noted)), &["amount"]);
    assert_eq!(amounts, ["-360.00", "915.40", "-412.75", "-8.50"]);
}

#[test]
fn an_opening_balance_is_no_row_though_it_has_a_date_or_two_languages() {
    for opening in ["Balance brought forward 28.02.2025", "Saldo anterior / Opening balance"] {
        let body = IN_COLUMNS.replace(&format!("{:34}", "Opening balance"), &format!("{opening:34}"));
        assert_ne!(body, IN_COLUMNS);
        let record = read(&bank_statement(MARCH, &body));
        assert_eq!(lines(&record, &["amount"]), ["-360.00", "915.40", "-412.75", "-8.50"], "{opening}");
    }
}

#[test]
fn the_rows_show_their_date_order_also_where_the_dates_are_not_the_first_column() {
    let body = "Description        Reference     Date       Amount      Balance
Opening balance                                        1,200.00
Card takings       CT-4410       10/27      100.00     1,300.00
Card takings       CT-4411       10/31       20.00     1,320.00
Card takings       CT-4412       11/03       14.15     1,334.15
Closing balance                                        1,334.15";
    let record = read(&bank_statement("26 October 2025 to 25 November 2025", body));
    assert_eq!(lines(&record, &["date"]), ["2025-10-27", "2025-10-31", "2025-11-03"]);
}
