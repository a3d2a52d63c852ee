//! The shop's invented customers and what they bought. Every address is under a domain reserved for examples.

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

use super::pick;
use crate::orders::{Order, OrderStatus};
use crate::thread::random_id;
use crate::{Origin, Visitor};

const FIRST_NAMES: &str = "Amara Elena Marcus Sofia Noah Kemi Priya Daniel Hana Oliver Ingrid Tomas Aisha Callum Mei Ravi \
    Freya Diego Nadia Owen Leila Henrik Grace Yusuf Clara Ben Zoë Arjun Maeve Felix Imani Jack Rosa Ewan Sana Theo";
const LAST_NAMES: &str = "Nwosu Petrova Bell Marchetti Fischer Adeyemi Whitfield Okafor Larsen Novak Haddad Reid Tanaka \
    Mehta Sutherland Alvarez Karimi Pritchard Berg Mwangi Demir Dubois Hartley O'Neill Kowalski Lindgren Chen Brennan \
    Castillo Yamada Abbott Singh Moreau Vance Eriksen Baptiste Holloway Rossi Nguyen Walsh";
const GOODS: [(&str, u32); 10] = [
    ("Ridgeline jacket", 189),
    ("Larch 2 tent", 329),
    ("Ember sleeping bag", 219),
    ("Scree 45 pack", 148),
    ("Tarn fleece", 79),
    ("Spark stove", 64),
    ("Moorland gaiter set", 38),
    ("Beacon headlamp", 42),
    ("Drift sleeping mat", 96),
    ("Fellside down vest", 124),
];

pub(super) struct Customer {
    pub name: String,
    pub visitor: Visitor,
    pub order: Order,
}

impl Customer {
    /// An email's sender is always known, and a signed-in customer is verified.
    pub fn new(name: Option<&str>, origin: &Origin, known: bool, order: u32, now: Timestamp, rng: &mut Rng) -> Self {
        let name = name.map_or_else(|| format!("{} {}", word(FIRST_NAMES, rng), word(LAST_NAMES, rng)), str::to_owned);
        let email = email_of(&name, order);
        let visitor = Visitor {
            id: if known {
                format!("customer-{}", email.split('@').next().unwrap_or_default())
            } else {
                random_id(rng).to_string()
            },
            name: known.then(|| name.clone()),
            email: known.then(|| email.clone()),
            identity_verified: known && *origin != Origin::Email,
        };
        Self { name, visitor, order: new_order(order, email, now, rng) }
    }
}

pub(super) fn new_order(id: u32, email: String, before: Timestamp, rng: &mut Rng) -> Order {
    let (item, dollars) = *pick(&GOODS, rng);
    let days_ago = rng.i64(1..20);
    let status = match days_ago {
        1 => OrderStatus::Packing,
        2..6 => OrderStatus::Shipped,
        _ if rng.u8(..8) == 0 => OrderStatus::Refunded,
        _ => OrderStatus::Delivered,
    };
    let placed_at = before - SignedDuration::from_hours(24 * days_ago);
    Order { id, email, item: item.into(), total: format!("${dollars}.00"), status, placed_at, note: None }
}

fn word(words: &'static str, rng: &mut Rng) -> &'static str {
    pick::<&str>(&words.split(' ').collect::<Vec<_>>(), rng)
}

/// The same name always has the same address, so that some customers return. One with no Latin spelling gets a number.
fn email_of(name: &str, number: u32) -> String {
    let latin = name.chars().all(|c| c < '\u{250}');
    let spelled = deunicode::deunicode(name).to_lowercase().replace('\'', "").replace(' ', ".");
    let domain = ["com", "org", "net"][name.len() % 3];
    if latin { format!("{spelled}@example.{domain}") } else { format!("customer{number}@example.{domain}") }
}
