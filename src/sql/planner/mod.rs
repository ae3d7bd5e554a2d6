//! Takes a statement from text to something that can run.

mod access;
mod calls;
#[cfg(feature = "server")]
mod client;
mod dialect;
mod guard;
mod lateral;
mod overlay;
mod pass_through;
mod pins;
mod scope;
mod travel;
mod writes;

use datafusion::common::ResolvedTableReference;
use datafusion::error::Result;
use datafusion::execution::SessionState;
use datafusion::logical_expr::{LogicalPlan, Statement as PlanStatement};
use datafusion::prelude::{DataFrame, SessionContext};
use datafusion::sql::parser::Statement;
use datafusion::sql::sqlparser::ast::{self, ObjectName, ObjectType};

pub(crate) use access::Access;
#[cfg(feature = "server")]
pub(crate) use client::is_control;
pub(super) use scope::Scope;

use super::Session;
use super::answer::Answer;
use super::commands::{RelationChange, apply_relation_change};
use super::definitions::{Origin, Relation, RelationEntry, should_create};
use super::syntax::{self, Command, Creation, Tokens};
use crate::api::Sunda;
use crate::error::{Error, ErrorKind};
use crate::query::Query;

/// A statement that is understood, and has had no effect yet.
pub(crate) struct Planned {
    action: Action,
    /// With the statement's query.
    sunda: Sunda,
    /// Whether nobody else has that query.
    owns_query: bool,
}

enum Action {
    Nothing,
    /// With its text.
    Command(Command, String),
    Relation(RelationChange),
    Prepare {
        name: String,
        text: String,
    },
    Deallocate(String),
    /// A plan, with the state that holds this statement's functions and tables.
    Plan(Box<SessionState>, Box<LogicalPlan>, Uses),
}

/// What a plan uses of all that the session has defined.
#[derive(Clone, Copy, PartialEq)]
enum Uses {
    Nothing,
    /// Functions or views only.
    Definitions,
    PluginTables,
}

impl Uses {
    fn of(scope: &Scope) -> Self {
        match (scope.reads_tables(), scope.was_used()) {
            (true, _) => Self::PluginTables,
            (false, true) => Self::Definitions,
            (false, false) => Self::Nothing,
        }
    }
}

impl Session {
    pub(crate) async fn plan(&self, text: &str, query: &Query) -> Result<Planned> {
        self.plan_as(text, query, Access::Full).await
    }

    pub(crate) async fn plan_as(&self, text: &str, query: &Query, access: Access) -> Result<Planned> {
        query.resume_cancellation();
        self.activity.track(query, text);
        let sunda = self.sunda.with_query(query);
        let tokens = Tokens::new(text)?;
        let action = match syntax::parse(&tokens, &|format| self.is_native_format(format))? {
            Some(command) => {
                access.check_command(&command).map(|()| Action::Command(command, text.trim().to_owned()))?
            }
            None => Box::pin(self.plan_with_datafusion(text, &tokens, &sunda, access)).await?,
        };
        Ok(Planned { action, sunda, owns_query: false })
    }

    pub(super) fn is_native_format(&self, format: &str) -> bool {
        self.context.state_ref().read().table_factories().contains_key(&format.to_uppercase())
    }

    async fn plan_with_datafusion(&self, text: &str, tokens: &Tokens, sunda: &Sunda, access: Access) -> Result<Action> {
        let scope = Scope::new(self, self.definitions.snapshot(), sunda).with_access(access);
        let statement = scope.parse(text)?;
        access.check_statement(&statement)?;
        let define = |creation: Creation, name, relation| {
            let origin = Origin { sql: text.trim().to_owned(), temporary: creation.temporary };
            Action::Relation(RelationChange::Create(creation, name, RelationEntry { relation, origin }))
        };
        if let Statement::CreateExternalTable(create) = &statement
            && self.definitions.is_stored()
        {
            let creation = Creation {
                or_replace: create.or_replace,
                if_not_exists: create.if_not_exists,
                temporary: create.temporary,
            };
            return Ok(define(creation, self.resolve_object(&create.name)?, Relation::Files(Default::default())));
        }
        if let Some(action) = self.intercept(&statement, &scope).await? {
            return Ok(action);
        }
        let view = self.view_creation(&statement)?;
        let (state, plan) = scope.plan(statement, tokens.mentions(), 0).await?;
        access.check_plan(&plan)?;
        Ok(match (plan, view) {
            (_, Some((creation, name)))
                if self.definitions.is_stored() || scope.was_used() || scope.has_relation(&name) =>
            {
                let defaults = &state.config_options().catalog;
                define(
                    creation,
                    name,
                    Relation::View([defaults.default_catalog.clone(), defaults.default_schema.clone()]),
                )
            }
            (LogicalPlan::Statement(PlanStatement::Prepare(prepare)), _) => {
                Action::Prepare { name: prepare.name, text: text.to_owned() }
            }
            (LogicalPlan::Statement(PlanStatement::Deallocate(deallocate)), _) => Action::Deallocate(deallocate.name),
            (plan, _) => Action::Plan(Box::new(state), Box::new(plan), Uses::of(&scope)),
        })
    }

    /// Statements that concern what the session holds, of which DataFusion knows nothing.
    async fn intercept(&self, statement: &Statement, scope: &Scope) -> Result<Option<Action>> {
        let taken = |name: &ObjectName, if_not_exists: bool| -> Result<Option<Action>> {
            let name = self.resolve_object(name)?;
            if scope.has_relation(&name) && !if_not_exists {
                return Err(
                    Error::invalid(format!("table or view {} already exists; drop it first", name.table)).into()
                );
            }
            Ok(scope.has_relation(&name).then_some(Action::Nothing))
        };
        let statement = match statement {
            Statement::CreateExternalTable(create) => return taken(&create.name, create.if_not_exists),
            Statement::Statement(statement) => statement.as_ref(),
            _ => return Ok(None),
        };
        writes::refuse_other_changes(statement, |name| Ok(scope.is_in_plugin_catalog(&self.resolve_object(name)?)))?;
        match statement {
            ast::Statement::CreateTable(create) => taken(&create.name, create.if_not_exists),
            ast::Statement::Drop { object_type: ObjectType::Table | ObjectType::View, names, .. }
                if names.len() == 1 =>
            {
                let name = self.resolve_object(&names[0])?;
                Ok(scope.has_relation(&name).then_some(Action::Relation(RelationChange::Drop(name))))
            }
            ast::Statement::Drop { object_type: ObjectType::Schema, names, .. } if names.len() == 1 => {
                let mut inner = names[0].clone();
                inner.0.push(ast::ObjectNamePart::Identifier("_".into()));
                scope.require_no_relation_beside(&self.resolve_object(&inner)?)?;
                Ok(None)
            }
            ast::Statement::Execute { .. } => self.plan_execute(statement, scope).await.map(Some),
            _ => Ok(None),
        }
    }

    async fn plan_execute(&self, execute: &ast::Statement, scope: &Scope) -> Result<Action> {
        let statement = Statement::Statement(Box::new(execute.clone()));
        let (_, execute) = scope.plan(statement, Default::default(), 0).await?;
        let LogicalPlan::Statement(PlanStatement::Execute(call)) = &execute else {
            return Err(Error::internal("EXECUTE was planned as something else").into());
        };
        let text = self.prepared.lock().get(&call.name).cloned().ok_or_else(|| no_such_prepared(&call.name))?;
        let (state, prepare) = scope.plan(scope.parse(&text)?, Tokens::new(&text)?.mentions(), 0).await?;
        // DataFusion checks and binds the parameters, in a context that lasts for this execution.
        let context = SessionContext::new_with_state(state);
        context.execute_logical_plan(prepare).await?;
        let (state, plan) = context.execute_logical_plan(execute).await?.into_parts();
        Ok(Action::Plan(Box::new(state), Box::new(plan), Uses::of(scope)))
    }

    fn view_creation(&self, statement: &Statement) -> Result<Option<(Creation, ResolvedTableReference)>> {
        let Statement::Statement(statement) = statement else { return Ok(None) };
        let ast::Statement::CreateView(view) = statement.as_ref() else { return Ok(None) };
        let creation =
            Creation { or_replace: view.or_replace, if_not_exists: view.if_not_exists, temporary: view.temporary };
        Ok(Some((creation, self.resolve_object(&view.name)?)))
    }

    fn resolve_object(&self, name: &ObjectName) -> Result<ResolvedTableReference> {
        Scope::resolve_object(&self.context.state_ref().read(), name)
    }
}

impl Planned {
    pub(super) fn owning_its_query(self) -> Self {
        Self { owns_query: true, ..self }
    }

    /// Carries out a definition. A query runs only when its answer is read.
    pub(crate) async fn execute(self, session: &Session) -> Result<Answer> {
        self.sunda.context.query.iter().for_each(|query| session.activity.mark_executing(query));
        match self.action {
            Action::Nothing => {}
            Action::Command(command, sql) => return Box::pin(session.run_command(command, sql, &self.sunda)).await,
            Action::Relation(change) => Box::pin(apply_relation_change(session, change, &self.sunda)).await?,
            Action::Prepare { name, text } => {
                let mut prepared = session.prepared.lock();
                should_create(
                    Creation::default(),
                    prepared.contains_key(&name),
                    format_args!("prepared statement {name}"),
                )?;
                prepared.insert(name, text);
            }
            Action::Deallocate(name) => {
                drop(session.prepared.lock().remove(&name).ok_or_else(|| no_such_prepared(&name))?)
            }
            Action::Plan(_, plan, _) if matches!(*plan, LogicalPlan::Ddl(_) | LogicalPlan::Statement(_)) => {
                return Ok(session.context.execute_logical_plan(*plan).await?.into());
            }
            Action::Plan(state, plan, Uses::Nothing) => return Ok(DataFrame::new(*state, *plan).into()),
            Action::Plan(state, plan, uses) => {
                let may_distribute = uses == Uses::PluginTables && !self.sunda.config().workers.is_empty();
                let state =
                    if cfg!(feature = "server") && may_distribute { guard::for_cluster(*state) } else { *state };
                let state = guard::guarded(state, &self.sunda, self.owns_query);
                return Ok(DataFrame::new(state, *plan).into());
            }
        }
        Answer::nothing(&session.context, None)
    }
}

fn no_such_prepared(name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no prepared statement {name}; PREPARE it first"))
}
