//! A kind of document and the fields and columns of its table.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    #[serde(default, rename = "field", skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<FieldSpec>,
    #[serde(default, rename = "column", skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<FieldSpec>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldSpec {
    pub name: String,
    #[serde(default, rename = "type")]
    pub kind: FieldKind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    pub pattern: Option<String>,
    /// Filled by the user's language model; `{field}` stands for another field's value.
    pub prompt: Option<String>,
    /// Never extracted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// The column whose text holds this one's value.
    pub from: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    Text,
    Id,
    Date,
    Money,
    Number,
    Paragraph,
    Email,
    Phone,
    Iban,
    Currency,
}

impl FieldKind {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Money | Self::Number)
    }
}

impl Class {
    pub const INVOICE: &str = "invoice";
    pub const CREDIT_NOTE: &str = "credit_note";
    pub const PURCHASE_ORDER: &str = "purchase_order";
    pub const RECEIPT: &str = "receipt";
    pub const OTHER: &str = "other";

    /// The same fact goes by another name in another class: the party, the number, the date, the address.
    const SYNONYMS: [&[&str]; 4] = [
        &["vendor_name", "merchant_name"],
        &["invoice_number", "receipt_number"],
        &["invoice_date", "transaction_date", "purchase_order_date"],
        &["vendor_address", "merchant_address"],
    ];

    pub fn built_in() -> &'static [Self] {
        static CLASSES: LazyLock<[Class; 5]> = LazyLock::new(|| {
            [
                include_str!("../../assets/classes/invoice.toml"),
                include_str!("../../assets/classes/credit_note.toml"),
                include_str!("../../assets/classes/purchase_order.toml"),
                include_str!("../../assets/classes/receipt.toml"),
                include_str!("../../assets/classes/other.toml"),
            ]
            .map(|text| toml::from_str(text).expect("built-in classes are valid"))
        });
        &*CLASSES
    }

    pub fn is_built_in(&self) -> bool {
        Self::built_in().iter().any(|class| class.name == self.name)
    }

    pub fn field(&self, name: &str) -> Option<&FieldSpec> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn column(&self, name: &str) -> Option<&FieldSpec> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// This class's field for the fact that another class calls `name`.
    pub fn counterpart(&self, name: &str) -> Option<&FieldSpec> {
        let synonyms = Self::SYNONYMS.iter().find(|group| group.contains(&name));
        self.field(name).or_else(|| synonyms?.iter().find_map(|other| self.field(other)))
    }

    pub fn party_field(&self) -> Option<&FieldSpec> {
        self.counterpart("vendor_name")
    }

    pub fn number_field(&self) -> Option<&FieldSpec> {
        self.counterpart("invoice_number").or_else(|| self.field("po_number"))
    }

    pub fn date_field(&self) -> Option<&FieldSpec> {
        self.counterpart("invoice_date")
    }

    pub fn title(&self) -> String {
        Self::title_of(&self.name)
    }

    /// The name of a class, field or column as people write it: `po_number` is "PO number".
    pub fn title_of(name: &str) -> String {
        const CAPITALS: [&str; 9] = ["po", "id", "iban", "bic", "vat", "usd", "eur", "gbp", "swift"];
        let word = |word: &str| if CAPITALS.contains(&word) { word.to_uppercase() } else { word.to_owned() };
        let text = name.split('_').map(word).collect::<Vec<_>>().join(" ");
        let mut letters = text.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

impl FieldSpec {
    pub fn title(&self) -> String {
        Class::title_of(&self.name)
    }
}
