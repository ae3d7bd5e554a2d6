//! From a catalog to splits to scanners, without SQL.

use sunda::arrow::array::create_array;
use sunda::arrow::datatypes::{DataType, Field, Fields};
use sunda::{Comparison, ErrorKind, Filter, FilterSupport, ScanPlan, ScanRequest, Split};

use crate::support::*;

fn read(plan: &ScanPlan) -> sunda::Result<Vec<String>> {
    let mut batches = Vec::new();
    while let Some(split) = plan.next_splits(1)?.pop() {
        let mut scanner = plan.scan(&Split::from_bytes(split.as_bytes().to_vec()))?;
        batches.extend(std::iter::from_fn(|| scanner.next_batch().transpose()).collect::<sunda::Result<Vec<_>>>()?);
    }
    Ok(rows(&batches))
}

#[test]
fn a_plan_marks_its_filters_and_yields_splits() {
    let sunda = sunda();
    let catalog = sunda.catalog("probe", [("with_shape", "shape")]).unwrap();
    assert_eq!(
        (catalog.schemas().unwrap(), catalog.tables("Main").unwrap()),
        (vec!["Main".into()], vec!["Numbers".into()])
    );
    assert!(catalog.table("Main", "absent").unwrap().is_none());
    let table = catalog.table("Main", "Numbers").unwrap().unwrap();
    drop(catalog);
    assert_eq!((table.estimated_rows(), table.estimated_bytes()), (Some(100), None));

    let text_is = Filter::In("Text".into(), create_array!(Utf8View, ["a\0🚀", "it's"]));
    let request = ScanRequest::default()
        .columns(["amount", "id"])
        .filter(Filter::Compare("id".into(), Comparison::LessOrEqual, create_array!(Int8, [12])))
        .filter(Filter::Compare("id".into(), Comparison::LessOrEqual, create_array!(Float64, [1.5])))
        .filter(Filter::Or(vec![Filter::Not(Box::new(Filter::IsNull("amount".into()))), text_is]))
        .limit(5);
    let plan = table.plan(&request).unwrap();
    assert_eq!(plan.filter_support(), [FilterSupport::Exact, FilterSupport::Unhandled, FilterSupport::Unhandled]);
    assert_eq!(
        plan.description(),
        "[amount, id] [Comparison[column=id, operator=LESS_OR_EQUAL, value=12], Or[operands=[Not[operand=IsNull[column=amount]], \
         In[column=Text, values=[a\0🚀, it's]]]]] OptionalLong.empty"
    );
    assert_eq!(read(&plan).unwrap(), (1..=12).map(|id| format!("{id}.00|{id}")).collect::<Vec<_>>());

    let error = table.plan(&ScanRequest::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_says(error, &["column shape", "geometry"]);
    drop((plan, table));
    assert_eq!(total(&sunda, |usage| usage.open_handles), 0);
}

#[test]
fn declared_columns_are_picked_by_name_and_converted_exactly() {
    let sunda = sunda();
    let columns =
        Fields::from(vec![Field::new("text", DataType::LargeUtf8, true), Field::new("id", DataType::Int8, false)]);
    let read_up_to = |last| {
        read(&sunda.table("probe", [("factory", "rows"), ("last", last)], &columns)?.plan(&ScanRequest::default())?)
    };
    assert_eq!(read_up_to("2").unwrap(), ["x|1", "x|2"]);
    assert_says(read_up_to("128").unwrap_err(), &["column id", "128 has no exact form in TINYINT"]);
}
