//! What the company, the folder and the issuer's history say of a field's candidates.

use super::{Context, has_own_label, history, sighting};
use crate::extract::candidates::Candidate;
use crate::extract::candidates::identifiers::ASSIGNED;
use crate::extract::ranker::{Known, Precedence};
use crate::extract::sought::{Pool, Sought};
use crate::extract::text::Text;
use crate::model::{Class, Role};
use crate::parse;

impl Context<'_> {
    /// Adds to what is `known` of one candidate of the field `name`.
    pub fn describe(
        &self,
        text: &Text,
        (class, name, sought): (&Class, &str, &Sought),
        it: &Candidate,
        known: &mut Known,
    ) {
        let Some(folder) = self.knowledge.map(|knowledge| &knowledge.folder) else { return };
        // A receipt has no buyer field, but its buyer is looked for all the same.
        let role = class.role_of(name).or((name == "buyer_name").then_some(Role::Buyer));
        let is_bill = class.has_totals() && class.name != Class::PURCHASE_ORDER;
        let is_constant = || self.template.is_some_and(|known| known.numbers.contains(&sighting::labelled(text, it)));
        let is_approved = || self.is_approved(role, name, it);
        let (own, Known { precedence, features, .. }) = (&self.own, known);
        match (role, sought.pool) {
            (Some(Role::Buyer), _) if is_approved() && it.features.has("legal_form") => {
                *precedence = Precedence::ApprovedCompany
            }
            (Some(Role::Buyer), _) if own.names.contains(&it.same) => *precedence = Precedence::OwnCompany,
            (Some(Role::Buyer), _) => {
                // It is likelier the user's, though it may be a sister company's.
                features.flag("buyer_holds_own_name", own.is_within(&it.same));
                features.flag("approved", is_approved());
            }
            (Some(Role::BuyerTaxId), _) if own.has_tax_id(&it.value) => *precedence = Precedence::OwnCompany,
            (_, Pool::TaxIds | Pool::Identifiers) if own.has_tax_id(&it.value) => *precedence = Precedence::RuledOut,
            (_, Pool::Ibans | Pool::Identifiers)
                if is_bill && !it.features.has(ASSIGNED) && self.is_own_account(&it.same) =>
            {
                *precedence = Precedence::RuledOut;
            }
            (Some(Role::Issuer), _) => {
                let runs_on = it.features.has("wrapped") && own.names.iter().any(|own| it.same.starts_with(own));
                if own.names.contains(&it.same) || runs_on {
                    *precedence = Precedence::RuledOut;
                }
                features.flag("issuer_holds_own_name", own.is_within(&it.same) && !it.features.has("legal_form"));
                features.flag("bystander", folder.bystanders.contains(&it.same));
                features.flag("changes", self.template.is_some_and(|known| !known.names.contains(&it.same)));
                features.flag("approved", is_approved());
            }
            (_, Pool::Addresses) => {
                features.flag("bystander", self.is_own_street(&parse::key(&it.value)));
                features.flag("approved", is_approved());
            }
            (_, Pool::TaxIds) => features.flag("approved", is_approved()),
            _ if name == "bank_account" => features.flag("approved", is_approved()),
            (Some(Role::Number), _) => {
                let shape = parse::shape(&it.value);
                features.flag("constant", is_constant());
                features.flag("approved_shape", self.profile.is_some_and(|it| it.number_shapes.contains(&shape)));
            }
            // A standing order is constant too, but is labelled as an order.
            (None, Pool::Identifiers) if name == "po_number" => {
                features.flag("constant", !has_own_label(sought, it) && is_constant());
            }
            (_, Pool::Currencies) => {
                features.flag("approved", self.profile.is_some_and(|profile| history::is_usual_currency(profile, it)));
            }
            _ => {}
        }
    }
}
