//! An app made of this program's own handlers, with a contract generated from their types.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use futures_util::future::BoxFuture;
use model::{
    Error, ErrorKind, Result,
    apps::{AppId, AppSummary, Method},
};
use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{Answer, App, Caller, Contract, Failure, Request, contract::operation_object};

type Handler<C> = Box<dyn Fn(C, Caller, Value) -> BoxFuture<'static, Result<String>> + Send + Sync>;

/// `C` is what the handlers work on.
pub struct Table<C> {
    id: AppId,
    document: Value,
    schemas: SchemaGenerator,
    handlers: HashMap<String, Handler<C>>,
}

impl<C: Clone + Send + Sync + 'static> Table<C> {
    pub fn new(id: &str, name: &str, description: &str) -> Self {
        let info = json!({ "title": name, "description": description, "version": env!("CARGO_PKG_VERSION") });
        let settings =
            SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
        Self {
            id: AppId(id.into()),
            document: json!({ "openapi": "3.1.0", "info": info, "paths": {} }),
            schemas: settings.into_generator(),
            handlers: HashMap::new(),
        }
    }

    /// The fields of `I` fill the path's placeholders. The others are the body or, where there is none, the query.
    /// `I`'s doc comment describes the operation.
    pub fn route<I, O, F>(
        mut self,
        method: Method,
        path: &str,
        operation_id: &str,
        handler: fn(C, Caller, I) -> F,
    ) -> Self
    where
        I: DeserializeOwned + JsonSchema + 'static,
        O: Serialize + JsonSchema,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let input = I::json_schema(&mut self.schemas).to_value();
        let output = self.schemas.subschema_for::<O>().to_value();
        self.describe(method, path, operation_id, &input, output);
        let handler: Handler<C> = Box::new(move |context, caller, input| {
            let output = serde_json::from_value(input).map(|input| handler(context, caller, input));
            Box::pin(async { serde_json::to_string(&output.map_err(Error::invalid)?.await?).map_err(Error::failed) })
        });
        self.handlers.insert(operation_id.into(), handler);
        self
    }

    fn describe(&mut self, method: Method, path: &str, operation_id: &str, input: &Value, output: Value) {
        let mut object = operation_object(method, path, input);
        object["operationId"] = operation_id.into();
        object["description"] = input["description"].as_str().unwrap_or_default().into();
        object["x-automation"] = true.into();
        object["responses"] = json!({
            "200": { "description": "Done.", "content": { "application/json": { "schema": output } } },
            "default": { "description": "Why it failed, as plain text." },
        });
        self.document["paths"][path][method.as_str().to_lowercase()] = object;
    }

    pub fn finish(mut self) -> Result<TableApp<C>> {
        self.document["components"] = json!({ "schemas": self.schemas.take_definitions(true) });
        let name = self.document["info"]["title"].as_str().unwrap_or_default().into();
        let contract = Contract::from_openapi(self.document)?;
        let summary = AppSummary { app_id: self.id, name, contract_hash: contract.hash().into() };
        Ok(TableApp { summary, contract, handlers: self.handlers })
    }
}

/// A finished table, shared by every workspace.
pub struct TableApp<C> {
    summary: AppSummary,
    contract: Contract,
    handlers: HashMap<String, Handler<C>>,
}

impl<C: Clone + Send + Sync + 'static> TableApp<C> {
    pub fn summary(&self) -> &AppSummary {
        &self.summary
    }

    pub fn working_on(&'static self, context: C) -> Arc<dyn App> {
        Arc::new(Bound { table: self, context })
    }
}

struct Bound<C: 'static> {
    table: &'static TableApp<C>,
    context: C,
}

#[async_trait]
impl<C: Clone + Send + Sync> App for Bound<C> {
    fn summary(&self) -> AppSummary {
        self.table.summary.clone()
    }

    fn contract(&self) -> &Contract {
        &self.table.contract
    }

    async fn call(&self, request: Request, caller: &Caller) -> Result<Answer, Failure> {
        let handler = self.table.handlers.get(&request.operation_id).ok_or_else(Failure::no_operation)?;
        let mut input = request.parameters;
        if let Some(Value::Object(fields)) = request.body.map(|body| body.value) {
            input.extend(fields);
        }
        Ok(match handler(self.context.clone(), caller.clone(), input.into()).await {
            Ok(body) => Answer { status: 200, body },
            Err(error) => Answer { status: status(error.kind), body: error.message },
        })
    }
}

fn status(kind: ErrorKind) -> u16 {
    match kind {
        ErrorKind::Invalid => 400,
        ErrorKind::Credits => 402,
        ErrorKind::Key | ErrorKind::Scope => 403,
        ErrorKind::NotFound => 404,
        ErrorKind::Failed | ErrorKind::Cancelled => 409,
        ErrorKind::Storage => 500,
        ErrorKind::Agent | ErrorKind::Unavailable => 503,
    }
}
