//! Reads Parquet from SeaweedFS through the storage plugin, and through object_store's own S3 client.

#![expect(deprecated, reason = "both sides share ParquetObjectReader, so that only the stores differ")]

use std::sync::Arc;
use std::time::Instant;

use futures::{StreamExt, TryStreamExt};
use object_store::aws::AmazonS3Builder;
use object_store::path::Path;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};
use parquet::arrow::async_reader::ParquetObjectReader;
use parquet::arrow::{ArrowWriter, ParquetRecordBatchStreamBuilder};
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use sunda::arrow::array::{ArrayRef, AsArray, Float64Array, Int64Array, RecordBatch, StringArray};
use sunda::arrow::datatypes::Int64Type;
use sunda::{Config, Sunda};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const WARM_UPS: usize = 8;
const RUNS: usize = 9;
const READERS: usize = 2;

fn parquet_file(rows: i64) -> Outcome<Vec<u8>> {
    let scattered = || (0..rows).map(|row| row.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 24);
    let columns: [(&str, ArrayRef); 4] = [
        ("id", Arc::new(Int64Array::from_iter_values(0..rows))),
        ("amount", Arc::new(Float64Array::from_iter_values(scattered().map(|it| it as f64 / 100.0)))),
        ("city", Arc::new(StringArray::from_iter_values(scattered().map(|it| format!("city {}", it % 500))))),
        ("note", Arc::new(StringArray::from_iter_values(scattered().map(|it| format!("order {it} was paid"))))),
    ];
    let batch = RecordBatch::try_from_iter(columns)?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties))?;
    writer.write(&batch)?;
    Ok(writer.into_inner()?)
}

async fn sum_of_file(store: Arc<dyn ObjectStore>, file: ObjectMeta) -> Outcome<i64> {
    // DataFusion asks for this much of a file's end at once.
    let reader =
        ParquetObjectReader::new(store, file.location).with_file_size(file.size).with_footer_size_hint(512 << 10);
    let batches = ParquetRecordBatchStreamBuilder::new(reader).await?.with_batch_size(8_192).build()?;
    let sum_of = |batch: RecordBatch| batch.column(0).as_primitive::<Int64Type>().values().iter().sum::<i64>();
    Ok(batches.try_fold(0, async |sum, batch| Ok(sum + sum_of(batch))).await?)
}

async fn sum_of_folder(store: Arc<dyn ObjectStore>, folder: &Path) -> Outcome<i64> {
    let files: Vec<ObjectMeta> = store.list(Some(folder)).try_collect().await?;
    let sums = futures::stream::iter(files).map(|file| tokio::spawn(sum_of_file(Arc::clone(&store), file)));
    sums.buffer_unordered(READERS).map(|sum| sum?).try_fold(0, async |all, sum| Ok(all + sum)).await
}

#[tokio::main]
async fn main() -> Outcome {
    let endpoint = format!("http://127.0.0.1:{}", std::env::var("TEST_S3_PORT")?);
    let native = AmazonS3Builder::new().with_endpoint(&endpoint).with_allow_http(true).with_region("us-east-1");
    let native = native.with_bucket_name("lake").with_access_key_id("sunda").with_secret_access_key("sunda-secret");
    let native: Arc<dyn ObjectStore> = Arc::new(native.build()?);
    let sunda = Sunda::new(Config::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/home"))?)?;
    let properties = [
        ("s3.endpoint", &*endpoint),
        ("s3.region", "us-east-1"),
        ("s3.access_key", "sunda"),
        ("s3.secret_key", "sunda-secret"),
        ("use_path_style", "true"),
    ];
    let storage = sunda.storage("storage", "s3://lake", properties)?;
    for (files, rows) in [(8, 2_000_000), (200, 30_000)] {
        let (folder, bytes) =
            (Path::from(format!("bench-{files}")), object_store::PutPayload::from(parquet_file(rows)?));
        for file in 0..files {
            native.put(&folder.clone().join(format!("{file}.parquet")), bytes.clone()).await?;
        }
        let mut seconds = [Vec::new(), Vec::new()];
        for turn in 0..2 * (WARM_UPS + RUNS) {
            let ours = Arc::new(storage.with_query(&sunda.query().build()));
            let (store, started) = (if turn % 2 == 0 { ours } else { Arc::clone(&native) }, Instant::now());
            assert_eq!(sum_of_folder(store, &folder).await?, files * rows * (rows - 1) / 2);
            seconds[turn % 2].extend((turn >= 2 * WARM_UPS).then(|| started.elapsed().as_secs_f64()));
        }
        let [ours, theirs] = seconds.map(|mut all| *all.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1);
        let megabytes = bytes.content_length() as f64 / 1e6;
        println!("figure\t{files} files of {megabytes:.0} MB\t{ours}\tobject_store's own client\t{theirs}\ts");
    }
    Ok(())
}
