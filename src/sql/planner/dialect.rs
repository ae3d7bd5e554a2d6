//! Rewrites the spellings of Doris and StarRocks that DataFusion lacks, and refuses clauses that it would drop.

use std::ops::ControlFlow;

use datafusion::error::{DataFusionError, Result};
use datafusion::sql::parser::{CopyToSource, Statement};
use datafusion::sql::sqlparser::ast::{self, DataType, Expr, TableFactor, VisitMut, VisitorMut};

use crate::error::{Error, ErrorKind};

/// Visits the SQL inside any of DataFusion's statements.
pub(super) fn visit(
    statement: &mut Statement,
    visitor: &mut impl VisitorMut<Break = Box<DataFusionError>>,
) -> Result<()> {
    let flow = match statement {
        Statement::Statement(statement) => statement.visit(visitor),
        Statement::Explain(explain) => return visit(&mut explain.statement, visitor),
        Statement::CopyTo(copy) => match &mut copy.source {
            CopyToSource::Query(query) => query.visit(visitor),
            CopyToSource::Relation(_) => ControlFlow::Continue(()),
        },
        Statement::CreateExternalTable(_) | Statement::Reset(_) => ControlFlow::Continue(()),
    };
    flow.break_value().map_or(Ok(()), |error| Err(*error))
}

pub(super) fn flow(result: Result<()>) -> ControlFlow<Box<DataFusionError>> {
    result.map_or_else(|error| ControlFlow::Break(Box::new(error)), ControlFlow::Continue)
}

/// Turns the `?` of JDBC and ODBC into `$1`, `$2` and so on, in the order of the text, which is not that of the tree.
pub(super) fn number_placeholders(statement: &mut Statement) -> Result<()> {
    struct EachMark<F>(F);

    impl<F: FnMut(&mut ast::ValueWithSpan)> VisitorMut for EachMark<F> {
        type Break = Box<DataFusionError>;

        fn pre_visit_value(&mut self, value: &mut ast::ValueWithSpan) -> ControlFlow<Self::Break> {
            if matches!(&value.value, ast::Value::Placeholder(name) if name == "?") {
                self.0(value);
            }
            ControlFlow::Continue(())
        }
    }

    let mut places = Vec::new();
    visit(statement, &mut EachMark(|mark: &mut ast::ValueWithSpan| places.push(mark.span.start)))?;
    places.sort();
    let number = |mark: &mut ast::ValueWithSpan| {
        mark.value = ast::Value::Placeholder(format!("${}", places.partition_point(|place| *place <= mark.span.start)));
    };
    if places.is_empty() { Ok(()) } else { visit(statement, &mut EachMark(number)) }
}

pub(super) struct Dialect;

impl VisitorMut for Dialect {
    type Break = Box<DataFusionError>;

    fn pre_visit_statement(&mut self, statement: &mut ast::Statement) -> ControlFlow<Self::Break> {
        if let ast::Statement::CreateTable(create) = statement {
            create.columns.iter_mut().for_each(|column| translate(&mut column.data_type));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<Self::Break> {
        match expr {
            Expr::Cast { data_type, .. } => translate(data_type),
            Expr::TypedString(typed) => translate(&mut typed.data_type),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_table_factor(&mut self, table: &mut TableFactor) -> ControlFlow<Self::Break> {
        let clause = match table {
            TableFactor::Table { version: Some(_), .. } => "time travel",
            TableFactor::Table { sample: Some(_), .. } => "TABLESAMPLE",
            TableFactor::Table { partitions, .. } if !partitions.is_empty() => "PARTITION (...)",
            _ => return ControlFlow::Continue(()),
        };
        flow(Err(Error::new(ErrorKind::Unsupported, format!("{clause} is not supported; leave it out")).into()))
    }
}

fn translate(data_type: &mut DataType) {
    match data_type {
        DataType::Datetime(_) => *data_type = DataType::Timestamp(Some(6), ast::TimezoneInfo::None),
        DataType::Varbinary(_) | DataType::Binary(_) => *data_type = DataType::Bytea,
        DataType::Custom(name, _) if name.to_string().eq_ignore_ascii_case("LARGEINT") => {
            *data_type = DataType::Decimal(ast::ExactNumberInfo::PrecisionAndScale(39, 0));
        }
        DataType::Array(ast::ArrayElemTypeDef::AngleBracket(item) | ast::ArrayElemTypeDef::SquareBracket(item, _)) => {
            translate(item);
        }
        DataType::Struct(members, _) => members.iter_mut().for_each(|member| translate(&mut member.field_type)),
        _ => {}
    }
}
