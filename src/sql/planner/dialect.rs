//! Rewrites the spellings of Doris and StarRocks that DataFusion lacks, and refuses clauses that it would drop.

use std::ops::ControlFlow;

use datafusion::error::{DataFusionError, Result};
use datafusion::sql::parser::{CopyToSource, Statement};
use datafusion::sql::sqlparser::ast::{self, DataType, Expr, TableFactor, VisitMut, VisitorMut};

use crate::error::{Error, ErrorKind};
use crate::sql::functions::beyond_double;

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
        // DataFusion's own way opens every table of every catalog.
        if let ast::Statement::ShowColumns { show_options, .. } = statement
            && show_options.filter_position.is_none()
            && let Some(table_name) = show_options.show_in.as_ref().and_then(|place| place.parent_name.clone())
        {
            let describe_alias = ast::DescribeAlias::Describe;
            *statement = ast::Statement::ExplainTable {
                describe_alias,
                hive_format: None,
                has_table_keyword: false,
                table_name,
            };
        }
        if let ast::Statement::CreateTable(create) = statement {
            create.columns.iter_mut().for_each(|column| translate(&mut column.data_type));
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_expr(&mut self, expr: &mut Expr) -> ControlFlow<Self::Break> {
        match expr {
            Expr::Cast { data_type, expr, .. } => {
                translate(data_type);
                // DataFusion would take the number through a DOUBLE first.
                if matches!(data_type, DataType::Decimal(_) | DataType::Numeric(_))
                    && beyond_double(&expr.to_string()).is_some()
                {
                    **expr = Expr::value(ast::Value::SingleQuotedString(expr.to_string()));
                }
            }
            Expr::TypedString(typed) => translate(&mut typed.data_type),
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn pre_visit_query(&mut self, query: &mut ast::Query) -> ControlFlow<Self::Break> {
        refuse_any(&[
            (query.settings.is_some(), "SETTINGS"),
            (query.format_clause.is_some(), "FORMAT"),
            (!query.locks.is_empty() || query.for_clause.is_some(), "FOR"),
        ])
    }

    fn pre_visit_select(&mut self, select: &mut ast::Select) -> ControlFlow<Self::Break> {
        refuse_any(&[(select.prewhere.is_some(), "PREWHERE"), (!select.connect_by.is_empty(), "CONNECT BY")])
    }

    fn pre_visit_table_factor(&mut self, table: &mut TableFactor) -> ControlFlow<Self::Break> {
        refuse_any(&[
            (matches!(table, TableFactor::Table { version: Some(_), .. }), "this form of time travel"),
            (
                matches!(
                    table,
                    TableFactor::Table { sample: Some(_), .. } | TableFactor::Derived { sample: Some(_), .. }
                ),
                "TABLESAMPLE",
            ),
            (matches!(table, TableFactor::Table { partitions, .. } if !partitions.is_empty()), "PARTITION (...)"),
        ])
    }
}

fn refuse_any(clauses: &[(bool, &str)]) -> ControlFlow<Box<DataFusionError>> {
    let refusal =
        |clause| Error::new(ErrorKind::Unsupported, format!("{clause} is not supported; leave it out")).into();
    flow(clauses.iter().find(|(present, _)| *present).map_or(Ok(()), |(_, clause)| Err(refusal(clause))))
}

fn translate(data_type: &mut DataType) {
    match data_type {
        DataType::Datetime(digits) => {
            *data_type = DataType::Timestamp(Some(if *digits > Some(6) { 9 } else { 6 }), ast::TimezoneInfo::None)
        }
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

/// A call of a function whose name is not a word.
pub(super) fn call_of(name: &str, argument: Expr) -> Expr {
    let args = vec![ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(argument))];
    Expr::Function(ast::Function {
        name: ast::Ident::with_quote('"', name).into(),
        uses_odbc_syntax: false,
        parameters: ast::FunctionArguments::None,
        args: ast::FunctionArguments::List(ast::FunctionArgumentList {
            duplicate_treatment: None,
            args,
            clauses: Vec::new(),
        }),
        filter: None,
        null_treatment: None,
        over: None,
        within_group: Vec::new(),
    })
}

pub(super) fn alias_of(name: &str) -> ast::TableAlias {
    ast::TableAlias { explicit: true, name: ast::Ident::with_quote('"', name), columns: Vec::new(), at: None }
}
