//! One class file finds its fields in any layout.

use super::{TENDER, drawn, extracted, messages, values};
use crate::support::{Invoice, Sandbox, pdf};

const FIELDS: [&str; 7] = ["project_id", "project_name", "tiv_usd", "last_update", "scope", "electrical", "email"];
const FIRST: &str = "The owner will rebuild the quay wall along the whole of the north basin and add";
const SECOND: &str = "two cranes. The last update of the survey is attached.";

#[test]
fn fields_are_found_from_their_names_in_any_layout() {
    let layouts = [
        format!(
            "Project ID|0417\nProject Name|Quay Wall\nTIV (USD)|$2,500,000\nLast Update|02/21/2025\n\nScope\n{FIRST}\n{SECOND}\n\n\
             Requirements\nElectrical: Lighting for\nthe whole quay.\nCivil: Piles.\n\nEmail: ana@example.com"
        ),
        format!(
            "PROJECT NO.|PROJECT NAME|OWNER\n0417|Quay Wall|Port Trust\n\nTotal Installed Value|Last updated\nUSD 2.5 million|21 Feb 2025\n\n\
             1. SCOPE OF WORK\n{FIRST}\n{SECOND}\n2. ELECTRICAL\nLighting for the whole quay.\n3. CONTACT\nE-mail address|ana@example.com"
        ),
        format!(
            "Port Trust tenders\n\nProject #: 0417, Last update: 2025-02-21\nName of project: Quay Wall||TIV: 2,500,000\n\nScope: {FIRST}\n~Page 1 of 2\x0c\
             Port Trust tenders\n\n{SECOND}\nElectrical|Lighting for\n|the whole quay.\nEmail ana@example.com\n~Page 2 of 2"
        ),
    ];
    let scope = format!("{FIRST} {SECOND}");
    let expected =
        ["0417", "Quay Wall", "2500000", "2025-02-21", &scope, "Lighting for the whole quay.", "ana@example.com"];
    for layout in layouts {
        let document = extracted(TENDER, drawn(&layout));
        assert_eq!(document["class"], "tender", "{layout}");
        assert_eq!(values(&document["fields"], &FIELDS), expected, "{layout}");
    }
}

#[test]
fn an_empty_field_stays_empty_and_a_doubtful_one_is_marked() {
    let form = "Project ID|0417\nProject Name\nOwner|Port Trust\nTIV (USD)|to be agreed\nLast Update|03/04/2025\nEmail|ana@example.com";
    let document = extracted(TENDER, drawn(form));
    assert_eq!(values(&document["fields"], &["project_name", "tiv_usd"]), ["", ""]);
    assert_eq!(document["fields"]["tiv_usd"]["needs_review"], true);
    assert!(messages(&document).contains("ambiguous_date"));
}

#[test]
fn a_printed_table_gives_lines_with_wrapped_text_across_pages() {
    let class = r#"name = "inspection"
        field = [{ name = "vessel" }, { name = "permit", pattern = 'HW/\d+(?= granted)' }]
        column = [{ name = "defect" }, { name = "found_on", type = "date" }, { name = "repair_cost", type = "money" }]"#;
    let form = "Vessel: Petrel\nHW/11 refused, HW/12 granted\n\nDefect|Found on|Repair cost\nLoose rail on the|14 May 2025|120.00\nupper deck\n\
                Worn rope|15 May 2025|30.00\x0cDefect|Found on|Repair cost\nLeak|16 May 2025|50.00\nTotal||200.00";
    let document = extracted(class, drawn(form));
    assert_eq!(values(&document["fields"], &["vessel", "permit"]), ["Petrel", "HW/12"]);
    let lines = document["line_items"].as_array().unwrap().iter().map(|line| values(line, &["defect", "repair_cost"]));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [["Loose rail on the upper deck", "120.00"], ["Worn rope", "30.00"], ["Leak", "50.00"]]
    );
    assert_eq!(messages(&document), "");
}

#[test]
fn a_correction_teaches_a_label_that_no_name_suggests() {
    let form = |id: &str| {
        drawn(&format!(
            "Northgate Ports Ltd\nwww.northgate.example\n\nTender\nDossier: {id}\nProject Name: Quay\nTIV: $5,000\nLast update: 14 May 2025"
        ))
    };
    let sandbox = Sandbox::new();
    sandbox.write("tender.toml", TENDER);
    sandbox.ok(&["class", "add", "tender.toml"]);
    sandbox.import("a.pdf", form("K-17"));
    sandbox.ok(&["set", "1", "project_id=K-17"]);
    sandbox.ok(&["approve", "1"]);
    assert_eq!(values(&sandbox.show(sandbox.import("b.pdf", form("K-29")))["fields"], &["project_id"]), ["K-29"]);
}

#[test]
fn an_invoice_stays_an_invoice_and_takes_added_fields() {
    let invoice = Invoice { details: vec![("Project No.".into(), "0417".into())], ..Invoice::default() }.pdf();
    assert_eq!(extracted(TENDER, &invoice)["class"], "invoice");
    let common =
        "name = \"memo\"\nfield = [{ name = \"date\", type = \"date\" }, { name = \"total\", type = \"money\" }]";
    assert_eq!(extracted(common, &invoice)["class"], "invoice");

    let added = r#"name = "invoice"
        field = [{ name = "project_id", type = "id" }, { name = "cost_centre", manual = true }]
        column = [{ name = "first_word", from = "description", pattern = '^\w+' }]"#;
    let document = extracted(added, &invoice);
    assert_eq!(values(&document["fields"], &["project_id", "cost_centre"]), ["0417", ""]);
    let line = values(&document["line_items"][0], &["description", "first_word"]);
    assert_eq!(line[0].split(' ').next(), Some(line[1]));
}

/// Texts at their left edges and baselines, drawn in this order, on a form that has enough else to be a tender.
fn form_with(texts: &[(f32, f32, &str)]) -> serde_json::Value {
    let rest =
        [(50.0, 120.0, "Project ID: 0417"), (50.0, 140.0, "TIV: $5,000"), (50.0, 160.0, "Last update: 14 May 2025")];
    let page = rest.iter().chain(texts).map(|&(left, baseline, text)| (left, baseline, text.to_owned()));
    extracted(TENDER, pdf(&[page.collect()]))["fields"].take()
}

#[test]
fn a_wrapped_cell_is_read_whole_wherever_its_label_stands() {
    for label in [0.0, 12.0, 24.0] {
        let fields = form_with(&[
            (50.0, 200.0 + label, "Project Name"),
            (200.0, 200.0, "North Basin Quay Wall"),
            (200.0, 212.0, "Renewal and Crane Works"),
            (200.0, 224.0, "Phase 2"),
            (50.0, 242.0 + label / 2.0, "Electrical"),
            (200.0, 242.0, "Lighting for the whole quay."),
            (200.0, 254.0, "Two feeders."),
            (50.0, 280.0, "Email: ana@example.com"),
        ]);
        let whole =
            ["North Basin Quay Wall Renewal and Crane Works Phase 2", "Lighting for the whole quay. Two feeders."];
        assert_eq!(values(&fields, &["project_name", "electrical"]), whole, "{label}");
    }
}

#[test]
fn text_in_narrow_columns_is_followed_to_its_end() {
    let fields = form_with(&[
        (50.0, 200.0, "Project Name: North Basin Quay"),
        (50.0, 212.0, "Wall Renewal"),
        (50.0, 236.0, "Scope: The owner will rebuild"),
        (50.0, 248.0, "the quay wall along the whole"),
        (220.0, 120.0, "of the north basin."),
        (220.0, 140.0, "Email: ana@example.com"),
    ]);
    let scope = "The owner will rebuild the quay wall along the whole of the north basin.";
    assert_eq!(values(&fields, &["project_name", "scope"]), ["North Basin Quay Wall Renewal", scope]);
}

#[test]
fn a_line_that_may_belong_to_a_value_marks_it() {
    let fields = form_with(&[(50.0, 200.0, "Project Name: North Basin"), (50.0, 212.0, "Quay Wall")]);
    assert_eq!(values(&fields, &["project_name"]), ["North Basin"]);
    assert_eq!(fields["project_name"]["needs_review"], true);
}

#[test]
fn a_paragraph_that_may_go_on_in_the_next_column_is_marked() {
    let fields = form_with(&[
        (50.0, 236.0, "Scope: The owner will rebuild"),
        (50.0, 248.0, "the quay wall of the basin."),
        (220.0, 120.0, "Two cranes are added."),
        (220.0, 140.0, "Email: ana@example.com"),
    ]);
    assert_eq!(fields["scope"]["needs_review"], true);
}

#[test]
fn a_column_that_was_printed_on_a_page_of_its_own_is_reported() {
    let class = r#"name = "inspection"
        field = [{ name = "vessel" }]
        column = [{ name = "defect" }, { name = "found_on", type = "date" }, { name = "remedy" }]"#;
    let table = "Vessel: Petrel\n\nDefect|Found on\nWorn rope|15 May 2025\nLeak|16 May 2025";
    assert_eq!(messages(&extracted(class, drawn(table))), "");
    let document = extracted(class, drawn(&format!("{table}\x0c\n\nRemedy\nReplaced\nWelded")));
    assert!(messages(&document).contains("Remedy is printed apart"), "{document}");
}

#[test]
fn a_label_that_wraps_onto_three_lines_is_found() {
    let label = [(50.0, 200.0, "Name"), (50.0, 212.0, "of the"), (50.0, 224.0, "project"), (150.0, 212.0, "Quay Wall")];
    assert_eq!(values(&form_with(&label), &["project_name"]), ["Quay Wall"]);
}
