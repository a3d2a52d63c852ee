//! The shop's Orders app: a small service of someone else's, with its own token and OpenAPI document, to try apps on.

use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::api::bearer;
use crate::{Error, Result, Sandbox};

/// Where the app lives on the sandbox's port. Its document is `openapi.json` under this path, and needs no token.
pub const ORDERS_PATH: &str = "/orders-app";
pub const ORDERS_OPENAPI: &str = include_str!("../data/orders.openapi.json");

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub id: u32,
    pub email: String,
    pub item: String,
    pub total: String,
    pub status: OrderStatus,
    pub placed_at: Timestamp,
    pub note: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderStatus {
    Packing,
    Shipped,
    Delivered,
    Refunded,
    Cancelled,
}

impl Sandbox {
    /// The bearer token of the Orders app.
    pub fn orders_token(&self) -> String {
        self.state().account.orders_token.clone()
    }

    /// Adds an order that has just shipped. `total` is text, such as `$189.00`.
    pub fn add_order(&self, email: &str, item: &str, total: &str) -> Result<Order> {
        let state = self.state();
        let order = Order {
            id: state.db.next_order_id()?,
            email: email.into(),
            item: item.into(),
            total: total.into(),
            status: OrderStatus::Shipped,
            placed_at: state.now(),
            note: None,
        };
        state.db.save_order(&order)?;
        Ok(order)
    }
}

pub(crate) fn routes() -> Router<Sandbox> {
    let app = Router::new()
        .route("/openapi.json", get(async || ([(header::CONTENT_TYPE, "application/json")], ORDERS_OPENAPI)))
        .route("/orders", get(list))
        .route("/orders/{id}", get(show).patch(update).delete(delete));
    Router::new().nest(ORDERS_PATH, app)
}

struct Problem(StatusCode, String);

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

/// A caller with the app's token.
struct Staff;

impl FromRequestParts<Sandbox> for Staff {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, sandbox: &Sandbox) -> Result<Self, Problem> {
        let known = bearer(&request.headers) == Some(&sandbox.orders_token());
        known.then_some(Self).ok_or_else(|| Problem(StatusCode::UNAUTHORIZED, "The token is missing or wrong.".into()))
    }
}

#[derive(Deserialize)]
struct Search {
    email: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    status: Option<OrderStatus>,
    note: Option<String>,
}

async fn list(_: Staff, State(sandbox): State<Sandbox>, Query(search): Query<Search>) -> Result<Json<Value>, Problem> {
    Ok(Json(json!({ "orders": sandbox.state().db.orders_of(search.email.trim())? })))
}

async fn show(_: Staff, State(sandbox): State<Sandbox>, Path(id): Path<u32>) -> Result<Json<Order>, Problem> {
    find(&sandbox, id).map(Json)
}

async fn update(
    _: Staff,
    State(sandbox): State<Sandbox>,
    Path(id): Path<u32>,
    Json(change): Json<Change>,
) -> Result<Json<Order>, Problem> {
    let order = find(&sandbox, id)?;
    let order = Order { status: change.status.unwrap_or(order.status), note: change.note.or(order.note), ..order };
    sandbox.state().db.save_order(&order)?;
    Ok(Json(order))
}

async fn delete(_: Staff, State(sandbox): State<Sandbox>, Path(id): Path<u32>) -> Result<StatusCode, Problem> {
    find(&sandbox, id)?;
    sandbox.state().db.delete_order(id)?;
    Ok(StatusCode::NO_CONTENT)
}

fn find(sandbox: &Sandbox, id: u32) -> Result<Order, Problem> {
    sandbox.state().db.order(id)?.ok_or_else(|| Problem(StatusCode::NOT_FOUND, format!("There is no order {id}.")))
}
