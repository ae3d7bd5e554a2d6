//! Every type goes to Java and comes back the same, in every layout.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use sunda::arrow::array::*;
use sunda::arrow::buffer::{Buffer, NullBuffer, OffsetBuffer};
use sunda::arrow::compute::{cast, concat};
use sunda::arrow::datatypes::{DataType, Field, Fields, TimeUnit, i256};
use sunda::{ErrorKind, Function};

use crate::support::{self, assert_says, call, sunda};

const UNITS: [TimeUnit; 4] = [TimeUnit::Second, TimeUnit::Millisecond, TimeUnit::Microsecond, TimeUnit::Nanosecond];

fn copy(mode: &str) -> Function {
    sunda().function("", mode).plugin("probe")
}

fn leaf_types() -> Vec<DataType> {
    use DataType::*;
    let mut types = vec![
        Null, Boolean, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float32, Float64, Date32, Utf8, Binary,
    ];
    types.extend([
        Decimal128(5, 2),
        Decimal128(18, 0),
        Decimal128(19, -3),
        Decimal128(38, 38),
        Decimal256(10, 1),
        Decimal256(76, 20),
    ]);
    types.extend([Time32(UNITS[0]), Time32(UNITS[1]), Time64(UNITS[2]), Time64(UNITS[3])]);
    types
        .extend(UNITS.iter().flat_map(|unit| [Timestamp(*unit, None), Timestamp(*unit, Some("Asia/Shanghai".into()))]));
    types
}

fn list_of(item: DataType) -> DataType {
    DataType::new_list(item, true)
}

fn map_of(key: DataType, value: DataType) -> DataType {
    Field::new_map("", "entries", Field::new("key", key, false), Field::new("value", value, true), false, true)
        .data_type()
        .clone()
}

fn struct_of(members: Vec<DataType>) -> DataType {
    let names = ["a,b", "x:y", "#", "q\"r", "名"];
    DataType::Struct(members.into_iter().zip(names).map(|(member, name)| Field::new(name, member, true)).collect())
}

fn any_type() -> impl Strategy<Value = DataType> {
    prop::sample::select(leaf_types()).prop_recursive(3, 12, 3, |inner| {
        let key = prop::sample::select(vec![DataType::Int32, DataType::Utf8]);
        prop_oneof![
            inner.clone().prop_map(list_of),
            (key, inner.clone()).prop_map(|(key, value)| map_of(key, value)),
            prop::collection::vec(inner, 1..4).prop_map(struct_of),
        ]
    })
}

/// Random values, the extremes among them, also under null parents.
fn random_array(data_type: &DataType, length: usize, random: &mut TestRng) -> ArrayRef {
    let null_percent = [0, 10, 60][random.random_range(0..3)];
    let nulls: NullBuffer = (0..length).map(|_| random.random_range(0..100) >= null_percent).collect();
    let lengths: Vec<usize> = (0..length).map(|_| random.random_range(0..4)).collect();
    let (offsets, elements) = (OffsetBuffer::from_lengths(lengths.iter().copied()), lengths.iter().sum());
    let values: ArrayRef = match data_type {
        DataType::Null => return new_null_array(data_type, length),
        DataType::Boolean => Arc::new((0..length).map(|_| Some(random.random::<bool>())).collect::<BooleanArray>()),
        DataType::Utf8 => {
            let pieces = ["", "a", "\0", "é", "名", "🚀", "plain ASCII that is longer than a short string"];
            let mut text =
                |count: &usize| (0..*count).map(|_| pieces[random.random_range(0..pieces.len())]).collect::<String>();
            Arc::new(StringArray::from_iter_values(lengths.iter().map(&mut text).collect::<Vec<_>>()))
        }
        DataType::Binary => {
            Arc::new(BinaryArray::new(offsets, (0..elements).map(|_| random.random::<u8>()).collect(), None))
        }
        DataType::List(item) => {
            Arc::new(ListArray::new(Arc::clone(item), offsets, random_array(item.data_type(), elements, random), None))
        }
        DataType::Map(entries, _) => {
            let DataType::Struct(entry) = entries.data_type() else { unreachable!() };
            let keys = cast(&Int32Array::from_iter_values(0..elements as i32), entry[0].data_type()).unwrap();
            let pairs =
                StructArray::new(entry.clone(), vec![keys, random_array(entry[1].data_type(), elements, random)], None);
            Arc::new(MapArray::new(Arc::clone(entries), offsets, pairs, None, false))
        }
        DataType::Struct(members) => {
            let columns = members.iter().map(|member| random_array(member.data_type(), length, random)).collect();
            Arc::new(StructArray::new(members.clone(), columns, None))
        }
        fixed => {
            let width = fixed.primitive_width().unwrap();
            let bytes: Vec<u8> =
                (0..length).flat_map(|_| random_number(fixed, random).to_le_bytes()[..width].to_vec()).collect();
            make_array(
                ArrayData::builder(fixed.clone())
                    .len(length)
                    .add_buffer(Buffer::from_slice_ref(bytes))
                    .build()
                    .unwrap(),
            )
        }
    };
    make_array(values.to_data().into_builder().nulls(Some(nulls)).build().unwrap())
}

fn random_number(data_type: &DataType, random: &mut TestRng) -> i256 {
    let per_second = |unit| 1000i128.pow(UNITS.iter().position(|other| other == unit).unwrap() as u32);
    let (low, high) = match data_type {
        DataType::Decimal128(digits, _) | DataType::Decimal256(digits, _) => {
            let bound = i256::from(10).wrapping_pow((*digits).into());
            (i256::ONE - bound, bound - i256::ONE)
        }
        DataType::Time32(unit) | DataType::Time64(unit) => (i256::ZERO, i256::from_i128(86_400 * per_second(unit) - 1)),
        // java.time ends at a billion years.
        DataType::Timestamp(TimeUnit::Second, _) => (i256::from_i128(-1 << 54), i256::from_i128(1 << 54)),
        other => {
            let half = 1i128 << (8 * other.primitive_width().unwrap() - 1);
            (i256::from_i128(-half), i256::from_i128(half - 1))
        }
    };
    let anywhere = i256::from_parts(random.random(), random.random::<i128>() & i128::MAX) % (high - low + i256::ONE);
    let near_zero = i256::from(random.random_range(-2..3)).max(low);
    [low, high, near_zero, low + anywhere, low + anywhere][random.random_range(0..5)]
}

fn seeded(seed: u8) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32])
}

#[test]
fn random_nested_values_round_trip() {
    let functions = [copy("boxed"), copy("bulk")];
    let settings = Config { cases: 600, failure_persistence: None, ..Config::default() };
    let cases = (any_type(), 0..70usize, 0..140usize, any::<u8>());
    let outcome = TestRunner::new_with_rng(settings, seeded(1)).run(&cases, |(data_type, offset, length, seed)| {
        let input = random_array(&data_type, offset + length + 3, &mut seeded(seed)).slice(offset, length);
        prop_assert_eq!(&call(&functions[usize::from(seed % 2)], &[Arc::clone(&input)]).unwrap(), &input);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn every_type_round_trips_sliced_and_as_a_constant() {
    let (function, mut random) = (copy("bulk"), seeded(2));
    let nested = |leaf: DataType| {
        [list_of(leaf.clone()), map_of(DataType::Utf8, leaf.clone()), struct_of(vec![leaf.clone()]), leaf]
    };
    for data_type in leaf_types().into_iter().flat_map(nested) {
        let bound = function.scalar(std::slice::from_ref(&data_type)).unwrap();
        let whole = random_array(&data_type, 80, &mut random);
        for offset in [1, 7, 8, 9] {
            let slice = whole.slice(offset, 66);
            assert_eq!(&bound.call(&support::batch(&[Arc::clone(&slice)])).unwrap(), &slice, "{data_type} at {offset}");
            let one = whole.slice(offset, 1);
            let repeated = concat(&[one.as_ref(); 70]).unwrap();
            assert_eq!(&bound.call_with(&[&Scalar::new(one)], 70).unwrap(), &repeated, "constant {data_type}");
        }
    }
}

#[test]
fn views_large_types_dictionaries_and_runs_are_accepted() {
    use DataType::*;
    let (function, mut random) = (copy("boxed"), seeded(3));
    let dictionary = |values| Dictionary(Box::new(Int16), Box::new(values));
    let item = |data_type| Arc::new(Field::new("element", data_type, true));
    for (plain, layout) in [
        (Utf8, Utf8View),
        (Utf8, LargeUtf8),
        (Utf8, dictionary(Utf8)),
        (Int64, dictionary(Int64)),
        (
            Utf8,
            RunEndEncoded(Arc::new(Field::new("run_ends", Int32, false)), Arc::new(Field::new("values", Utf8, true))),
        ),
        (Binary, BinaryView),
        (Binary, LargeBinary),
        (Date32, Date64),
        (Decimal128(5, 2), Decimal32(5, 2)),
        (list_of(Utf8), LargeList(item(Utf8View))),
        (list_of(Int32), ListView(item(Int32))),
        (struct_of(vec![Utf8, list_of(Utf8)]), struct_of(vec![dictionary(Utf8), List(item(LargeUtf8))])),
    ] {
        let values = random_array(&plain, 40, &mut random);
        let input = cast(&values, &layout).unwrap().slice(9, 30);
        assert_eq!(&call(&function, &[input]).unwrap(), &values.slice(9, 30), "{layout}");
    }
    let pairs = FixedSizeListArray::new(item(Int32), 2, create_array!(Int32, [1, 2, 3, 4]), None);
    assert_eq!(support::shown(&call(&function, &[Arc::new(pairs.slice(1, 1))]).unwrap()), ["[3, 4]"]);
}

#[test]
fn a_list_may_have_more_children_than_the_batch_has_rows() {
    let members = Fields::from(vec![Field::new("a", DataType::Int32, true)]);
    let values = Int32Array::from_iter([None, None, Some(1)].into_iter().chain((0..5_000).map(Some)));
    let structs =
        StructArray::new(members.clone(), vec![Arc::new(values)], Some((0..5_003).map(|row| row > 0).collect()));
    let item = Arc::new(Field::new_list_field(DataType::Struct(members), true));
    let valid = NullBuffer::from_iter((0..6).map(|row| row > 0));
    let input: ArrayRef = Arc::new(ListArray::new(
        item,
        OffsetBuffer::from_lengths([0, 0, 1, 1, 1, 5_000]),
        Arc::new(structs),
        Some(valid),
    ));
    assert_eq!(support::shown(&input)[..5], ["NULL", "[]", "[NULL]", "[{a: NULL}]", "[{a: 1}]"]);
    assert_eq!(&call(&copy("boxed"), &[Arc::clone(&input)]).unwrap(), &input);
}

#[test]
fn values_hidden_under_a_null_parent_need_not_fit() {
    let of = |data_type| Fields::from(vec![Field::new("a", data_type, true)]);
    let wide = StructArray::new(
        of(DataType::Int64),
        vec![create_array!(Int64, [1, i64::MAX])],
        Some(vec![true, false].into()),
    );
    let narrow = copy("boxed").scalar(&[DataType::Struct(of(DataType::Int8))]).unwrap();
    assert_eq!(support::shown(&narrow.call(&support::batch(&[Arc::new(wide)])).unwrap()), ["{a: 1}", "NULL"]);
}

#[test]
fn types_that_cannot_cross_are_refused() {
    let deep = (0..40).fold(DataType::Int8, |inner, _| list_of(inner));
    for (data_type, words) in [(deep, "32 levels"), (DataType::Duration(TimeUnit::Second), "cannot cross to Java")] {
        let error = copy("boxed").scalar(&[data_type]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert_says(error, &[words]);
    }
}
